"""How chemists write a mixture: `ethanol:water 70:30 v/v`, `EtOH/H2O (7:3, v/v)`, `70 wt% IPA`."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from solvus.chemistry.mixtures import Basis
from solvus.errors import SolvusError, quoted

EXAMPLE = "'ethanol:water 70:30 v/v'"
ONLY_BINARY = "has more than two solvents, and only binary mixtures are supported"

_BASES: dict[Basis, str] = {
    "v/v": r"v(?:ol)?\.? ?[/:] ?v(?:ol)?\.?|(?:by )?vol(?:ume)?\.?",
    "w/w": r"[wm]t?\.? ?[/:] ?[wm]t?\.?|g/g|(?:by )?(?:weight|mass|wt\.?)",
    "mol/mol": r"mol ?[/:] ?mol|n/n|(?:by )?mol(?:es?|ar)?\.?",
}
_BASIS_PATTERNS = {
    basis: re.compile(
        rf"(?<![a-z])(?:{words})(?:-?(?=%)| ratio| fractions?| ?/v|)(?![a-z])", re.IGNORECASE
    )
    for basis, words in _BASES.items()
}
_NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)"
_RATIO = rf"(?P<ratio>{_NUMBER} ?%?(?: ?[:/] ?{_NUMBER} ?%?)+)"
_PERCENT = rf"(?P<percent>{_NUMBER}) ?%"
_GAP = r"[ ,;=%]"
_WITH_RATIO = [
    re.compile(rf"(?P<names>.*?){_GAP}*(?:{_GAP}|[(\[]){_GAP}*{_RATIO}{_GAP}*[)\]]?"),
    re.compile(rf"[(\[]?{_GAP}*{_RATIO}{_GAP}*(?:{_GAP}|[)\]]){_GAP}*(?P<names>.+)"),
]
_WITH_PERCENT = [
    re.compile(rf"{_PERCENT} ?(?:of )?(?P<name>.+)"),
    re.compile(rf"(?P<name>.+?)[ ,(]+{_PERCENT} ?\)?"),
]
_AQUEOUS = re.compile(r"\b(?:aqueous|aq)\b\.? ?", re.IGNORECASE)
# Best first: a slash or a hyphen may also stand within a SMILES or a name.
_SEPARATORS = (":", " in | and | with ", r"\+", "/", "[-–—]", "[,;] ", " ")
_LONGEST = 400


class Composition(NamedTuple):
    """The text that names the two solvents, and the fraction of the first if one is written."""

    names: str
    fraction: float | None
    basis: Basis | None


def split_basis(text: str) -> tuple[str, Basis | None]:
    """Text without its `v/v`, `wt%` or the like, and that basis. A percent sign stays."""
    text = " ".join(unicodedata.normalize("NFKC", text).replace("\u2236", ":").split())
    found = [basis for basis, pattern in _BASIS_PATTERNS.items() if pattern.search(text)]
    if len(found) > 1:
        raise SolvusError(f"{quoted(text)} is given as both {found[0]} and {found[1]}")
    if not found:
        return text, None
    text = re.sub(r"[(\[][ ,;]*(%?) *[)\]]", r"\1", _BASIS_PATTERNS[found[0]].sub("", text))
    return " ".join(text.split()).strip(" ,;"), found[0]


def read_composition(text: str) -> Composition:
    """The ratio of a text that may be a mixture. Percentages stay with their names."""
    names, basis = split_basis(text[:_LONGEST])
    for pattern in _WITH_RATIO:
        if written := pattern.fullmatch(names):
            return Composition(written["names"], ratio_fraction(written["ratio"]), basis)
    return Composition(names, None, basis)


def ratio_fraction(text: str) -> float | None:
    """The first part's fraction in a ratio such as `7:3`, or None if text is no ratio."""
    if not re.fullmatch(_RATIO, text):
        return None
    amounts = [float(each.replace(",", ".")) for each in re.findall(_NUMBER, text)]
    if len(amounts) > 2:
        raise SolvusError(f"the ratio {quoted(text)} {ONLY_BINARY}")
    if not sum(amounts):
        raise SolvusError(f"the ratio {quoted(text)} holds nothing")
    return amounts[0] / sum(amounts)


def continues_a_mixture(text: str) -> bool:
    """Whether text is only a ratio or a basis, cut from its names at a comma or a space."""
    rest, basis = split_basis(text)
    rest = rest.strip("()[] ,;%")
    return bool(re.fullmatch(_RATIO, rest) or (basis and not rest))


def halves(names: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a text into two solvents, the likeliest first."""
    for separator in _SEPARATORS:
        for cut in re.finditer(separator, names):
            left, right = names[: cut.start()].strip(" ,"), names[cut.end() :].strip(" ,")
            # Only percentages make a space a separator: "methanol ethanol" is two solvents.
            if left and right and (separator != " " or ("%" in left and "%" in right)):
                yield left, right
    if "%" in names or _AQUEOUS.search(names):
        yield _AQUEOUS.sub("", names).removesuffix("()").strip(), ""


def split_percent(text: str) -> tuple[str, float | None]:
    """A name without its `70%`, and that fraction."""
    for pattern in _WITH_PERCENT:
        if written := pattern.fullmatch(text):
            return written["name"], float(written["percent"].replace(",", ".")) / 100
    return text, None
