"""Results to a file, in the format that its ending names. Users' text stays text."""

import codecs
import gzip
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path

import polars as pl
from polars.io.plugins import register_io_source

from solvus.errors import SolvusError
from solvus.files import check_output, replacing
from solvus.tables.workbook import SHEET_ROWS, write_workbook

# A spreadsheet runs such a cell of a CSV file as a formula, unless an apostrophe comes first.
_FORMULA = r"(\s*(?:[=@]|[-+].*[^\d\s.,eE%+-]|[-+][\d.,\s]+[-+])(?s:.*))"
TEXT_MARKED = f"^'{_FORMULA}"
_PARQUET_GROUP_ROWS = 50_000
_NESTING = (".parquet", ".json")

Frames = Iterator[pl.DataFrame]


def _delimited(frame: pl.DataFrame, separator: str, has_header: bool) -> str:
    marked = frame.with_columns(pl.col(pl.String).str.replace(f"^{_FORMULA}", "'$1"))
    marked.columns = [re.sub(f"^{_FORMULA}", r"'\1", name) for name in frame.columns]
    return marked.write_csv(separator=separator, include_header=has_header)


def _write_delimited(frames: Frames, path: Path, separator: str, is_gzipped: bool = False) -> None:
    # Excel reads UTF-8 only after a byte-order mark, which other programs need not meet otherwise.
    # Whether there must be one is known only at the end.
    is_ascii = True
    with tempfile.TemporaryFile(dir=path.parent) as body, path.open("wb") as file:
        for place, frame in enumerate(frames):
            text = _delimited(frame, separator, has_header=place == 0)
            is_ascii &= text.isascii()
            body.write(text.encode())
        body.seek(0)
        with gzip.GzipFile("", "wb", 4, file, 0) if is_gzipped else nullcontext(file) as target:
            target.write(b"" if is_ascii else codecs.BOM_UTF8)
            shutil.copyfileobj(body, target)


def _write_parquet(frames: Frames, path: Path) -> None:
    first = next(frames)
    source = register_io_source(lambda *_: chain([first], frames), schema=first.schema)
    source.sink_parquet(path, row_group_size=_PARQUET_GROUP_ROWS)


def _write_json(frames: Frames, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("[")
        for place, frame in enumerate(frames):
            file.write("," * (place > 0) + frame.write_json()[1:-1])
        file.write("]")


_WRITERS: dict[str, Callable[[Frames, Path], object]] = {
    ".csv": partial(_write_delimited, separator=","),
    ".tsv": partial(_write_delimited, separator="\t"),
    ".xlsx": lambda frames, path: write_workbook(pl.concat(frames), path),
    ".parquet": _write_parquet,
    ".json": _write_json,
    ".csv.gz": partial(_write_delimited, separator=",", is_gzipped=True),
    ".tsv.gz": partial(_write_delimited, separator="\t", is_gzipped=True),
}


def _ending(path: Path, also: Sequence[str] = ()) -> str:
    for ending in (endings := [*_WRITERS, *also]):
        if path.name.lower().endswith(ending):
            return ending
    raise SolvusError(f"cannot tell the format of {path}: end it in {', '.join(endings)}")


def without_empty_columns(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select(column for column in frame if column.null_count() < frame.height)


def check_table_output(path: Path, *inputs: object, also: Sequence[str] = ()) -> None:
    """Refuse an output before any work is done for it. `also` names further endings."""
    check_output(path, *inputs)
    _ending(path, also)


def check_fits(path: Path, sample: pl.DataFrame, rows: int) -> None:
    """The same for a format that cannot hold so many rows, or columns such as these."""
    if _ending(path) == ".xlsx" and rows > SHEET_ROWS:
        raise SolvusError(
            f"{rows:,} rows are more than a workbook's limit of {SHEET_ROWS:,}; "
            "write .csv or .parquet"
        )
    if objects := [name for name, dtype in sample.schema.items() if dtype == pl.Object]:
        raise SolvusError(f"the column {objects[0]!r} holds Python objects, which no file can")
    if any(dtype.is_nested() for dtype in sample.dtypes) and _ending(path) not in _NESTING:
        raise SolvusError(_unfit(path))


def write_table(frame: pl.DataFrame, path: Path, about: Mapping[str, str] | None = None) -> None:
    """A workbook gets what `about` says of the result on a second sheet."""
    if about and _ending(path) == ".xlsx":
        with _draft(path) as draft:
            write_workbook(frame, draft, about)
    else:
        write_parts([frame], path)


def write_parts(frames: Iterable[pl.DataFrame], path: Path) -> None:
    """Frames of the same columns, one after another. Only a workbook holds them all at once."""
    with _draft(path) as draft:
        _WRITERS[_ending(path)](iter(frames), draft)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    check_table_output(path)
    with replacing(path) as draft:
        try:
            yield draft
        except (pl.exceptions.PolarsError, TypeError) as error:
            raise SolvusError(_unfit(path)) from error


def _unfit(path: Path) -> str:
    return f"a column of the input does not fit in {_ending(path)}; write .parquet"
