"""The solvent catalogue, and finding a solvent from whatever a chemist calls it."""

import csv
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NoReturn, get_args

from solvus.chemistry.liquids import PureSolvent
from solvus.chemistry.mixture_names import (
    EXAMPLE,
    ONLY_BINARY,
    halves,
    read_composition,
    split_percent,
)
from solvus.chemistry.mixtures import Basis, Solvent, mix
from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.chemistry.names import looks_like_a_name
from solvus.chemistry.temperatures import kelvin
from solvus.errors import SolvusError, did_you_mean, quoted

CATALOGUE_PATH = Path(__file__).with_name("solvents.csv")
ICH_SOURCE = "ICH Q3C(R9)"
CHEM21_SOURCE = "Prat et al., Green Chem. 18 (2016) 288"

_BUFFER = re.compile(r"buffer|\bpH\s*\d|\b(PBS|F[ae]SS[IG]F|SGF|SIF)\b|\d ?[MN] HCl", re.IGNORECASE)
_MIXTURE = re.compile(r"[a-z]{3} ?[:/+] ?\w|\d ?%", re.IGNORECASE)
# NCS, NBS and their kind are valid SMILES, but a chemist who types them means an abbreviation.
_ABBREVIATION = re.compile(r"[A-Z]{2,3}|(?=.*[BPSFI])[A-Z]{4}")
FORCED_SMILES = "smiles:"


@dataclass(frozen=True)
class SolventMatch:
    """A solvent, with what the user should know about how their text was read."""

    solvent: Solvent
    note: str = ""
    is_buffer: bool = False


@dataclass(frozen=True)
class PureMatch(SolventMatch):
    solvent: PureSolvent


Pair = tuple[PureMatch, PureMatch]


def name_key(name: str) -> str:
    """A name without the case, spaces and hyphens in which its spellings differ."""
    return re.sub(r"[\s_\-\u2010–,]", "", unicodedata.normalize("NFKC", name).casefold())


@cache
def catalogue_rows() -> list[dict[str, str]]:
    with CATALOGUE_PATH.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@cache
def catalogue() -> tuple[PureSolvent, ...]:
    return tuple(
        PureSolvent(
            molecule=Molecule(row["smiles"]),
            name=row["name"],
            cas=row["cas"],
            melting_point=kelvin(float(row["melting_point_C"]), "C"),
            boiling_point=kelvin(float(row["boiling_point_C"]), "C"),
            ich_class=int(row["ich_class"]) if row["ich_class"] else None,
            density_curve=tuple(
                float(row[f"density_{term}"]) for term in ("25C", "slope", "curvature")
            ),
        )
        for row in catalogue_rows()
    )


@cache
def _by_name() -> dict[str, PureMatch]:
    matches = {}
    for solvent, row in zip(catalogue(), catalogue_rows(), strict=True):
        for name in filter(None, (solvent.name, row["cas"], *row["aliases"].split(";"))):
            matches[name] = PureMatch(solvent)
        for name in filter(None, row["loose_names"].split(";")):
            matches[name] = PureMatch(solvent, f"{name} is taken as {solvent.name}")
    return matches


@cache
def _by_key() -> dict[str, PureMatch]:
    return {name_key(name): match for name, match in _by_name().items()}


@cache
def _by_structure() -> dict[Molecule, PureSolvent]:
    return {solvent.molecule: solvent for solvent in catalogue()}


def catalogued(name: str) -> PureSolvent | None:
    """The catalogue's solvent with this name, abbreviation or CAS number."""
    match = _by_key().get(name_key(name))
    return match.solvent if match else None


@lru_cache(maxsize=4096)
def match_solvent(text: str) -> SolventMatch:
    """Find a solvent by name, abbreviation, CAS number or SMILES, or a mixture of two such."""
    text = text.strip()
    # A buffer may be one part of a mixture.
    if (pure := _pure_or_none(text)) and not pure.is_buffer:
        return pure
    names, fraction, basis = read_composition(text)
    for left, right in halves(names):
        (left, of_left), (right, of_right) = split_percent(left), split_percent(right)
        if pair := _pair_or_none(left, right or "water"):
            if pure and all(each.solvent.is_water for each in pair):
                break
            fraction = _agreed_fraction(text, fraction, of_left, of_right)
            if basis is None and fraction not in (0, 1):
                _refuse_without_basis(text, pair, fraction)
            note = "" if right else "the rest is taken to be water"
            return mixed_match(pair, fraction, basis or "w/w", note)
    if fraction is not None or (not pure and looks_like_a_name(text) and _MIXTURE.search(text)):
        raise SolvusError(_why_no_mixture(text, names))
    return match_pure(text)


