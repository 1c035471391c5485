"""The routes for users' files: measurements in and out, and a library to predict."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import numpy as np
import polars as pl
from fastapi import APIRouter, Depends, Query, Request, Response

import solvus
from solvus.api.case import read_case
from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.temperatures import celsius
from solvus.errors import SolvusError
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT
from solvus.process.measured_rows import as_written
from solvus.tables.writing import without_empty_columns, write_table
from solvus.web import questions
from solvus.web.answers import Table, TableFormat, download, rows_of
from solvus.web.messages import Message, collected
from solvus.web.questions import ServedModel

router = APIRouter()

_ENDING = re.compile(r"(\.[a-z]{1,8})?(\.gz)?\Z", re.IGNORECASE | re.ASCII)
_A_FILE = {"requestBody": {"content": {"application/octet-stream": {}}, "required": True}}


async def _body(request: Request) -> bytes:
    return await request.body()


Content = Annotated[bytes, Depends(_body)]


class Measurements(Table):
    """`rows` can be sent as `measured`. Melting data are in °C and kJ/mol."""

    melting_point: float | None
    fusion_enthalpy: float | None


class Predictions(Table):
    count: int


@router.post("/measurements/read", openapi_extra=_A_FILE)
def read_measurements(
    asked: Annotated[questions.MeasuredUpload, Query()], content: Content, model: ServedModel
) -> Measurements:
    """Any table that `--measured` takes, as plain rows. Messages name those left out."""
    molecule = parse_molecule(asked.solute)
    reading = asked.model_dump(exclude={"solute", "filename"})
    with _uploaded(content, asked.filename) as (path, messages):
        compound = read_case(molecule, path, may_assume_room=True, model=model, **reading).compound
    rows = as_written(sorted(compound.measured.everything, key=lambda each: each.row))
    melts, heat = celsius(compound.stated(MELTING_POINT)), compound.stated(FUSION_ENTHALPY)
    return Measurements(
        rows=rows_of(rows.with_columns(pl.col("solute").replace(molecule.solid_smiles, ""))),
        messages=messages,
        melting_point=None if np.isnan(melts) else round(melts, 6),
        fusion_enthalpy=None if np.isnan(heat) else heat,
    )


@router.post("/measurements/write")
def write_measurements(asked: questions.Measured, format: TableFormat = "csv") -> Response:
    """The rows that have a value, as a file for `--measured`."""
    own = parse_molecule(asked.solute).solid_smiles
    rows = [x.model_dump() | {"solute": x.solute or own} for x in asked.measured if x.solubility]
    if not rows:
        raise SolvusError("there are no measurements yet")
    frame = without_empty_columns(pl.DataFrame(rows).select(pl.all().replace("", None)))
    for name in {"temperature_C", "solubility"} & set(frame.columns):
        if not (numbers := frame[name].cast(pl.Float64, strict=False)).has_nulls():
            frame = frame.with_columns(numbers)
    return download(f"measurements.{format}", partial(write_table, frame))


@router.post("/predict", response_model=Predictions, openapi_extra=_A_FILE)
def predict(
    asked: Annotated[questions.LibraryUpload, Query()], content: Content, request: Request
) -> Any:
    """Every row of a table or a library of structures."""
    options = asked.model_dump(exclude={"format", "head"})
    frame, messages = _predicted(request.app, content, **options)
    if asked.format != "json":
        return download(f"predictions.{asked.format}", partial(write_table, frame))
    return Predictions(rows=rows_of(frame[: asked.head]), messages=messages, count=frame.height)


# The page shows the first rows and then asks for the file, which must not cost as much again.
@lru_cache(maxsize=1)
def _predicted(
    app: Any, content: bytes, filename: str, **options: Any
) -> tuple[pl.DataFrame, list[Message]]:
    with _uploaded(content, filename) as (path, messages):
        return solvus.predict(path, model=app.state.model, **options), messages


@contextmanager
def _uploaded(content: bytes, filename: str) -> Iterator[tuple[Path, list[Message]]]:
    """A file that takes only its ending from the client, though messages use the client's name."""
    with TemporaryDirectory() as folder, collected() as messages:
        path = Path(folder, "upload" + next(_ENDING.finditer(filename))[0])
        path.write_bytes(content)

        def renamed(text: str) -> str:
            return text.replace(str(path), path.name).replace(path.name, filename)

        try:
            yield path, messages
        except SolvusError as error:
            raise SolvusError(renamed(str(error))) from error
        for message in messages:
            message.text = renamed(message.text)
