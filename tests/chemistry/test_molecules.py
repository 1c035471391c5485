import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem

from solvus.chemistry.molecules import parse_molecule
from solvus.errors import SolvusError

PARACETAMOL = "CC(=O)Nc1ccc(O)cc1"
NAPROXEN = "COc1ccc2cc([C@H](C)C(=O)O)ccc2c1"
SAME_SOLID = [
    [PARACETAMOL, "CC(O)=Nc1ccc(O)cc1", "OC1=CC=C(NC(C)=O)C=C1", "Paracetamol", "103-90-2"],
    [PARACETAMOL, "InChI=1S/C8H9NO2/c1-6(10)9-7-2-4-8(11)5-3-7/h2-5,11H,1H3,(H,9,10)"],
    [PARACETAMOL, "[CH3:1][C:2](=O)Nc1ccc(O)cc1", f" {PARACETAMOL}\xa0", "[H]Oc1ccc(NC(C)=O)cc1"],
    ["NCC(=O)O", "[NH3+]CC(=O)[O-]"],
    ["O=c1cccc[nH]1", "Oc1ccccn1"],
    ["CC(=O)CC(C)=O", "CC(O)=CC(C)=O"],
    ["Cc1c[nH]cn1", "Cc1cnc[nH]1"],
    ["Nc1nc2[nH]cnc2c(=O)[nH]1", "Nc1nc(O)c2[nH]cnc2n1", "N=c1[nH]c(=O)c2nc[nH]c2[nH]1"],
    ["O=C1CC(=O)NC(=O)N1", "Oc1cc(O)nc(O)n1"],
    ["CC1=NN(c2ccccc2)C(=O)C1", "Cc1cc(O)n(-c2ccccc2)n1", "Cc1cc(=O)n(-c2ccccc2)[nH]1"],
    ["CS(C)=O", "C[S+](C)[O-]"],
    ["CC(=O)[O-].[Na+]", "[Na+].[O-]C(C)=O", "CC(=O)O[Na]", "CC(=O)O.[Na]"],
    ["CN(C)CCc1ccccc1.Cl", "[Cl-].C[NH+](C)CCc1ccccc1"],
    ["C[N+](C)(C)CC(=O)[O-]", "[O-]C(=O)C[N+](C)(C)C"],
]


@pytest.mark.parametrize("spellings", SAME_SOLID, ids=lambda spellings: spellings[1])
def test_spellings_of_one_solid_are_equal(spellings):
    assert len({parse_molecule(text) for text in spellings}) == 1


@given(st.sampled_from([NAPROXEN, *(group[0] for group in SAME_SOLID)]), st.integers(1, 10**6))
def test_atom_order_does_not_matter(smiles, seed):
    [shuffled] = Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(smiles), 1, randomSeed=seed)
    assert parse_molecule(shuffled) == parse_molecule(smiles)


@pytest.mark.parametrize(
    ("one", "other"),
    [(NAPROXEN, NAPROXEN.replace("[C@H]", "C")), ("OC(=O)/C=C/C(=O)O", "OC(=O)/C=C\\C(=O)O")],
)
def test_stereoisomers_are_different_solids_of_one_identity(one, other):
    assert parse_molecule(one) != parse_molecule(other)
    assert parse_molecule(one).identity == parse_molecule(other).identity


def test_an_aldose_is_not_its_ketose():
    assert parse_molecule("O=CC(O)CO").identity != parse_molecule("OCC(=O)CO").identity


def test_identity_is_the_first_block_of_the_inchikey():
    assert parse_molecule(PARACETAMOL).identity == "RZVAJINKPMORJF"


@pytest.mark.parametrize(
    ("smiles", "parent", "mass"),
    [
        ("NCC(=O)OC.Cc1ccc(S(=O)(=O)O)cc1", "COC(=O)CN", 261.30),
        ("[Na+].[O-]C(=O)c1ccccc1", "O=C(O)c1ccccc1", 144.10),
        ("[Ca+2].CC(=O)[O-].CC(=O)[O-]", "CC(=O)O", 158.17),
        ("O.Cn1c(=O)c2[nH]cnc2n(C)c1=O", "Cn1c(=O)c2[nH]cnc2n(C)c1=O", 198.18),
        ("CCCC[n+]1ccn(C)c1.F[P-](F)(F)(F)(F)F", "CCCC[n+]1ccn(C)c1", 284.18),
        ("C[N+](C)(C)CCO.[Cl-]", "C[N+](C)(C)CCO", 139.63),
    ],
)
def test_a_salt_keeps_its_drug_and_its_whole_mass(smiles, parent, mass):
    molecule = parse_molecule(smiles)
    assert molecule.identity == parse_molecule(parent).identity
    assert molecule.molar_mass == pytest.approx(mass, abs=0.03)


def test_mcgowan_volume_of_paracetamol():
    assert parse_molecule(PARACETAMOL).molar_volume == pytest.approx(117.24, abs=0.01)


def test_a_mol_block_is_read():
    block = Chem.MolToMolBlock(Chem.MolFromSmiles(NAPROXEN))
    assert parse_molecule(block) == parse_molecule(NAPROXEN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("c1ccnc1", "Kekulé"),
        ("CC(=O)O Na", "space"),
        ("*CC(*)c1ccccc1", "polymer"),
        ("CCO |Sg:n:1:n:ht|", "polymer"),
        ("C(C)(C)(C)(C)C", "valence"),
        ("C1CC", "syntax"),
        ("CCO–CC", "SMILES"),
        ("", "missing"),
        ("unobtainium", "known offline"),
        ("InChI=1S/nonsense", "InChI"),
        ("C" * 501, "limit is 500"),
        ("C" * 100_000, "limit is 500"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_structures_are_refused_with_the_cause(text, cause):
    with pytest.raises(SolvusError, match=cause):
        parse_molecule(text)


@given(st.text("CNOSPcnos()[]=#+-@H123./\\ Cl", max_size=14))
def test_any_text_gives_a_stable_molecule_or_a_reason(text):
    try:
        molecule = parse_molecule(text)
    except SolvusError:
        return
    assert molecule.molar_mass > 0
    assert parse_molecule(molecule.solid_smiles).identity == molecule.identity


def test_a_bare_proton_is_never_the_parent():
    assert parse_molecule("[H+].[Br-]").smiles == "Br"
