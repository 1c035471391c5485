"""Results as tables for the eye."""

import math
import shutil
import sys
import textwrap
from collections.abc import Sequence

import polars as pl

from solvus.chemistry.units import find_unit
from solvus.errors import printable
from solvus.progress import flush_messages
from solvus.reports.wording import (
    cells,
    footnotes,
    number,
    process_columns,
    process_name,
    recipe,
    screen_columns,
    span,
)
from solvus.tables.writing import without_empty_columns

_BOLD, _DIM, _YELLOW, _RED = "bold", "dim", "yellow", "red"
_STATUS_STYLES = {"ok": "", "warning": _YELLOW, "error": _RED}
_ROWS_CHECKED_IN_FULL = 40
_PROCESSES_OF_A_KIND = 4


def _print(lines: Sequence[tuple[str, str]]) -> None:
    """Print lines, each with its style. Users' text is never markup, nor a terminal code."""
    flush_messages()
    lines = [(printable(line).rstrip(), style) for line, style in lines]
    if not sys.stdout.isatty():
        print("\n".join(line for line, _ in lines))
        return
    from rich.console import Console
    from rich.text import Text

    text = Text("\n").join(Text(line, style) for line, style in lines)
    Console().print(text, soft_wrap=True)


def _aligned(columns: dict[str, list[str]], right: Sequence[str]) -> list[str]:
    """A header line, then one line a row."""
    padded = []
    for header, texts in columns.items():
        width = min(max(map(len, [header, *texts])), 60)
        pad = str.rjust if header in right else str.ljust
        padded.append([pad(cell, width) for cell in (header, *texts)])
    return ["  ".join(row) for row in zip(*padded, strict=True)]


def show_table(frame: pl.DataFrame) -> None:
    columns = {}
    for column in frame:
        is_ours = column.name.removeprefix("solvus_") in ("predicted", "lower", "upper")
        show = number if is_ours and column.dtype.is_float() else str
        columns[column.name] = ["" if cell is None else show(cell) for cell in column]
    header, *rows = _aligned(columns, [each.name for each in frame if each.dtype.is_numeric()])
    statuses = columns.get("solvus_status") or columns.get("status") or [""] * len(rows)
    styles = [_STATUS_STYLES.get(status, "") for status in statuses]
    _print([(header, _BOLD), *zip(rows, styles, strict=True), ("", "")])


def show_screen(frame: pl.DataFrame) -> None:
    """The ranking with its intervals drawn."""
    named = list(screen_columns(frame).items())
    columns = dict([*named[:3], ("", [""] * frame.height), *named[3:]])
    right = list(columns)[1:3] + list(columns)[4:]
    if "predicted_class" in frame.columns:
        columns["Class"] = cells(frame, str, "predicted_class")
    room = _screen_width() - len(_aligned(columns, right)[0]) - len("  Notes") - 1
    if room >= 8:
        columns[""] = _interval_bars(frame, min(room, 32))
    title = f"Solubility at {frame['temperature_C'][0]:g} °C"
    _print(_with_footnotes(title, frame, columns, right))


def show_processes(table: pl.DataFrame) -> None:
    """The best few of each kind, and then the first as a recipe."""
    from solvus.process.crystallization import NOT_MODELLED, first_choice, shortlist

    leading, best = shortlist(table, _PROCESSES_OF_A_KIND), first_choice(table)
    columns = process_columns(leading)
    right = [name for name in columns if not name.startswith(("Solvent", "Wash"))]
    title = "The chance of meeting the limits, then the yield, sets the order"
    if leading.height < table.height:
        title = f"The best of {table.height:,} processes: of each kind, and in class 3 solvents"
    _print(
        [
            *_with_footnotes(title, leading, columns, right),
            ("", ""),
            (f"First choice: {process_name(best)} (#{best['rank']})", _BOLD),
            *(line for step in recipe(best) for line in _wrapped(step, "")),
            ("", ""),
            *_wrapped(NOT_MODELLED, _DIM),
        ]
    )


def show_suggestions(sheet: pl.DataFrame) -> None:
    columns = {
        "Solvent": cells(sheet, str, "solvent"),
        "°C": cells(sheet, "{:g}".format, "temperature_C"),
        f"Expected {sheet['unit'][0]}": cells(sheet, span, "lower", "upper"),
        "mg needed": cells(sheet, _material, "material_mg", "material_upper_mg"),
        "Why": cells(sheet, str, "why"),
    }
    header, *lines = _aligned(columns, list(columns)[1:4])
    total = (
        f"Together they take about {sheet['material_mg'].sum():,.0f} mg, and remove "
        f"{sheet['gain'].sum():.0%} of the doubt (the variance). For a sheet to fill in, add "
        "-o next.xlsx."
    )
    heading = [("", ""), ("Measure next", _BOLD), ("", ""), (header, _BOLD)]
    _print([*heading, *((line, "") for line in lines), ("", ""), *_wrapped(total, "")])


