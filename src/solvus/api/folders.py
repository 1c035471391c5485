"""A folder of results: a report, and a CSV file for each table of a result."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from solvus.files import check_folder, make_folder, write_text
from solvus.progress import log
from solvus.tables.writing import write_table

_REPORT = "report.html"


def check_results_folder(folder: Path, result_type: type, *inputs: object) -> None:
    check_folder(folder, [_REPORT, *(f"{each.name}.csv" for each in fields(result_type))], *inputs)


def write_results(folder: Path, result: Any, page: str) -> None:
    make_folder(folder)
    for name, frame in vars(result).items():
        if frame.width:
            write_table(frame, folder / f"{name}.csv")
        else:  # it does not apply to this run, and one from an earlier run would mislead
            (folder / f"{name}.csv").unlink(missing_ok=True)
    write_text(folder / _REPORT, page)
    log.info("Wrote %s and its tables", folder / _REPORT)
