"""What a crystallisation must meet, and the solvents that it may use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from solvus.chemistry.solvents import Solvent, catalogue, catalogue_rows
from solvus.chemistry.temperatures import ZERO_CELSIUS_K, celsius
from solvus.errors import SolvusError

_MOST_VOLUMES = 1e6


@dataclass(frozen=True)
class Limits:
    """The vessel holds `min_volumes` at the start, and at most `max_volumes` at the end."""

    min_yield: float = 0.8
    min_volumes: float = 5.0
    max_volumes: float = 30.0
    coldest: float = ZERO_CELSIUS_K
    hottest: float = ZERO_CELSIUS_K + 100

    def __post_init__(self) -> None:
        if not 0 <= self.min_yield < 1:
            raise SolvusError("the least yield must be from 0 to below 100%, as in 0.8 or 80%")
        if not 0 <= self.min_volumes < self.max_volumes <= _MOST_VOLUMES:
            raise SolvusError(
                f"{self.min_volumes:g} to {self.max_volumes:g} is no range of volumes; "
                "see --min-volumes and --max-volumes"
            )
        if self.coldest > self.hottest:
            raise SolvusError(
                f"the lowest temperature, {celsius(self.coldest):g} °C, is above the highest, "
                f"{celsius(self.hottest):g} °C"
            )

    def __str__(self) -> str:
        return (
            f"a yield of {100 * self.min_yield:g}% or more, in {self.min_volumes:g} to "
            f"{self.max_volumes:g} volumes, from {celsius(self.coldest):g} to "
            f"{celsius(self.hottest):g} °C"
        )


def usual_solvents() -> list[Solvent]:
    """Water and ICH classes 2 and 3, less those that CHEM21 ranks highly hazardous."""
    worst = ranked_by_chem21("highly hazardous")
    return [each for each in catalogue() if is_within_class(each, 2) and each not in worst]


def bench_solvents() -> list[Solvent]:
    """The usual ones that CHEM21 ranks better than hazardous, which most laboratories stock."""
    stocked = ranked_by_chem21("recommended") | ranked_by_chem21("problematic")
    return [each for each in usual_solvents() if each in stocked]


@cache
def ranked_by_chem21(rank: str) -> frozenset[Solvent]:
    rows = zip(catalogue(), catalogue_rows(), strict=True)
    return frozenset(solvent for solvent, row in rows if row["chem21_rank"] == rank)


def is_within_class(solvent: Solvent, worst: int) -> bool:
    """A solvent that ICH Q3C does not list is not known to be safe, so it fails."""
    return all(each.is_water or (each.ich_class or 0) >= worst for each in solvent.parts)


def is_permitted(solvent: Solvent, ich_class: int | None, excluded: Sequence[Solvent]) -> bool:
    """Whether it is of this ICH class or a safer one, and has no excluded part."""
    if ich_class not in (None, 1, 2, 3):
        raise SolvusError(f"there is no ICH class {ich_class}; the options are 1, 2 and 3")
    is_safe = ich_class is None or is_within_class(solvent, ich_class)
    return is_safe and {solvent, *solvent.parts}.isdisjoint(excluded)
