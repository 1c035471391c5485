"""Measurements as a table again: in the user's units, and such that it reads back the same."""

from collections.abc import Sequence

import polars as pl

from solvus.chemistry.temperatures import celsius
from solvus.chemistry.units import Unit, solute_amounts, solvent_amounts
from solvus.tables.measurements import Measurement

COLUMNS = (
    "solvent", "temperature_C", "solubility", "unit", "uncertainty", "series", "form", "pH",
    "solute",
)  # fmt: skip


def value_in(unit: Unit, each: Measurement) -> tuple[str, float]:
    """The sign of any bound, and the value."""
    amounts = solute_amounts(each.solute), solvent_amounts(each.solvent, each.kelvin)
    side = -each.bound if unit.is_reciprocal else each.bound
    return {-1: "<", 0: "", 1: ">"}[side], float(unit.from_log_ratio(each.log_ratio, *amounts))


def as_written(measurements: Sequence[Measurement]) -> pl.DataFrame:
    """COLUMNS, all of text."""
    rows = [
        (
            # A buffer of no stated pH has only its solvent's name to say so.
            each.solvent.name.replace("water", "buffer" if each.buffer == "a buffer" else "water"),
            f"{round(celsius(each.kelvin), 6):g}",
            "{}{:.8g}".format(*value_in(each.unit, each)),
            each.unit.name,
            f"{100 * (10**each.uncertainty - 1):.4g}%" if each.uncertainty else "",
            each.series,
            each.form,
            each.buffer.partition("pH ")[2],
            each.solute.solid_smiles,
        )
        for each in measurements
    ]
    return pl.DataFrame(rows, dict.fromkeys(COLUMNS, pl.String), orient="row")
