"""Which column plays which role in a table."""

from dataclasses import replace

from solvus.errors import SolvusError, did_you_mean, listed, quoted
from solvus.tables.composition_headers import Share, read_share
from solvus.tables.headers import header_key, read_header
from solvus.tables.options import FIELDS, FLAGS, Columns
from solvus.tables.table import Table


def present_in(table: Table, columns: Columns) -> Columns:
    """The options whose columns this table has, for when two tables share them."""
    keys = set(map(header_key, table.frame.columns))
    absent = [FIELDS[role] for role, name in columns.named.items() if header_key(name) not in keys]
    return replace(columns, **dict.fromkeys(absent))


def named_column(table: Table, name: str) -> str:
    """The column that the user means by `name`, whatever its letter case and spacing."""
    if name in table.frame.columns:
        return name
    for column in table.frame.columns:
        if header_key(column) == header_key(name):
            return column
    raise SolvusError(
        f"{table.name} has no column {quoted(name)}"
        + (did_you_mean(name, table.frame.columns) or f"; it has {listed(table.frame.columns)}")
    )


def find_column(table: Table, role: str, columns: Columns) -> str | None:
    """The column for a role, if there is one. Two equal claims are refused."""
    if role in columns.named:
        return named_column(table, columns.named[role])
    if role == "solvent_smiles" and columns.solvent_column:
        return None
    taken = {header_key(name) for name in columns.named.values()}
    claims = {
        column: header
        for column in table.frame.columns
        if (header := read_header(column)).role == role and header_key(column) not in taken
    }
    first_rank = min((header.rank for header in claims.values()), default=0)
    best = [column for column, header in claims.items() if header.rank == first_rank]
    # BigSolDB gives one value in three units; the mole fraction is the one that was measured.
    best = [column for column in best if (unit := claims[column].unit) and unit.name == "x"] or best
    if len(best) > 1:
        mend = f"choose with {FLAGS[role]}" if role in FLAGS else "rename one"
        raise SolvusError(
            f"{table.name}: both {best[0]!r} and {best[1]!r} could be the "
            f"{role.replace('_', ' ')}; {mend}"
        )
    return best[0] if best else None


def share_columns(table: Table, columns: Columns) -> dict[str, Share]:
    """The columns that give the composition of a mixture."""
    taken = {header_key(name) for name in columns.named.values()}
    shares = {name: read_share(name) for name in table.frame.columns}
    return {name: each for name, each in shares.items() if each and header_key(name) not in taken}


def required_column(table: Table, role: str, columns: Columns) -> str:
    if column := find_column(table, role, columns):
        return column
    raise SolvusError(
        f"{table.name} has no {role} column among {listed(table.frame.columns)}; name it "
        f"with {FLAGS[role]}"
    )
