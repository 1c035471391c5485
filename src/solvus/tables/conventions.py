"""What only the whole of a table can tell, settled once for all of its parts."""

from dataclasses import replace

from solvus.tables.columns import find_column, share_columns
from solvus.tables.conditions import announced_scale
from solvus.tables.numbers import decimal_mark
from solvus.tables.options import Columns
from solvus.tables.parts import Parts
from solvus.tables.solvents import percentage_columns, read_solvents, refuse_a_wrong_pair
from solvus.tables.table import Conventions, Remarks


def settled(parts: Parts, columns: Columns, *, solvents: bool, temperatures: bool) -> Parts:
    """Parts that each read as they would within the whole, in the columns that are wanted."""
    conventions = Conventions(decimal_mark(part.frame for part in parts))
    if solvents and share_columns(parts.head, columns):
        percentages = percentage_columns(_following(parts, conventions), columns)
        conventions = replace(conventions, percentages=percentages)
        refuse_a_wrong_pair(
            (part, read_solvents(part, columns, remarks) or [], remarks)
            for part in _following(parts, conventions)
            for remarks in [Remarks(len(part), part.faults)]
        )
    if temperatures and (column := find_column(parts.head, "temperature", columns)):
        scale = announced_scale(_following(parts, conventions), parts.name, column)
        conventions = replace(conventions, scale=scale)
    return _following(parts, conventions)


def _following(parts: Parts, conventions: Conventions) -> Parts:
    return parts.map(lambda part: replace(part, conventions=conventions))
