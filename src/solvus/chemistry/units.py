"""Solubility units, to and from the one used inside: y = log10 of the mole ratio x/(1 - x).

With n = 10^y mol of solute in one mole of solvent, each unit is an amount of solute over a basis:

    value = scale * n * amount / (solvent's part of the basis + n * solute's part of the basis)

The solute has a part only in units per amount of *solution*. Volumes are taken to add, with the
solute at its McGowan volume.
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.solvents import Solvent
from solvus.errors import SolvusError, quoted

Quantity = Literal["moles", "grams", "millilitres"]

NAMES = (
    "mg/mL, g/L, ug/mL, mol/L, mM, uM, mg/mL solvent, volumes, g/100g, g/kg, mg/g, wt%, x, "
    "or any of them after 'log10 '"
)


@dataclass(frozen=True)
class Amounts:
    """One mole of a solute or of a solvent. Arrays hold a value for each row."""

    grams: ArrayLike
    millilitres: ArrayLike
    moles: ArrayLike = 1.0


@dataclass(frozen=True)
class Unit:
    name: str
    amount: Quantity
    basis: Quantity
    scale: float
    per_solution: bool = False
    is_reciprocal: bool = False
    is_log: bool = False

    @property
    def needs_density(self) -> bool:
        return self.basis == "millilitres"

    def from_log_ratio(self, y: ArrayLike, solute: Amounts, solvent: Amounts) -> Floats:
        amount, solvent_part, solute_part = self._terms(solute, solvent)
        moles = 10.0 ** np.clip(y, -100, 100)
        value = moles * amount / (solvent_part + moles * solute_part)
        value = 1 / value if self.is_reciprocal else value
        return np.log10(value) if self.is_log else value

    def to_log_ratio(self, values: ArrayLike, solute: Amounts, solvent: Amounts) -> Floats:
        """The inverse. It is not finite for a value that no solution can have."""
        amount, solvent_part, solute_part = self._terms(solute, solvent)
        with np.errstate(all="ignore"):
            value = np.asarray(values, float)
            value = 10.0**value if self.is_log else value
            value = 1 / value if self.is_reciprocal else value
            return np.log10(value * solvent_part) - np.log10(amount - value * solute_part)

    def _terms(self, solute: Amounts, solvent: Amounts) -> tuple[Floats, Floats, Floats]:
        return (
            self.scale * np.asarray(getattr(solute, self.amount), float),
            np.asarray(getattr(solvent, self.basis), float),
            np.asarray(getattr(solute, self.basis) if self.per_solution else 0.0, float),
        )


_PREFIXES = {"k": 1e3, "": 1.0, "d": 1e-1, "m": 1e-3, "u": 1e-6, "mc": 1e-6, "n": 1e-9}
_RATIO = re.compile(r"(k|m|u|mc|n|)(g|mol)/(100|1000|)(k|d|m|u|)(g|l)(solvent|solution|)")
# Lower-case "m" is molality to some and molarity to others, so it is left out.
_MOLAR = re.compile(r"([mun]) ?[mM]|M")
_LOG = re.compile(r"(?:log10|log|lg)[\s_]*[(\[]?(.+?)[)\]]?", re.IGNORECASE)
_NAMED = {
    spelling: unit
    for unit, spellings in {
        Unit("x", "moles", "moles", 1, per_solution=True): "x x1 x2 molefraction molfraction "
        "molefrac molfrac mol/mol",
        Unit("mol%", "moles", "moles", 100, per_solution=True): "mol%",
        Unit("wt%", "grams", "grams", 100, per_solution=True): "wt% %w/w w/w% %(w/w) %wt mass%",
        Unit("mass fraction", "grams", "grams", 1, per_solution=True): "massfraction "
        "weightfraction massfrac",
        Unit("%w/v", "grams", "millilitres", 100, per_solution=True): "%w/v w/v% %(w/v)",
        Unit("volumes", "grams", "millilitres", 1, is_reciprocal=True): "volumes vol vols l/kg "
        "ml/g",
    }.items()
    for spelling in spellings.split()
}


@lru_cache(maxsize=1024)
def find_unit(text: str) -> Unit | None:
    """The unit that text names, in any usual spelling, or None."""
    text = unicodedata.normalize("NFKC", text).strip().replace("μ", "u").replace("\u039c", "U")
    if len(text) > 40:
        return None
    if logarithm := _LOG.fullmatch(text):
        unit = find_unit(logarithm[1])
        if unit is None or unit.is_log:
            return None
        return replace(unit, name=f"log10 {unit.name}", is_log=True)
    if molar := _MOLAR.fullmatch(text[:-1].lower() + text[-1:]):
        prefix = molar[1] or ""
        return Unit(f"{prefix}M", "moles", "millilitres", 1e3 / _PREFIXES[prefix], True)
    key = text.lower().replace("−", "-")
    for cubic, litres in (("cm3", "ml"), ("cm-3", "ml-1"), ("dm3", "l"), ("dm-3", "l-1")):
        key = key.replace(cubic, litres)
    key = re.sub(r"^(\w+?g|g|\w*mol)[\s·.*_]*(\d*\s*[kdmu]?[gl])\^?-1", r"\1/\2", key)
    key = re.sub(r"[\s_]per[\s_]|(?<=[gl])[_\s](?=\d*[kdmu]?[gl]\b)", "/", key)
    key = re.sub(r"[\s_.]|\bof\b", "", key)
    return _NAMED.get(key) or _ratio_unit(key)


def _ratio_unit(key: str) -> Unit | None:
    if not (ratio := _RATIO.fullmatch(key)):
        return None
    top_prefix, top, count, bottom_prefix, bottom, of_what = ratio.groups()
    by_volume = bottom == "l"
    basis_size = int(count or 1) * _PREFIXES[bottom_prefix] * (1000 if by_volume else 1)
    basis_name = f"{count}{bottom_prefix}{'L' if by_volume else 'g'}"
    return Unit(
        name=f"{top_prefix}{top}/{basis_name} {of_what}".strip(),
        amount="grams" if top == "g" else "moles",
        basis="millilitres" if by_volume else "grams",
        scale=basis_size / _PREFIXES[top_prefix],
        per_solution=of_what == "solution" if of_what else by_volume,
    )


def parse_unit(text: str) -> Unit:
    if (unit := find_unit(text)) is None:
        raise SolvusError(f"{quoted(text)} is not a unit of solubility; use {NAMES}")
    return unit


def solute_amounts(solute: Molecule) -> Amounts:
    return Amounts(solute.molar_mass, solute.molar_volume)


def solvent_amounts(solvent: Solvent, kelvins: ArrayLike) -> Amounts:
    grams = solvent.molar_mass
    return Amounts(grams, grams / solvent.density(kelvins))


def no_density(solvent: Solvent, unit: Unit) -> str:
    return (
        f"the density of {quoted(solvent.name)} is not known, and {unit.name} needs it: "
        "use g/100g, wt% or x"
    )


def log_ratio(value: float, unit: Unit, solute: Molecule, solvent: Solvent, kelvin: float) -> float:
    """One measured value as log10 of the mole ratio, or the reason that it cannot be one."""
    if value <= 0 and not unit.is_log:
        raise SolvusError(
            f"a solubility of {value:g} is not possible; write a bound such as <0.01 instead"
        )
    if unit.needs_density and solvent.density_curve is None:
        raise SolvusError(no_density(solvent, unit))
    result = float(
        unit.to_log_ratio(value, solute_amounts(solute), solvent_amounts(solvent, kelvin))
    )
    if not -25 < result < 6:
        raise SolvusError(
            f"{value:g} {unit.name} is more than the pure solute holds, or otherwise not "
            "possible; is the unit right?"
        )
    return result
