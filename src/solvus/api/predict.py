"""A table of compounds, each in its own solvent and at its own temperature."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from solvus.api.inputs import chosen_model, read_measured, report_use
from solvus.api.outputs import Output, checked_output
from solvus.api.predict_batches import Batches, portable
from solvus.api.predict_question import (
    is_at_room_temperature,
    only_solute,
    question_for,
    shared_out,
)
from solvus.api.predict_rows import DRAWN, Findings, joined_findings
from solvus.chemistry.units import parse_unit
from solvus.errors import SolvusError
from solvus.journal import journal, run_key
from solvus.models.assay.model import AssayModel
from solvus.models.saving import SHIPPED_MODELS, ModelSource, load_solvent_model
from solvus.parallel import spread_over, worker_count
from solvus.process.assay import assay_unit, class_column
from solvus.process.posterior import Measured
from solvus.progress import log, track
from solvus.spool import Spool
from solvus.tables.conventions import settled
from solvus.tables.headers import header_key
from solvus.tables.options import Columns
from solvus.tables.reading import Source, opened_table, read_table
from solvus.tables.table import STATUSES, Table, error_summary
from solvus.tables.writing import check_fits, write_parts


def predict(
    source: Source,
    *,
    measured: Source = None,
    solvent: str | Sequence[str] | None = None,
    temperature: float | str | None = None,
    unit: str | None = None,
    output: Output = None,
    model: ModelSource = "default",
    surface: str = "learned",
    measured_solvent: str | None = None,
    measured_temperature: float | str | None = None,
    form: str | None = None,
    rank_batch: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    strict: bool = False,
    **columns: str | None,
) -> pl.DataFrame:
    """Predict every row of a table. It comes back whole and in order, with six more columns.

    Args:
        source: A file, a Polars or pandas frame, or a list of structures.
        measured: Measured solubilities of any of its compounds.
        solvent: One solvent for all rows. By default the table's own, or else water. With a list,
            or `all` for the catalogue, each row comes back once for each, with a column `solvent`.
        temperature: One temperature for all rows. By default the table's own, or else 25 °C.
        unit: The unit of the results. By default mg/mL, or an assay model's own.
        output: A file for the rows, which then need not fit in memory: the frame that comes back
            only counts the `rows` of each `status`. A run that was stopped goes on where it was.
        model: A shipped model's name, a model file, or a model.
        surface: For the COSMO model: `learned`, or `xtb` for quantum chemistry.
        measured_solvent: The solvent of measurements that name none.
        measured_temperature: The temperature of measurements that name none.
        form: The solid form to use, if the measurements are of several.
        rank_batch: Give this table's rows the training shares of the classes, by their rank.
            By default a compound's class does not depend on the other rows.
        jobs: The most processes to use. By default, one for each core.
        scheduler: The address of a Dask scheduler, whose workers are used instead.
        strict: Refuse a table in which any row is an error.
        **columns: How to read the tables; see `solvus.tables.options.Columns`.
    """
    path, reading = checked_output(output, source, measured, model), Columns(**columns)
    if jobs is not None:
        worker_count(jobs)
    # Batches are spread over the processes, so each finds its own surfaces.
    loaded = chosen_model(model, surface, jobs=1)
    assay = loaded if isinstance(loaded, AssayModel) else None
    output_unit = assay_unit(assay.endpoint, unit) if assay else parse_unit(unit or "mg/mL")
    if rank_batch and not (assay and assay.endpoint.classes):
        raise SolvusError("--rank-batch belongs to a model of classes")
    with spread_over(scheduler), opened_table(source, replace(reading, target=None)) as parts:
        sheet = None if measured is None else read_table(measured, replace(reading, sheet=None))
        if sheet:
            sheet_reading, reading = shared_out(reading, sheet, parts.head)
        parts = settled(parts, reading, solvents=not solvent, temperatures=temperature is None)
        question = question_for(parts.head, reading, loaded, output_unit, solvent, temperature)
        if path:
            check_fits(path, parts.head.frame, parts.height * question.times)
        if sheet:
            evidence = read_measured(
                sheet,
                sheet_reading,
                load_solvent_model(loaded),
                solute=only_solute(parts, reading),
                solvent=measured_solvent,
                temperature=measured_temperature,
                may_assume_room=is_at_room_temperature(parts, question),
                form=form,
                strict=strict,
            )
            question = replace(question, measured=evidence)
        batches = Batches(parts, question, uses_xtb=surface != "learned")
        kept_beside, key = path if len(batches) > 1 else None, ""
        if kept_beside:
            asked = solvent, temperature, unit, surface, form, columns, batches.rows
            options = repr((*asked, measured_solvent, measured_temperature))
            tables = map(portable, chain(parts, [sheet] if sheet else []))
            key = run_key(chain([options, _model_digest(model)], map(_content, tables)))
        with journal(kept_beside, key) as answered:
            _finish(batches, answered, jobs)
            findings = joined_findings([each for _, each in answered])
            if sheet:
                _report_measurements(sheet, question.measured, findings)
            _report_errors(parts.name, findings, strict)
            results = _results(batches, answered, assay if rank_batch else None)
            if path is None:
                return pl.concat(results, rechunk=True)
            write_parts(results, path)
    counts = [findings["statuses"].get(each, 0) for each in STATUSES]
    log.info("Wrote %d rows to %s", sum(counts), path)
    return pl.DataFrame({"status": STATUSES, "rows": counts})


def _model_digest(model: ModelSource) -> str:
    if not isinstance(model, str | os.PathLike):
        import joblib

        return str(joblib.hash(model))
    if model in SHIPPED_MODELS:
        return str(model)
    with Path(model).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _content(table: Table) -> tuple[object, ...]:
    return table.frame.write_ipc(None).getvalue(), table.lines, table.line_word, table.faults


def _finish(batches: Batches, answered: Spool, jobs: int | None) -> None:
    if done := len(answered):
        log.info("Resuming an earlier run, which had done %d%%", 100 * done // len(batches))
    with closing(batches.answers(done, jobs)) as answers:
        for answer in track(answers, len(batches) - done, "Predicting"):
            answered.append(*answer)


def _report_measurements(sheet: Table, measured: Measured, findings: Findings) -> None:
    measured.met.update(findings["compounds_met"])
    for row, notes in findings["measurement_notes"]:
        for note in notes:
            measured.remarks.warn(row, note)
    report_use(sheet, measured)


def _report_errors(name: str, findings: Findings, strict: bool) -> None:
    if errors := findings["statuses"].get("error"):
        rows = sum(findings["statuses"].values())
        summary = error_summary(name, errors, rows, findings["first_error"])
        if strict:
            raise SolvusError(summary)
        log.warning("%s", summary)


def _results(
    batches: Batches, answered: Spool, ranking: AssayModel | None
) -> Iterator[pl.DataFrame]:
    """Each batch's own columns, with ours beside them."""
    first, times = next(iter(answered))[0], batches.question.times
    renamed = _names_apart(batches.parts.head.frame, first.drop(DRAWN, strict=False))
    classes = None
    if ranking:
        scores = np.concatenate([frame["predicted"].to_numpy() for frame, _ in answered])
        classes = class_column(ranking, scores, by_rank=True)

    def beside() -> Iterator[pl.DataFrame]:
        start = 0
        for batch, (ours, _) in zip(batches, answered, strict=True):
            theirs = batch.frame[np.arange(len(batch)).repeat(times)] if times > 1 else batch.frame
            if batch.mol_blocks:
                theirs = theirs.with_columns(ours.drop_in_place(DRAWN).alias(batch.mol_blocks))
            if classes is not None:
                ours = ours.with_columns(classes.slice(start, ours.height))
            start += ours.height
            yield theirs.hstack(ours.rename(renamed))

    return beside()


def _names_apart(theirs: pl.DataFrame, ours: pl.DataFrame) -> dict[str, str]:
    taken = {header_key(name) for name in theirs.columns}
    renamed: dict[str, str] = {}
    for name in ours.columns:
        while header_key(renamed.get(name, name)) in taken:
            renamed[name] = f"solvus_{renamed.get(name, name)}"
    if renamed:
        log.warning(
            "The table has its own %s; ours is %s", ", ".join(renamed), ", ".join(renamed.values())
        )
    return renamed
