"""Headers that give a mixture's composition: `w1`, `x_ethanol`, `Solvent_1_mol_fraction`."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from solvus.chemistry.liquids import PureSolvent
from solvus.chemistry.mixture_names import split_basis
from solvus.chemistry.mixtures import Basis
from solvus.chemistry.solvents import catalogued
from solvus.errors import SolvusError

_SYMBOLS: dict[str, Basis] = {"w": "w/w", "x": "mol/mol", "phi": "v/v", "φ": "v/v", "ϕ": "v/v"}
_SYMBOL = re.compile(r"(w|x|phi|φ|ϕ)(?: |(?=[12]))(.+)", re.IGNORECASE)
_WORDS = re.compile(
    r"\b(?:frac(?:tion)?|ratio|composition|percent(?:age)?|pct|of|in|solute.free)\b|[%°']",
    re.IGNORECASE,
)
_PLACES = {
    **dict.fromkeys(("1", "solvent", "solvent1", "solventa", "mixture"), 0),
    **dict.fromkeys(("2", "solvent2", "solventb", "cosolvent", "antisolvent"), 1),
}


class Share(NamedTuple):
    """What a column of compositions holds.

    Attributes:
        of: The solvent whose share it is, or that solvent's place in the pair.
        whole: What stands for all of the liquid: 100, 1, or None if the header does not say.
    """

    of: PureSolvent | int
    basis: Basis | None
    whole: int | None


@lru_cache(maxsize=4096)
def read_share(header: str) -> Share | None:
    with suppress(SolvusError):
        rest, basis = split_basis(header.replace("_", " "))
        rest = " ".join(re.sub(r"[()\[\]]|,? ?/ ?(?=%|$)|, ", " ", rest).split())
        is_percent = bool(re.search("%|percent|pct", header, re.IGNORECASE))
        is_fraction = "frac" in header.lower()
        if basis is None and (symbol := _SYMBOL.fullmatch(rest)):
            basis, rest, is_fraction = _SYMBOLS[symbol[1].lower()], symbol[2], True
        is_ratio = bool(re.search("ratio|composition", header, re.IGNORECASE))
        name = _WORDS.sub("", rest).strip(" ,:")
        # A bare "wt%" or "mole fraction" is a solubility, and "Solvent (mol)" is an amount.
        if not (is_ratio or (name and (is_percent or is_fraction or (basis and "/" in header)))):
            return None
        whole = 100 if is_percent else 1 if is_fraction else None
        place = _PLACES.get(re.sub(r"[\s-]", "", name.lower()) or "solvent")
        if (of := catalogued(name) if place is None else place) is not None:
            return Share(of, basis, whole)
    return None
