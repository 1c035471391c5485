import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from rdkit import Chem

from solvus.chemistry.graphs import to_graphs
from solvus.cosmo import MOMENT_NAMES, SIGMA, Profiles, sigma_moments, sigma_profiles
from solvus.cosmo.profiles import CONTACTS, assemble_profiles, profile_distance
from solvus.cosmo.surface import Surface, atom_profiles
from solvus.errors import SolvusError
from tests.cosmo.reference import DATA, DFT, INDEX, SMILES, molecules


@pytest.mark.parametrize("name", ["acetamide", "trifluoroethanol"])
def test_averaging_and_typing_reproduce_the_reference_profile(name):
    atoms = pl.read_parquet(DATA / "dft_atoms.parquet").filter(name=name)
    segments = pl.read_parquet(DATA / "dft_segments.parquet").filter(name=name)
    positions = atoms.select("x", "y", "z").to_numpy()
    bonded = np.linalg.norm(positions[:, None] - positions, axis=2) < 1.6
    surface = Surface(
        atoms["Z"].to_numpy(),
        np.argwhere(np.triu(bonded, 1)),
        segments["atom"].to_numpy(),
        segments.select("x", "y", "z").to_numpy(),
        segments["area"].to_numpy(),
        segments["charge"].to_numpy(),
        volume=1.0,
    )
    graphs = to_graphs(molecules(SMILES[INDEX[name]]))
    profile = assemble_profiles(graphs, atom_profiles(surface).by_heavy_atom(), np.ones(1))
    np.testing.assert_allclose(profile.histograms[0], DFT.histograms[INDEX[name]], atol=1e-5)


def test_the_distance_is_the_shift_of_a_profile():
    water = DFT.take([INDEX["water"]])
    shifted = Profiles(
        np.roll(water.histograms, 2, 2), water.contacts, water.volumes, water.reasons
    )
    assert profile_distance(water, shifted)[0] == pytest.approx(2)


def test_learned_profiles_are_near_dft():
    learned = sigma_profiles(molecules(*SMILES))
    assert profile_distance(learned, DFT).mean() < 0.4
    np.testing.assert_allclose(learned.areas, DFT.areas, rtol=0.05)
    np.testing.assert_allclose(learned.volumes, DFT.volumes, rtol=0.05)
    np.testing.assert_allclose(learned.contacts.sum(axis=1), learned.areas)


def test_types_and_contacts_follow_the_structure():
    profiles = sigma_profiles(molecules("CCCCCC", "O", "CC(C)=O", "Clc1ccccc1"))
    present = profiles.histograms.sum(axis=2) > 0
    assert present.tolist() == [[1, 0, 0], [1, 1, 0], [1, 0, 1], [1, 0, 0]]
    assert not profiles.histograms[2, 2, SIGMA < 0].any()
    assert list(np.compress(profiles.contacts[3], CONTACTS)) == ["unsaturated C", "Cl, Br, I"]


def test_a_profile_depends_on_neither_batch_nor_drawing():
    smiles = ["O", "C", "CC(=O)Nc1ccc(O)cc1", "FS(F)(F)(F)(F)c1ccccc1"]
    together = sigma_profiles(molecules(*smiles * 12))
    for row, molecule in enumerate(molecules(*smiles)):
        reversed_atoms = Chem.RenumberAtoms(molecule, range(molecule.GetNumAtoms())[::-1])
        alone = sigma_profiles([Chem.AddHs(reversed_atoms)])
        expected = together.take([row + 40])
        np.testing.assert_allclose(alone.histograms, expected.histograms, rtol=1e-5, atol=1e-5)
        np.testing.assert_allclose(alone.volumes, expected.volumes, rtol=1e-5, equal_nan=False)


def test_a_molecule_out_of_scope_gets_a_reason():
    profiles = sigma_profiles(molecules("C[N+](C)(C)C", "CCO", "C[Se]C", "CCO.O", "[H][H]", ""))
    assert profiles.known.tolist() == [False, True, False, False, False, False]
    causes = ["charge of +1", None, "for Se", "several parts", "heavier than", "heavier than"]
    for reason, cause in zip(profiles.reasons, causes, strict=True):
        assert cause in reason if cause else reason is None
    assert np.isnan(sigma_moments(profiles)[0]).all()
    assert profiles.mix([[1, 2]], [[0.5, 0.5]]).reasons[0] == profiles.reasons[2]


def test_no_molecules_give_no_profiles():
    assert sigma_moments(sigma_profiles([])).shape == (0, len(MOMENT_NAMES))


def test_an_unknown_surface_is_refused():
    with pytest.raises(SolvusError, match="did you mean 'xtb'"):
        sigma_profiles(molecules("O"), "xTB")


def test_moments_tell_donors_from_acceptors():
    moments = pl.DataFrame(sigma_moments(DFT), MOMENT_NAMES, orient="row")
    acetone, water, hexane = (moments[INDEX[name]] for name in ("acetone", "water", "hexane"))
    assert acetone["sigma_donor_0.9"].item() == hexane["sigma_acceptor_0.9"].item() == 0
    assert min(acetone["sigma_acceptor_0.9"].item(), water["sigma_donor_0.9"].item()) > 2
    assert acetone["sigma_moment_3"].item() > 0
    assert water["sigma_area"].item() == pytest.approx(42.98, abs=0.01)


def test_the_default_path_imports_nothing_slow():
    script = """
import sys
from rdkit import Chem
from solvus import cosmo
pair = [Chem.MolFromSmiles(text) for text in ("Oc1ccccc1", "O")]
fusion = cosmo.fusion_properties(pair[:1])
profiles = cosmo.sigma_profiles(pair)
cosmo.solid_liquid_equilibrium(profiles, 0, 1, 298, fusion.melting_points, fusion.enthalpies)
print(sorted({"scipy", "torch", "tblite", "polars"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
