"""Which solvents a screen covers."""

import re
from collections.abc import Iterable

from solvus.chemistry.liquids import PureSolvent
from solvus.chemistry.mixture_names import continues_a_mixture
from solvus.chemistry.solvents import Solvent, SolventMatch, catalogue, match_solvent
from solvus.errors import SolvusError

NO_BUFFERS = "solubility in a buffer is not predicted; ask for pure water"
# The commas in 1,4-dioxane and N,N-dimethylformamide do not end a name.
_LIST_COMMA = re.compile(r"(?<!\d)(?<!\bN),|,(?!\d|N\b)", re.IGNORECASE)


def default_solvents(kelvin: float) -> tuple[list[PureSolvent], dict[str, list[PureSolvent]]]:
    """The catalogue's usable liquids at a temperature, and those left out, by reason."""
    kept: list[PureSolvent] = []
    left_out: dict[str, list[PureSolvent]] = {}
    for solvent in catalogue():
        if solvent.ich_class == 1:
            left_out.setdefault("ICH class 1", []).append(solvent)
        elif solvent.is_frozen(kelvin) or solvent.is_boiling(kelvin):
            left_out.setdefault("not liquid", []).append(solvent)
        else:
            kept.append(solvent)
    return kept, left_out


def asked_solvent(text: str) -> SolventMatch:
    """A solvent to predict in."""
    if (match := match_solvent(text)).is_buffer:
        raise SolvusError(NO_BUFFERS)
    return match


def listed_names(names: str | Iterable[str]) -> list[str]:
    """From names that may themselves be lists."""
    pieces: list[str] = []
    for text in [names] if isinstance(names, str) else names:
        for piece in [text] if text.startswith("InChI=") else _LIST_COMMA.split(text.strip(", ")):
            # A comma or an unquoted space may have cut a mixture from its ratio and its basis.
            if pieces and continues_a_mixture(piece):
                pieces[-1] += f" {piece.strip()}"
            else:
                pieces.append(piece.strip())
    return pieces


def named_solvents(names: str | Iterable[str]) -> list[SolventMatch]:
    """Each solvent once."""
    matches: dict[Solvent, SolventMatch] = {}
    for match in map(asked_solvent, listed_names(names)):
        matches.setdefault(match.solvent, match)
    return list(matches.values())
