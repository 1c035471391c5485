"""What a table calls its compounds."""

from solvus.tables.headers import header_key
from solvus.tables.table import Table

_NAME_COLUMNS = (
    "solutename",
    "compoundname",
    "moleculename",
    "name",
    "compound",
    "solute",
    "drug",
    "compoundid",
    "moleculeid",
    "sampleid",
    "id",
)


def names_of(table: Table) -> list[str]:
    keys = {header_key(name): name for name in table.frame.columns}
    return table.texts(next((keys[key] for key in _NAME_COLUMNS if key in keys), None))
