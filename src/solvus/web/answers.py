"""Results as JSON, or as a file to save."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import polars as pl
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel

from solvus.web.messages import Message, collected

TableFormat = Literal["json", "csv", "xlsx"]
ReportFormat = Literal["json", "csv", "xlsx", "html"]
Rows = list[dict[str, Any]]


class Table(BaseModel):
    """`rows` have the columns of the command's result."""

    rows: Rows
    messages: list[Message]


def rows_of(frame: pl.DataFrame) -> Rows:
    rows: Rows = json.loads(frame.write_json())
    return rows


def refusal(status: int, reason: str) -> Response:
    return JSONResponse({"error": " ".join(reason.split())}, status)


def download(name: str, write: Callable[[Path], object]) -> Response:
    """What `write` puts in a file of this name, which is never a client's text."""
    with TemporaryDirectory() as folder, collected():
        write(Path(folder, name))
        content = Path(folder, name).read_bytes()
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")
