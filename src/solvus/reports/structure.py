"""A drawing of a compound."""

from rdkit import Chem
from rdkit.Chem.Draw import rdMolDraw2D

from solvus.chemistry.molecules import Molecule


def structure_svg(molecule: Molecule, width: int = 320, height: int = 200) -> str:
    """The whole formula unit, as it was understood, on a clear background."""
    drawer = rdMolDraw2D.MolDraw2DSVG(width, height)
    options = drawer.drawOptions()
    options.clearBackground, options.addStereoAnnotation = False, True
    options.fixedBondLength, options.bondLineWidth = 34, 1.6
    rdMolDraw2D.PrepareAndDrawMolecule(drawer, Chem.MolFromSmiles(molecule.solid_smiles))
    drawer.FinishDrawing()
    return str(drawer.GetDrawingText())
