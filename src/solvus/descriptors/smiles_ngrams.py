"""Counts of the pieces of one to three characters in the canonical SMILES, as in QNPR."""

import re
from collections.abc import Sequence

from rdkit import Chem

from solvus.arrays import Indices
from solvus.chemistry.molecules import Molecule
from solvus.descriptors.hashing import COLUMNS, hashed_counts

# Which number closes a ring is an accident of the writing.
_NUMBER = re.compile(r"%\d\d|\d")

NAMES = tuple(f"ngram_{column}" for column in range(COLUMNS))


def describe(molecules: Sequence[Molecule]) -> list[Indices]:
    return [hashed_counts(_pieces(molecule.parent)) for molecule in molecules]


def _pieces(mol: Chem.Mol) -> list[str]:
    text = _NUMBER.sub("0", Chem.MolToSmiles(mol))
    return [text[at : at + width] for width in (1, 2, 3) for at in range(len(text) - width + 1)]
