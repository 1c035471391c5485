"""The aqueous tables, and the compounds that an auxiliary model must not know."""

from training.cosmo.data import EXTERNAL_SOLUTES, Folders

AQSOLDB = "aqueous/aqsoldb_tdc_split"
ORGANIC_SOLUTES = {"organic/bigsoldb": "solute_smiles", "organic/mixtures_bao2024": "solute_smiles"}


def tested_in_solvents(folders: Folders) -> set[str]:
    """The identities on which the default model is trained or scored."""
    return folders.identities(EXTERNAL_SOLUTES | ORGANIC_SOLUTES)
