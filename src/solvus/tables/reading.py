"""Any table that a user has, whole as a `Table` or as `Parts`."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from solvus.errors import SolvusError
from solvus.progress import log
from solvus.spool import Spool
from solvus.tables.delimited import delimited_rows
from solvus.tables.layout import parts_from_rows
from solvus.tables.options import Columns
from solvus.tables.parts import Parts, TextColumns, frame_parts
from solvus.tables.spreadsheets import workbook_rows
from solvus.tables.structure_files import read_sdf, read_smi, with_smiles
from solvus.tables.table import Table
from solvus.tables.text import is_gzipped, read_bytes, read_lines, require_room, unpacked_size

# A path, a Polars or pandas frame, a dict of columns, or a list of rows or of structures.
Source = Any

_DELIMITED = (".csv", ".tsv", ".txt")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_STRUCTURE_READERS = {".sdf": read_sdf, ".sd": read_sdf, ".mol": read_sdf, ".smi": read_smi}
_ENDINGS = (*_DELIMITED, *_WORKBOOKS, ".parquet", *_STRUCTURE_READERS)
_SPOOLED_IN_MEMORY = 8 * 1024**2
_PARQUET_CELLS, _PARQUET_CELL_BYTES = 200_000, 8


def read_table(source: Source, columns: Columns) -> Table:
    with opened_table(source, columns, is_held=True) as parts:
        return parts.map(with_smiles).whole()


@contextmanager
def opened_table(source: Source, columns: Columns, is_held: bool = False) -> Iterator[Parts]:
    """A file is read once, into a temporary one. `is_held` refuses what memory could not hold."""
    with tempfile.SpooledTemporaryFile(_SPOOLED_IN_MEMORY) as file:
        if isinstance(source, str | os.PathLike):
            spool = Spool(file, "the folder for temporary files")
            parts = _read_file(Path(source), columns, spool, is_held)
        else:
            frame = _as_frame(source)
            parts = frame_parts("the table", lambda: [frame])
        if not parts.height:
            raise SolvusError(f"{parts.name} has no rows of data")
        if skipped := parts.skipped:
            lines = ", ".join(map(str, skipped[:8])) + (" and more" if skipped[8:] else "")
            log.warning(
                "%s: passed over as a title or notes: %s %s", parts.name, parts.line_word, lines
            )
        yield parts


def _read_file(path: Path, columns: Columns, spool: Spool, is_held: bool) -> Parts:
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if path.exists() and ending not in _ENDINGS:
        raise SolvusError(f"cannot tell the format of {path}: end it in {', '.join(_ENDINGS)}")
    if not (size := unpacked_size(path)):
        raise SolvusError(f"{path.name} is empty")
    if is_held:
        require_room(path, size)
    if ending == ".parquet":
        for frame in _parquet_frames(path, is_held):
            spool.append(frame, None)
        return frame_parts(path.name, lambda: (frame for frame, _ in spool))
    if ending in _WORKBOOKS:
        rows = workbook_rows(read_bytes(path), path.name, columns)
        return parts_from_rows(rows, columns, TextColumns(path.name, spool, "row"))
    lines, gathered = read_lines(path), TextColumns(path.name, spool)
    if ending in _STRUCTURE_READERS:
        return _STRUCTURE_READERS[ending](lines, gathered)
    return parts_from_rows(delimited_rows(lines, path.name, columns), columns, gathered)


def _parquet_frames(path: Path, is_held: bool) -> Iterator[pl.DataFrame]:
    try:
        scan = pl.scan_parquet(read_bytes(path) if is_gzipped(path) else path, glob=False)
        height, width = scan.select(pl.len()).collect().item(), len(scan.collect_schema())
        if is_held:
            require_room(path, height * width * _PARQUET_CELL_BYTES)
        step = 1000 * max(_PARQUET_CELLS // max(width, 1) // 1000, 1)
        for start in range(0, height, step):
            yield scan.slice(start, step).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise SolvusError(f"{path.name} is damaged or not a Parquet file") from error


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