@lru_cache(maxsize=4096)
def match_pure(text: str) -> PureMatch:
    text = text.strip()
    if not text:
        raise SolvusError("the solvent is missing")
    if match := _by_key().get(name_key(text)):
        return match
    if _BUFFER.search(text):
        return PureMatch(_by_key()["water"].solvent, is_buffer=True)
    structure = text.removeprefix(FORCED_SMILES)
    # RDKit would read what follows a space as a title, and so take `CCO:O 1:1` for one molecule.
    if (looks_like_a_name(structure) or " " in text) and not structure.startswith("InChI="):
        raise SolvusError(
            f"{quoted(text)} is not in the solvent catalogue"
            + (did_you_mean(text, _by_name()) or "; give its SMILES, or see 'solvus solvents'")
        )
    if ":" in re.sub(r"\[[^]]*]|[a-z\d]:(?=[a-z\d])", "", structure):
        raise SolvusError(f"{quoted(text)} is not a pure solvent; write a mixture as {EXAMPLE}")
    molecule = parse_molecule(structure)
    if known := _by_structure().get(molecule):
        return PureMatch(known)
    if _ABBREVIATION.fullmatch(text):
        raise SolvusError(
            f"{quoted(text)} is no abbreviation in the solvent catalogue; "
            f"if it is a SMILES, write {FORCED_SMILES}{text}"
        )
    if not molecule.is_single_component:
        raise SolvusError(f"{quoted(text)} has several components; write a mixture as {EXAMPLE}")
    return PureMatch(PureSolvent(molecule, name=structure))


@lru_cache(maxsize=4096)
def match_pair(text: str) -> Pair | None:
    """The two solvents of a text such as `ethanol:water`, whose composition stands elsewhere."""
    if (pure := _pure_or_none(text)) and not pure.is_buffer:
        return None
    pair = next(filter(None, (_pair_or_none(*each) for each in halves(text))), None)
    return pair if pair and pair[0].solvent != pair[1].solvent else None


def mixed_match(pair: Pair, fraction: float, basis: Basis, note: str = "") -> SolventMatch:
    """The liquid with this `fraction` of the pair's first solvent."""
    solvent = mix(pair[0].solvent, pair[1].solvent, fraction, basis)
    present = [each for each in pair if each.solvent in solvent.parts]
    notes = [note, *(each.note for each in present)]
    if len(solvent.parts) > 1 and any(each.cas is None for each in solvent.parts):
        notes.append("taken to be miscible, to judge by similar solvents")
    is_buffer = any(each.is_buffer for each in present)
    return SolventMatch(solvent, "; ".join(filter(None, notes)), is_buffer)


def _pure_or_none(text: str) -> PureMatch | None:
    with suppress(SolvusError):
        return match_pure(text)
    return None


def _pair_or_none(left: str, right: str) -> Pair | None:
    first = _pure_or_none(left)
    second = first and _pure_or_none(right)
    return (first, second) if first and second else None


def _agreed_fraction(
    text: str, of_ratio: float | None, of_left: float | None, of_right: float | None
) -> float:
    stated = [of_ratio, of_left, None if of_right is None else 1 - of_right]
    if not (fractions := [each for each in stated if each is not None]):
        raise SolvusError(f"the mixture {quoted(text)} has no ratio; write it as {EXAMPLE}")
    if max(fractions) - min(fractions) > 1e-3 or not 0 <= fractions[0] <= 1:
        raise SolvusError(f"the parts of the mixture {quoted(text)} do not add up to 100%")
    return fractions[0]


def _refuse_without_basis(text: str, pair: Pair, fraction: float) -> NoReturn:
    # Adding a basis is no mend for a mixture that would be two liquids on any.
    for basis in get_args(Basis):
        with suppress(SolvusError):
            mixed_match(pair, fraction, basis)
            break
    else:
        raise SolvusError(
            f"{pair[0].solvent.name} and {pair[1].solvent.name} are immiscible at 25 °C in the "
            f"proportions of {quoted(text)}"
        )
    raise SolvusError(f"the mixture {quoted(text)} has no basis; add v/v, w/w or mol/mol")


def _why_no_mixture(text: str, names: str) -> str:
    for left, right in halves(names):
        one, other = split_percent(left)[0], split_percent(right)[0]
        if _pure_or_none(one) and match_pair(other):
            return f"the mixture {quoted(text)} {ONLY_BINARY}"
        if right and (_pure_or_none(one) or _pure_or_none(other)):
            try:
                match_pure(one), match_pure(other)
            except SolvusError as error:
                return f"in the mixture {quoted(text)}, {error}"
    return f"cannot read the mixture {quoted(text)}; write two solvents, as in {EXAMPLE}"
