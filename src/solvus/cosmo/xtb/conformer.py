"""One low-energy geometry for a molecule."""

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers

from solvus.errors import SolvusError

CONFORMERS = 10


def lowest_conformer(molecule: Chem.Mol, conformers: int = CONFORMERS) -> Chem.Mol:
    """The molecule with hydrogens and the best of some seeded ETKDGv3 conformers.

    The best has the lowest MMFF94 energy after relaxing; UFF stands in where MMFF94 has no
    parameters.
    """
    molecule = Chem.AddHs(molecule)
    settings = rdDistGeom.ETKDGv3()
    settings.randomSeed = 42
    settings.pruneRmsThresh = 0.3
    settings.maxIterations = 20
    if not rdDistGeom.EmbedMultipleConfs(molecule, conformers, settings):
        settings.useRandomCoords = True
        if not rdDistGeom.EmbedMultipleConfs(molecule, conformers, settings):
            raise SolvusError("no 3D conformer could be built")
    if rdForceFieldHelpers.MMFFHasAllMoleculeParams(molecule):
        relaxed = rdForceFieldHelpers.MMFFOptimizeMoleculeConfs(molecule, maxIters=1000)
    else:
        relaxed = rdForceFieldHelpers.UFFOptimizeMoleculeConfs(molecule, maxIters=1000)
    best = molecule.GetConformers()[int(np.argmin([energy for _, energy in relaxed]))]
    return Chem.Mol(molecule, confId=best.GetId())
