"""A column of many structures, read on every core."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from solvus.arrays import batches
from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.chemistry.scaffolds import scaffold_of
from solvus.errors import SolvusError
from solvus.parallel import executor, worker_count
from solvus.progress import track
from solvus.tables.table import Remarks

_BATCH = 500
_WORTH_A_PROCESS = 1500


class Compound(NamedTuple):
    """A molecule, and the two things by which it is held out."""

    molecule: Molecule
    identity: str
    scaffold: str


def read_compounds(
    cells: Sequence[str], remarks: Remarks, jobs: int | None
) -> list[Compound | None]:
    distinct = list(dict.fromkeys(cells))
    parts = [distinct[rows] for rows in batches(len(distinct), _BATCH)]
    with executor(min(worker_count(jobs), len(distinct) // _WORTH_A_PROCESS + 1)) as pool:
        read = track(pool.map(_read_all, parts), len(parts), "Reading structures")
        outcomes = dict(zip(distinct, (each for part in read for each in part), strict=True))

    def outcome_of(cell: str) -> Compound:
        if isinstance(outcome := outcomes[cell], SolvusError):
            raise outcome
        return outcome

    return remarks.read_each(cells, outcome_of)


def _read_all(cells: list[str]) -> list[Compound | SolvusError]:
    outcomes: list[Compound | SolvusError] = []
    for cell in cells:
        try:
            molecule = parse_molecule(cell)
            # A bare copy: RDKit's objects for a whole library would fill the memory.
            outcomes.append(Compound(replace(molecule), molecule.identity, scaffold_of(molecule)))
        except SolvusError as error:
            outcomes.append(error)
    return outcomes
