"""Give the COSMO model its intervals, and its way of learning from measurements.

python -m training.cosmo_models DATA

The residual process is fitted on fold 0, which the refitted constants never saw.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from solvus.models.conditions import Dataset
from solvus.models.domain import Domain
from solvus.models.mechanistic import Cosmo, out_of_scope
from solvus.models.model import calibrated
from solvus.models.saving import save_model
from solvus.storage.archive import SHIPPED
from training.bigsoldb import CREDIT, load_bigsoldb

CONSTANTS = {"cosmo": "refitted", "cosmo-published": "published"}


def in_scope(data: Dataset) -> Dataset:
    is_covered = np.array([not out_of_scope(solute) for solute in data.conditions.solutes])
    return data.take(np.flatnonzero(is_covered[data.conditions.solute]))


def main(folder: Path) -> None:
    data = in_scope(load_bigsoldb(folder))
    domain = Domain.fit(data.conditions, ("intensive",))
    unseen = data.take(np.flatnonzero(data.conditions.folds == 0))
    for name, constants in CONSTANTS.items():
        prior = Cosmo(constants)
        predicted = prior.predict(unseen.conditions)
        rows = np.flatnonzero(np.isfinite(predicted))
        model = calibrated(prior, unseen.take(rows), predicted[rows], domain)
        about = {"name": name, "rows": len(rows), "data": CREDIT}
        save_model(replace(model, about=about, cosmo=prior), SHIPPED / f"{name}.solvus")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    main(parser.parse_args().data)
