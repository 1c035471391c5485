"""Models to and from model files."""

import importlib
import os
from functools import lru_cache
from pathlib import Path

import numpy as np
import rdkit

from solvus import __version__
from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.solvents import match_solvent
from solvus.errors import SolvusError, did_you_mean, quoted
from solvus.models.assay.model import AssayModel
from solvus.models.assay.storable import ASSAY_MODELS
from solvus.models.conditions import Conditions
from solvus.models.model import Model
from solvus.models.storable import SOLVENT_MODELS
from solvus.storage.archive import SHIPPED, read_archive, write_archive
from solvus.storage.parts import put_together, take_apart

AnyModel = Model | AssayModel
ModelSource = AnyModel | str | os.PathLike[str]

SHIPPED_MODELS = ("default", "cosmo", "cosmo-published", "kinetic", "euos")
_STORABLE = SOLVENT_MODELS | ASSAY_MODELS
_PROBES = [
    ["CC(=O)Nc1ccc(O)cc1", "ethanol", 298.15],
    ["CC(C)Cc1ccc(C(C)C(=O)O)cc1", "acetone", 283.15],
    ["Cc1ccc(-c2cc(C(F)(F)F)nn2-c2ccc(S(N)(=O)=O)cc2)cc1", "water", 313.15],
    ["CN1CCN(C2=Nc3cc(Cl)ccc3Nc3ccccc32)CC1", "toluene", 298.15],
]
_PROBE_TOLERANCE = 0.02


def save_model(model: AnyModel, path: str | os.PathLike[str]) -> None:
    """Write a model file, whole or not at all."""
    members: dict[str, bytes | Floats] = {}
    manifest = {
        "solvus_version": __version__,
        "rdkit_version": rdkit.__version__,
        "probes": _PROBES,
        "probe_predictions": _predict_probes(model, _PROBES).round(6).tolist(),
        "model": take_apart(model, members, "model"),
    }
    write_archive(Path(path), manifest, members)


def load_model(model: ModelSource) -> AnyModel:
    """A shipped model by name, or a model file."""
    if isinstance(model, AnyModel):
        return model
    path = SHIPPED / f"{model}.solvus" if model in SHIPPED_MODELS else Path(model)
    if not path.is_file():
        raise SolvusError(
            f"{quoted(str(model), 200)} is neither a model file nor a shipped model "
            f"({', '.join(SHIPPED_MODELS)}){did_you_mean(str(model), SHIPPED_MODELS)}"
        )
    return _load(path.resolve(), path.stat().st_mtime_ns)


def load_solvent_model(source: ModelSource) -> Model:
    """The same, where only a model of solubility across solvents will do."""
    if isinstance(model := load_model(source), AssayModel):
        raise SolvusError(
            f"this model predicts only {quoted(model.endpoint.name)}: it takes no measurements, "
            "and knows no other solvent or temperature; use the default model"
        )
    return model


@lru_cache(maxsize=4)
def _load(path: Path, _modified: int) -> AnyModel:
    archive = read_archive(path)
    try:
        model: AnyModel = put_together(archive.manifest["model"], archive.members, class_named)
        predictions = _predict_probes(model, archive.manifest["probes"])
        drift = np.abs(predictions - archive.manifest["probe_predictions"]).max()
        rdkit_version = archive.manifest["rdkit_version"]
    except SolvusError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError, IndexError) as error:
        raise SolvusError(f"{path} is damaged, or made for another RDKit ({error!r})") from error
    if not drift <= _PROBE_TOLERANCE:
        raise SolvusError(
            f"{path} no longer reproduces its own predictions (off by {drift:.2f} log units): it "
            f"was made with RDKit {rdkit_version}, and this is {rdkit.__version__}; install that "
            "version, or train the model again"
        )
    return model


def class_named(name: str) -> type:
    if name not in _STORABLE:
        raise SolvusError(f"the model holds a {quoted(name)}, which this solvus does not know")
    return getattr(importlib.import_module(f"solvus.{_STORABLE[name]}"), name)


def _predict_probes(model: AnyModel, probes: list[list]) -> Floats:
    solutes, solvents, kelvins = zip(*probes, strict=True)
    conditions = Conditions.of(
        map(Molecule, solutes),
        (match_solvent(name).solvent for name in solvents),
        kelvins,
        dict.fromkeys(model.columns, np.zeros(len(probes))),
    )
    # The name, warnings and intervals are tried too, so that damage to them shows on loading.
    repr(model)
    list(model.domain.warnings(conditions))
    if isinstance(model, AssayModel):
        # In standard deviations of the labels, since an endpoint may be on any scale.
        return model.by_member(conditions).mean(axis=0) / model.members[0].spread
    forecast = model.forecast(conditions)
    model.half_width(forecast, forecast.variance)
    return forecast.mean
