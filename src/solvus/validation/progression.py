"""The one solute that a report follows as it is given more solvents."""

from collections.abc import Sequence

import numpy as np

from solvus.arrays import Indices, group_rows
from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.solvents import match_solvent
from solvus.chemistry.temperatures import ROOM_K
from solvus.errors import SolvusError, quoted
from solvus.validation.study import Study


def followed_rows(study: Study, solute: str | None, order: Sequence[str]) -> Indices | None:
    """A solute's rows: first one for each solvent, in the order given, then any others.

    By default it is the solute with most solvents, given the table's commonest solvents first.
    """
    conditions = study.data.conditions
    if solute is None:
        solutes = group_rows(conditions.identities)
        rows = max(solutes, key=lambda rows: len(set(conditions.solvent[rows])))
    else:
        rows = _rows_of(study, solute)
    by_nearness = rows[np.argsort(np.abs(conditions.kelvin[rows] - ROOM_K), kind="stable")]
    solvents, first = np.unique(conditions.solvent[by_nearness], return_index=True)
    commonest = np.argsort(-np.bincount(conditions.solvent)[solvents], kind="stable")
    row_in = {conditions.solvents[solvents[i]]: by_nearness[first[i]] for i in commonest}
    asked = [match_solvent(name).solvent for name in order]
    for solvent in asked:
        if solvent not in row_in:
            raise SolvusError(
                f"{quoted(study.labels['solute'][int(rows[0])])} has no row in {solvent.name}"
            )
    if len(row_in) < 2:
        return None
    leading = [row_in[solvent] for solvent in dict.fromkeys([*asked, *row_in])]
    return np.concatenate([leading, np.setdiff1d(rows, leading)])


def _rows_of(study: Study, solute: str) -> Indices:
    labels = study.labels
    named = labels.filter(labels["solute"].str.to_lowercase() == solute.lower())
    identity = named["identity"][0] if named.height else parse_molecule(solute).identity
    if not len(rows := np.flatnonzero(labels["identity"] == identity)):
        raise SolvusError(f"{study.name} has no rows of {quoted(solute)}")
    return rows
