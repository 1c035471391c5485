"""Autocorrelation, Burden, chi, walk, path, distance and information indices of the graph.

Definitions follow Todeschini and Consonni, Molecular Descriptors for Chemoinformatics (2009).
Counts that grow exponentially with size are given as ln(1 + count).
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule
from solvus.descriptors.skeleton import LONGEST_PATH, Skeleton, skeleton_of

_WEIGHTS = ("mass", "volume", "electronegativity", "charge", "intrinsic_state", "hydrogens")
_BURDEN_WEIGHTS = _WEIGHTS[:4]
_LAGS = np.arange(1, 9)
_EIGENVALUES = 8
_WALKS = range(2, 11)
_RADII = range(6)
_PAULING = {
    5: 2.04, 6: 2.55, 7: 3.04, 8: 3.44, 9: 3.98, 14: 1.90, 15: 2.19, 16: 2.58, 17: 3.16, 33: 2.18,
    34: 2.55, 35: 2.96, 53: 2.66,
}  # fmt: skip
_METAL_ELECTRONEGATIVITY = 1.7
_TABLE = Chem.GetPeriodicTable()
_CONSTANTS = np.array(
    [
        (
            _TABLE.GetAtomicWeight(element),
            _TABLE.GetRvdw(element) ** 3,
            _PAULING.get(element, _METAL_ELECTRONEGATIVITY),
        )
        for element in range(119)
    ]
)
_RELATIVE_TO_CARBON = _CONSTANTS / _CONSTANTS[6]

NAMES = (
    *(
        f"{index}{lag}_{weight}"
        for index in ("moreau_broto", "moran", "geary")
        for weight in _WEIGHTS
        for lag in _LAGS
    ),
    *(
        f"burden_{end}{rank + 1}_{weight}"
        for end in ("lowest", "highest")
        for weight in _BURDEN_WEIGHTS
        for rank in range(_EIGENVALUES)
    ),
    *(
        f"{index}{bonds}"
        for index in (
            "chi",
            "valence_chi",
            "mean_chi",
            "mean_valence_chi",
            "ln_paths",
            "ln_pi_paths",
        )
        for bonds in range(LONGEST_PATH)
    ),
    *(f"{chi}_cluster{bonds}" for bonds in (3, 4) for chi in ("chi", "valence_chi")),
    *(f"{index}{steps}" for index in ("ln_walks", "ln_closed_walks") for steps in _WALKS),
    *(f"{index}{lag}" for index in ("galvez_charge", "mean_galvez_charge") for lag in _LAGS),
    *("kappa1", "kappa2", "kappa3", "kier_flexibility", "zagreb1", "zagreb2"),
    *("ln_wiener", "mean_distance", "harary", "balaban", "diameter", "radius", "petitjean"),
    *("mean_eccentricity", "eccentric_connectivity"),
    *(
        f"{index}{radius}"
        for index in ("information", "structural_information", "complementary_information")
        for radius in _RADII
    ),
    *("degree_information", "eccentricity_information", "distance_information"),
)


def describe(molecules: Sequence[Molecule]) -> list[Floats]:
    return [_calculate(skeleton_of(molecule.parent)) for molecule in molecules]


def _calculate(skeleton: Skeleton) -> Floats:
    weights = np.vstack(
        [
            _RELATIVE_TO_CARBON[skeleton.elements].T,
            skeleton.partial_charges,
            skeleton.intrinsic_states,
            skeleton.hydrogens,
        ]
    )
    at_lag = np.equal.outer(_LAGS, skeleton.distances).astype(float)
    blocks = [
        _autocorrelations(weights, at_lag),
        _burden_eigenvalues(skeleton, weights[: len(_BURDEN_WEIGHTS)]),
        _connectivity(skeleton),
        _walks(skeleton),
        _galvez_charges(skeleton, at_lag),
        _shape(skeleton),
        _distance_indices(skeleton),
        _information(skeleton),
    ]
    return np.concatenate([block.ravel() for block in blocks])


def _autocorrelations(weights: Floats, at_lag: Floats) -> Floats:
    """Shape (3, weights, lags), from weights (weights, atoms) and pairs (lags, atoms, atoms)."""
    atoms = weights.shape[1]
    centred = weights - weights.mean(axis=1, keepdims=True)
    squares = (centred**2).sum(axis=1, keepdims=True)
    # Where all atoms weigh the same, what is left after centring is rounding error.
    scale = np.where(squares > 1e-12, squares, np.inf) * np.maximum(at_lag.sum(axis=(1, 2)), 1)
    products = ((weights @ at_lag) * weights).sum(axis=2).T
    covariances = ((centred @ at_lag) * centred).sum(axis=2).T
    differences = centred**2 @ at_lag.sum(axis=2).T - covariances
    moreau_broto = np.sign(products) * np.log1p(np.abs(products) / 2)
    return np.array([moreau_broto, atoms * covariances / scale, (atoms - 1) * differences / scale])


def _burden_eigenvalues(skeleton: Skeleton, weights: Floats) -> Floats:
    """The extreme eigenvalues, from the outside in; zero beyond the number of atoms."""
    terminal = skeleton.degrees == 1
    bonds = 0.1 * skeleton.orders + 0.01 * (terminal[:, None] | terminal)
    matrices = np.repeat(np.where(skeleton.bonded, bonds, 0.001)[None], len(weights), axis=0)
    diagonal = np.arange(skeleton.size)
    matrices[:, diagonal, diagonal] = weights
    rising = np.linalg.eigvalsh(matrices)
    extremes = np.zeros((2, len(weights), _EIGENVALUES))
    extremes[:, :, : skeleton.size] = rising[:, :_EIGENVALUES], rising[:, ::-1][:, :_EIGENVALUES]
    return extremes


def _connectivity(skeleton: Skeleton) -> Floats:
    """Sums over paths, then over stars of three and four bonds, of the product of degree^-1/2."""
    degrees = np.array([skeleton.degrees, skeleton.valence_degrees])
    factors = np.where(degrees > 0, degrees, np.inf) ** -0.5
    sums = np.array(
        [
            (
                *factors.take(paths, axis=1).prod(axis=1).sum(axis=1),
                paths.shape[1],
                skeleton.orders[paths[:-1], paths[1:]].prod(axis=0).sum(),
            )
            for paths in skeleton.paths
        ]
    ).T
    sums[:, 1:] /= 2  # each was walked from both ends
    chi, counts = sums[:2], sums[2:]
    by_length = np.concatenate([chi, chi / np.maximum(counts[0], 1), np.log1p(counts)])

    # Newton's identities give the sum over all choices of three or four neighbours.
    p1, p2, p3, p4 = factors ** np.arange(1, 5)[:, None, None] @ skeleton.bonded
    twos = (p1 * p1 - p2) / 2
    threes = (twos * p1 - p1 * p2 + p3) / 3 * (skeleton.degrees >= 3)
    fours = (threes * p1 - twos * p2 + p1 * p3 - p4) / 4 * (skeleton.degrees >= 4)
    return np.append(by_length, (np.array([threes, fours]) * factors).sum(axis=2))


def _walks(skeleton: Skeleton) -> Floats:
    adjacency = skeleton.bonded.astype(float)
    powers = [adjacency]
    for _ in _WALKS:
        powers.append(powers[-1] @ adjacency)
    walks = np.array(powers[1:])
    return np.log1p([walks.sum(axis=(1, 2)), walks.trace(axis1=1, axis2=2)])


def _galvez_charges(skeleton: Skeleton, at_lag: Floats) -> Floats:
    galvez = skeleton.bonded @ _inverse_distances(skeleton) ** 2
    transfers = at_lag.reshape(len(_LAGS), -1) @ np.abs(galvez - galvez.T).ravel() / 2
    return np.array([transfers, transfers / max(skeleton.size - 1, 1)])


def _shape(skeleton: Skeleton) -> Floats:
    """Kier's indices, corrected for the sizes of the atoms, and the Zagreb indices."""
    alpha = rdMolDescriptors.CalcHallKierAlpha(skeleton.mol)
    atoms = skeleton.size + alpha
    bounds = (
        atoms * (atoms - 1) ** 2,
        (atoms - 1) * (atoms - 2) ** 2,
        (atoms - 1) * (atoms - 3) ** 2 if skeleton.size % 2 else (atoms - 3) * (atoms - 2) ** 2,
    )
    # With few paths the correction can bring the denominator near to zero.
    kappas = [
        bound / max(paths.shape[1] / 2 + alpha, 0.5) ** 2 if paths.size else 0.0
        for bound, paths in zip(bounds, skeleton.paths[1:4], strict=True)
    ]
    degrees = skeleton.degrees
    zagreb = degrees @ degrees, degrees @ skeleton.bonded @ degrees / 2
    return np.array([*kappas, kappas[0] * kappas[1] / skeleton.size, *zagreb])


