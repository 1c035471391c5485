"""Tabulate where each pair of the catalogue mixes, boils and freezes. Under a minute.

python -m training.solvent_pairs
"""

from itertools import product

import chemicals
import numpy as np
import thermo

from solvus.arrays import Floats
from solvus.chemistry.liquids import PureSolvent
from solvus.chemistry.solvent_pairs import MOLE_FRACTIONS, PAIRS_PATH, STEPS_PER_KELVIN
from solvus.chemistry.solvents import catalogue, match_pure
from solvus.chemistry.temperatures import ROOM_K, kelvin
from solvus.cosmo.constants import GAS_CONSTANT
from training import miscibility_facts as facts
from training.unifac import Binary, groups_of

Pair = tuple[PureSolvent, PureSolvent]

_FINE = 1 / (1 + np.exp(-np.linspace(-16, 16, 161)))
_NODES = np.column_stack([MOLE_FRACTIONS, 1 - MOLE_FRACTIONS])
# UNIFAC narrows a gap near its critical point, so no more than this share of the mass is trusted.
_MOST_DISSOLVED = 0.1
_DISSOLVED_IF_UNKNOWN = 0.02
# Hydrates, solid solutions and errors in the activity all raise a freezing point.
_TRUSTED_DEPRESSION = 0.5
_WALDEN_ENTROPY = 56.5  # J/(mol K)
_TROUTON_SLOPE = 0.033  # d ln P/dT near the boiling point, in 1/K
_BUBBLE_STEPS = 8
_MOST_ELEVATION_K = 10.0


def named(names: str) -> list[PureSolvent]:
    return [match_pure(name).solvent for name in names.split()]


def known_pairs(listed: list[tuple[str, str]]) -> set[frozenset[PureSolvent]]:
    return {
        frozenset(pair) for left, right in listed for pair in product(named(left), named(right))
    }


def predicted_solubilities(pair: Pair, binary: Binary) -> Floats | None:
    """The mass fraction of each liquid that the other dissolves, or None if they mix freely."""
    x = np.column_stack([_FINE, 1 - _FINE])
    ln_activities = np.log(x) + binary.ln_gamma(x, np.full(len(x), ROOM_K))
    if not len(unstable := np.flatnonzero(np.diff(ln_activities[:, 0]) < -1e-9)):
        return None
    lean, rich = np.arange(unstable[0] + 1), np.arange(unstable[-1] + 1, len(x))
    mismatch = ((ln_activities[lean, None] - ln_activities[rich]) ** 2).sum(axis=-1)
    one, other = np.unravel_index(mismatch.argmin(), mismatch.shape)
    masses = x[[lean[one], rich[other]]] * [each.molar_mass for each in pair]
    return np.minimum(masses.diagonal() / masses.sum(axis=1), _MOST_DISSOLVED)


def antoine(solvent: PureSolvent) -> tuple[float, float]:
    """B and C of ln(P/atm) = B/(T_b - C) - B/(T - C), with C by Thomson's rule."""
    boils, span = solvent.boiling_point, 30.0
    pressure = thermo.VaporPressure(CASRN=solvent.cas)
    hot, cool = (pressure.T_dependent_property(at) for at in (boils, boils - span))
    rise = np.log(hot / cool) if hot and cool else _TROUTON_SLOPE * span
    offset = 0.19 * boils - 18
    return rise / (1 / (boils - span - offset) - 1 / (boils - offset)), offset


def bubble_points(pair: Pair, binary: Binary, constants: Floats) -> Floats:
    """Where the partial pressures add up to one atmosphere, by Newton's method."""
    slopes, offsets = constants.T
    boils = np.array([each.boiling_point for each in pair])
    kelvins = np.full(len(_NODES), boils.min())
    for _ in range(_BUBBLE_STEPS):
        # An activity above one means a second liquid, which holds it at about one.
        activities = np.minimum(_NODES * np.exp(binary.ln_gamma(_NODES, kelvins)), 1)
        above = kelvins[:, None] - offsets
        pressures = activities * np.exp(slopes / (boils - offsets) - slopes / above)
        total = pressures.sum(axis=1)
        kelvins = kelvins - np.log(total) * total / (pressures * slopes / above**2).sum(axis=1)
        kelvins = np.minimum(kelvins, boils.max() + _MOST_ELEVATION_K)
    return kelvins


def fusion_entropy(solvent: PureSolvent) -> float:
    enthalpy = "CRC" in chemicals.Hfus_methods(solvent.cas) and chemicals.Hfus(solvent.cas, "CRC")
    return enthalpy / solvent.melting_point if enthalpy else _WALDEN_ENTROPY


def freezing_points(pair: Pair, binary: Binary, entropies: Floats) -> Floats:
    """Where either liquid may crystallise. An attraction between the two is not counted on."""
    melts = np.array([each.melting_point for each in pair])
    gammas = np.exp(binary.ln_gamma(_NODES, np.full(len(_NODES), ROOM_K)).clip(0))
    activities = (_NODES * gammas).clip(1e-9, 1)
    liquidus = melts / (1 - GAS_CONSTANT * np.log(activities) / entropies)
    return np.where(_NODES > 0, melts + _TRUSTED_DEPRESSION * (liquidus - melts), 0).max(axis=1)


def main() -> None:
    solvents, water = catalogue(), match_pure("water").solvent
    groups = [groups_of(each) for each in solvents]
    constants = np.array([antoine(each) for each in solvents])
    entropies = np.array([fusion_entropy(each) for each in solvents])
    miscible = known_pairs([*facts.MISCIBLE, ("water", facts.MISCIBLE_WITH_WATER)])
    immiscible = known_pairs(facts.IMMISCIBLE)
    with_water = {match_pure(name).solvent: each for name, each in facts.WITH_WATER.items()}
    hydrates = {match_pure(name).solvent: at for name, at in facts.HYDRATE_MELTING_C.items()}

    dissolved = np.ones((len(solvents), len(solvents)), np.float32)
    boiling, freezing = [], []
    for i, j in zip(*np.tril_indices(len(solvents), -1), strict=True):
        pair, binary = (solvents[i], solvents[j]), Binary([groups[i], groups[j]])
        limits = None if frozenset(pair) in miscible else predicted_solubilities(pair, binary)
        is_aqueous = pair[1] == water
        if is_aqueous and pair[0] in with_water:
            limits = np.array(with_water[pair[0]]) / 100
        elif limits is None and frozenset(pair) in immiscible:
            limits = np.full(2, _DISSOLVED_IF_UNKNOWN)
        if limits is not None:
            dissolved[i, j], dissolved[j, i] = limits
        boiling.append(bubble_points(pair, binary, constants[[i, j]]))
        freezing.append(freezing_points(pair, binary, entropies[[i, j]]))
        if is_aqueous and pair[0] in hydrates:
            freezing[-1][1:-1] = kelvin(hydrates[pair[0]], "C")
    np.savez_compressed(
        PAIRS_PATH,
        smiles=[each.molecule.smiles for each in solvents],
        dissolved=dissolved,
        boiling=np.round(np.array(boiling) * STEPS_PER_KELVIN).astype(np.int16),
        freezing=np.ceil(np.array(freezing) * STEPS_PER_KELVIN).astype(np.int16),
    )
    print(f"{(dissolved < 1).sum() // 2} of {len(boiling)} pairs have a miscibility gap")


if __name__ == "__main__":
    main()
