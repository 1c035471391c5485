"""The curves of the reports and of the page, as data."""

from collections.abc import Sequence
from typing import Any

from solvus.api.case import read_case
from solvus.api.inputs import Solute
from solvus.chemistry.solvents import match_pair
from solvus.chemistry.temperatures import ROOM_K, parse_temperature
from solvus.chemistry.units import parse_unit
from solvus.errors import SolvusError, quoted
from solvus.process.curves import Curves, Pair, can_be_plotted
from solvus.process.screening import listed_names, named_solvents
from solvus.tables.reading import Source


def curves(
    solute: Solute,
    *,
    measured: Source = None,
    solvents: str | Sequence[str] = (),
    pairs: str | Sequence[str] = (),
    temperature: float | str | None = None,
    unit: str | None = None,
    **options: Any,
) -> Curves:
    """Solubility against temperature and composition: the frames `lines` and `points`.

    Args:
        solute: A SMILES, InChI, name or CAS number, or the path of a mol file.
        measured: Its measured solubilities: a table, or a list of tables.
        solvents: Each gets a curve against temperature.
        pairs: Each, written as `ethanol:water`, gets a curve against composition.
        temperature: That of the compositions; by default 25 °C.
        unit: By default mg/mL.
        **options: The model, melting data and reading of tables, as for `screen`.
    """
    liquids = [match.solvent for match in named_solvents(solvents)]
    both = [_pair(text) for text in listed_names(pairs)]
    if not liquids and not both:
        raise SolvusError("name a solvent or a pair of solvents to draw")
    kelvin = ROOM_K if temperature is None else parse_temperature(temperature)
    case = read_case(solute, measured, may_assume_room=False, **options)
    result = Curves.of(case.compound, liquids, both, kelvin, parse_unit(unit or "mg/mL"))
    case.report_use()
    return result


def _pair(text: str) -> Pair:
    if (matches := match_pair(text)) is None:
        raise SolvusError(f"{quoted(text)} is not a pair of solvents, such as ethanol:water")
    if not can_be_plotted(pair := (matches[0].solvent, matches[1].solvent)):
        raise SolvusError(f"{quoted(text)} is not a miscible pair of the catalogue's solvents")
    return pair
