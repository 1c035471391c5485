"""Solid forms in a table that trains a model: one is chosen, or their pooling is made known."""

from collections.abc import Sequence

import numpy as np

from solvus.arrays import Indices
from solvus.chemistry.molecules import Molecule
from solvus.errors import SolvusError, quoted
from solvus.tables.columns import find_column
from solvus.tables.headers import header_key
from solvus.tables.options import Columns
from solvus.tables.table import Remarks, Table
from solvus.tables.values import optional_texts


def form_key(form: str) -> str:
    return header_key(form).removeprefix("form")


def of_form(solutes: Sequence[Molecule | None], forms: Sequence[str], chosen: str) -> list[bool]:
    """Which rows to keep: of each compound whose forms are named, only those of this form."""
    if form_key(chosen) not in map(form_key, forms):
        named = ", ".join(sorted(set(forms) - {""})) or "none"
        raise SolvusError(
            f"no measurement is of the form {quoted(chosen)}; the table names {named}"
        )
    with_names = {solute for solute, form in zip(solutes, forms, strict=True) if form}
    return [
        solute not in with_names or form_key(form) == form_key(chosen)
        for solute, form in zip(solutes, forms, strict=True)
    ]


def select_form(
    table: Table,
    columns: Columns,
    solutes: Sequence[Molecule | None],
    chosen: str | None,
    remarks: Remarks,
) -> Indices:
    """The usable rows that are left. A row without a solute is not among them."""
    forms = optional_texts(table, find_column(table, "form", columns))
    is_kept = np.array(of_form(solutes, forms, chosen) if chosen else [True] * len(table))
    first: dict[Molecule | None, str] = {}
    usable = remarks.usable & np.array([each is not None for each in solutes])
    for row in np.flatnonzero(usable).tolist():
        if not is_kept[row]:
            remarks.warn(row, "not used: it is of another form")
        elif forms[row] and form_key(first.setdefault(solutes[row], forms[row])) != form_key(
            forms[row]
        ):
            remarks.warn(
                row, f"pooled with the form {quoted(first[solutes[row]])}; choose one with --form"
            )
    return np.flatnonzero(is_kept & usable)
