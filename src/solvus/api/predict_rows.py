"""What `predict` asks of each row of a table, and the answer for a batch of rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypedDict

import numpy as np
import polars as pl

from solvus.api.inputs import model_columns
from solvus.arrays import Floats, factorise
from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.solvents import Solvent, SolventMatch
from solvus.chemistry.units import Unit
from solvus.models.assay.model import AssayModel
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT, Conditions
from solvus.models.saving import AnyModel
from solvus.process.assay import consensus_columns, estimate_assay
from solvus.process.posterior import Measured
from solvus.process.screening import NO_BUFFERS
from solvus.process.solubility import estimate, result_columns
from solvus.tables.columns import required_column
from solvus.tables.conditions import read_fusion, read_temperatures
from solvus.tables.options import Columns
from solvus.tables.plates import Wells, read_wells
from solvus.tables.solvents import read_solvents
from solvus.tables.structure_files import with_smiles
from solvus.tables.table import Remarks, Table

# In an answer, the SMILES that take the place of an SD file's mol blocks.
DRAWN = "drawn"
_NUMBERS = 4  # the prediction, its interval, and a consensus's spread


class Findings(TypedDict):
    """What a batch adds to the messages at the end of a run, as JSON."""

    statuses: dict[str, int]
    first_error: str
    compounds_met: list[str]
    measurement_notes: list[tuple[int, Sequence[str]]]


class Answer(NamedTuple):
    """Our columns, with a row for each row of the batch in each solvent asked."""

    frame: pl.DataFrame
    findings: Findings

    @classmethod
    def joined(cls, answers: Sequence["Answer"]) -> "Answer":
        return cls(
            pl.concat([each.frame for each in answers], rechunk=True),
            joined_findings([each.findings for each in answers]),
        )


def joined_findings(found: Sequence[Findings]) -> Findings:
    return Findings(
        statuses=sum((Counter(each["statuses"]) for each in found), Counter()),
        first_error=next(filter(None, (each["first_error"] for each in found)), ""),
        compounds_met=[identity for each in found for identity in each["compounds_met"]],
        measurement_notes=[notes for each in found for notes in each["measurement_notes"]],
    )


class _Rows(NamedTuple):
    """A batch as it is read. Its structures are still text."""

    structures: list[str]
    solvents: list[Solvent | None]
    kelvins: Floats
    columns: dict[str, Floats]
    wells: Wells | None
    remarks: Remarks


@dataclass(frozen=True, kw_only=True)
class Question:
    """All that a worker needs beside the rows.

    Attributes:
        solvents: Those in which every row is wanted; none if each row has its own.
        kelvin: Likewise the temperature, and `temperature_note` what each row says of it.
        names_solvents: Whether the answer has a column for the solvent.
    """

    model: AnyModel
    columns: Columns
    unit: Unit | None
    solvents: Sequence[SolventMatch]
    kelvin: float | None
    temperature_note: str
    names_solvents: bool
    measured: Measured = field(default_factory=Measured)

    @property
    def times(self) -> int:
        """The rows of the result for each row of the table."""
        return len(self.solvents) or 1

    def read(self, table: Table) -> _Rows:
        remarks, model = Remarks(len(table), table.faults), self.model
        fusion = read_fusion(table, self.columns, remarks)
        structures = table.texts(required_column(table, "solute", self.columns))
        matches = [] if self.solvents else read_solvents(table, self.columns, remarks) or []
        for row, match in enumerate(matches):
            if match and match.is_buffer and not isinstance(model, AssayModel):
                remarks.error(row, NO_BUFFERS)
        own = read_temperatures(table, self.columns, remarks) if self.kelvin is None else None
        group = model.group if isinstance(model, AssayModel) else ""
        return _Rows(
            structures,
            [match.solvent if match else None for match in matches],
            np.full(len(table), self.kelvin) if own is None else own,
            dict(zip((MELTING_POINT, FUSION_ENTHALPY), fusion, strict=True))
            | model_columns(table, model, remarks),
            read_wells(table, group) if group else None,
            remarks,
        )

    def answer(self, batch: Table) -> Answer:
        table = with_smiles(batch)
        read = self.read(table)
        molecules = read.remarks.read_each(read.structures, parse_molecule)
        usable, remarks = np.flatnonzero(read.remarks.usable), self._remarks(read.remarks)
        measured = replace(self.measured, remarks=Remarks(self.measured.remarks.count), met=set())
        values = np.full((remarks.count, _NUMBERS), np.nan)
        if len(usable):
            solutes, solute = factorise(filter(None, (molecules[row] for row in usable)))
            if self.solvents:
                solvents = [each.solvent for each in self.solvents]
                solvent = np.tile(np.arange(self.times), len(usable))
            else:
                solvents, solvent = factorise(filter(None, (read.solvents[row] for row in usable)))
            source, rows = usable.repeat(self.times), np.flatnonzero(remarks.usable)
            columns = {name: each[source] for name, each in read.columns.items()}
            conditions = Conditions(
                solutes, solvents, solute.repeat(self.times), solvent, read.kelvins[source], columns
            )
            if isinstance(self.model, AssayModel):
                wells = read.wells.take(source) if read.wells else None
                values[rows], found = estimate_assay(self.model, conditions, wells, self.unit)
            elif self.unit:
                values[rows, :3], found = estimate(self.model, conditions, measured, self.unit)
            remarks.absorb(found, rows)
        drawn = table.frame[batch.mol_blocks] if batch.mol_blocks else None
        return self._answer(batch, drawn, values, remarks, measured)

    def refusal(self, batch: Table, reason: str) -> Answer:
        """The answer for rows that could not be worked on."""
        remarks = Remarks(len(batch) * self.times)
        remarks.error(np.arange(remarks.count), reason)
        drawn = pl.Series([None] * len(batch), dtype=pl.String) if batch.mol_blocks else None
        values = np.full((remarks.count, _NUMBERS), np.nan)
        return self._answer(batch, drawn, values, remarks, Measured())

    def _remarks(self, of_table: Remarks) -> Remarks:
        remarks = of_table.repeated(self.times)
        for place, match in enumerate(self.solvents):
            if match.note:
                remarks.note(np.arange(place, remarks.count, self.times), match.note)
        if self.temperature_note:
            remarks.note(np.arange(remarks.count), self.temperature_note)
        return remarks

    def _answer(
        self,
        batch: Table,
        drawn: pl.Series | None,
        values: Floats,
        remarks: Remarks,
        measured: Measured,
    ) -> Answer:
        assay = self.model if isinstance(self.model, AssayModel) else None
        unit = self.unit.name if self.unit else assay.endpoint.scale if assay else ""
        source, solvent = np.divmod(np.arange(remarks.count), self.times)
        frame = result_columns(
            values[:, :3], unit, remarks, lambda row: batch.place(row // self.times)
        )
        if assay:
            frame = frame.with_columns(consensus_columns(assay, values, remarks, False))
        if self.names_solvents:
            names = pl.Series("solvent", [each.solvent.name for each in self.solvents])
            frame = frame.insert_column(0, names.gather(solvent))
        if drawn is not None:
            frame = frame.with_columns(drawn.gather(source).alias(DRAWN))
        errors, warnings = len(remarks.errors), len(remarks.warned - remarks.errors.keys())
        findings = Findings(
            statuses={"ok": len(frame) - warnings - errors, "warning": warnings, "error": errors},
            first_error=frame["note"][min(remarks.errors)] if errors else "",
            compounds_met=sorted(measured.met),
            measurement_notes=list(measured.remarks.notes.items()),
        )
        return Answer(frame, findings)
