"""The routes for one compound."""

from collections.abc import Callable
from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

import solvus
from solvus.api.case import display_name
from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.solvents import catalogue
from solvus.models.saving import load_solvent_model
from solvus.process.crystallization import NOT_MODELLED, first_choice, shortlist
from solvus.reports.structure import structure_svg
from solvus.reports.wording import recipe
from solvus.web import questions
from solvus.web.answers import ReportFormat, Rows, Table, TableFormat, download, rows_of
from solvus.web.guards import MAX_UPLOAD_BYTES
from solvus.web.messages import Message, collected
from solvus.web.questions import ServedModel

router = APIRouter()


class About(BaseModel):
    version: str
    model: str
    solvents: list[str]
    max_upload_bytes: int


class Structure(BaseModel):
    name: str
    smiles: str
    molar_mass: float
    svg: str


class Curves(BaseModel):
    lines: Rows
    points: Rows
    messages: list[Message]


class Processes(Table):
    """Each row has its `rank` among all `count`, and its `steps` in words."""

    count: int
    first_choice: int
    not_modelled: str = NOT_MODELLED


@router.get("/about")
def about(model: ServedModel) -> About:
    return About(
        version=solvus.__version__,
        model=load_solvent_model(model).about.get("name", "unnamed"),
        solvents=[each.name for each in catalogue()],
        max_upload_bytes=MAX_UPLOAD_BYTES,
    )


@router.post("/structure")
def structure(asked: questions.Structure) -> Structure:
    """How a structure is understood, and a drawing of it."""
    molecule = parse_molecule(asked.solute)
    return Structure(
        name=display_name(asked.solute, molecule),
        smiles=molecule.solid_smiles,
        molar_mass=molecule.molar_mass,
        svg=structure_svg(molecule),
    )


@router.post("/screen", response_model=Table)
def screen(asked: questions.Screen, model: ServedModel, format: ReportFormat = "json") -> Any:
    """Solvents, most soluble first."""
    return _table(solvus.screen, asked.options(model), format)


@router.post("/suggest", response_model=Table)
def suggest(asked: questions.Suggest, model: ServedModel, format: TableFormat = "json") -> Any:
    """The next measurements."""
    return _table(solvus.suggest, asked.options(model), format)


@router.post("/curves")
def curves(asked: questions.Curves, model: ServedModel) -> Curves:
    """Solubility against temperature in `solvents`, and against composition in `pairs`."""
    with collected() as messages:
        lines, points = solvus.curves(**asked.options(model))
    return Curves(lines=rows_of(lines), points=rows_of(points), messages=messages)


@router.post("/crystallize", response_model=Processes)
def crystallize(
    asked: questions.Crystallize,
    model: ServedModel,
    format: ReportFormat = "json",
    best: Annotated[int | None, Query(ge=1, description="Only so many of each kind")] = None,
) -> Any:
    """Processes, best first."""
    if format != "json":
        return _table(solvus.crystallize, asked.options(model), format)
    with collected() as messages:
        table = solvus.crystallize(**asked.options(model))
    rows = [row | {"steps": recipe(row)} for row in rows_of(shortlist(table, best or table.height))]
    chosen = first_choice(table)["rank"]
    return Processes(rows=rows, messages=messages, count=table.height, first_choice=chosen)


def _table(
    function: Callable[..., pl.DataFrame], options: dict[str, Any], format: str
) -> Table | Response:
    if format != "json":
        name = f"{function.__name__}.{format}"
        return download(name, lambda path: function(**options, output=path))
    with collected() as messages:
        rows = rows_of(function(**options))
    return Table(rows=rows, messages=messages)
