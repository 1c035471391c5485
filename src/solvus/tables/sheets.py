"""A sheet of suggested measurements, which may come back only partly filled in."""

from dataclasses import replace

from solvus.tables.columns import find_column
from solvus.tables.headers import header_key
from solvus.tables.options import Columns
from solvus.tables.table import Table

# The column that marks such a sheet. In any other table, a missing value is a fault.
REASON = "why"


def filled_in(table: Table, columns: Columns) -> Table:
    """The table without the rows of a sheet that still wait for their value."""
    is_sheet = REASON in map(header_key, table.frame.columns)
    if not is_sheet or (target := find_column(table, "solubility", columns)) is None:
        return table
    rows = [row for row, cell in enumerate(table.texts(target)) if cell or row in table.faults]
    return replace(
        table,
        frame=table.frame[rows],
        lines=[table.lines[row] for row in rows],
        faults={new: table.faults[row] for new, row in enumerate(rows) if row in table.faults},
    )
