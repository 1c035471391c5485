"""A mixture of two solvents. Its composition leaves the solute out."""

from dataclasses import dataclass
from typing import Literal

from solvus.chemistry.liquids import Liquid, PureSolvent
from solvus.chemistry.solvent_pairs import bubble_points, freezing_points, mutual_solubilities
from solvus.errors import SolvusError, quoted

Basis = Literal["v/v", "w/w", "mol/mol"]

# Enough that 30:70 equals 70:30 reversed, whatever the rounding on the way.
_DECIMALS = 10
_LEAST_TOXIC_CLASS = 3


@dataclass(frozen=True)
class Mixture(Liquid):
    """Made by `mix`. Its `boiling_point` is the bubble point.

    Attributes:
        parts: In the order of their keys, however the mixture was written.
        mole_fraction: Of the first part.
    """

    parts: tuple[PureSolvent, PureSolvent]
    mole_fraction: float

    @property
    def is_water(self) -> bool:
        return False

    @property
    def molar_mass(self) -> float:
        first, second = self.parts
        return second.molar_mass + self.mole_fraction * (first.molar_mass - second.molar_mass)

    @property
    def mass_fraction(self) -> float:
        return self.mole_fraction * self.parts[0].molar_mass / self.molar_mass

    @property
    def key(self) -> str:
        return f"{self.parts[0].key} {self.parts[1].key} {self.mole_fraction:.{_DECIMALS}f}"


Solvent = PureSolvent | Mixture


def mix(first: PureSolvent, second: PureSolvent, fraction: float, basis: Basis) -> Solvent:
    """The liquid with this `fraction` of the first solvent. Two liquids are refused.

    Volumes are those of the pure liquids before mixing, at 25 °C.
    """
    if not 0 <= fraction <= 1:
        raise SolvusError(f"a fraction of {fraction:g} is not between 0 and 1")
    if first == second or fraction in (0, 1):
        return first if fraction else second
    name = f"{first.name}:{second.name} {_percent(fraction)}:{_percent(1 - fraction)} {basis}"
    if second.key < first.key:
        first, second, fraction = second, first, 1 - fraction
    x = round(converted(first, second, fraction, basis, "mol/mol"), _DECIMALS)
    if x in (0, 1):
        return first if x else second
    by_mass = converted(first, second, fraction, basis, "w/w")
    _require_one_liquid(first, second, by_mass, name)
    return Mixture(
        (first, second),
        x,
        name=name,
        melting_point=float(freezing_points(first, second, x)),
        boiling_point=float(bubble_points(first, second, x)),
        ich_class=_worse_class(first, second),
        density_curve=_density_curve(first, second, by_mass),
    )


def converted(
    first: PureSolvent, second: PureSolvent, fraction: float, basis: Basis, wanted: Basis
) -> float:
    """The first solvent's fraction on another basis."""
    one, other = (_per_mole(each, wanted) / _per_mole(each, basis) for each in (first, second))
    return fraction * one / (fraction * one + (1 - fraction) * other)


def _per_mole(solvent: PureSolvent, basis: Basis) -> float:
    if basis != "v/v":
        return solvent.molar_mass if basis == "w/w" else 1.0
    if solvent.density_curve is None:
        raise SolvusError(
            f"the density of {quoted(solvent.name)} is not known, and v/v needs it: "
            "use w/w or mol/mol"
        )
    return solvent.molar_mass / solvent.density_curve[0]


def _percent(fraction: float) -> str:
    return f"{round(100 * fraction, 4):g}"


def _require_one_liquid(first: PureSolvent, second: PureSolvent, by_mass: float, name: str) -> None:
    of_first, of_second = mutual_solubilities(first, second)
    # A solvent that is just saturated, such as wet ethyl acetate, is one liquid.
    if min(by_mass / of_first, (1 - by_mass) / of_second) > 1.001:
        is_guess = first.cas is None or second.cas is None
        raise SolvusError(
            f"{name} is immiscible at 25 °C{', to judge by similar solvents' * is_guess}; it is "
            f"taken as one liquid only with up to {100 * of_first:.2g}% of {first.name} or "
            f"{100 * of_second:.2g}% of {second.name} by mass"
        )


def _worse_class(*parts: PureSolvent) -> int | None:
    """An unlisted solvent is not known to be safe, so it does not pass as class 3."""
    classes = [each.ich_class for each in parts if not each.is_water]
    worst = min(filter(None, classes), default=None)
    return None if worst == _LEAST_TOXIC_CLASS and None in classes else worst


def _density_curve(
    first: PureSolvent, second: PureSolvent, by_mass: float
) -> tuple[float, ...] | None:
    """Volumes are taken to add, so densities average by volume."""
    if first.density_curve is None or second.density_curve is None:
        return None
    share = converted(first, second, by_mass, "w/w", "v/v")
    terms = zip(first.density_curve, second.density_curve, strict=True)
    return tuple(share * one + (1 - share) * other for one, other in terms)
