"""Melting point and enthalpy of fusion: as given, or else learned."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rdkit import Chem

from solvus.chemistry.graphs import to_graphs
from solvus.cosmo.shipped import blocks, run_shipped
from solvus.errors import SolvusError

FUSION_NETWORK = "cosmo_fusion"


@dataclass(frozen=True)
class Fusion:
    """How each molecule's crystal melts, and where each value came from; all [molecules]."""

    melting_points: NDArray  # K
    enthalpies: NDArray  # J/mol
    melting_point_given: NDArray
    enthalpy_given: NDArray


def fusion_properties(
    molecules: Sequence[Chem.Mol],
    melting_points: ArrayLike = np.nan,
    enthalpies: ArrayLike = np.nan,
) -> Fusion:
    """Keep the given values (K, J/mol), and predict those that are NaN.

    A missing enthalpy is the learned entropy of fusion times the melting point, so a measured
    melting point improves it too. The network knows neutral compounds, not their salts.
    """
    melting_points, enthalpies = (
        np.broadcast_to(np.asarray(values, float), len(molecules))
        for values in (melting_points, enthalpies)
    )
    check_fusion(melting_points, enthalpies)
    has_melting_point, has_enthalpy = ~np.isnan(melting_points), ~np.isnan(enthalpies)
    has_atoms = np.array([molecule.GetNumHeavyAtoms() > 0 for molecule in molecules], bool)
    learned = np.full((2, len(molecules)), np.nan)
    for rows in blocks(np.flatnonzero(has_atoms & ~(has_melting_point & has_enthalpy))):
        learned[:, rows] = run_shipped(FUSION_NETWORK, to_graphs([molecules[row] for row in rows]))
    melting_points = np.where(has_melting_point, melting_points, learned[0])
    enthalpies = np.where(has_enthalpy, enthalpies, learned[1] * melting_points)
    return Fusion(melting_points, enthalpies, has_melting_point, has_enthalpy)


def check_fusion(melting_points: NDArray, enthalpies: NDArray) -> None:
    """Refuse values that no crystal has. NaN, for unknown, passes."""
    if ((melting_points <= 0) | np.isinf(melting_points)).any():
        raise SolvusError("a melting point must be a finite temperature above absolute zero")
    if ((enthalpies <= 0) | np.isinf(enthalpies)).any():
        raise SolvusError("an enthalpy of fusion must be finite and above zero")
