"""What a model was trained on, and the reasons why a row is unlike it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from rdkit import Chem

from solvus.arrays import Floats, Indices, Mask, factorise, first_rows, group_rows
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.temperatures import celsius
from solvus.learners.gaussian import squared_distances
from solvus.learners.scaling import Scaler
from solvus.models.conditions import Conditions

Number = TypeVar("Number", int, float)

_FAMILIES = ("physchem", "functional_groups", "solid")
_NEIGHBOURS = 3
_VERY_FAR = 1e4
_FEW_SOLUTES = 5
_RARE_SHARE = 0.01
_TEMPERATURE_MARGIN_K = 5.0
_COMMON_ELEMENTS = {"H", "C", "N", "O"}


@dataclass(frozen=True)
class Domain:
    """A summary of the training rows.

    Attributes:
        solutes: Scaled descriptors of the training solutes, and `identities` their hashes.
        usual_distance, far_distance: The median and 98th percentile of the distance from one
            training solute to its nearest others.
        solvent_counts: The number of solutes measured in each of `solvent_keys`.
    """

    families: list[str]
    scaler: Scaler
    solutes: Floats
    identities: Indices
    usual_distance: float
    far_distance: float
    elements: list[str]
    heavy_atoms: list[int]
    salt_count: int
    solvent_keys: Indices
    solvent_counts: Indices
    kelvins: list[float]

    @classmethod
    def fit(cls, conditions: Conditions, families: Sequence[str] = _FAMILIES) -> "Domain":
        features = conditions.solute_descriptors(families)
        scaler = Scaler.fit(features)
        solutes, identities = scaler(features), _solute_identities(conditions)
        distances = _distances(solutes, solutes, identities[:, None] == identities)
        elements = Counter(symbol for each in conditions.solutes for symbol in each.formula)
        sizes = [each.parent.GetNumHeavyAtoms() for each in conditions.solutes]
        makeup = conditions.makeup
        in_liquid = (
            makeup.parts[conditions.solvent] + len(makeup.liquids) * conditions.solute[:, None]
        )
        return cls(
            families=list(families),
            scaler=scaler,
            solutes=solutes,
            identities=identities,
            usual_distance=max(float(np.median(distances)), 1e-3),
            far_distance=max(float(np.quantile(distances, 0.98)), 1e-3),
            elements=sorted(
                symbol for symbol, count in elements.items() if count >= _RARE_SHARE * len(solutes)
            ),
            heavy_atoms=[
                int(size) for size in np.quantile(sizes, [0.002, 0.998], method="nearest")
            ],
            salt_count=sum(each.is_salt for each in conditions.solutes),
            solvent_keys=makeup.keys,
            solvent_counts=np.bincount(np.unique(in_liquid) % len(makeup.liquids)),
            kelvins=np.quantile(conditions.kelvin, [0.01, 0.99], method="nearest").tolist(),
        )

    def joined(self, base: "Domain") -> "Domain":
        """With the domain of a model that this one adapts, on that model's scale of distance."""
        return replace(
            base,
            solutes=np.vstack([base.solutes, base.scaler(self.scaler.undo(self.solutes))]),
            identities=np.concatenate([base.identities, self.identities]),
            elements=sorted({*base.elements, *self.elements}),
            heavy_atoms=_spanning(base.heavy_atoms, self.heavy_atoms),
            salt_count=base.salt_count + self.salt_count,
            solvent_keys=np.concatenate([base.solvent_keys, self.solvent_keys]),
            solvent_counts=np.concatenate([base.solvent_counts, self.solvent_counts]),
            kelvins=_spanning(base.kelvins, self.kelvins),
        )

    def strangeness(self, conditions: Conditions, as_unseen: bool = False) -> Floats:
        """Each solute's distance from the training solutes; one is usual for a new solute."""
        features = self.scaler(conditions.solute_descriptors(self.families))
        hidden = _solute_identities(conditions)[:, None] == self.identities if as_unseen else False
        return _distances(features, self.solutes, hidden) / self.usual_distance

    def solutes_known_in(self, conditions: Conditions) -> Indices:
        """For each solvent, the number of training solutes that were measured in it.

        A mixture is known as well as its less known part.
        """
        makeup = conditions.makeup
        counts = (makeup.keys[:, None] == self.solvent_keys) @ self.solvent_counts
        return np.asarray(counts[makeup.parts].min(axis=1))

    def has_seen(self, conditions: Conditions) -> Mask:
        """Whether each row's solute was in the training data, as any salt or stereoisomer."""
        return np.isin(conditions.identities, self.identities)

    def warnings(self, conditions: Conditions) -> Iterator[tuple[Indices, str]]:
        """Rows that are unlike the training data, with the reason that they share."""
        is_far = self.strangeness(conditions) * self.usual_distance > self.far_distance
        kinds, kind = factorise(
            tuple(self._solute_reasons(solute, far))
            for solute, far in zip(conditions.solutes, is_far, strict=True)
        )
        for rows in group_rows(kind[conditions.solute]):
            for reason in kinds[kind[conditions.solute[rows[0]]]]:
                yield rows, reason
        counts = self.solutes_known_in(conditions)[conditions.solvent]
        is_scarce = counts < min(_FEW_SOLUTES, len(self.solutes) / 20)
        coldest, hottest = self.kelvins
        is_outside = (conditions.kelvin < coldest - _TEMPERATURE_MARGIN_K) | (
            conditions.kelvin > hottest + _TEMPERATURE_MARGIN_K
        )
        span = f"{celsius(coldest):.0f} to {celsius(hottest):.0f} °C"
        for applies, reason in (
            (is_scarce & (counts > 0), "little training data in this solvent"),
            (is_scarce & (counts == 0), "no training data in this solvent"),
            (is_outside, f"the temperature is outside that of most training data ({span})"),
        ):
            if applies.any():
                yield np.flatnonzero(applies), reason

    def _solute_reasons(self, solute: Molecule, is_far: bool) -> Iterator[str]:
        elements = set(solute.formula)
        size, (least, most) = solute.parent.GetNumHeavyAtoms(), self.heavy_atoms
        if rare := sorted(elements - _COMMON_ELEMENTS - set(self.elements)):
            yield f"few or no training solutes contain {', '.join(rare)}"
        elif "C" not in elements:
            yield "the solute is inorganic, unlike the training solutes"
        elif not least <= size <= most:
            yield f"the solute has {size} heavy atoms; training solutes have {least} to {most}"
        elif is_far:
            yield "the solute is unlike any training solute"
        if solute.is_salt:
            yield (
                f"a salt or co-crystal: the model saw {self.salt_count} of them and knows only the "
                "kind of counter-ion; masses are of the whole solid"
            )
        elif Chem.GetFormalCharge(solute.parent):
            yield "an ion without its counter-ion: add it to the SMILES after a dot"
        if solute.is_hydrate:
            yield "a hydrate: the model saw few of them; masses include the water"
        if solute.smiles in solute.partners and not solute.is_salt:
            yield "moles are counted as formula units, which hold the compound more than once"


def _spanning(one: list[Number], other: list[Number]) -> list[Number]:
    return [min(one + other), max(one + other)]


def _solute_identities(conditions: Conditions) -> Indices:
    return conditions.identities[first_rows(conditions.solute)]


def _distances(features: Floats, known: Floats, hidden: Mask | bool) -> Floats:
    """The root mean square distance to the nearest known solutes that are not hidden."""
    squared = squared_distances(features, known)
    squared[hidden] = _VERY_FAR
    count = max(min(_NEIGHBOURS, len(known) - 1), 1)
    squared.partition(count - 1, axis=1)
    return np.sqrt(squared[:, :count].clip(0).mean(axis=1))
