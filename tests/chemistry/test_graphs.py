import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

from solvus.chemistry.graphs import ATOM_WIDTH, BOND_WIDTH, to_graphs

SMILES = ["CCO", "O", "c1ccccc1[N+](=O)[O-]", "C/C=C/C", "C/C=C\\C", "[Na+].[Cl-]", "[2H]OC"]
MOLECULES = [Chem.MolFromSmiles(text) for text in SMILES]
GRAPHS = to_graphs(MOLECULES)


def test_atoms_and_edges_of_a_batch():
    graphs = to_graphs(MOLECULES[1::-1])
    assert graphs.numbers.tolist() == [8, 6, 6, 8]
    assert graphs.hydrogens.tolist() == [2, 3, 2, 1]
    assert graphs.owners.tolist() == [0, 1, 1, 1]
    assert (graphs.sources.tolist(), graphs.targets.tolist()) == ([1, 2, 2, 3], [2, 1, 3, 2])
    assert graphs.incoming.tolist() == [[4, 4], [1, 4], [0, 3], [2, 4]]
    assert (graphs.atoms.shape, graphs.bonds.shape) == ((4, ATOM_WIDTH), (4, BOND_WIDTH))


def test_hydrogen_atoms_become_counts():
    methanol = to_graphs([MOLECULES[-1], Chem.AddHs(Chem.MolFromSmiles("OC"))])
    assert methanol.hydrogens.tolist() == [1, 3, 1, 3]


def test_cis_and_trans_differ():
    assert not np.array_equal(to_graphs([MOLECULES[3]]).bonds, to_graphs([MOLECULES[4]]).bonds)


def test_only_equivalent_atoms_share_their_features():
    xylene = to_graphs([Chem.MolFromSmiles("Cc1cc(C)ccc1")]).atoms
    assert np.array_equal(xylene[5], xylene[7])
    assert not np.array_equal(xylene[5], xylene[6])


@settings(deadline=None, derandomize=True)
@given(st.lists(st.integers(0, len(SMILES) - 1), max_size=10))
def test_taking_molecules_equals_building_them(rows):
    taken, built = GRAPHS.take(np.array(rows, int)), to_graphs([MOLECULES[row] for row in rows])
    for name in [*built.__dataclass_fields__, "owners", "incoming"]:
        np.testing.assert_array_equal(getattr(taken, name), getattr(built, name), name, strict=True)
