"""Sigma profiles of a batch of molecules, in the three types of COSMO-SAC 2010."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solvus.chemistry.graphs import Graphs
from solvus.cosmo.surface import SIGMA
from solvus.errors import SolvusError

TYPES = ("non-bonding", "hydroxyl", "other bonding")
CONTACTS = ("saturated C", "unsaturated C", "N", "O", "F", "Cl, Br, I", "other")
"""Classes of surface, by heavy atom with its hydrogens, that differ in dispersion."""

CHARACTER_WIDTH = len(CONTACTS) + 2 * len(TYPES)

_BONDING_PROBABILITY = -np.expm1(-(SIGMA**2) / (2 * 0.007**2))


@dataclass(frozen=True)
class Profiles:
    """One row a molecule. A molecule without a profile has NaN throughout, and a reason."""

    histograms: NDArray  # [molecules, 3, 51] area in Å² by TYPES and SIGMA
    contacts: NDArray  # [molecules, 7] area in Å² by CONTACTS
    volumes: NDArray  # [molecules] Å³
    reasons: NDArray  # [molecules] why there is no profile, or None

    def __len__(self) -> int:
        return len(self.volumes)

    @property
    def areas(self) -> NDArray:
        """Surface areas in Å²; [molecules]."""
        return self.histograms.sum(axis=(1, 2))

    @property
    def known(self) -> NDArray:
        """Which molecules have a profile; [molecules]."""
        return ~np.isnan(self.volumes)

    @property
    def characters(self) -> NDArray:
        """What an average patch of each surface is like; [molecules, CHARACTER_WIDTH].

        The columns are the area fractions by CONTACTS, then the negative and the positive
        screening charge of each of the TYPES, in e per nm² of the whole surface.
        """
        charges = [self.histograms @ np.maximum(sign * 100 * SIGMA, 0) for sign in (-1, 1)]
        return np.hstack([self.contacts, *charges]) / self.areas[:, None]

    def take(self, rows: NDArray | list[int]) -> "Profiles":
        """Some of the molecules, by index or by mask."""
        return Profiles(*(values[rows] for values in vars(self).values()))

    def mix(self, components: ArrayLike, fractions: ArrayLike) -> "Profiles":
        """Blends, each as one molecule; both arguments are [blends, components].

        A solute's activity coefficient in a blend equals that in the true mixture with these
        solute-free mole fractions, since the model sees only sums over a liquid's molecules.
        """
        components, fractions = np.asarray(components), checked_fractions(fractions)
        reasons = [next(filter(None, blend), None) for blend in self.reasons[components]]
        return Profiles(
            np.einsum("bc,bcts->bts", fractions, self.histograms[components]),
            np.einsum("bc,bck->bk", fractions, self.contacts[components]),
            np.einsum("bc,bc->b", fractions, self.volumes[components]),
            np.array(reasons, object),
        )

    @staticmethod
    def missing(reasons: Sequence[str | None]) -> "Profiles":
        count = len(reasons)
        return Profiles(
            np.full((count, len(TYPES), len(SIGMA)), np.nan),
            np.full((count, len(CONTACTS)), np.nan),
            np.full(count, np.nan),
            np.array(reasons, object),
        )

    @staticmethod
    def join(parts: Sequence["Profiles"]) -> "Profiles":
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return Profiles(*map(np.concatenate, columns)) if parts else Profiles.missing([])


def checked_fractions(fractions: ArrayLike) -> NDArray:
    """Mole fractions [..., components] as an array, provided that they describe liquids."""
    fractions = np.asarray(fractions, float)
    if not ((fractions >= 0).all() and np.allclose(fractions.sum(axis=-1), 1, rtol=0, atol=1e-6)):
        raise SolvusError("the mole fractions of a liquid must be 0 or more and add up to 1")
    return fractions


def assemble_profiles(graphs: Graphs, histograms: NDArray, volumes: NDArray) -> Profiles:
    """Add up the histograms [heavy atoms, 2, 51] of atoms and their hydrogens, by type.

    Hydroxyl is an O with a hydrogen; other bonding is N, F and any other O. Of these, only the
    hydrogens with sigma < 0 and the heavy atoms with sigma > 0 can bond, and do so with
    probability 1 - exp(-sigma²/(2 sigma_0²)). All the rest is non-bonding.
    """
    own, of_hydrogens = histograms.astype(float).swapaxes(0, 1)
    hydroxyl = (graphs.numbers == 8) & (graphs.hydrogens > 0)
    other = np.isin(graphs.numbers, (7, 8, 9)) & ~hydroxyl
    bonding = np.where(SIGMA < 0, of_hydrogens, own) * _BONDING_PROBABILITY
    whole = own + of_hydrogens
    typed = [whole - bonding * (hydroxyl | other)[:, None]]
    typed += [bonding * hydroxyl[:, None], bonding * other[:, None]]
    contacts = np.eye(len(CONTACTS))[_contact_classes(graphs)] * whole.sum(axis=1, keepdims=True)
    starts = np.cumsum(graphs.sizes) - graphs.sizes
    return Profiles(
        np.add.reduceat(np.stack(typed, axis=1), starts),
        np.add.reduceat(contacts, starts),
        np.asarray(volumes, float),
        np.full(len(graphs), None),
    )


def profile_distance(first: Profiles, second: Profiles) -> NDArray:
    """The earth mover's distance between profiles of unit area, in 0.001 e/Å²; [molecules]."""
    ours, theirs = (each.histograms.sum(axis=1) / each.areas[:, None] for each in (first, second))
    return np.abs(np.cumsum(ours - theirs, axis=1)).sum(axis=1)


def _contact_classes(graphs: Graphs) -> NDArray:
    numbers = graphs.numbers
    neighbours = np.bincount(graphs.targets, minlength=len(numbers)) + graphs.hydrogens
    tests = [(numbers == 6) & (neighbours == 4), numbers == 6, numbers == 7, numbers == 8]
    tests += [numbers == 9, np.isin(numbers, (17, 35, 53))]
    return np.select(tests, range(len(tests)), len(tests))
