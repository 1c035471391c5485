"""Counts of atoms, bonds, rings, groups and pairs of atoms, and simple properties of the whole."""

from collections.abc import Sequence

import numpy as np
from rdkit import rdBase
from rdkit.Chem import rdMolDescriptors

from solvus.arrays import Floats, Indices
from solvus.chemistry.molecules import Molecule
from solvus.descriptors.skeleton import BOND_TYPES, KINDS, Skeleton, skeleton_of

_ELEMENTS = {
    "B": 5, "C": 6, "N": 7, "O": 8, "F": 9, "Si": 14, "P": 15, "S": 16, "Cl": 17, "Br": 35, "I": 53,
}  # fmt: skip
_RING_SIZES = range(3, 13)  # the last takes the larger rings too
_DEGREES = range(1, 5)
_COUNTED = (
    *("heavy_atoms", "hydrogens", "cations", "anions", "aromatic_atoms", "ring_atoms"),
    "shared_ring_atoms",
    *(f"element_{symbol}" for symbol in _ELEMENTS),
    *(f"kind_{kind}" for kind in KINDS),
    *(f"degree{degree}" for degree in _DEGREES),
    *(f"{bond}_bonds" for bond in BOND_TYPES),
    *(f"rings_of_{size}" for size in _RING_SIZES),
)
_PROPERTIES = {
    "molar_mass": rdMolDescriptors._CalcMolWt,
    "tpsa": rdMolDescriptors.CalcTPSA,
    "labute_area": rdMolDescriptors.CalcLabuteASA,
    "crippen_logp": lambda mol: rdMolDescriptors.CalcCrippenDescriptors(mol)[0],
    "crippen_refractivity": lambda mol: rdMolDescriptors.CalcCrippenDescriptors(mol)[1],
    "hall_kier_alpha": rdMolDescriptors.CalcHallKierAlpha,
    "donors": rdMolDescriptors.CalcNumHBD,
    "acceptors": rdMolDescriptors.CalcNumHBA,
    "hydrogens_on_n_and_o": rdMolDescriptors.CalcNumLipinskiHBD,
    "n_and_o": rdMolDescriptors.CalcNumLipinskiHBA,
    "heteroatoms": rdMolDescriptors.CalcNumHeteroatoms,
    "rotatable_bonds": rdMolDescriptors.CalcNumRotatableBonds,
    "amide_bonds": rdMolDescriptors.CalcNumAmideBonds,
    "all_rings": rdMolDescriptors.CalcNumRings,
    "all_aromatic_rings": rdMolDescriptors.CalcNumAromaticRings,
    "carboaromatic_rings": rdMolDescriptors.CalcNumAromaticCarbocycles,
    "heteroaromatic_rings": rdMolDescriptors.CalcNumAromaticHeterocycles,
    "aliphatic_carbocycles": rdMolDescriptors.CalcNumAliphaticCarbocycles,
    "aliphatic_heterocycles": rdMolDescriptors.CalcNumAliphaticHeterocycles,
    "saturated_carbocycles": rdMolDescriptors.CalcNumSaturatedCarbocycles,
    "saturated_heterocycles": rdMolDescriptors.CalcNumSaturatedHeterocycles,
    "spiro_atoms": rdMolDescriptors.CalcNumSpiroAtoms,
    "bridgehead_atoms": rdMolDescriptors.CalcNumBridgeheadAtoms,
}
_TOTALS = (*(f"count_{name}" for name in _COUNTED), *_PROPERTIES)
_BINNED = {
    "charge_vsa": (14, rdMolDescriptors.PEOE_VSA_),
    "refractivity_vsa": (10, rdMolDescriptors.SMR_VSA_),
    "logp_vsa": (12, rdMolDescriptors.SlogP_VSA_),
    "estate_vsa": (11, rdMolDescriptors.CalcEState_VSA),
    "vsa_estate": (10, rdMolDescriptors.CalcVSA_EState),
    "mqn": (42, rdMolDescriptors.MQNs_),
}
_PAIRED = {
    "donor": ("NH", "nH", "OH"),
    "nitrogen": ("N", "n"),
    "oxygen": ("O", "O="),
    "sulfur": ("S",),
    "halogen": ("F", "Cl", "BrI"),
    "methyl": ("CH3",),
}
_IS_PAIRED = np.array([[kind in kinds for kind in KINDS] for kinds in _PAIRED.values()], float)
_FIRST, _SECOND = np.triu_indices(len(_PAIRED))
_SEPARATIONS = np.arange(1, 9)

