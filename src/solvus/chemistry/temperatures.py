"""Temperatures: kelvin inside, and Celsius for users unless they mark another scale."""

import re
from collections.abc import Sequence
from typing import Literal, TypeVar

from solvus.arrays import Floats
from solvus.errors import SolvusError, quoted

Scale = Literal["C", "K", "F"]
Number = TypeVar("Number", float, Floats)

ZERO_CELSIUS_K = 273.15
ROOM_K = 298.15
# No one measures solubility at 190 K, and few above 190 °C, so an unmarked number gives its scale.
SCALE_DIVIDE = 190.0
LOWEST_K, HIGHEST_K = 150.0, 650.0
SCALE_NAMES: dict[Scale | None, str] = {"C": "Celsius", "K": "kelvin", "F": "Fahrenheit"}

_ROOM = re.compile(r"r\.?t\.?|room temp(erature)?\.?|ambient", re.IGNORECASE)
_MARK = re.compile(
    r"\s*(?:°|º|˚|o|deg(?:rees?)?\.?)?\s*(c|k|f|celsius|kelvin|fahrenheit)$", re.IGNORECASE
)
_SCALES: dict[str, Scale] = {"c": "C", "k": "K", "f": "F"}


def celsius(kelvins: Number) -> Number:
    return kelvins - ZERO_CELSIUS_K


def kelvin(value: float, scale: Scale) -> float:
    if scale == "F":
        return (value - 32) / 1.8 + ZERO_CELSIUS_K
    return value + ZERO_CELSIUS_K if scale == "C" else value


def split_scale(text: str) -> tuple[str, Scale | None]:
    """Text without its trailing mark of a scale (`40 °C`, `298K`), and that scale."""
    text = text.strip().replace("℃", "°C").replace("℉", "°F")
    if _ROOM.fullmatch(text):
        return "25", "C"
    if mark := _MARK.search(text[-24:]):
        return text[: -len(mark[0])], _SCALES[mark[1][0].lower()]
    return text.rstrip("°º "), None


def scale_of_unmarked(values: Sequence[float], what: str) -> Scale:
    """Celsius if every value is below 190, kelvin if every one is above; a mix is refused."""
    if all(value < SCALE_DIVIDE for value in values):
        return "C"
    if all(value >= SCALE_DIVIDE for value in values):
        return "K"
    raise SolvusError(
        f"{what} holds both {min(values):g} and {max(values):g}, so it may mix Celsius and kelvin; "
        "use one scale and mark it, as in 'temperature (°C)'"
    )


def checked(kelvins: float) -> float:
    """A temperature of a solution, if it is one at which there could be any."""
    if not LOWEST_K <= kelvins <= HIGHEST_K:
        raise SolvusError(
            f"a temperature of {celsius(kelvins):g} °C is outside the limits, "
            f"{celsius(LOWEST_K):.0f} to {celsius(HIGHEST_K):.0f} °C; is its scale right?"
        )
    return kelvins


def positive(value: float, what: str) -> float:
    """A melting point in kelvin or an enthalpy of fusion, if it is one that a solid can have."""
    if not 0 < value < 5000:
        raise SolvusError(f"the {what} is not one that a solid can have")
    return value


def _split_option(given: float | str, what: str) -> tuple[float, Scale | None]:
    number, scale = split_scale(str(given))
    try:
        return float(number.replace(",", ".").replace("−", "-")), scale
    except ValueError:
        raise SolvusError(f"{quoted(str(given))} is not a {what}; try 40 or 313K") from None


def parse_temperature(given: float | str) -> float:
    """Kelvin, from an option such as `40`, `313K` or `104 °F`."""
    value, scale = _split_option(given, "temperature")
    if scale is None and value >= SCALE_DIVIDE:
        raise SolvusError(f"is the temperature {value:g} in kelvin? Write {value:g}K or {value:g}C")
    return checked(kelvin(value, scale or "C"))


def parse_melting_point(given: float | str) -> float:
    value, scale = _split_option(given, "melting point")
    return positive(kelvin(value, scale or "C"), "melting point")
