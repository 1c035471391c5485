"""Whether a compound is likely to come out as an oil, before it can crystallise."""

from collections.abc import Iterator

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.temperatures import celsius
from solvus.cosmo import fusion_properties, ln_ideal_solubility
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT
from solvus.process.compound import Compound

# A melt that has taken up solvent is as stable as the crystal well below the melting point.
_WET_MELT_ACTIVITY = 1 / 3
# A regular solution splits into two liquids once ln γ at infinite dilution passes 2.
_SPLITTING_LN_GAMMA = 2.0


def may_oil(ideal: Floats, mole_fraction: Floats) -> np.ndarray:
    """From the ideal and the real solubility, both as mole fractions, in the hot final liquid.

    The ideal solubility is the crystal's activity against its melt, so γ = ideal / real. An oil
    needs a crystal that is not much more stable than the melt, and a liquid that rejects that melt.
    """
    ln_dilute_gamma = np.log(ideal / mole_fraction) / (1 - mole_fraction).clip(1e-6) ** 2
    return (ideal > _WET_MELT_ACTIVITY) & (ln_dilute_gamma > _SPLITTING_LN_GAMMA)


def oiling(compound: Compound, kelvins: Floats, log_ratios: Floats) -> Iterator[tuple[int, str]]:
    """The routes that may oil out, with the reason."""
    stated = compound.stated(MELTING_POINT)
    # The network that estimates melting data knows neutral compounds, not their salts.
    if np.isnan(stated) and not compound.molecule.is_single_component:
        return
    fusion = fusion_properties(
        [compound.molecule.parent], stated, 1000 * compound.stated(FUSION_ENTHALPY)
    )
    ideal = np.exp(ln_ideal_solubility(kelvins, fusion.melting_points, fusion.enthalpies))
    melts = f"{celsius(fusion.melting_points[0]):.0f} °C" + ", estimated" * bool(np.isnan(stated))
    is_molten = kelvins >= fusion.melting_points[0]
    for route in np.flatnonzero(is_molten | may_oil(ideal, 1 / (1 + 10**-log_ratios))).tolist():
        where = "above" if is_molten[route] else "in a poor solvent near"
        yield route, f"it may oil out: it is {where} its melting point ({melts})"
