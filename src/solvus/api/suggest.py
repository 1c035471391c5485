"""What to measure next."""

import logging
from typing import Any

import polars as pl

from solvus.api.case import read_case
from solvus.api.inputs import Solute
from solvus.api.outputs import Output, checked_output, delivered
from solvus.api.planning import (
    Names,
    Number,
    allowed_solvents,
    optional_kelvin,
    read_limits,
    read_solvents,
)
from solvus.chemistry.temperatures import ROOM_K, ZERO_CELSIUS_K
from solvus.chemistry.units import parse_unit
from solvus.errors import SolvusError, require_among
from solvus.process.compound import Compound
from solvus.process.experiments import (
    Bench,
    Question,
    about_a_crystallization,
    about_a_screen,
    next_measurements,
)
from solvus.process.limits import bench_solvents, usual_solvents
from solvus.process.screening import default_solvents, named_solvents
from solvus.progress import log
from solvus.tables.reading import Source

GOALS = ("screen", "crystallize")
MOST_SUGGESTED = 24
_HOW_TO_FILL_IN = (
    "Write each result in the shaded column, as a number or a bound such as <2. Change the "
    "temperature or the unit if yours differ, and leave blank what you did not measure. Then give "
    "this file to --measured, beside your earlier ones."
)


def suggest(
    solute: Solute,
    *,
    measured: Source = None,
    n: int = 3,
    goal: str = "screen",
    temperature: Number = None,
    solvents: Names = None,
    candidates: Names = None,
    exclude: Names = None,
    ich_class: int | None = None,
    min_yield: Number = None,
    min_volumes: float | None = None,
    max_volumes: float | None = None,
    min_temperature: Number = None,
    max_temperature: Number = None,
    sample_volume: float = Bench.sample_volume,
    max_material: float | None = None,
    unit: str | None = None,
    output: Output = None,
    **options: Any,
) -> pl.DataFrame:
    """The next measurements, chosen together, as a sheet to fill in and pass back as `measured`.

    Args:
        solute: A SMILES, InChI, name or CAS number, or the path of a mol file.
        measured: What is measured so far: a table, or a list of tables.
        n: How many to suggest.
        goal: `screen` to cut the doubt about all solvents, or `crystallize` about the best process.
        temperature: That of the screen; by default 25 °C.
        solvents: Those of the screen, or those that a process may use.
        candidates: Those that you can measure in. By default `solvents`, or else water and the
            ICH class 2 and 3 solvents that CHEM21 ranks better than hazardous.
        exclude, ich_class: Rule out solvents, as for `crystallize`.
        min_yield, min_volumes, max_volumes, min_temperature, max_temperature: The limits of the
            process, as for `crystallize`.
        sample_volume: The mL of solvent in one measurement.
        max_material: The most mg that one measurement is expected to take.
        unit: That of the sheet; by default mg/mL.
        output: A table to write.
        **options: The model, melting data and reading of tables, as for `screen`.
    """
    path = checked_output(output, solute, measured, options.get("model"))
    require_among("goal", [goal], GOALS)
    if not 1 <= n <= MOST_SUGGESTED:
        raise SolvusError(f"-n must be from 1 to {MOST_SUGGESTED}, not {n}")
    of_process = min_yield, min_volumes, max_volumes, min_temperature, max_temperature
    if goal == "screen" and any(each is not None for each in of_process):
        raise SolvusError("limits on yield, volumes and temperature belong to --goal crystallize")
    if goal != "screen" and (temperature is not None or candidates):
        raise SolvusError("--temperature and --candidates belong to --goal screen")
    bench, output_unit = Bench(sample_volume, max_material), parse_unit(unit or "mg/mL")
    kelvin = optional_kelvin(temperature) or ROOM_K
    usual = bench_solvents if goal == "screen" else usual_solvents
    allowed = allowed_solvents(candidates or solvents, ich_class, exclude, usual)
    may_assume_room = goal == "screen" and kelvin == ROOM_K
    case = read_case(solute, measured, may_assume_room=may_assume_room, **options)
    if goal == "screen":
        # Without `candidates` these are the allowed solvents, whose notes are already shown.
        screened = (
            read_solvents(solvents)
            if candidates
            else [match.solvent for match in named_solvents(solvents or ())]
        )
        question = about_a_screen(screened or default_solvents(kelvin)[0], allowed, kelvin)
    else:
        question = about_a_crystallization(case.compound, allowed, read_limits(*of_process))
    sheet = next_measurements(case.compound, question, n, bench, output_unit)
    case.report_use()
    _report_remarks(case.compound, question, sheet)
    if sheet.height < n:
        log.warning("Only %d of the %d can be suggested", sheet.height, n)
    log.info("Material is for %g mL of solvent in each vial", sample_volume)
    facts = {"Goal": goal, "Each vial": f"{sample_volume:g} mL", "To fill in": _HOW_TO_FILL_IN}
    return delivered(sheet, path, case.facts | facts)


def _report_remarks(compound: Compound, question: Question, sheet: pl.DataFrame) -> None:
    """What a screen would say of the suggested rows, since the sheet has no column for it."""
    by_name, names = {each.name: each for each, _ in question.candidates}, sheet["solvent"]
    kelvins = sheet["temperature_C"].to_numpy() + ZERO_CELSIUS_K
    _, remarks = compound.assess(compound.conditions([by_name[each] for each in names], kelvins))
    rows_by_note: dict[str, list[int]] = {}
    for row, notes in remarks.notes.items():
        for note in notes:
            rows_by_note.setdefault(note, []).append(row)
    for note, rows in rows_by_note.items():
        level = logging.WARNING if remarks.warned.issuperset(rows) else logging.INFO
        solvents = ", ".join(dict.fromkeys(names[rows]))
        is_general = len(rows) == len(names) > 1
        log.log(level, "%s: %s", "Note" if is_general else f"In {solvents}", note)
