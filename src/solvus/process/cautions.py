"""What physical chemistry, rather than the training data, has to say of a row."""

from itertools import chain

import numpy as np

from solvus.arrays import group_rows, joint_codes
from solvus.chemistry.ionisation import ionisable_as
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.temperatures import celsius
from solvus.models.conditions import MELTING_POINT, Conditions, Dataset
from solvus.tables.table import Remarks
from solvus.validation.table_checks import disagreeing_duplicates, disagreeing_melting_points

# Few neutral organic solids melt above 300 °C, and in kelvin nearly all of them do.
_SUSPECT_MELTING_C = 300.0


def suspect_melting_point(solute: Molecule, kelvin: float) -> str:
    """Why a melting point is probably wrong, or nothing."""
    value = celsius(kelvin)
    if value > _SUSPECT_MELTING_C and "C" in solute.formula:
        return (
            f"a melting point of {value:g} °C is rare for an organic solid; if it is in kelvin, "
            f"it is {celsius(value):.0f} °C"
        )
    return ""


def add_cautions(conditions: Conditions, remarks: Remarks) -> None:
    for rows in group_rows(conditions.solvent):
        solvent = conditions.solvents[conditions.solvent[rows[0]]]
        # A mixture's freezing point errs on the warm side.
        freezes = "freezes at" if len(solvent.parts) == 1 else "may freeze below"
        if len(frozen := rows[solvent.is_frozen(conditions.kelvin[rows])]):
            melts = celsius(solvent.melting_point)
            remarks.warn(frozen, f"{solvent.name} {freezes} {melts:.0f} °C")
        if len(boiling := rows[solvent.is_boiling(conditions.kelvin[rows])]):
            boils = celsius(solvent.boiling_point)
            remarks.warn(boiling, f"above the boiling point of {solvent.name} ({boils:.0f} °C)")
    _add_melting_cautions(conditions, remarks)


def _add_melting_cautions(conditions: Conditions, remarks: Remarks) -> None:
    melting_points = conditions.column(MELTING_POINT)
    if not len(stated := np.flatnonzero(~np.isnan(melting_points))):
        return
    values = np.unique(melting_points[stated], return_inverse=True)[1]
    for places in group_rows(joint_codes(conditions.solute[stated], values)):
        rows = stated[places]
        solute, kelvin = conditions.solutes[conditions.solute[rows[0]]], melting_points[rows[0]]
        if doubt := suspect_melting_point(solute, kelvin):
            remarks.warn(rows, doubt)
        if len(molten := rows[conditions.kelvin[rows] > kelvin]):
            melts = f"{celsius(kelvin):g} °C"
            remarks.warn(
                molten, f"above the solute's melting point ({melts}): it is an oil, not a solid"
            )


def add_table_cautions(data: Dataset, remarks: Remarks) -> None:
    """The same for measured rows, and what they say of each other."""
    add_cautions(data.conditions, remarks)
    for row, reason in chain(disagreeing_duplicates(data), disagreeing_melting_points(data)):
        remarks.warn(row, reason)


def add_mechanism_failures(solved: Conditions, remarks: Remarks, is_alone: bool = False) -> None:
    from solvus.models.mechanistic import failures

    for row, reason in failures(solved):
        if is_alone:
            remarks.error(row, reason)
        else:
            remarks.warn(row, f"{reason}, so the ideal solubility stands in")


def add_mechanism(solved: Conditions, is_alone: bool, remarks: Remarks) -> None:
    """What the COSMO model used and found, whether it predicts alone or as a feature."""
    from solvus.models.mechanistic import fusion_used, splitting_rows

    add_mechanism_failures(solved, remarks, is_alone)
    for row, note in enumerate(fusion_used(solved)):
        remarks.note(row, note)
    if is_alone:
        remarks.warn(
            splitting_rows(solved),
            "it may oil out: this is the limit at which a second liquid appears",
        )


def add_meanings(conditions: Conditions, remarks: Remarks) -> None:
    """Say which solubility is meant, where a compound has several."""
    for row in np.flatnonzero(conditions.is_water):
        is_explained = any("buffer" in note for note in remarks.notes.get(int(row), ()))
        if not is_explained and (kind := ionisable_as(conditions.solutes[conditions.solute[row]])):
            remarks.note(
                row, f"{kind}: this is in pure water at the pH that it sets, not in a buffer"
            )
