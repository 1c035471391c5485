from itertools import permutations

import numpy as np
import pytest
from rdkit import Chem

from solvus.chemistry.conformers import to_conformers


def conformers(*smiles):
    return to_conformers([Chem.MolFromSmiles(text) for text in smiles])


def test_a_conformer_has_real_bonds_and_does_not_depend_on_its_company():
    alone = conformers("C1CCCCC1")
    assert alone.triangles[:, 0] == pytest.approx(1.52, abs=0.06)
    assert np.linalg.matrix_rank(alone.positions, tol=0.1) == 3
    assert np.array_equal(conformers("CCO", "C1CCCCC1").positions[3:], alone.positions)


@pytest.mark.parametrize("smiles", ["C" * 81, "C1C[C@H]2CC[C@H]1C2"], ids=["large", "impossible"])
def test_a_molecule_that_is_not_embedded_is_drawn_flat(smiles):
    drawn = conformers(smiles)
    assert not drawn.positions[:, 2].any()
    assert np.median(drawn.triangles[:, 0]) == pytest.approx(1.5, abs=0.05)


def test_pairs_and_triplets_are_those_of_a_search_through_all():
    batch = conformers("CC(=O)OCC", "O", "c1ccccc1")
    places, owners = batch.positions, batch.graphs.owners
    near = {
        (i, j)
        for i, j in permutations(range(len(places)), 2)
        if owners[i] == owners[j] and np.linalg.norm(places[i] - places[j]) < 3
    }
    pairs = batch.pairs(3)
    assert sorted(zip(pairs.senders, pairs.receivers, strict=True)) == sorted(near)
    first, second = pairs.triplets.T
    paths = zip(pairs.senders[first], pairs.senders[second], pairs.receivers[second], strict=True)
    expected = [(k, j, i) for k, j in near for start, i in near if start == j and i != k]
    assert sorted(paths) == sorted(expected)


def test_each_step_round_benzene_turns_by_sixty_degrees():
    assert conformers("c1ccccc1").pairs(1.6).cosines == pytest.approx([0.5] * 12, abs=0.06)
