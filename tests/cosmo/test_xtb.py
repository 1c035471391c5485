import sys

import numpy as np
import pytest

from solvus.cosmo import sigma_profiles
from solvus.cosmo.profiles import profile_distance
from solvus.cosmo.xtb import cache, cavity, route
from solvus.errors import SolvusError
from solvus.parallel import executor
from tests.cosmo.reference import DFT, SMILES, molecules


@pytest.fixture
def tblite():
    pytest.importorskip("tblite")


def test_one_atom_makes_a_sphere():
    sphere = cavity.build_cavity(np.array([6]), np.array([[1.0, 2.0, 3.0]]))
    assert sphere.areas.sum() == pytest.approx(4 * np.pi * 2**2)
    assert sphere.volume == pytest.approx(4 / 3 * np.pi * 2**3)


def test_a_conducting_sphere_screens_a_dipole_as_in_electrostatics():
    sphere = cavity.build_cavity(np.array([6]), np.zeros((1, 3)))
    cosines = sphere.points[:, 2] / 2
    charges = cavity.screening_charges(sphere, potential=cosines / 2**2)
    np.testing.assert_allclose(charges / sphere.areas, -3 * cosines / (4 * np.pi * 2**3), atol=2e-3)


def test_profiles_are_near_dft(tblite):
    profiles = sigma_profiles(molecules(*SMILES), "xtb", cache=False)
    assert profile_distance(profiles, DFT).mean() < 0.35
    np.testing.assert_allclose(profiles.areas, DFT.areas, rtol=0.04)
    np.testing.assert_allclose(profiles.volumes, DFT.volumes, rtol=0.04)


def test_workers_agree_with_one_process_however_a_molecule_is_drawn(tblite, tmp_path):
    with executor(2) as pool:
        spread = sigma_profiles(molecules("CCCO", "[NH4+]", "O"), "xtb", pool, tmp_path)
    inline = sigma_profiles(molecules("O", "OCCC"), "xtb", cache=False)
    np.testing.assert_allclose(spread.histograms[[2, 0]], inline.histograms, atol=1e-6)
    assert "charge" in spread.reasons[1]


def test_the_cache_is_read_and_mended(tblite, tmp_path, monkeypatch):
    monkeypatch.setenv("SOLVUS_CACHE", str(tmp_path))
    computed, compute = [], cache.xtb_surface
    monkeypatch.setattr(cache, "xtb_surface", lambda mol: computed.append(mol) or compute(mol))
    first = sigma_profiles(molecules("CO", "OC"), "xtb")
    again = sigma_profiles(molecules("CO", "CO"), "xtb")
    assert len(computed) == 1
    np.testing.assert_array_equal(first.histograms, again.histograms)

    (entry,) = (tmp_path / "surfaces").iterdir()
    entry.write_bytes(entry.read_bytes()[:200])
    assert sigma_profiles(molecules("CO"), "xtb").known.all()
    assert len(computed) == 2


def test_a_cache_that_cannot_be_written_is_no_error(tblite, tmp_path):
    (tmp_path / "file").touch()
    assert sigma_profiles(molecules("O"), "xtb", cache=tmp_path / "file" / "folder").known.all()


def test_a_molecule_that_fails_gets_a_reason(tblite):
    impossible = "C1[C@H]2CC[C@H]1C2"  # bridgeheads that point opposite ways
    profiles = sigma_profiles(molecules(impossible, "C" * 151, "O"), "xtb", cache=False)
    assert "conformer" in profiles.reasons[0]
    assert "150 heavy atoms" in profiles.reasons[1]
    assert profiles.known[2]


def test_a_library_error_becomes_a_one_line_reason(tblite, monkeypatch):
    def fail(_):
        raise RuntimeError("Pre-condition Violation\n\tbad params pointer")

    monkeypatch.setattr(route, "lowest_conformer", fail)
    (reason,) = sigma_profiles(molecules("O"), "xtb", cache=False).reasons
    assert reason == "the xTB route failed: Pre-condition Violation bad params pointer"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "tblite.interface", None)
    with pytest.raises(SolvusError, match=r"\[xtb\]"):
        sigma_profiles(molecules("O"), "xtb", cache=False)
