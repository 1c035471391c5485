"""The solvent catalogue, and finding a solvent from whatever a chemist calls it."""

import csv
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from solvus.arrays import Floats, Mask
from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.chemistry.names import looks_like_a_name
from solvus.chemistry.temperatures import ROOM_K, kelvin
from solvus.errors import SolvusError, did_you_mean, quoted

CATALOGUE_PATH = Path(__file__).with_name("solvents.csv")
ICH_SOURCE = "ICH Q3C(R9)"
CHEM21_SOURCE = "Prat et al., Green Chem. 18 (2016) 288"

_BUFFER = re.compile(r"buffer|\bpH\s*\d|\b(PBS|F[ae]SS[IG]F|SGF|SIF)\b|\d ?[MN] HCl", re.IGNORECASE)
_MIXTURE = re.compile(r"\b(v[/:]v|w[/:]w|mol/mol)\b|[a-z]{3} ?[:/+] ?\w|\d ?%", re.IGNORECASE)
# NCS, NBS and their kind are valid SMILES, but a chemist who types them means an abbreviation.
_ABBREVIATION = re.compile(r"[A-Z]{2,3}|(?=.*[BPSFI])[A-Z]{4}")
FORCED_SMILES = "smiles:"


@dataclass(frozen=True)
class Solvent:
    """A pure liquid. Outside the catalogue only its structure is known, and the rest is NaN."""

    molecule: Molecule
    name: str = field(compare=False)
    cas: str | None = field(default=None, compare=False)
    melting_point: float = field(default=np.nan, compare=False)
    boiling_point: float = field(default=np.nan, compare=False)
    ich_class: int | None = field(default=None, compare=False)
    density_curve: tuple[float, ...] | None = field(default=None, compare=False, repr=False)

    @property
    def is_water(self) -> bool:
        return self.molecule.smiles == "O"

    def density(self, kelvins: ArrayLike) -> Floats:
        """Density of the liquid in g/mL, or NaN if it is not known."""
        at_room, slope, curvature = self.density_curve or (np.nan,) * 3
        above_room = np.asarray(kelvins, float) - ROOM_K
        return at_room + slope * above_room + curvature * above_room**2

    def is_frozen(self, kelvins: ArrayLike) -> Mask:
        return np.less(kelvins, self.melting_point)

    def is_boiling(self, kelvins: ArrayLike) -> Mask:
        return np.greater(kelvins, self.boiling_point)


@dataclass(frozen=True)
class SolventMatch:
    """A solvent, with what the user should know about how their text was read."""

    solvent: Solvent
    note: str = ""
    is_buffer: bool = False


def name_key(name: str) -> str:
    """A name without the case, spaces and hyphens in which its spellings differ."""
    return re.sub(r"[\s_\-\u2010–,]", "", unicodedata.normalize("NFKC", name).casefold())


@cache
def catalogue_rows() -> list[dict[str, str]]:
    with CATALOGUE_PATH.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@cache
def catalogue() -> tuple[Solvent, ...]:
    return tuple(
        Solvent(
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
def _by_name() -> dict[str, SolventMatch]:
    matches = {}
    for solvent, row in zip(catalogue(), catalogue_rows(), strict=True):
        for name in filter(None, (solvent.name, row["cas"], *row["aliases"].split(";"))):
            matches[name] = SolventMatch(solvent)
        for name in filter(None, row["loose_names"].split(";")):
            matches[name] = SolventMatch(solvent, f"{name} is taken as {solvent.name}")
    return matches


@cache
def _by_key() -> dict[str, SolventMatch]:
    return {name_key(name): match for name, match in _by_name().items()}


@cache
def _by_structure() -> dict[Molecule, Solvent]:
    return {solvent.molecule: solvent for solvent in catalogue()}


@lru_cache(maxsize=4096)
def match_solvent(text: str) -> SolventMatch:
    """Find a solvent by name, abbreviation, CAS number or SMILES."""
    text = text.strip()
    if not text:
        raise SolvusError("the solvent is missing")
    if match := _by_key().get(name_key(text)):
        return match
    if _BUFFER.search(text):
        return SolventMatch(_by_key()["water"].solvent, is_buffer=True)
    structure = text.removeprefix(FORCED_SMILES)
    if looks_like_a_name(structure) and not structure.startswith("InChI="):
        if _MIXTURE.search(text):
            raise SolvusError(f"{quoted(text)} is a mixture, and only pure solvents are supported")
        raise SolvusError(
            f"{quoted(text)} is not in the solvent catalogue"
            + (did_you_mean(text, _by_name()) or "; give its SMILES, or see 'solvus solvents'")
        )
    molecule = parse_molecule(structure)
    if known := _by_structure().get(molecule):
        return SolventMatch(known)
    if _ABBREVIATION.fullmatch(text):
        raise SolvusError(
            f"{quoted(text)} is no abbreviation in the solvent catalogue; "
            f"if it is a SMILES, write {FORCED_SMILES}{text}"
        )
    if not molecule.is_single_component:
        raise SolvusError(
            f"{quoted(text)} has several components, and only pure solvents are supported"
        )
    return SolventMatch(Solvent(molecule, name=structure))
