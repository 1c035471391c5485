"""A grid of solubilities, such as compositions by temperatures, as one measurement a row."""

from contextlib import suppress
from dataclasses import replace

import polars as pl

from solvus.chemistry.solvents import match_solvent
from solvus.chemistry.units import find_unit
from solvus.errors import SolvusError, listed, quoted
from solvus.progress import log
from solvus.tables.columns import find_column, share_columns
from solvus.tables.headers import header_temperature, read_header
from solvus.tables.options import Columns
from solvus.tables.table import Table


def unfolded(table: Table, columns: Columns) -> Table:
    """A row for each filled cell, if temperatures or solvents are the headers; else the table."""
    role = "solvent" if find_column(table, "temperature", columns) else "temperature"
    read = _header_solvent if role == "solvent" else header_temperature
    if (target := find_column(table, "solubility", columns)) and not find_unit(target):
        return table
    across = {
        header: value
        for header in table.frame.columns
        if not read_header(header).role and (value := read(header))
    }
    if len(across) < 2 or columns.target or find_column(table, role, columns):
        return table
    if target:
        raise SolvusError(
            f"{table.name} looks like a grid; if {quoted(target)} is its composition, say whose, "
            "as in w1 or 'ethanol (wt%)', and if it is the solubility, name it with --target"
        )
    if role == "temperature" and _is_library(table, columns):
        return table
    texts = [table.texts(header) for header in across]
    cells: list[tuple[int, str, str]] = []
    for row, values in enumerate(zip(*texts, strict=True)):
        every = [(row, *each) for each in zip(across.values(), values, strict=True)]
        # A gap in a grid is no measurement, but a row of nothing but gaps is reported.
        cells += [each for each in every if each[2]] or every[:1]
    rows, headers, values = zip(*cells, strict=True)
    log.info("%s is read as a grid, with %ss as headers", table.name, role)
    if unread := [
        name for name in table.frame.columns if name not in across and not read_header(name).role
    ]:
        log.warning("%s: not read as %ss of the grid: %s", table.name, role, listed(unread))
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


def _is_library(table: Table, columns: Columns) -> bool:
    """Numbered columns beside structures alone are more likely descriptors than temperatures."""
    has_solvents = find_column(table, "solvent", columns) or share_columns(table, columns)
    return bool(find_column(table, "solute", columns) and not (has_solvents or columns.target_unit))


def _header_solvent(header: str) -> str | None:
    """A mixture that cannot be read is kept, so that its cells say why."""
    with suppress(SolvusError):
        return header if ":" in header or match_solvent(header).solvent.density_curve else None
    return None
