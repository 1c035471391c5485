"""What a column holds, from its header."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from solvus.chemistry.temperatures import Scale, split_scale
from solvus.chemistry.units import Unit, find_unit, parse_unit
from solvus.errors import SolvusError
from solvus.tables.composition_headers import read_share
from solvus.tables.numbers import parse_number

# For each role, groups of names in falling order of preference.
_NAMES = {
    "solute": (
        "solvussmiles",
        "solutesmiles smilessolute",
        "smiles",
        "isomericsmiles",
        "canonicalsmiles smilesstring smi cxsmiles compoundsmiles",
        "structure molblock",
        "inchi soluteinchi standardinchi",
        "solute",
        "compound molecule drug substance api",
        "solutename compoundname chemicalname",
        "name",
        "cas casno casnumber casrn",
    ),
    "solvent": ("solvent solventname solvents medium solventsystem", "solvent1 solventa"),
    "solvent_smiles": ("solventsmiles smilessolvent", "solvent1smiles smilessolvent1"),
    "second_solvent": ("solvent2 solventb cosolvent antisolvent",),
    "second_solvent_smiles": ("solvent2smiles smilessolvent2",),
    "temperature": ("temperature temp t", "tclear tclear12 clearpoint clearpointtemperature"),
    "solubility": (
        "solubility s sol measuredsolubility experimentalsolubility solubilityexp sexp",
        "concentration conc",
        "value result",
    ),
    "unit": ("unit units solubilityunit solubilityunits",),
    "uncertainty": ("uncertainty sd stdev std standarddeviation solubilitysd",),
    "qualifier": ("qualifier relation operator modifier",),
    "series": ("series",),
    "form": ("form solidform polymorph crystalform",),
    "ph": ("ph",),
    "melting_point": ("meltingpoint mp tm tmelt meltingtemperature",),
    "fusion_enthalpy": (
        "fusionenthalpykjmol fusionenthalpy enthalpyoffusionkjmol dhfuskjmol hfuskjmol",
    ),
}
ROLES = tuple(_NAMES)
# Unlike the other roles, several columns may have it.
COMPOSITION = "composition"
_ROLES = {
    name: (role, rank)
    for role, groups in _NAMES.items()
    for rank, group in enumerate(groups)
    for name in group.split()
}
_LOG = re.compile(r"(?:log10|log|lg)[\s_]*", re.IGNORECASE)
_BREAK = re.compile(r"[\s_/,(\[]+(?:in\s+)?")
_BEFORE_TEMPERATURE = re.compile(r"^(?:t(?:emp[a-z]*)?[ =_]+|\w+ at )", re.IGNORECASE)
# As in `10^4 x`. Authors differ on whether it multiplies the values or the unit.
_POWER_OF_TEN = re.compile(r"(?<![^\W_x])(?<!pH.)(?:10[\^*]*[-−]?\d*|1e[-−]?\d+)[\s·*×]*$", re.I)
_LONGEST = 80


@dataclass(frozen=True)
class Header:
    """A column's role, and the unit or temperature scale that its header states."""

    role: str | None = None
    rank: int = 0
    unit: Unit | None = None
    scale: Scale | None = None
    is_log: bool = False
    is_clear_point: bool = False


def header_key(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=4096)
def read_header(text: str) -> Header:
    text = " ".join(unicodedata.normalize("NFKC", text).split()).strip("*:")
    if len(text) > _LONGEST:
        return Header()
    if header_key(text) in _ROLES:
        return _named(text)
    if read_share(text):
        return Header(COMPOSITION)
    before, scale = split_scale(re.sub(r"[)\]]$|(?<=[\s_(\[])in\s", "", text))
    if scale and _named(before).role in ("temperature", "melting_point"):
        return replace(_named(before), scale=scale)
    return _with_unit(text) or Header(scale=scale if re.search(r"[\W_]$|°", before) else None)


def header_temperature(text: str) -> str | None:
    """The temperature that a header such as `298.15` or `T = 25 °C` is, as the text of a cell."""
    number, scale = split_scale(text)
    with suppress(SolvusError):
        number = _BEFORE_TEMPERATURE.sub("", number.strip(" _")).replace(",", ".")
        return f"{parse_number(number, '.', 'temperature')} {scale or ''}".strip()
    return None


def _named(text: str) -> Header:
    key = header_key(text)
    role, rank = _ROLES.get(key, (None, 0))
    return Header(role, rank, is_clear_point=role == "temperature" and "clear" in key)


def _with_unit(text: str) -> Header | None:
    """A header such as `Solubility (mg/mL)`, `logS/M` or `mole_fraction`."""
    if (unit := find_unit(text)) and len(text) > 2 and not unit.is_reciprocal:
        return Header("solubility", rank=len(_NAMES["solubility"]), unit=unit)
    logarithm = _LOG.match(text)
    text = text[logarithm.end() :] if logarithm else text
    for gap in _BREAK.finditer(text):
        if _POWER_OF_TEN.search(text[: gap.start()]):
            break
        if unit := find_unit(text[gap.end() :].rstrip(")]")):
            if logarithm and not unit.is_log:
                unit = parse_unit(f"log10 {unit.name}")
            return replace(_named(text[: gap.start()]), unit=unit)
    # A unit that we do not know must be refused by name, not passed over with its column.
    header = _named(re.split(r"[(\[]", text.strip("()"))[0])
    if header.role == "solubility":
        return replace(header, is_log=bool(logarithm))
    return header if header.role in ("solute", "solvent", "temperature") and not logarithm else None
