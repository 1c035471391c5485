"""Speed on one core, in processor time, against the xTB route and a plain iteration.

OMP_NUM_THREADS=1 python -m benchmarks.cosmo_speed DATA WORK [--solutes N]
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvus import cosmo
from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.solvents import catalogue
from solvus.chemistry.temperatures import ROOM_K
from solvus.cosmo.constants import constants_named
from solvus.cosmo.fixed_point import TOLERANCE
from solvus.cosmo.mixtures import mixture_blocks
from training.cosmo.data import command_line, molecules_of

SOLVENTS = [solvent.molecule.parent for solvent in catalogue()[:80]]
PLAIN_PAIRS = 200


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def screen(smiles: list[str], surface: str, solvents: cosmo.Profiles | None = None) -> None:
    """From SMILES to solubility in 80 solvents, whose profiles are computed unless given."""
    solutes = [parse_molecule(text).parent for text in smiles]
    profiles_of = partial(cosmo.sigma_profiles, surface=surface, cache=False)
    profiles = cosmo.Profiles.join([solvents or profiles_of(SOLVENTS), profiles_of(solutes)])
    fusion = cosmo.fusion_properties(solutes)
    solute, solvent = np.divmod(np.arange(len(solutes) * len(SOLVENTS)), len(SOLVENTS))
    crystals = fusion.melting_points[solute], fusion.enthalpies[solute]
    cosmo.solid_liquid_equilibrium(profiles, solute + len(SOLVENTS), solvent, ROOM_K, *crystals)


def screens(smiles: list[str]) -> None:
    library, single = {}, {}
    for surface in cosmo.SURFACES:
        solvents = cosmo.sigma_profiles(SOLVENTS, surface, cache=False)
        screen(["CCO"], surface, solvents)  # start-up is not part of throughput
        library[surface] = timed(partial(screen, smiles, surface, solvents))[0] / len(smiles)
        alone = [timed(partial(screen, [text], surface))[0] for text in smiles[:5]]
        single[surface] = np.mean(alone)
    cases = {"a library, solvents ready": library, "one solute, solvents included": single}
    for name, seconds in cases.items():
        print(
            f"{name}: learned {1000 * seconds['learned']:.1f} ms a solute, "
            f"xTB {1000 * seconds['xtb']:.0f} ms, {seconds['xtb'] / seconds['learned']:.0f} times"
        )


def damped_iteration(shares: NDArray, kernel: NDArray) -> NDArray:
    """The textbook solver for ln Gamma: average each iterate with the one before."""
    gamma, weighted = np.ones_like(shares), kernel * shares
    while True:
        updated = 1 / (weighted @ gamma)
        if np.abs(updated / gamma - 1).max() < TOLERANCE:
            return np.log(updated)
        gamma = (gamma + updated) / 2


def activities(smiles: list[str], name: str) -> None:
    """The plain iteration is timed on its three liquids a pair only, with its kernel ready."""
    constants = constants_named(name)
    profiles = cosmo.sigma_profiles(SOLVENTS + molecules_of(smiles))
    pairs = np.array([(a, b) for a in range(len(SOLVENTS), len(profiles)) for b in range(80)])
    random = np.random.default_rng(0)
    x = random.dirichlet([1, 1], len(pairs))
    seconds, ours = timed(lambda: cosmo.activity_coefficients(profiles, pairs, x, ROOM_K, name))

    rows = random.choice(len(pairs), PLAIN_PAIRS, replace=False)
    ((_, mixtures),) = mixture_blocks(profiles, pairs[rows], np.full(len(rows), ROOM_K), constants)
    kernel = mixtures.kernels.matrices[0]
    solve = partial(damped_iteration, kernel=kernel)
    shares = mixtures.liquids(x[rows].T).shares
    pure_shares = mixtures.segments / mixtures.segments.sum(axis=2, keepdims=True)
    mixed_seconds, mixed = timed(lambda: np.array([solve(each) for each in shares]))
    pure_seconds, _ = timed(lambda: [solve(each) for each in np.vstack(pure_shares)])
    apart = np.abs(mixtures.ln_gamma(x[rows].T, mixed).T - ours.ln_gamma[rows]).max()
    batched, plain = seconds / len(pairs), (mixed_seconds + pure_seconds) / len(rows)
    print(
        f"ln gamma, {name}: batched {1e6 * batched:.1f} µs a pair, plain {1e6 * plain:.0f} µs, "
        f"{plain / batched:.0f} times ({mixed_seconds / len(rows) / batched:.0f} times if the "
        f"plain one is given the pure liquids); at most {apart:.0e} apart"
    )


if __name__ == "__main__":
    folders, options = command_line(__doc__, solutes=100)
    texts = folders.table("libraries/euos_unlabelled")["smiles"].sample(2 * options.solutes, seed=0)
    usable = folders.describe(texts).filter("usable").sample(options.solutes, seed=0, shuffle=True)
    for name in cosmo.CONSTANT_SETS:
        activities(usable["smiles"].to_list(), name)
    screens(usable["text"].to_list())
