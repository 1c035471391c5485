"""Train the default model. About three minutes and 6 GB.

python -m training.default_model DATA WORK [--bigsoldb FILE]

FILE is BigSolDB as its authors publish it, in place of the data folder's.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT, Conditions, Dataset
from solvus.models.curves import EXTRA_VARIANCE, SOLUTE_FAMILIES
from solvus.models.default_prior import fit_default_prior, is_exact
from solvus.models.domain import Domain
from solvus.models.model import Model, calibrated
from solvus.models.saving import save_model
from solvus.storage.archive import SHIPPED
from training import bigsoldb, open_notebook
from training.cosmo.crystals import measured_crystals
from training.cosmo.data import Folders, command_line

_ROUGH_VARIANCE = 0.1


def public_rows(folders: Folders, published: Path | None = None) -> Dataset:
    """BigSolDB, then the pairs that only Open Notebook has, with any known melting data."""
    parts = [
        bigsoldb.load_bigsoldb(published or folders.data),
        open_notebook.load_open_notebook(folders.data),
    ]
    conditions = Conditions.of(
        (each.conditions.solutes[at] for each in parts for at in each.conditions.solute),
        (each.conditions.solvents[at] for each in parts for at in each.conditions.solvent),
        np.concatenate([each.conditions.kelvin for each in parts]),
    )
    values, series = (
        np.concatenate([getattr(x, name) for x in parts]) for name in ("values", "series")
    )
    is_rough, pair = np.arange(len(values)) >= len(parts[0]), conditions.pair
    data = Dataset(conditions, values, series).with_columns(
        {EXTRA_VARIANCE: _ROUGH_VARIANCE * is_rough}
    )
    kept = np.flatnonzero(~is_rough | ~np.isin(pair, pair[~is_rough]))
    return with_melting_data(data.take(kept), folders)


def with_melting_data(data: Dataset, folders: Folders) -> Dataset:
    crystals = measured_crystals(folders).select("identity", "melting_point", "enthalpy")
    known = {identity: values for identity, *values in crystals.iter_rows()}
    by_solute = [known.get(each.identity, [None, None]) for each in data.conditions.solutes]
    melting_points, enthalpies = np.array(by_solute, float)[data.conditions.solute].T
    return data.with_columns({MELTING_POINT: melting_points, FUSION_ENTHALPY: enthalpies / 1000})


def train_default(data: Dataset) -> Model:
    """Rough rows teach the prior, but not the size of its errors."""
    prior, unseen = fit_default_prior(data)
    domain = Domain.fit(data.conditions, SOLUTE_FAMILIES)
    exact = np.flatnonzero(is_exact(data.conditions))
    model = calibrated(prior, data.take(exact), unseen[exact], domain)
    credit = f"{bigsoldb.CREDIT}; {open_notebook.CREDIT}"
    return replace(model, about={"name": "default", "rows": len(data), "data": credit})


if __name__ == "__main__":
    folders, options = command_line(__doc__, bigsoldb="")
    rows = public_rows(folders, Path(options.bigsoldb) if options.bigsoldb else None)
    save_model(train_default(rows), SHIPPED / "default.solvus")