def _material(likely: float, most: float) -> str:
    return f"{likely:g}" + f" (up to {most:g})" * (most > likely)


def _screen_width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def _wrapped(text: str, style: str) -> list[tuple[str, str]]:
    return [(line, style) for line in textwrap.wrap(text, min(_screen_width(), 100))]


def _with_footnotes(
    title: str, frame: pl.DataFrame, columns: dict[str, list[str]], right: Sequence[str]
) -> list[tuple[str, str]]:
    """A table in which each note stands once: above it if every row has it, else at its foot."""
    notes = footnotes(frame)
    header, *lines = _aligned(columns | {"Notes": notes.marks}, right)
    styles = [
        _DIM if status != "ok" and mark else ""
        for status, mark in zip(frame["status"], notes.marks, strict=True)
    ]
    return [
        ("", ""),
        (title, _BOLD),
        *((f"Note: {'; '.join(notes.general)}", _YELLOW) for _ in notes.general[:1]),
        ("", ""),
        (header, _BOLD),
        *zip(lines, styles, strict=True),
        ("", ""),
        *((f"{mark}  {note}", "") for mark, note in notes.by_mark.items()),
    ]


def _interval_bars(frame: pl.DataFrame, width: int) -> list[str]:
    """Each interval on one logarithmic axis."""
    values = frame.select("lower", "predicted", "upper")
    if (unit := find_unit(frame["unit"][0])) and not unit.is_log:
        values = values.select(pl.all().log10())
    finite = [
        value
        for row in values.rows()
        for value in row
        if value is not None and math.isfinite(value)
    ]
    least, span = min(finite), max(max(finite) - min(finite), 1e-9)
    line, dot = ("─", "●") if "utf" in (sys.stdout.encoding or "").lower() else ("-", "o")
    bars = []
    for row in values.rows():
        if None in row:
            bars.append("")
            continue
        low, middle, high = (round((value - least) / span * (width - 1)) for value in row)
        bars.append(" " * low + line * (middle - low) + dot + line * (high - middle))
    return bars


def show_checked(rows: pl.DataFrame) -> None:
    """A short file whole; of a long one, the first rows and every row with a remark."""
    is_shown = (pl.int_range(pl.len()) < 5) | (pl.col("note") != "")
    show_table(rows if rows.height <= _ROWS_CHECKED_IN_FULL else rows.filter(is_shown))
    counts = ", ".join(f"{(rows['status'] == status).sum()} {status}" for status in _STATUS_STYLES)
    _print([(f"{rows.height} rows: {counts}", _BOLD)])


def show_solvents(frame: pl.DataFrame) -> None:
    show_table(
        frame.select(
            "name",
            pl.col("aliases").str.split(";").list.first().alias("also"),
            pl.col("cas").alias("CAS"),
            pl.col("melting_point_C").alias("mp °C"),
            pl.col("boiling_point_C").alias("bp °C"),
            pl.col("density_25C").cast(pl.Decimal(scale=3)).alias("g/mL"),
            pl.col("ich_class").alias("ICH"),
            pl.col("chem21_rank").alias("CHEM21"),
        )
    )
    note = "Densities at 25 °C. Unlisted does not mean safe. For sources, use -o FILE."
    _print([(note, _DIM)])


def show_rounded(frame: pl.DataFrame) -> None:
    """Statistics to three decimals, without the columns that do not apply."""
    filled = without_empty_columns(frame)
    show_table(filled.with_columns(pl.col(pl.Float64).cast(pl.Decimal(scale=3))))


def show_metrics(frame: pl.DataFrame) -> None:
    names = "recipe scheme r n rmse rmse_lower rmse_upper rmse_per_draw mae r2 fi spearman"
    names += " qwk qwk_lower qwk_upper coverage baseline_rmse"
    show_rounded(frame.select(name for name in names.split() if name in frame.columns))


VIEWS = {
    "rounded": show_rounded,
    "metrics": show_metrics,
    "table": show_table,
    "screen": show_screen,
    "processes": show_processes,
    "suggestions": show_suggestions,
    "checked": show_checked,
    "solvents": show_solvents,
}
