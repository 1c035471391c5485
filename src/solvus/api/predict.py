"""A table of compounds, each in its own solvent and at its own temperature."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from solvus.api.inputs import chosen_model, model_columns, read_measured, report_use
from solvus.arrays import Floats, Indices
from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import ROOM_K, celsius, parse_temperature
from solvus.chemistry.units import Unit, parse_unit
from solvus.errors import SolvusError
from solvus.models.assay.model import AssayModel
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT, Conditions
from solvus.models.saving import ModelSource, load_model, load_solvent_model
from solvus.parallel import executor, worker_count
from solvus.process.assay import asked_of_assay, assay_unit, consensus_columns, estimate_assay
from solvus.process.posterior import Measured
from solvus.process.screening import NO_BUFFERS, asked_solvent
from solvus.process.solubility import estimate, result_columns
from solvus.progress import log, track
from solvus.tables.columns import find_column, named_column, present_in, required_column
from solvus.tables.conditions import read_fusion, read_solvents, read_temperatures
from solvus.tables.headers import header_key
from solvus.tables.options import Columns
from solvus.tables.plates import Wells, read_wells
from solvus.tables.reading import Source, read_table
from solvus.tables.table import Remarks, Table

_BATCH_ROWS = 250
_NUMBERS = 4  # the prediction, its interval, and a consensus's spread
# Starting a process takes as long as predicting about this many new molecules.
_MOLECULES_PER_PROCESS = 500
# Measurements travel with every batch; sending more than this would outlast the work.
_MOST_MEASUREMENTS_SENT = 2000


def predict(
    source: Source,
    *,
    measured: Source = None,
    solvent: str | None = None,
    temperature: float | str | None = None,
    unit: str | None = None,
    model: ModelSource = "default",
    surface: str = "learned",
    measured_solvent: str | None = None,
    measured_temperature: float | str | None = None,
    form: str | None = None,
    rank_batch: bool = False,
    jobs: int | None = None,
    strict: bool = False,
    **columns: str | None,
) -> pl.DataFrame:
    """Predict every row of a table. It comes back whole and in order, with six more columns.

    Args:
        source: A file, a Polars or pandas frame, or a list of structures.
        measured: Measured solubilities of any of its compounds.
        solvent: One solvent for all rows. By default the table's own, or else water.
        temperature: One temperature for all rows. By default the table's own, or else 25 °C.
        unit: The unit of the results. By default mg/mL, or an assay model's own.
        model: A shipped model's name, a model file, or a model.
        surface: For the COSMO model: `learned`, or `xtb` for quantum chemistry.
        measured_solvent: The solvent of measurements that name none.
        measured_temperature: The temperature of measurements that name none.
        form: The solid form to use, if the measurements are of several.
        rank_batch: Give this table's rows the training shares of the classes, by their rank.
            By default a compound's class does not depend on the other rows.
        jobs: The most processes to use. By default, one for each core.
        strict: Refuse a table in which any row is an error.
        **columns: How to read the tables; see `solvus.tables.options.Columns`.
    """
    reading, loaded = Columns(**columns), chosen_model(model, surface, jobs)
    assay = loaded if isinstance(loaded, AssayModel) else None
    output_unit = assay_unit(assay.endpoint, unit) if assay else parse_unit(unit or "mg/mL")
    if rank_batch and not (assay and assay.endpoint.classes):
        raise SolvusError("--rank-batch belongs to a model of classes")
    table = read_table(source, replace(reading, target=None))
    if measured is not None:
        measured_table = read_table(measured, replace(reading, sheet=None))
        measured_reading, reading = _shared_out(reading, measured_table, table)
    remarks = Remarks(len(table), table.faults)
    fusion = read_fusion(table, reading, remarks)
    request = _Request(
        table.texts(required_column(table, "solute", reading)),
        *(
            _assay_conditions(table, reading, solvent, temperature, assay, remarks)
            if assay
            else (
                _solvents(table, reading, solvent, remarks),
                _kelvins(table, reading, temperature, remarks),
            )
        ),
        dict(zip((MELTING_POINT, FUSION_ENTHALPY), fusion, strict=True))
        | model_columns(table, loaded, remarks),
        read_wells(table, assay.group) if assay and assay.group else None,
    )
    evidence = Measured()
    if measured is not None:
        evidence = read_measured(
            measured_table,
            measured_reading,
            load_solvent_model(loaded),
            solute=_only_solute(request.structures),
            solvent=measured_solvent,
            temperature=measured_temperature,
            may_assume_room=bool(np.all(request.kelvins == ROOM_K)),
            form=form,
            strict=strict,
        )

    rows = np.flatnonzero(remarks.usable)
    batches = [rows[start : start + _BATCH_ROWS] for start in range(0, len(rows), _BATCH_ROWS)]
    worth_starting = max(len(set(request.structures)) // _MOLECULES_PER_PROCESS, 1)
    workers = min(worker_count(jobs), worth_starting)
    if evidence.remarks.count > _MOST_MEASUREMENTS_SENT:
        workers = 1
    if surface != "learned":
        model, workers = loaded, 1  # its surfaces are spread over the processes instead
    values = np.full((len(table), _NUMBERS), np.nan)
    with executor(workers) as pool:
        answers = pool.map(
            partial(_answer, model, evidence, output_unit), map(request.take, batches)
        )
        for batch, answer in zip(batches, track(answers, len(batches), "Predicting"), strict=True):
            values[batch], batch_remarks, (measurement_remarks, met) = answer
            remarks.absorb(batch_remarks, batch)
            if workers > 1:
                evidence.remarks.absorb(measurement_remarks, range(evidence.remarks.count))
                evidence.met.update(met)
    if measured is not None:
        report_use(measured_table, evidence)
    if remarks.errors:
        if strict:
            raise SolvusError(remarks.summary(table))
        log.warning("%s", remarks.summary(table))
    unit_name = output_unit.name if output_unit else assay.endpoint.scale if assay else ""
    results = result_columns(values[:, :3], unit_name, remarks, table.place)
    further = consensus_columns(assay, values, remarks, rank_batch) if assay else []
    return _beside(table.frame, results.with_columns(further))


@dataclass(frozen=True)
class _Request:
    """Rows to predict. Structures are still text: workers share the cost of reading them."""

    structures: Sequence[str]
    solvents: Sequence[Solvent | None]
    kelvins: Floats
    columns: dict[str, Floats]
    wells: Wells | None

    def take(self, rows: Indices) -> "_Request":
        return _Request(
            [self.structures[row] for row in rows],
            [self.solvents[row] for row in rows],
            self.kelvins[rows],
            {name: values[rows] for name, values in self.columns.items()},
            self.wells.take(rows) if self.wells else None,
        )


def _answer(
    model: ModelSource, measured: Measured, unit: Unit | None, request: _Request
) -> tuple[Floats, Remarks, tuple[Remarks, set[str]]]:
    """A batch's values and remarks, and what it noted of the measurements in its own process."""
    remarks = Remarks(len(request.structures))
    solutes = remarks.read_each(request.structures, parse_molecule)
    values = np.full((remarks.count, _NUMBERS), np.nan)
    if len(rows := np.flatnonzero(remarks.usable)):
        readable = request.take(rows)
        conditions = Conditions.of(
            filter(None, solutes),
            filter(None, readable.solvents),
            readable.kelvins,
            readable.columns,
        )
        if isinstance(loaded := load_model(model), AssayModel):
            values[rows], row_remarks = estimate_assay(loaded, conditions, readable.wells, unit)
        elif unit:
            values[rows, :3], row_remarks = estimate(loaded, conditions, measured, unit)
        remarks.absorb(row_remarks, rows)
    return values, remarks, (measured.remarks, measured.met)


