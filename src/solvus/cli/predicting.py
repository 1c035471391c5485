"""The commands that predict."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import solvus
from solvus.cli.options import (
    BY_HEADERS,
    DEFAULT_MODEL,
    Jobs,
    Measured,
    Modelling,
    ModelName,
    Names,
    Output,
    Reading,
    Report,
    Scheduler,
    Strict,
    Surface,
    Unit,
)
from solvus.cli.results import destination


def screen(
    solute: str,
    /,
    *,
    measured: Measured = None,
    temperature: str | None = None,
    solvents: Names = None,
    unit: Unit = None,
    output: Report = None,
    modelling: Modelling = DEFAULT_MODEL,
    reading: Reading = BY_HEADERS,
) -> None:
    """Rank solvents for a compound, sharpened by any measurements of it.

    Args:
        solute: A SMILES, InChI, name, CAS number or mol file.
        temperature: In °C, unless marked as in 313K; by default 25.
        solvents: Names or SMILES; by default the catalogue's liquids except ICH class 1.
    """
    ranking = solvus.screen(
        solute,
        measured=measured,
        temperature=temperature,
        solvents=solvents,
        unit=unit,
        output=output,
        **asdict(modelling) | asdict(reading),
    )
    if output is None:
        destination(None, "screen")(ranking)


def predict(
    file: Path,
    /,
    *,
    measured: Path | None = None,
    solvent: list[str] | None = None,
    temperature: str | None = None,
    unit: Unit = None,
    output: Output = None,
    model: ModelName = "default",
    surface: Surface = "learned",
    form: str | None = None,
    rank_batch: bool = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    strict: Strict = False,
    reading: Reading = BY_HEADERS,
) -> None:
    """Predict every row of a table or a library of structures.

    Args:
        file: CSV, TSV, XLSX, XLS, Parquet, SDF or SMI, gzipped or not.
        measured: A table of measured solubilities of any of its compounds.
        solvent: One solvent for all rows; by default the file's own, or else water. Repeat it,
            or give all for the catalogue, to get each row once for each solvent.
        temperature: One temperature for all rows; by default the file's own, or else 25 °C.
        form: The solid form to use, if the measurements are of several.
        rank_batch: Give this table the training shares of the classes, by rank.
    """
    predictions = solvus.predict(
        file,
        measured=measured,
        solvent=solvent[0] if solvent and len(solvent) == 1 else solvent,
        temperature=temperature,
        unit=unit,
        output=output,
        model=model,
        surface=surface,
        form=form,
        rank_batch=rank_batch,
        jobs=jobs,
        scheduler=scheduler,
        strict=strict,
        **asdict(reading),
    )
    if output is None:
        destination(None, "table")(predictions)


def sigma(
    solute: str,
    /,
    *,
    solvents: Annotated[tuple[str, ...], Parameter(consume_multiple=True, show_default=False)] = (),
    surface: Surface = "learned",
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    scheduler: Scheduler = None,
) -> None:
    """Plot a compound's sigma profile, beside those of any solvents.

    Args:
        solute: A SMILES, InChI, name, CAS number or mol file.
        solvents: Solvents to show beside it.
        output: A plot (.svg, .png, .html) or a table to write.
    """
    profiles = solvus.sigma(
        solute, solvents=solvents, surface=surface, output=output, scheduler=scheduler
    )
    if output is None:
        destination(None, "rounded")(profiles.pivot("molecule", index="sigma", values="area"))
