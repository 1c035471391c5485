"""Numbers as people type them: decimal commas, bounds, powers of ten and a unit in the cell."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

import polars as pl

from solvus.errors import SolvusError, quoted

DecimalMark = Literal[".", ",", None]

BOUND_SIGNS = {"<": -1, "<=": -1, "≤": -1, "=<": -1, ">": 1, ">=": 1, "≥": 1, "=>": 1}
_BLANKS = {"", "-", "–", "na", "n/a", "nan", "none", "null", "nd", "n.d.", "#n/a"}
_SPELLINGS = str.maketrans("−–’", "--'")
_POWER = re.compile(r"(?<=\d)[⁻⁰¹²³⁴-⁹]+")
_DIGITS = r"(?:\d{1,3}(?:[ ']\d{3})+(?!\d)[\d.,]*|[.,]?\d[\d.,]*)"
_CELL = re.compile(
    rf"'?(?P<bound>[<>]=?|=[<>]|[≤≥])?\s*(?:[=~≈]|ca\.?)?\s*(?P<digits>[-+]?{_DIGITS})"
    r"(?:(?:[eE]|\s*[x×*·]\s*10\^?)(?P<power>[-+]?\d{1,3}))?"
    rf"(?:\s*(?:±|\+/?-)\s*(?P<spread>{_DIGITS}))?\s*(?P<rest>.*)"
)
# Such as 1,234 or 1.234: a thousand and more to some readers, and a little over one to others.
_EITHER = r"[1-9]\d{0,2}[.,]\d{3}"
_ROWS_THAT_TELL = 5000


class Quantity(NamedTuple):
    """A number with its bound (-1 for <, 1 for >), its ± spread, and the text after it."""

    value: float
    bound: int
    spread: float
    rest: str


def is_blank(cell: str) -> bool:
    """Whether a cell of an optional column says nothing."""
    return cell.lower() in _BLANKS


def decimal_mark(frames: Iterable[pl.DataFrame]) -> DecimalMark:
    """The mark of the plain numbers in a table's first rows; None if they use neither, or both."""
    marks, left = set(), _ROWS_THAT_TELL
    for frame in frames:
        for column in frame.head(left).select(pl.col(pl.String, pl.Float64)):
            cells = column.cast(pl.String).str.strip_chars(" <>=-")
            telling = cells.filter(~cells.str.contains(f"^{_EITHER}$"))
            marks |= set(telling.str.extract(r"^\d*([.,])\d+(?:[eE][-+]?\d+)?$").drop_nulls())
        if (left := left - frame.height) <= 0:
            break
    return marks.pop() if len(marks) == 1 else None


def parse_quantity(text: str, mark: DecimalMark, what: str) -> Quantity:
    if not text:
        raise SolvusError(f"the {what} is missing")
    # Normalising flattens superscripts, which would turn a bare 10² into 102.
    plain = unicodedata.normalize("NFKC", _POWER.sub(r"^\g<0>", text)).translate(_SPELLINGS)
    cell = _CELL.fullmatch(plain) if len(text) < 100 else None
    try:
        if cell is None:
            raise ValueError(text)
        power = f"e{cell['power'] or 0}"
        value = float(_plain(cell["digits"], mark, bool(cell["power"])) + power)
        spread = float(_plain(cell["spread"], mark, False)) if cell["spread"] else math.nan
        if not math.isfinite(value):
            raise ValueError(text)
    except SolvusError:
        raise
    except ValueError:
        raise SolvusError(f"the {what} {quoted(text)} is not a number") from None
    return Quantity(value, BOUND_SIGNS.get(cell["bound"], 0), spread, cell["rest"])


def parse_number(text: str, mark: DecimalMark, what: str) -> float:
    quantity = parse_quantity(text, mark, what)
    if quantity.bound or quantity.rest:
        raise SolvusError(f"the {what} {quoted(text)} is not a plain number")
    return quantity.value


def _plain(digits: str, mark: DecimalMark, has_power: bool) -> str:
    """Digits with a decimal point and no grouping."""
    digits = digits.replace(" ", "").replace("'", "")
    if re.fullmatch(f"[-+]?{_EITHER}", digits) and not has_power:
        if "," in digits and mark == ".":
            return digits.replace(",", "")
        if digits[-4] != (mark or "."):
            raise SolvusError(
                f"{digits} could be {digits.replace(',', '.')} or {digits[:-4]}{digits[-3:]}; "
                "write it with another number of decimals, or without the separator"
            )
    elif re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits) and not has_power:
        return digits.replace(",", "")
    elif re.fullmatch(r"[-+]?[1-9]\d{0,2}(\.\d{3})+,\d*", digits):
        digits = digits.replace(".", "")
    return digits.replace(",", ".")