NAMES = (
    *_TOTALS,
    *(f"{name}_by_size" for name in _TOTALS[1:]),
    "sp3_carbon_share",
    *(f"{name}{place + 1}" for name, (width, _) in _BINNED.items() for place in range(width)),
    *(
        f"{summary}_charge"
        for summary in ("highest", "lowest", "positive", "negative", "mean_absolute", "squared")
    ),
    *("most_polar_bond", "bond_polarity"),
    *(f"{end}_charge_on_{symbol}" for end in ("highest", "lowest") for symbol in "CNO"),
    *(
        f"{list(_PAIRED)[first]}_{list(_PAIRED)[second]}_{bonds}_apart"
        for bonds in _SEPARATIONS
        for first, second in zip(_FIRST, _SECOND, strict=True)
    ),
)


def describe(molecules: Sequence[Molecule]) -> list[Floats]:
    with rdBase.BlockLogs():
        return [_calculate(skeleton_of(molecule.parent)) for molecule in molecules]


def _calculate(skeleton: Skeleton) -> Floats:
    mol = skeleton.mol
    totals = np.append(_counts(skeleton), [calculate(mol) for calculate in _PROPERTIES.values()])
    return np.concatenate(
        [
            totals,
            totals[1:] / skeleton.size,
            [rdMolDescriptors.CalcFractionCSP3(mol)],
            *(calculate(mol) for _, calculate in _BINNED.values()),
            _charge_summaries(skeleton),
            _pairs(skeleton),
        ]
    )


def _counts(skeleton: Skeleton) -> Indices:
    rings = skeleton.mol.GetRingInfo().AtomRings()
    sizes = [min(len(ring), _RING_SIZES[-1]) for ring in rings]
    memberships = np.bincount([atom for ring in rings for atom in ring], minlength=1)
    flags = [skeleton.charges > 0, skeleton.charges < 0, skeleton.aromatic]
    return np.concatenate(
        [
            [skeleton.size, skeleton.hydrogens.sum()],
            [np.count_nonzero(flag) for flag in (*flags, memberships, memberships > 1)],
            np.equal.outer(list(_ELEMENTS.values()), skeleton.elements).sum(axis=1),
            np.bincount(skeleton.kinds, minlength=len(KINDS)),
            np.equal.outer(_DEGREES, skeleton.degrees).sum(axis=1),
            skeleton.bond_counts.sum(axis=0) // 2,
            [sizes.count(size) for size in _RING_SIZES],
        ]
    )


def _charge_summaries(skeleton: Skeleton) -> list[float]:
    charges = skeleton.partial_charges
    first, second = skeleton.bonds
    polarities = np.abs(charges[first] - charges[second])
    by_element = [charges[skeleton.elements == _ELEMENTS[symbol]].tolist() for symbol in "CNO"]
    return [
        charges.max(),
        charges.min(),
        charges[charges > 0].sum(),
        charges[charges < 0].sum(),
        np.abs(charges).mean(),
        float(charges @ charges),
        polarities.max(initial=0),
        polarities.sum(),
        *(end(values, default=0.0) for end in (max, min) for values in by_element),
    ]


def _pairs(skeleton: Skeleton) -> Floats:
    members = _IS_PAIRED[:, skeleton.kinds]
    pairs = members @ np.equal.outer(_SEPARATIONS, skeleton.distances) @ members.T
    return (pairs[:, _FIRST, _SECOND] / np.where(_FIRST == _SECOND, 2, 1)).ravel()
