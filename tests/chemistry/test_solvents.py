import pytest

from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.names import structures_named
from solvus.chemistry.solvents import catalogue, catalogue_rows, match_solvent, name_key
from solvus.errors import SolvusError


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("IPA", "2-propanol"),
        ("IPAc", "isopropyl acetate"),
        ("etoac", "ethyl acetate"),
        ("2-MeTHF", "2-methyltetrahydrofuran"),
        ("Ethyl  Acetate ", "ethyl acetate"),
        ("n‑Heptane", "heptane"),  # noqa: RUF001
        ("67-56-1", "methanol"),
        ("OCC", "ethanol"),
        ("CO", "methanol"),
        ("C[S+](C)[O-]", "dimethyl sulfoxide"),
    ],
)
def test_solvents_are_found_by_any_name(text, name):
    assert match_solvent(text).solvent.name == name


@pytest.mark.parametrize(
    ("text", "isomer"), [("xylene", "m-xylene"), ("dichloroethane", "1,2-dichloroethane")]
)
def test_the_isomer_taken_is_said(text, isomer):
    assert isomer in match_solvent(text).note


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("etanol", "did you mean 'ethanol'"),
        ("NCS", "abbreviation"),
        ("ethanol:water", "no ratio"),
        ("70% ethanol", "no basis"),
        ("CCO.O", "several components"),
    ],
)
def test_what_is_no_known_pure_solvent_is_refused(text, cause):
    with pytest.raises(SolvusError, match=cause):
        match_solvent(text)


@pytest.mark.parametrize(
    ("name", "kelvin", "density"),
    [
        ("water", 298.15, 0.9970),
        ("water", 353.15, 0.9718),
        ("ethanol", 293.15, 0.7893),
        ("DCM", 293.15, 1.327),
    ],
)
def test_densities_match_the_handbook(name, kelvin, density):
    assert match_solvent(name).solvent.density(kelvin) == pytest.approx(density, rel=2e-3)


def test_the_catalogue_is_whole_and_standardised():
    assert len(catalogue()) >= 80
    for solvent in catalogue():
        assert parse_molecule(solvent.molecule.smiles) == solvent.molecule
        assert (
            0.5
            < solvent.density(solvent.boiling_point)
            < solvent.density(solvent.melting_point)
            < 1.8
        )


def test_cas_numbers_belong_to_their_structures():
    listed = [solvent for solvent in catalogue() if structures_named(solvent.cas)]
    assert len(listed) > 90
    for solvent in listed:
        assert parse_molecule(solvent.cas).identity == solvent.molecule.identity, solvent.name


def test_no_name_belongs_to_two_solvents():
    owners = {}
    for row in catalogue_rows():
        for name in filter(None, f"{row['name']};{row['aliases']};{row['loose_names']}".split(";")):
            assert owners.setdefault(name_key(name), row["name"]) == row["name"]
