"""Results as tables for the eye."""

import math
import shutil
import sys
from collections.abc import Callable, Sequence

import polars as pl

from solvus.chemistry.units import find_unit
from solvus.errors import printable
from solvus.progress import flush_messages
from solvus.tables.writing import without_empty_columns

_BOLD, _DIM, _YELLOW, _RED = "bold", "dim", "yellow", "red"
_STATUS_STYLES = {"ok": "", "warning": _YELLOW, "error": _RED}
_ROWS_CHECKED_IN_FULL = 40


def number(value: float) -> str:
    """Three significant figures, without an exponent where a chemist would write none."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:.0f}" if 1000 <= abs(rounded) < 1e6 else f"{rounded:g}"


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
    for header, cells in columns.items():
        width = min(max(map(len, [header, *cells])), 60)
        pad = str.rjust if header in right else str.ljust
        padded.append([pad(cell, width) for cell in (header, *cells)])
    return ["  ".join(cells) for cells in zip(*padded, strict=True)]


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
    """The ranking with its intervals drawn, and each note once, at the foot."""
    rows = frame.to_dicts()
    notes: list[list[str]] = [row["note"].split("; ") if row["note"] else [] for row in rows]
    distinct = list(dict.fromkeys(note for each in notes for note in each))
    general = [note for note in distinct if all(note in each for each in notes)]
    marks = {note: str(n) for n, note in enumerate((x for x in distinct if x not in general), 1)}

    def cells(show: Callable[..., str], *names: str) -> list[str]:
        return ["" if row[names[0]] is None else show(*map(row.get, names)) for row in rows]

    unit = rows[0]["unit"]
    columns = {
        "Solvent": cells(str, "solvent"),
        unit: cells(number, "predicted"),
        "90% interval": cells(
            lambda low, high: f"{number(low)} to {number(high)}", "lower", "upper"
        ),
        "": [""] * len(rows),
        "ICH": cells(str, "ich_class"),
        "bp °C": cells("{:.0f}".format, "boiling_point_C"),
        **({"Class": cells(str, "predicted_class")} if "predicted_class" in frame.columns else {}),
        "Notes": [",".join(marks[note] for note in each if note in marks) for each in notes],
    }
    right = (unit, "90% interval", "ICH", "bp °C")
    room = shutil.get_terminal_size((100, 24)).columns - len(_aligned(columns, right)[0]) - 1
    if room >= 8:
        columns[""] = _interval_bars(frame, min(room, 32))
    header, *lines = _aligned(columns, right)
    is_flagged = [
        row["status"] != "ok" and bool(mark)
        for row, mark in zip(rows, columns["Notes"], strict=True)
    ]
    _print(
        [
            ("", ""),
            (f"Solubility at {rows[0]['temperature_C']:g} °C", _BOLD),
            *((f"Note: {'; '.join(general)}", _YELLOW) for _ in general[:1]),
            ("", ""),
            (header, _BOLD),
            *(
                (line, _DIM if flagged else "")
                for line, flagged in zip(lines, is_flagged, strict=True)
            ),
            ("", ""),
            *((f"{mark}  {note}", "") for note, mark in marks.items()),
        ]
    )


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
    "checked": show_checked,
    "solvents": show_solvents,
}