def _distance_indices(skeleton: Skeleton) -> Floats:
    first, second = skeleton.bonds
    totals, eccentricities = skeleton.distances.sum(axis=1), skeleton.distances.max(axis=1)
    rings = max(len(first) - skeleton.size + 1, 0)
    diameter, radius = eccentricities.max(), eccentricities.min()
    return np.array(
        [
            np.log1p(totals.sum() / 2),
            totals.sum() / max(skeleton.size * (skeleton.size - 1), 1),
            _inverse_distances(skeleton).sum() / 2,
            len(first) / (rings + 1) * ((totals[first] * totals[second]) ** -0.5).sum(),
            diameter,
            radius,
            (diameter - radius) / max(radius, 1),
            eccentricities.mean(),
            eccentricities @ skeleton.degrees,
        ]
    )


def _information(skeleton: Skeleton) -> Floats:
    """Entropies in bits, first of atoms classed by their surroundings out to each radius."""
    bonds = (2 * skeleton.orders).astype(np.uint64)
    classes = [skeleton.elements.astype(np.uint64)]
    labels = _scrambled((skeleton.elements * 16 + skeleton.hydrogens).astype(np.uint64))
    for _ in _RADII[1:]:
        labels = _scrambled(labels * 1021 + bonds @ labels)
        classes.append(labels)
    simple = np.array([skeleton.degrees, skeleton.distances.max(axis=1)], np.uint64)
    table = np.vstack([classes, simple])
    alike = (table[:, :, None] == table[:, None, :]).sum(axis=2)
    entropies = np.log2(skeleton.size / alike).mean(axis=1)
    by_radius, most = entropies[: len(_RADII)], np.log2(skeleton.size)

    pairs = np.bincount(skeleton.distances.ravel())[1:]
    shares = pairs / max(pairs.sum(), 1)
    of_distances = shares @ np.log2(1 / shares)
    complementary = np.log2(alike[: len(_RADII)]).mean(axis=1)
    return np.concatenate(
        [by_radius, by_radius / max(most, 1), complementary, entropies[-2:], [of_distances]]
    )


def _scrambled(labels: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Labels whose sums are equal only if their terms are, short of a 64-bit coincidence."""
    mixed = labels * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ (mixed >> 29)) * np.uint64(0xD6E8FEB86659FD93)


def _inverse_distances(skeleton: Skeleton) -> Floats:
    return 1 / np.where(skeleton.distances > 0, skeleton.distances, np.inf)
