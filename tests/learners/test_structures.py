import numpy as np
import pytest

from solvus.chemistry.molecules import Molecule
from solvus.errors import SolvusError
from solvus.learners.structures import KINDS, STRUCTURE_TYPES, concatenate, represent
from solvus.storage.archive import read_archive, write_archive
from solvus.storage.parts import put_together, take_apart

MOLECULES = [Molecule(text) for text in ("CCO", "O", "c1ccccc1Cl", "CC(C)(C)N")]


def contents(structures):
    members = {}
    return take_apart(structures, members, "structures"), members


@pytest.mark.parametrize("kind", KINDS)
def test_chunks_joined_and_rows_taken_equal_one_batch(kind):
    chunks = [represent(kind, chunk) for chunk in (MOLECULES[:1], [], MOLECULES[1:])]
    taken = concatenate(chunks).take(np.array([3, 1, 3, 0]))
    expected = represent(kind, [MOLECULES[row] for row in (3, 1, 3, 0)])
    assert len(taken) == 4
    np.testing.assert_equal(contents(taken), contents(expected))


@pytest.mark.parametrize("kind", KINDS)
def test_structures_can_be_stored(kind, tmp_path):
    node, members = contents(represent(kind, MOLECULES))
    write_archive(tmp_path / "cache", {"node": node}, members)
    archive = read_archive(tmp_path / "cache")
    restored = put_together(archive.manifest["node"], archive.members, STRUCTURE_TYPES.__getitem__)
    np.testing.assert_equal(contents(restored), (node, members))


def test_kinds_do_not_mix():
    with pytest.raises(SolvusError, match="of one kind"):
        concatenate([represent(kind, MOLECULES) for kind in ("graph", "smiles")])


def test_an_edge_is_fed_by_all_that_enter_its_source_but_its_reverse():
    propane = represent("graph", [Molecule("CCC")])
    assert propane.feeding.tolist() == [[4], [3], [0], [4]]
