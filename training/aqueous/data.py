"""The aqueous tables, and the compounds that an auxiliary model must not know."""

from pathlib import Path

from solvus.api.assays import AssayOptions, AssayTable, read_assay
from solvus.models.assay.cache import Cache
from solvus.models.assay.trials import Workshop
from solvus.tables.options import Columns
from training.cosmo.data import EXTERNAL_SOLUTES, Folders

AQSOLDB = "aqueous/aqsoldb_tdc_split"
EUOS = "aqueous/euos"
KINETIC = "aqueous/kinetic_baybekov"
CHALLENGE = "aqueous/test_challenge2019"
ORGANIC_SOLUTES = {"organic/bigsoldb": "solute_smiles", "organic/mixtures_bao2024": "solute_smiles"}
_LOG_MOLAR = "log10 mol/L"
_COLUMNS = {
    AQSOLDB: Columns(solute_column="Drug", target="Y", target_unit=_LOG_MOLAR),
    EUOS: Columns(target="sol_category"),
    KINETIC: Columns(target="Kinetic solubility in PBS (uM)"),
    CHALLENGE: Columns(target="log S0", target_unit=_LOG_MOLAR),
}


def path_of(folders: Folders, name: str) -> Path:
    return folders.data / f"{name}.csv.gz"


def assay_table(folders: Folders, name: str, jobs: int | None = None) -> AssayTable:
    options = AssayOptions(
        columns=_COLUMNS[name],
        classes="0,1,2" if name == EUOS else None,
        group="plate_index" if name == EUOS else None,
        jobs=jobs,
    )
    return read_assay(path_of(folders, name), options)


def workshop_in(folders: Folders, jobs: int | None = None, device: str = "auto") -> Workshop:
    (folder := folders.work / "cache").mkdir(exist_ok=True)
    return Workshop(Cache(folder), jobs, device)


def tested_in_solvents(folders: Folders) -> set[str]:
    """The identities on which the default model is trained or scored."""
    return folders.identities(EXTERNAL_SOLUTES | ORGANIC_SOLUTES)
