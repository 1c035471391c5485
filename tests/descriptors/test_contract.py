"""What every family promises, whichever molecule it is given."""

import importlib
import pkgutil
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdkit import Chem

import solvus.descriptors
from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.descriptors.families import FAMILIES, describe, descriptor_names

ODD = [
    "O",
    "[Na+].[Cl-]",
    "[Fe+2]",
    "[2H]C([2H])([2H])O",
    "c1cc[se]c1",
    "N->[Pt](<-N)(Cl)Cl",
    "C12C3C4C1C5C2C3C45",
]
LARGE = {
    "fullerene": "c12c3c4c5c1c1c6c7c2c2c8c3c3c9c4c4c%10c5c5c1c1c6c6c%11c7c2c2c7c8c3c3c8c9c4c4c9"
    "c%10c5c5c1c1c6c6c%11c2c2c7c3c3c8c4c4c9c5c1c1c6c2c3c41",
    "chain": "C" * 200,
    "peptide": "NC(CO)C(=O)" * 30 + "O",
    "cyclodextrin": "O9" + "C1C(O)C(O)C(C(CO)O1)O" * 6 + "C1C(O)C(O)C9C(CO)O1",
}
DRUGS = [
    "COc1c(N2C[C@@H]3CCCN[C@@H]3C2)c(F)cc2c(=O)c(C(=O)O)cn(C3CC3)c12",
    "Cc1ccc(-c2cc(C(F)(F)F)nn2-c2ccc(S(N)(=O)=O)cc2)cc1",
    "N#Cc1c[nH]c2ccc([N+](=O)[O-])cc12",
    "NC12CC3CC(CC(C3)C1)C2",
]
# RDKit's own list is slow on large molecules, and has values that follow the order of atoms.
OURS = [family for family in FAMILIES if family != "rdkit"]


def test_every_module_that_describes_is_a_listed_family():
    names = [module.name for module in pkgutil.iter_modules(solvus.descriptors.__path__)]
    modules = {name: importlib.import_module(f"solvus.descriptors.{name}") for name in names}
    assert {name for name in names if hasattr(modules[name], "NAMES")} <= set(FAMILIES)


@pytest.mark.parametrize("family", FAMILIES)
def test_names_are_distinct_and_no_molecules_give_no_rows(family):
    assert describe([], [family]).shape == (0, len(set(descriptor_names([family]))))


@pytest.mark.parametrize("family", OURS)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_odd_molecules_are_described_quietly_and_alike_in_any_batch(family, capfd):
    together = describe([parse_molecule(text) for text in ODD], [family])
    alone = np.vstack([describe([parse_molecule(text)], [family]) for text in ODD])
    np.testing.assert_allclose(together, alone, rtol=1e-4, atol=1e-5)
    assert np.abs(together).max() < 1e6
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("family", OURS)
def test_large_molecules_take_bounded_time(family):
    module = importlib.import_module(f"solvus.descriptors.{family}")
    module.describe([Molecule("C")])  # loads any network
    for name, smiles in LARGE.items():
        start = time.process_time()
        values = module.describe([Molecule(smiles)])
        assert time.process_time() - start < 2, name
        assert np.isfinite(values).all(), name


# The encoder reads the text of a molecule, and relies on parsing to have made that canonical.
@pytest.mark.parametrize("family", [family for family in OURS if family != "embedding"])
@settings(max_examples=12)
@given(smiles=st.sampled_from(DRUGS), seed=st.integers(1, 2**31 - 1))
def test_the_order_of_atoms_does_not_matter(family, smiles, seed):
    # Not parsed, which would put the atoms back in order.
    shuffled = Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(smiles), 1, randomSeed=seed)[0]
    first, second = describe([Molecule(smiles), Molecule(shuffled)], [family])
    np.testing.assert_allclose(first, second, rtol=1e-4, atol=1e-5)