def _assay_conditions(
    table: Table,
    columns: Columns,
    solvent: str | None,
    temperature: float | str | None,
    model: AssayModel,
    remarks: Remarks,
) -> tuple[list[Solvent | None], Floats]:
    """The assay's own, unless the table says otherwise: such rows are refused one by one."""
    asked, kelvin = asked_of_assay(model, solvent, temperature)
    matches = None if solvent else read_solvents(table, columns, remarks)
    kelvins = read_temperatures(table, columns, remarks) if temperature is None else None
    log.info("Predicting %s", model.endpoint.name)
    return (
        [each.solvent if each else None for each in matches] if matches else [asked] * len(table),
        np.full(len(table), kelvin) if kelvins is None else kelvins,
    )


def _solvents(
    table: Table, columns: Columns, given: str | None, remarks: Remarks
) -> list[Solvent | None]:
    matches = None if given else read_solvents(table, columns, remarks)
    if matches is None:
        match = asked_solvent(given or "water")
        _announce(
            table, columns, ("solvent", "solvent_smiles"), f"in {match.solvent.name}", remarks
        )
        for row in range(len(table) if match.note else 0):
            remarks.note(row, match.note)
        return [match.solvent] * len(table)
    for row, found in enumerate(matches):
        if found and found.is_buffer:
            remarks.error(row, NO_BUFFERS)
    return [found.solvent if found else None for found in matches]


def _kelvins(table: Table, columns: Columns, given: float | str | None, remarks: Remarks) -> Floats:
    if given is None and (kelvins := read_temperatures(table, columns, remarks)) is not None:
        return kelvins
    kelvin = ROOM_K if given is None else parse_temperature(given)
    _announce(table, columns, ("temperature",), f"at {celsius(kelvin):g} °C", remarks)
    return np.full(len(table), kelvin)


def _announce(
    table: Table, columns: Columns, roles: Sequence[str], choice: str, remarks: Remarks
) -> None:
    """Say what holds for all rows; on each row too, where the table's own column says otherwise."""
    if overridden := next(
        filter(None, (find_column(table, role, columns) for role in roles)), None
    ):
        log.warning(
            "%s: predicting %s, whatever the column %r says", table.name, choice, overridden
        )
        for row in range(len(table)):
            remarks.note(row, f"predicted {choice}")
    else:
        log.info("Predicting %s", choice)


def _shared_out(columns: Columns, measured: Table, asked: Table) -> tuple[Columns, Columns]:
    """Each table takes the column options that fit it. One that fits neither is refused."""
    theirs, ours = present_in(measured, columns), present_in(asked, columns)
    for role in columns.named.keys() - theirs.named.keys() - ours.named.keys():
        named_column(measured if role == "solubility" else asked, columns.named[role])
    return theirs, ours


def _only_solute(structures: Sequence[str]) -> Molecule | None:
    with suppress(SolvusError):
        return parse_molecule(structures[0]) if len(set(structures)) == 1 else None
    return None


def _beside(theirs: pl.DataFrame, ours: pl.DataFrame) -> pl.DataFrame:
    taken = {header_key(name) for name in theirs.columns}
    renamed: dict[str, str] = {}
    for name in ours.columns:
        while header_key(renamed.get(name, name)) in taken:
            renamed[name] = f"solvus_{renamed.get(name, name)}"
    if renamed:
        log.warning(
            "The table has its own %s; ours is %s", ", ".join(renamed), ", ".join(renamed.values())
        )
    return theirs.hstack(ours.rename(renamed))
