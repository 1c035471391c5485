"""The electrostatic potential of a molecule, from calibrated GFN2-xTB atomic multipoles."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from solvus.errors import require_extra

_BOHR = 0.529177210903  # Å
_BOND_UNIT = 0.1  # the size, in e and Å, of a bond correction whose weight is one
_AXES = "xyz"


@dataclass(frozen=True)
class Multipoles:
    """Point multipoles on the atoms, in e and ångström."""

    charges: NDArray  # [atoms]
    dipoles: NDArray  # [atoms, 3]
    quadrupoles: NDArray  # [atoms, 3, 3], traceless


def xtb_multipoles(numbers: NDArray, positions: NDArray) -> Multipoles:
    """GFN2-xTB multipoles of a neutral molecule, polarised by a near-perfect conductor."""
    interface = require_extra("tblite.interface", "xtb")
    calculator = interface.Calculator("GFN2-xTB", numbers, positions / _BOHR)
    calculator.set("verbosity", 0)
    calculator.set("accuracy", 10.0)
    calculator.add("gbe-solvation", 1e5, "p16")
    calculator.add("xtbml_xyz")
    result = calculator.singlepoint().get("post-processing-dict")
    dipoles = np.array([result[f"dipm_A_{axis}"] for axis in _AXES])
    quadrupoles = np.array([[result[f"qm_A_{min(a, b)}{max(a, b)}"] for a in _AXES] for b in _AXES])
    return Multipoles(result["q_A"], dipoles.T * _BOHR, quadrupoles.T * _BOHR**2)


@cache
def _weights() -> dict[str, float]:
    text = files(__package__).joinpath("calibration.csv").read_text(encoding="utf-8")
    return {row["term"]: float(row["weight"]) for row in csv.DictReader(text.splitlines())}


def calibrate(raw: Multipoles, numbers: NDArray, positions: NDArray, bonds: NDArray) -> Multipoles:
    """Scale the multipoles and add bond corrections, with weights fitted to DFT surfaces.

    With u the unit vectors to an atom's neighbours, a bond moves charge between its two
    elements, and the atom gains a dipole along sum u and a quadrupole sum (1.5 u u - 0.5 I).
    Elements without fitted weights keep their xTB multipoles.
    """
    weights = _weights()

    def by_element(term: str, default: float) -> NDArray:
        return np.array([weights.get(f"{term}_Z{number}", default) for number in numbers])

    charges = weights["q_scale"] * raw.charges
    dipoles = by_element("dip_scale", 1.0)[:, None] * raw.dipoles
    quadrupoles = by_element("quad_scale", 1.0)[:, None, None] * raw.quadrupoles

    atom, partner = np.concatenate([bonds, bonds[:, ::-1]]).T
    moved = [
        weights.get(f"bcc_{a}_{b}", 0.0) - weights.get(f"bcc_{b}_{a}", 0.0)
        for a, b in zip(numbers[atom], numbers[partner], strict=True)
    ]
    units = positions[partner] - positions[atom]
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    shapes = 1.5 * units[:, :, None] * units[:, None, :] - 0.5 * np.eye(3)
    np.add.at(charges, atom, _BOND_UNIT * np.array(moved))
    np.add.at(dipoles, atom, _BOND_UNIT * by_element("bonddip", 0.0)[atom, None] * units)
    np.add.at(
        quadrupoles, atom, _BOND_UNIT * by_element("bondquad", 0.0)[atom, None, None] * shapes
    )
    return Multipoles(charges, dipoles, quadrupoles)


def potential_at(points: NDArray, positions: NDArray, multipoles: Multipoles) -> NDArray:
    """The sum over atoms of q/r + mu.r/r³ + r.Q.r/r⁵ at `points` [n, 3]; [n] in e/Å."""
    offsets = points - positions[:, None]
    inverse = 1 / np.linalg.norm(offsets, axis=2)
    dipolar = np.einsum("anx,ax->an", offsets, multipoles.dipoles)
    quadrupolar = np.einsum("anx,anx->an", offsets @ multipoles.quadrupoles, offsets)
    return multipoles.charges @ inverse + (dipolar * inverse**3 + quadrupolar * inverse**5).sum(0)
