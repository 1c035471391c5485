"""Each family against arithmetic that fits in a comment, or against RDKit's own version."""

import itertools
import math
from zlib import crc32

import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors
from rdkit.Chem.EState import AtomTypes, Fingerprinter

from solvus.chemistry.molecules import Molecule
from solvus.descriptors.families import describe, descriptor_names

DRUGS = [
    "CC(=O)Nc1ccc(O)cc1",
    "Cc1ccc(-c2cc(C(F)(F)F)nn2-c2ccc(S(N)(=O)=O)cc2)cc1",
    "CN(C)CCCN1c2ccccc2Sc2ccc(Cl)cc21",
    "C=CCOC(=O)c1c[nH]c2ccc(C#N)cc12",
]


def values(smiles, family):
    row = describe([Molecule(smiles)], [family])[0]
    return dict(zip(descriptor_names([family]), row.tolist(), strict=True))


def present(smiles, family, prefix=""):
    named = values(smiles, family).items()
    return {name: value for name, value in named if value and name.startswith(prefix)}


def assert_has(smiles, family, **expected):
    found = values(smiles, family)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("smiles", DRUGS)
def test_atom_estates_are_rdkits(smiles):
    counts, sums = Fingerprinter.FingerprintMol(Chem.MolFromSmiles(smiles))
    for total, expected in (("count", counts), ("sum", sums)):
        ours = values(smiles, "estate")
        found = [ours.get(f"estate_{total}_{name}", 0) for name, _ in AtomTypes._rawD]
        assert found == pytest.approx(expected)


def test_the_bond_estates_of_ethanol():
    # The intrinsic states of CH3, CH2 and OH are 2, 1.5 and 6, so the bonds' are √3 and 3.
    pull = (3 - math.sqrt(3)) / 4
    assert present("CCO", "estate", "estate_sum_single") == pytest.approx(
        {"estate_sum_single_CH3_C": math.sqrt(3) - pull, "estate_sum_single_C_OH": 3 + pull}
    )


def test_unlisted_atoms_and_bonds_are_still_counted():
    assert_has("C#[Ge]C", "estate", estate_count_other_atom=1, estate_count_other_bond=1)


def test_the_fragments_of_ethanol():
    assert present("CCO", "fragments") == {
        "path2": 2,
        "path2_CH3_at1": 1,
        "path2_C_at1": 2,
        "path2_OH_at1": 1,
        "path3": 1,
        "path3_CH3_at1": 1,
        "path3_OH_at1": 1,
        "path3_C_at2": 1,
    }


def test_the_rings_of_phenol_naphthalene_and_cubane():
    assert present("Oc1ccccc1", "fragments", "ring") == {
        "ring6": 1,
        "ring6_cH": 5,
        "ring6_c": 1,
        "ring6_tail1": 1,
        "ring6_tail1_OH": 1,
    }
    assert_has("c1ccc2ccccc2c1", "fragments", ring6=2, ring10=1, ring6_tail3=4)
    assert_has("C12C3C4C1C5C2C3C45", "fragments", ring4=6, ring5=0, ring6=16, ring8=6)


def test_the_paths_of_a_dense_cluster_stop_at_a_limit():
    cluster = Chem.RWMol(Chem.MolFromSmiles(".".join(["[Fe]"] * 12)))
    for first, second in itertools.combinations(range(12), 2):
        cluster.AddBond(first, second, Chem.BondType.SINGLE)
    assert_has(Chem.MolToSmiles(cluster), "fragments", path5=math.perm(12, 5) / 2, path6=0)


@pytest.mark.parametrize("smiles", DRUGS)
def test_chi_and_kappa_are_rdkits(smiles):
    mol = Chem.MolFromSmiles(smiles)
    assert_has(
        smiles,
        "topological",
        chi0=rdMolDescriptors.CalcChi0(mol),
        chi1=rdMolDescriptors.CalcChi1(mol),
        **{f"valence_chi{n}": getattr(rdMolDescriptors, f"CalcChi{n}v")(mol) for n in range(5)},
        kappa1=rdMolDescriptors.CalcKappa1(mol),
        kappa2=rdMolDescriptors.CalcKappa2(mol),
        kier_flexibility=rdMolDescriptors.CalcPhi(mol),
    )


