"""Any table that a user has, as a `Table`."""

import gzip
import os
import zlib
from pathlib import Path
from typing import Any

import polars as pl

from solvus.errors import SolvusError
from solvus.progress import log
from solvus.tables.grids import delimited_rows, workbook_rows
from solvus.tables.layout import table_from_rows
from solvus.tables.options import Columns
from solvus.tables.structure_files import read_sdf, read_smi
from solvus.tables.table import Table

# A path, a Polars or pandas frame, a dict of columns, or a list of rows or of structures.
Source = Any

MAX_FILE_BYTES = 2 * 1024**3
_DELIMITED = (".csv", ".tsv", ".txt")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_STRUCTURE_READERS = {".sdf": read_sdf, ".sd": read_sdf, ".mol": read_sdf, ".smi": read_smi}
_ENDINGS = (*_DELIMITED, *_WORKBOOKS, ".parquet", *_STRUCTURE_READERS)


def read_table(source: Source, columns: Columns) -> Table:
    if isinstance(source, str | os.PathLike):
        table = _read_file(Path(source), columns)
    else:
        frame = _as_frame(source)
        table = Table("the table", frame, range(1, frame.height + 1), "row")
    if not len(table):
        raise SolvusError(f"{table.name} has no rows of data")
    if table.skipped:
        lines = ", ".join(map(str, table.skipped[:8])) + (" and more" if table.skipped[8:] else "")
        log.warning(
            "%s: passed over as a title or notes: %s %s", table.name, table.line_word, lines
        )
    return table


def read_text(path: Path) -> str:
    return _decoded(_read_bytes(path))


def _decoded(content: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _read_bytes(path: Path) -> bytes:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            content: bytes = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise SolvusError(
            f"cannot read {path}: {getattr(error, 'strerror', '') or error}"
        ) from error
    if len(content) > MAX_FILE_BYTES:
        raise SolvusError(f"{path} is larger than the limit of 2 GB; split it")
    return content


def _read_file(path: Path, columns: Columns) -> Table:
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if path.exists() and ending not in _ENDINGS:
        raise SolvusError(f"cannot tell the format of {path}: end it in {', '.join(_ENDINGS)}")
    content = _read_bytes(path)
    if not content.strip():
        raise SolvusError(f"{path.name} is empty")
    if ending == ".parquet":
        try:
            frame = pl.read_parquet(content)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise SolvusError(f"{path.name} is damaged or not a Parquet file") from error
        return Table(path.name, frame, range(1, frame.height + 1), "row")
    if ending in _WORKBOOKS:
        rows = workbook_rows(content, path.name, columns)
        return table_from_rows(rows, path.name, columns, "row")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise SolvusError(f"{path.name} is a workbook or an archive, not text; mend its ending")
    text = _decoded(content)
    if ending in _STRUCTURE_READERS:
        return _STRUCTURE_READERS[ending](text, path.name)
    return table_from_rows(
        delimited_rows(text or " ", path.name, columns), path.name, columns, "line"
    )


def _as_frame(source: Source) -> pl.DataFrame:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source.lazy().collect()
    if type(source).__module__.startswith("pandas") and source.ndim == 2:
        # Through lists, since Polars' own conversion needs PyArrow.
        cells = source.astype(object).where(source.notna(), None)
        source = {str(name): column.tolist() for name, column in cells.items()}
    elif not isinstance(source, dict):
        source = list(source)
        if not any(isinstance(item, dict) for item in source):
            source = {"smiles": source}
    return pl.DataFrame(source, strict=False, infer_schema_length=None)
