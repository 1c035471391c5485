"""Surfaces, sigma profiles, activity coefficients and solid-liquid equilibrium."""

from solvus.cosmo.activity import Activities, activity_coefficients
from solvus.cosmo.constants import CONSTANT_SETS, Constants
from solvus.cosmo.equilibrium import Equilibria, ln_ideal_solubility, solid_liquid_equilibrium
from solvus.cosmo.fusion import Fusion, fusion_properties
from solvus.cosmo.moments import MOMENT_NAMES, sigma_moments
from solvus.cosmo.profiles import TYPES, Profiles
from solvus.cosmo.sources import SURFACES, sigma_profiles
from solvus.cosmo.surface import SIGMA

__all__ = [
    "CONSTANT_SETS",
    "MOMENT_NAMES",
    "SIGMA",
    "SURFACES",
    "TYPES",
    "Activities",
    "Constants",
    "Equilibria",
    "Fusion",
    "Profiles",
    "activity_coefficients",
    "fusion_properties",
    "ln_ideal_solubility",
    "sigma_moments",
    "sigma_profiles",
    "solid_liquid_equilibrium",
]