def test_the_indices_of_neopentane():
    # A star: four pairs of atoms are one bond apart, and six are two.
    assert_has(
        "CC(C)(C)C",
        "topological",
        chi_cluster3=4 / 2,
        chi_cluster4=1 / 2,
        ln_wiener=math.log1p(4 + 6 * 2),
        harary=4 + 6 / 2,
        balaban=4 * 4 / math.sqrt(4 * 7),
        zagreb1=16 + 4,
        ln_walks2=math.log1p(16 + 4),
        ln_closed_walks2=math.log1p(8),
        moreau_broto2_mass=math.log1p(6),
        galvez_charge1=4 * (1 + 3 / 4 - 1),
        information0=0,
        information1=-0.8 * math.log2(0.8) - 0.2 * math.log2(0.2),
        distance_information=-0.4 * math.log2(0.4) - 0.6 * math.log2(0.6),
    )


def test_autocorrelations_of_propane():
    # Hydrogens 3, 2, 3 are 1/3, -2/3, 1/3 about their mean, and the squares add up to 2/3.
    assert_has(
        "CCC",
        "topological",
        moran1_hydrogens=(-2 / 9) / (2 / 9),
        moran2_hydrogens=(1 / 9) / (2 / 9),
        geary1_hydrogens=(1 / 2) / (1 / 3),
        geary2_hydrogens=0,
        moran1_mass=0,
    )


def test_the_burden_matrix_of_ethene_and_the_shape_of_chains():
    # [[1, 0.21], [0.21, 1]]
    assert_has(
        "C=C", "topological", burden_highest1_mass=1.21, burden_lowest1_mass=0.79,
        burden_highest3_mass=0,
    )  # fmt: skip
    assert_has("CCCCC", "topological", kappa3=4 * 2**2 / 2**2)
    assert_has("CCCCCC", "topological", kappa3=3 * 4**2 / 3**2)


def test_the_constitution_of_paracetamol():
    assert_has(
        DRUGS[0],
        "constitutional",
        count_heavy_atoms=11,
        count_hydrogens=9,
        count_element_O_by_size=2 / 11,
        count_degree3=3,
        count_single_bonds=4,
        count_double_bonds=1,
        count_aromatic_bonds=6,
        count_rings_of_6=1,
        amide_bonds=1,
        tpsa=49.33,
        mqn1=8,
        donor_donor_5_apart=1,
        donor_oxygen_2_apart=1,
        donor_oxygen_7_apart=1,
        lowest_charge_on_O=rdMolDescriptors.CalcMinPartialCharge(Chem.MolFromSmiles(DRUGS[0])),
    )


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("CCCCO", "CCCCCO", 5),
        ("CN", "NC=O", 0),  # an amine is not an amide
        ("CO", "OC=O", 0),
        ("CN", "Nc1ccccc1", 0),
        ("CF", "FC(F)F", 0),
    ],
)
def test_atoms_share_a_type_only_in_like_surroundings(first, second, shared):
    molecules = [Molecule(first), Molecule(second)]
    counts = describe(molecules, ["atom_types"])
    assert counts.sum(axis=1).tolist() == [each.parent.GetNumAtoms() for each in molecules]
    assert counts.min(axis=0).sum() == shared


def test_the_pieces_of_a_smiles():
    pieces = {"C": 2, "O": 1, "CC": 1, "CO": 1, "CCO": 1}
    assert present("OCC", "smiles_ngrams") == {
        f"ngram_{crc32(piece.encode()) % 1024}": count for piece, count in pieces.items()
    }
    assert values("c1ccc2ccccc2c1", "smiles_ngrams")[f"ngram_{crc32(b'0') % 1024}"] == 4


def test_fcfp_knows_atoms_by_function_and_morgan_by_element():
    molecules = [Molecule("Clc1ccccc1"), Molecule("Brc1ccccc1")]
    bits = describe(molecules, ["fcfp4"])
    assert np.array_equal(*bits) and set(bits[0]) == {0, 1}
    assert not np.array_equal(*describe(molecules, ["morgan"]))
    # Six atoms alike, at each of three radii.
    assert list(present("c1ccccc1", "morgan").values()) == [6, 6, 6]


@pytest.mark.parametrize("family", ["estate", "fragments", "atom_types", "topological"])
def test_deuterium_is_not_an_atom_of_the_graph(family):
    assert values("[2H]C([2H])([2H])O", family) == pytest.approx(values("CO", family))
