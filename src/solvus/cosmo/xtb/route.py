"""From a molecule to its COSMO surface."""

import numpy as np
from rdkit import Chem, rdBase

from solvus.cosmo.surface import Surface
from solvus.cosmo.xtb.cavity import build_cavity, screening_charges
from solvus.cosmo.xtb.conformer import lowest_conformer
from solvus.cosmo.xtb.potential import calibrate, potential_at, xtb_multipoles
from solvus.errors import SolvusError


def xtb_surface(molecule: Chem.Mol) -> Surface:
    """The surface of a neutral molecule. Its atoms keep their order, and hydrogens follow."""
    try:
        with rdBase.BlockLogs():
            return _surface(molecule)
    except SolvusError:
        raise
    except (RuntimeError, ValueError) as error:  # from RDKit, tblite or LAPACK, on odd structures
        raise SolvusError(f"the xTB route failed: {' '.join(str(error).split())[:80]}") from error


def _surface(molecule: Chem.Mol) -> Surface:
    conformer = lowest_conformer(molecule)
    numbers = np.array([atom.GetAtomicNum() for atom in conformer.GetAtoms()])
    bonds = np.argwhere(np.triu(Chem.GetAdjacencyMatrix(conformer)))
    positions = conformer.GetConformer().GetPositions()
    multipoles = calibrate(xtb_multipoles(numbers, positions), numbers, positions, bonds)
    cavity = build_cavity(numbers, positions)
    charges = screening_charges(cavity, potential_at(cavity.points, positions, multipoles))
    return Surface(
        numbers, bonds, cavity.owners, cavity.points, cavity.areas, charges, cavity.volume
    )
