"""Modified UNIFAC (Dortmund) for the catalogue's pairs, with the parameters that `thermo` holds.

`thermo`'s own solver takes one composition at a time, which is too slow for every pair.
"""

from collections.abc import Sequence

import numpy as np
from thermo import unifac

from solvus.arrays import Floats
from solvus.chemistry.liquids import PureSolvent

# Subgroup counts that the published assignments lack. The nearest groups stand in for a cyclic
# carbonate, an aromatic nitrile, a primary formamide and an anhydride.
_ASSIGNMENTS = {
    "glycerol": {2: 2, 3: 1, 14: 2, 81: 1},
    "nitromethane": {54: 1},
    "propylene carbonate": {1: 1, 3: 1, 114: 1},
    "benzonitrile": {9: 5, 10: 1, 41: 1},
    "formamide": {93: 1},
    "acetic anhydride": {18: 1, 21: 1},
}


def groups_of(solvent: PureSolvent) -> dict[int, int]:
    return _ASSIGNMENTS.get(solvent.name) or unifac.UNIFAC_group_assignment_DDBST(
        solvent.cas, "MODIFIED_UNIFAC"
    )


class Binary:
    """The activities of two liquids, given the subgroups of each."""

    def __init__(self, groups: Sequence[dict[int, int]]) -> None:
        unifac.load_unifac_ip()
        numbers = sorted({*groups[0], *groups[1]})
        subgroups = [unifac.DOUFSG[number] for number in numbers]
        self.counts = np.array([[each.get(number, 0) for number in numbers] for each in groups])
        self.group_areas = np.array([each.Q for each in subgroups])
        self.volumes = self.counts @ [each.R for each in subgroups]
        mains = [each.main_group_id for each in subgroups]
        # The completed matrix of UNIFAC 2.0 serves where the fitted one has a gap.
        self.energies = _energies(unifac.DOUFIP2016, mains)
        if np.isnan(self.energies).any():
            self.energies = _energies(unifac.DOUF2IP, mains)

    def ln_gamma(self, x: Floats, kelvins: Floats) -> Floats:
        """(points, 2), at mole fractions (points, 2) and temperatures (points,)."""
        powers = np.column_stack([1 / kelvins, np.ones(len(kelvins)), kelvins])
        psi = np.exp(-np.einsum("mnp,ip->imn", self.energies, powers))
        # The mixture and both pure liquids, (3, points, groups).
        shares = np.stack(np.broadcast_arrays(x @ self.counts, *self.counts)) * self.group_areas
        shares /= shares.sum(axis=-1, keepdims=True)
        felt = np.einsum("lim,imn->lin", shares, psi)
        ln_groups = 1 - np.log(felt) - np.einsum("lin,imn->lim", shares / felt, psi)
        group_areas = self.counts * self.group_areas
        residual = np.einsum("cim,cm->ic", ln_groups[0] - ln_groups[1:], group_areas)
        areas = group_areas.sum(axis=1)
        size, volume, area = (
            each / (x @ each)[:, None] for each in (self.volumes**0.75, self.volumes, areas)
        )
        shape = 1 - volume / area + np.log(volume / area)
        return residual + 1 - size + np.log(size) - 5 * areas * shape


def _energies(table: dict, mains: list[int]) -> Floats:
    missing = (np.nan,) * 3
    return np.array(
        [[(0, 0, 0) if m == n else table.get(m, {}).get(n, missing) for n in mains] for m in mains],
        float,
    )
