"""What a recipe's learner sees of each row, and the scale on which it learns."""

from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats, first_rows
from solvus.descriptors.families import descriptor_names
from solvus.models.conditions import TYPICAL_SLOPE, Conditions, warmth
from solvus.models.mechanistic import FEATURES, FOREST_FEATURES, Cosmo


@dataclass(frozen=True)
class Inputs:
    """A recipe's inputs, with its column patterns resolved against a table.

    Attributes:
        features: Columns that vary from row to row.
        counts_grams: Whether the table's unit counts the solute, and the solvent, by mass.
        for_forest: Whether COSMO gives the further columns that help a learner other than a kernel.
    """

    families: list[str]
    solute_columns: list[str]
    solvent_columns: list[str]
    features: list[str]
    cosmo: Cosmo | None
    counts_grams: list[bool]
    for_forest: bool = False

    @property
    def columns(self) -> list[str]:
        """The columns that a table needs for this model."""
        return [*self.features, *self.solute_columns, *self.solvent_columns]

    @property
    def solvent_families(self) -> list[str]:
        return [family for family in self.families if family not in ("solid", "fusion")]

    def offset(self, conditions: Conditions) -> Floats:
        """log10 mole ratio, less the value that is learned.

        Learning in the table's own unit lets a feature in that unit stand in for the target.
        """
        return TYPICAL_SLOPE * warmth(conditions.kelvin) - self.unit_shift(conditions)

    def unit_shift(self, conditions: Conditions) -> Floats:
        solutes = np.log10([each.molar_mass for each in conditions.solutes])[conditions.solute]
        solvents = np.log10([each.molar_mass for each in conditions.solvents])
        return self.counts_grams[0] * solutes - self.counts_grams[1] * solvents[conditions.solvent]

    def solutes(self, conditions: Conditions) -> Floats:
        """(solutes, descriptors). A ready-made column is read from a solute's first row."""
        first = first_rows(conditions.solute)
        blocks = [conditions.solute_descriptors(self._with_moments(self.families))]
        return np.column_stack(
            blocks + [conditions.columns[name][first] for name in self.solute_columns]
        )

    def solvents(self, conditions: Conditions) -> Floats:
        first = first_rows(conditions.solvent)
        blocks = [conditions.solvent_descriptors(self._with_moments(self.solvent_families))]
        return np.column_stack(
            blocks + [conditions.columns[name][first] for name in self.solvent_columns]
        )

    def covariates(self, conditions: Conditions) -> Floats:
        """(rows, covariates): the features, then any mechanistic predictions."""
        blocks = [
            np.zeros((len(conditions), 0)),
            *(conditions.columns[name] for name in self.features),
        ]
        if self.cosmo:
            blocks.append(self.cosmo.features(conditions, self.offset, self.for_forest))
        return np.column_stack(blocks)

    def table(self, conditions: Conditions) -> Floats:
        """Everything side by side, (rows, names)."""
        return np.column_stack(
            [
                self.solutes(conditions)[conditions.solute],
                self.solvents(conditions)[conditions.solvent],
                self.covariates(conditions),
                conditions.kelvin,
            ]
        )

    @property
    def names(self) -> list[str]:
        return [
            *(f"solute {name}" for name in descriptor_names(self._with_moments(self.families))),
            *self.solute_columns,
            *(
                f"solvent {name}"
                for name in descriptor_names(self._with_moments(self.solvent_families))
            ),
            *self.solvent_columns,
            *self.features,
            *(FEATURES if self.cosmo else ()),
            *(FOREST_FEATURES if self.cosmo and self.for_forest else ()),
            "temperature",
        ]

    def _with_moments(self, families: list[str]) -> list[str]:
        return list(dict.fromkeys([*families, "sigma_moments"])) if self.cosmo else families
