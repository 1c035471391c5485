"""Whether a compound is likely to come out as an oil, before it can crystallise."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.temperatures import ZERO_CELSIUS_K, celsius
from solvus.cosmo import fusion_properties, ln_ideal_solubility
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT
from solvus.process.compound import Compound

# A melt that has taken up solvent is as stable as the crystal well below the melting point.
_WET_MELT_ACTIVITY = 1 / 3
# A regular solution splits into two liquids once ln γ at infinite dilution passes 2.
_SPLITTING_LN_GAMMA = 2.0
_BELOW_MELTING_K = 10.0
# An estimate is often 30 K off, so it must not forbid gentle warming.
_LOWEST_ESTIMATED_CEILING_C = 40.0


def may_oil(ideal: Floats, mole_fraction: Floats) -> np.ndarray:
    """From the ideal and the real solubility, both as mole fractions, in the hot final liquid.

    The ideal solubility is the crystal's activity against its melt, so γ = ideal / real. An oil
    needs a crystal that is not much more stable than the melt, and a liquid that rejects that melt.
    """
    ln_dilute_gamma = np.log(ideal / mole_fraction) / (1 - mole_fraction).clip(1e-6) ** 2
    return (ideal > _WET_MELT_ACTIVITY) & (ln_dilute_gamma > _SPLITTING_LN_GAMMA)


@dataclass(frozen=True)
class Melting:
    """In kelvin and J/mol. Both are NaN for a salt whose melting point is not stated."""

    kelvin: float
    enthalpy: float
    is_estimated: bool

    @classmethod
    def of(cls, compound: Compound) -> "Melting":
        stated = compound.stated(MELTING_POINT)
        # The network that estimates melting data knows neutral compounds, not their salts.
        if np.isnan(stated) and not compound.molecule.is_single_component:
            return cls(np.nan, np.nan, is_estimated=True)
        fusion = fusion_properties(
            [compound.molecule.parent], stated, 1000 * compound.stated(FUSION_ENTHALPY)
        )
        return cls(fusion.melting_points[0], fusion.enthalpies[0], bool(np.isnan(stated)))

    def __str__(self) -> str:
        return (
            f"its melting point ({celsius(self.kelvin):.0f} °C{', estimated' * self.is_estimated})"
        )

    @property
    def ceiling(self) -> float:
        """The hottest that a search goes, in whole degrees."""
        below = np.floor(round(celsius(self.kelvin), 6)) - _BELOW_MELTING_K
        if self.is_estimated:
            below = np.maximum(below, _LOWEST_ESTIMATED_CEILING_C)
        return float(np.nan_to_num(below, nan=np.inf)) + ZERO_CELSIUS_K

    def oiling(self, kelvins: Floats, log_ratios: Floats) -> Iterator[tuple[int, str]]:
        """The routes that may oil out, with the reason."""
        ideal = np.exp(ln_ideal_solubility(kelvins, *np.array([self.kelvin, self.enthalpy])))
        is_molten = kelvins >= self.kelvin
        for route in np.flatnonzero(is_molten | may_oil(ideal, 1 / (1 + 10**-log_ratios))).tolist():
            where = "above" if is_molten[route] else "in a poor solvent near"
            yield route, f"it may oil out: it is {where} {self}"
