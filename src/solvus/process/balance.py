"""The mass balance of a crystallisation at equilibrium, for one gram of solid.

A *capacity* is the grams of solid that one millilitre of solvent holds at saturation, and *volumes*
are millilitres of solvent for each gram (L/kg). Solvent is measured as it is charged, at 25 °C and
before mixing, so neither expansion nor contraction enters the balance.
"""

import numpy as np
from numpy.typing import ArrayLike

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import ROOM_K
from solvus.errors import SolvusError, quoted


def capacity_per_mole_ratio(solute: Molecule, solvent: Solvent) -> float:
    """capacity = x/(1 - x) · M(solute) · density / M(solvent), so this is all but the ratio."""
    if solvent.density_curve is None:
        raise SolvusError(
            f"the density of {quoted(solvent.name)} is not known, and volumes need it; "
            "see 'solvus solvents' for those that can be planned with"
        )
    return solute.molar_mass * float(solvent.density(ROOM_K)) / solvent.molar_mass


def total_volumes(volumes: ArrayLike, ratio: ArrayLike) -> Floats:
    """With `ratio` volumes of antisolvent added for each volume of solvent: V (1 + ratio)."""
    return np.asarray(volumes) * (1 + np.asarray(ratio))


def dissolved(hot_capacity: ArrayLike, volumes: ArrayLike) -> Floats:
    """The share of the solid that dissolves: min(1, V · hot capacity)."""
    return np.minimum(1.0, np.multiply(volumes, hot_capacity))


def held(cold_capacity: ArrayLike, volumes: ArrayLike, ratio: ArrayLike) -> Floats:
    """The grams that the final liquor can hold: V (1 + ratio) · cold capacity."""
    return total_volumes(volumes, ratio) * np.asarray(cold_capacity)


def crystal_yield(
    hot_capacity: ArrayLike, cold_capacity: ArrayLike, volumes: ArrayLike, ratio: ArrayLike = 0.0
) -> Floats:
    """What dissolved, less what the liquor holds; never below zero.

    At saturation V = 1 / hot capacity, so yield = 1 - (1 + ratio) · cold capacity / hot capacity,
    and an error that the two capacities share cancels. Solid that never dissolves is not counted.
    """
    return np.maximum(0.0, dissolved(hot_capacity, volumes) - held(cold_capacity, volumes, ratio))
