"""A grid of solubilities, such as compositions by temperatures, as one measurement a row."""

from contextlib import suppress
from dataclasses import replace

import polars as pl

from solvus.chemistry.solvents import match_solvent
from solvus.errors import SolvusError
from solvus.progress import log
from solvus.tables.columns import find_column
from solvus.tables.headers import header_temperature, read_header
from solvus.tables.options import Columns
from solvus.tables.table import Table


def unfolded(table: Table, columns: Columns) -> Table:
    """A row for each filled cell, if temperatures or solvents are the headers; else the table."""
    if find_column(table, "solubility", columns):
        return table
    by_temperature = not find_column(table, "temperature", columns)
    read = header_temperature if by_temperature else _header_solvent
    across = {
        header: value
        for header in table.frame.columns
        if not read_header(header).role and (value := read(header))
    }
    role = "temperature" if by_temperature else "solvent"
    if len(across) < 2 or find_column(table, role, columns):
        return table
    texts = [table.texts(header) for header in across]
    cells: list[tuple[int, str, str]] = []
    for row, values in enumerate(zip(*texts, strict=True)):
        every = [(row, *each) for each in zip(across.values(), values, strict=True)]
        # A gap in a grid is no measurement, but a row of nothing but gaps is reported.
        cells += [each for each in every if each[2]] or every[:1]
    rows, headers, values = zip(*cells, strict=True)
    log.info("%s is read as a grid, with %ss as headers", table.name, role)
    beside = {name: table.frame[name].gather(list(rows)) for name in table.frame.columns}
    frame = pl.DataFrame(
        {name: cells for name, cells in beside.items() if name not in across}
        | {role: headers, "solubility": values}
    )
    return replace(
        table,
        frame=frame,
        lines=[table.lines[row] for row in rows],
        faults={new: table.faults[row] for new, row in enumerate(rows) if row in table.faults},
    )


def _header_solvent(header: str) -> str | None:
    """A mixture that cannot be read is kept, so that its cells say why."""
    with suppress(SolvusError):
        return header if ":" in header or match_solvent(header).solvent.density_curve else None
    return None
