"""The limits and the solvents of a plan, as users write them."""

from collections.abc import Callable, Sequence

from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import parse_temperature
from solvus.errors import SolvusError, quoted
from solvus.process.limits import Limits, is_permitted, usual_solvents
from solvus.process.routes import Fixed
from solvus.process.screening import named_solvents
from solvus.progress import log

Names = str | Sequence[str] | None
Number = float | str | None


def read_limits(
    min_yield: Number,
    min_volumes: float | None,
    max_volumes: float | None,
    min_temperature: Number,
    max_temperature: Number,
    fixed: Fixed | None = None,
) -> Limits:
    """The user's own process widens the default temperatures, but not those that they set."""
    own = [each for each in (fixed.cold, fixed.hot) if each] if fixed else []
    given = {
        "min_yield": None if min_yield is None else _share(min_yield),
        "min_volumes": min_volumes,
        "max_volumes": max_volumes,
        "coldest": optional_kelvin(min_temperature) or min([Limits.coldest, *own]),
        "hottest": optional_kelvin(max_temperature) or max([Limits.hottest, *own]),
    }
    limits = Limits(**{name: value for name, value in given.items() if value is not None})
    if not all(limits.coldest <= each <= limits.hottest for each in own):
        raise SolvusError("--hot and --cold must lie from --min-temperature to --max-temperature")
    return limits


def allowed_solvents(
    names: Names,
    ich_class: int | None,
    exclude: Names,
    usual: Callable[[], list[Solvent]] = usual_solvents,
) -> list[Solvent]:
    """Those named, whatever their hazard, or else the usual ones; less those ruled out."""
    named, excluded = read_solvents(names), read_solvents(exclude)
    if not (kept := [each for each in named or usual() if is_permitted(each, ich_class, excluded)]):
        raise SolvusError("no solvent is left after --ich-class and --exclude")
    if left_out := [each.name for each in named if each not in kept]:
        log.warning("Left out by --ich-class or --exclude: %s", "; ".join(left_out))
    return kept


def read_solvents(names: Names) -> list[Solvent]:
    matches = named_solvents(names or ())
    for note in filter(None, (match.note for match in matches)):
        log.info("%s", note)
    return [match.solvent for match in matches]


def optional_kelvin(temperature: Number) -> float | None:
    return None if temperature is None else parse_temperature(temperature)


def percentage(given: float | str, what: str) -> float:
    """The number in `2`, `2%` or `2,5 %`."""
    try:
        return float(str(given).strip().removesuffix("%").replace(",", "."))
    except ValueError:
        raise SolvusError(f"{quoted(str(given))} is not {what}") from None


def _share(given: float | str) -> float:
    """0.8, 80 and 80% all mean the same."""
    value = percentage(given, "a yield; try 0.8 or 80%")
    return value / 100 if value > 1 or "%" in str(given) else value
