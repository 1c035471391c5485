"""What makes two molecules members of one series."""

from rdkit import Chem

from solvus.chemistry.molecules import Molecule


def scaffold_of(molecule: Molecule) -> str:
    """Bemis and Murcko's rings and linkers. A molecule with no ring is a series of its own."""
    core = Chem.MurckoDecompose(molecule.parent)
    return str(Chem.MolToSmiles(core, isomericSmiles=False)) or molecule.identity
