"""One compound as the user gave it: its structure, tables of measurements, and a model."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np
import polars as pl

from solvus import __version__
from solvus.api.inputs import (
    Solute,
    chosen_model,
    fusion_values,
    read_measured,
    read_solute,
    report_use,
)
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.names import looks_like_a_name
from solvus.chemistry.temperatures import celsius
from solvus.errors import SolvusError, listed
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT
from solvus.models.saving import AnyModel, ModelSource, load_solvent_model
from solvus.process.compound import Compound
from solvus.process.evidence import with_form
from solvus.process.measured_rows import as_written
from solvus.process.posterior import Measured
from solvus.progress import log
from solvus.reports.dossier import Dossier
from solvus.tables.options import Columns
from solvus.tables.reading import Source, read_table
from solvus.tables.table import Table

_LONGEST_NAME = 80


@dataclass(frozen=True)
class Case:
    """`tables` are those that the compound's measurements were joined from, in order."""

    name: str
    compound: Compound
    tables: list[tuple[Table, Measured]]

    def report_use(self) -> None:
        """Say of each table what the predictions made of its rows."""
        joined, first = self.compound.measured, 0
        for table, own in self.tables:
            for row in range(own.remarks.count):
                for note in joined.remarks.notes.get(first + row, ()):
                    own.remarks.warn(row, note)
            report_use(table, replace(own, met=joined.met & own.by_identity.keys()))
            first += own.remarks.count

    @property
    def facts(self) -> dict[str, str]:
        """What a result was computed from."""
        compound, about = self.compound, self.compound.model.about
        melts, heat = compound.stated(MELTING_POINT), compound.stated(FUSION_ENTHALPY)
        count, sources = len(compound.measurements), [table.name for table, _ in self.tables]
        facts = {
            "Structure": compound.molecule.solid_smiles,
            "Molar mass": f"{compound.molecule.molar_mass:.2f} g/mol",
            "Melting point": "" if np.isnan(melts) else f"{celsius(melts):g} °C",
            "Enthalpy of fusion": "" if np.isnan(heat) else f"{heat:g} kJ/mol",
            "Measurements": f"{count}, from {', '.join(sources)}" if count else "none",
            "Model": f"{about.get('name', 'unnamed')}, of {len(compound.model.domain.solutes):,} "
            f"compounds; solvus {__version__}",
            "Date": date.today().isoformat(),
        }
        return {label: text for label, text in facts.items() if text}

    def dossier(self, **further_facts: str) -> Dossier:
        compound = self.compound
        rows = as_written(compound.measurements)
        notes = [compound.measured.remarks.notes.get(x.row, ()) for x in compound.measurements]
        rows = rows.with_columns(note=pl.Series(map("; ".join, notes), dtype=pl.String))
        return Dossier(self.name, compound.molecule, self.facts | further_facts, rows)


def announced_solute(solute: Solute, model: AnyModel) -> Molecule:
    """The structure that was found is shown, so that a wrong name cannot pass unseen."""
    molecule = read_solute(solute)
    if model.columns:
        raise SolvusError(
            f"the model needs the columns {listed(model.columns, 5)} for each solvent; "
            "put them in a table, and use predict"
        )
    log.info("%s  (%.2f g/mol)", molecule.solid_smiles, molecule.molar_mass)
    return molecule


def read_case(
    solute: Solute,
    measured: Source,
    *,
    may_assume_room: bool,
    name: str | None = None,
    model: ModelSource = "default",
    surface: str = "learned",
    melting_point: float | str | None = None,
    fusion_enthalpy: float | None = None,
    measured_solvent: str | None = None,
    measured_temperature: float | str | None = None,
    form: str | None = None,
    strict: bool = False,
    **columns: Any,
) -> Case:
    """The options are those of `screen`."""
    reading, melting = Columns(**columns), fusion_values(melting_point, fusion_enthalpy)
    loaded = load_solvent_model(chosen_model(model, surface))
    molecule = announced_solute(solute, loaded)
    tables = []
    for source in _sources(measured):
        table = read_table(source, reading)
        own = read_measured(
            table,
            reading,
            loaded,
            solute=molecule,
            solvent=measured_solvent,
            temperature=measured_temperature,
            may_assume_room=may_assume_room,
            form=None,
            strict=strict,
        )
        if own.by_identity:
            tables.append((table, own))
    joined = Measured.joined([own for _, own in tables])
    if form and tables:
        joined = Measured.of(with_form(joined.everything, form), joined.lines, joined.columns)
    compound = Compound(molecule, loaded, joined, melting)
    return Case(name or display_name(solute, molecule), compound, tables)


def display_name(solute: Solute, molecule: Molecule) -> str:
    """The name that the user gave, or else the formula."""
    is_name = isinstance(solute, str) and len(solute) < _LONGEST_NAME and looks_like_a_name(solute)
    if is_name and not str(solute).lower().endswith((".mol", ".sdf")) and "=" not in str(solute):
        return str(solute).strip()
    return "".join(
        f"{atom}{count if count > 1 else ''}" for atom, count in molecule.formula.items()
    )


def _sources(measured: Source) -> list[Source]:
    """A list is of tables, unless it is one table's rows."""
    if isinstance(measured, list | tuple) and not any(isinstance(x, dict) for x in measured):
        return list(measured)
    return [] if measured is None else [measured]
