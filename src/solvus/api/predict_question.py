"""The options of `predict`, settled against the table before any row is worked on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from solvus.api.predict_rows import Question
from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.chemistry.solvents import SolventMatch, catalogue
from solvus.chemistry.temperatures import ROOM_K, celsius, parse_temperature
from solvus.chemistry.units import Unit
from solvus.errors import SolvusError
from solvus.models.assay.model import AssayModel
from solvus.models.saving import AnyModel
from solvus.process.assay import asked_of_assay
from solvus.process.screening import asked_solvent
from solvus.progress import log
from solvus.tables.columns import find_column, named_column, present_in, required_column
from solvus.tables.conditions import read_temperatures
from solvus.tables.options import Columns
from solvus.tables.parts import Parts
from solvus.tables.solvents import read_solvents
from solvus.tables.structure_files import with_smiles
from solvus.tables.table import Remarks, Table

_ALL = "all"


def question_for(
    head: Table,
    columns: Columns,
    model: AnyModel,
    unit: Unit | None,
    solvent: str | Sequence[str] | None,
    temperature: float | str | None,
) -> Question:
    """From a table's first row. What is wrong with its columns is refused here."""
    names = [solvent] if isinstance(solvent, str) else list(solvent or ())
    has_solvents = not solvent and read_solvents(head, columns, Remarks(len(head))) is not None
    has_kelvins = temperature is None and find_column(head, "temperature", columns)
    note = ""
    if isinstance(model, AssayModel):
        asked = [asked_of_assay(model, name, temperature) for name in _spelt_out(names) or [""]]
        matches, kelvin = [SolventMatch(asked[0][0])], asked[0][1]
        log.info("Predicting %s", model.endpoint.name)
    else:
        matches = [] if has_solvents else _announced_solvents(head, columns, names)
        kelvin = ROOM_K if temperature is None else parse_temperature(temperature)
        choice = f"at {celsius(kelvin):g} °C"
        if not has_kelvins and _announce(head, columns, ["temperature"], choice):
            note = f"predicted {choice}"
    question = Question(
        model=model,
        columns=columns,
        unit=unit,
        solvents=[] if has_solvents else matches,
        kelvin=None if has_kelvins else kelvin,
        temperature_note=note,
        names_solvents=len(matches) > 1 or bool(solvent and not isinstance(solvent, str)),
    )
    question.read(head)
    return question


def _spelt_out(names: list[str]) -> list[str]:
    every = [each.name for each in catalogue()]
    return [
        x for name in names for x in (every if name.strip().lower() == _ALL else [name]) if name
    ]


def _announced_solvents(head: Table, columns: Columns, names: list[str]) -> list[SolventMatch]:
    by_solvent = {each.solvent: each for each in map(asked_solvent, _spelt_out(names) or ["water"])}
    matches = list(by_solvent.values())
    choice = f"in {len(matches)} solvents" if matches[1:] else f"in {matches[0].solvent.name}"
    if not _announce(head, columns, ["solvent", "solvent_smiles"], choice):
        return matches
    return [
        replace(each, note=f"predicted in {each.solvent.name}; {each.note}".removesuffix("; "))
        for each in matches
    ]


def _announce(head: Table, columns: Columns, roles: Sequence[str], choice: str) -> bool:
    """Say what holds for all rows, and return whether the table's own column says otherwise."""
    overridden = next(filter(None, (find_column(head, role, columns) for role in roles)), None)
    if overridden:
        log.warning("%s: predicting %s, whatever the column %r says", head.name, choice, overridden)
    else:
        log.info("Predicting %s", choice)
    return bool(overridden)


def shared_out(columns: Columns, measured: Table, asked: Table) -> tuple[Columns, Columns]:
    """Each table takes the column options that fit it. One that fits neither is refused."""
    theirs, ours = present_in(measured, columns), present_in(asked, columns)
    for role in columns.named.keys() - theirs.named.keys() - ours.named.keys():
        named_column(measured if role == "solubility" else asked, columns.named[role])
    return theirs, ours


def only_solute(parts: Parts, columns: Columns) -> Molecule | None:
    structures: set[str] = set()
    for few in (with_smiles(each) for part in parts for each in part.slices(50)):
        structures.update(few.texts(required_column(few, "solute", columns)))
        if len(structures) > 1:
            return None
    with suppress(SolvusError):
        return parse_molecule(structures.pop())
    return None


def is_at_room_temperature(parts: Parts, question: Question) -> bool:
    if question.kelvin is not None:
        return question.kelvin == ROOM_K
    return all(
        np.all(read_temperatures(part, question.columns, Remarks(len(part))) == ROOM_K)
        for part in parts
    )
