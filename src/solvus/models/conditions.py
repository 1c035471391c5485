"""What a model is asked: rows of a solute, a solvent and a temperature."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from solvus.arrays import Floats, Indices, Mask, factorise, first_rows, group_rows, joint_codes
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import ROOM_K
from solvus.chemistry.units import Amounts, solvent_amounts
from solvus.descriptors.families import describe
from solvus.models.makeup import Makeup
from solvus.sampling.folds import fold_of, short_hash
from solvus.tables.measurements import Measurement

# Optional columns, NaN where the user gives none.
MELTING_POINT = "melting_point_K"
FUSION_ENTHALPY = "fusion_enthalpy_kJ_mol"
# The median slope against warmth in BigSolDB. It is all that a table at one temperature can assume.
TYPICAL_SLOPE = 0.46


def warmth(kelvins: Floats) -> Floats:
    """10 ln(T / 298.15 K), about one for each 30 K. Log solubility is nearly linear in it.

    Over BigSolDB's temperature series a line in ln T fits better than one in 1/T or in T.
    """
    return 10 * np.log(kelvins / ROOM_K)


@dataclass(frozen=True)
class Conditions:
    """Rows that point into lists of distinct solutes and solvents, so each is described once."""

    solutes: Sequence[Molecule]
    solvents: Sequence[Solvent]
    solute: Indices
    solvent: Indices
    kelvin: Floats
    columns: Mapping[str, Floats] = field(default_factory=dict)
    _described: dict[str, Floats] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls,
        solutes: Iterable[Molecule],
        solvents: Iterable[Solvent],
        kelvins: ArrayLike,
        columns: Mapping[str, Floats] | None = None,
    ) -> "Conditions":
        """From one solute and one solvent for each row."""
        distinct_solutes, solute = factorise(solutes)
        distinct_solvents, solvent = factorise(solvents)
        kelvin = np.broadcast_to(np.asarray(kelvins, float), solute.shape)
        return cls(distinct_solutes, distinct_solvents, solute, solvent, kelvin, columns or {})

    def __len__(self) -> int:
        return len(self.solute)

    def take(self, rows: Indices) -> "Conditions":
        solutes, solute = np.unique(self.solute[rows], return_inverse=True)
        solvents, solvent = np.unique(self.solvent[rows], return_inverse=True)
        return Conditions(
            [self.solutes[index] for index in solutes],
            [self.solvents[index] for index in solvents],
            solute,
            solvent,
            self.kelvin[rows],
            {name: values[rows] for name, values in self.columns.items()},
            {family: values[solutes] for family, values in self._described.items()},
        )

    def extended(
        self, solute: Indices, solvents: list[Solvent], kelvins: Floats, columns: dict[str, Floats]
    ) -> "Conditions":
        """With more rows for the same solutes. Other `columns` get their solute's value."""
        distinct, solvent = factorise([*self.solvents, *solvents])
        first_row = first_rows(self.solute)[solute]
        return replace(
            self,
            solvents=distinct,
            solute=np.concatenate([self.solute, solute]),
            solvent=np.concatenate([self.solvent, solvent[len(self.solvents) :]]),
            kelvin=np.concatenate([self.kelvin, kelvins]),
            columns={
                name: np.concatenate([ours, columns.get(name, ours[first_row])])
                for name, ours in self.columns.items()
            },
        )

    def amounts(self) -> tuple[Amounts, Amounts]:
        """A mole of each row's solute and of its solvent, for converting units."""
        solutes = np.array([(each.molar_mass, each.molar_volume) for each in self.solutes])
        solvents = np.empty((2, len(self)))
        for rows in group_rows(self.solvent):
            mole = solvent_amounts(self.solvents[self.solvent[rows[0]]], self.kelvin[rows])
            solvents[0, rows], solvents[1, rows] = mole.grams, mole.millilitres
        return Amounts(*solutes[self.solute].T), Amounts(*solvents)

    def column(self, name: str) -> Floats:
        return self.columns.get(name, np.full(len(self), np.nan))

    def solute_descriptors(self, families: Sequence[str]) -> Floats:
        for family in families:
            if family not in self._described:
                self._described[family] = describe(self.solutes, [family])
        nothing = np.zeros((len(self.solutes), 0))
        return np.hstack([nothing, *(self._described[family] for family in families)])

    def solvent_descriptors(self, families: Sequence[str]) -> Floats:
        """A mixture's are the mean of its parts'."""
        return self.makeup.averaged(self.makeup.descriptors(families))

    @cached_property
    def makeup(self) -> Makeup:
        return Makeup.of(self.solvents)

    @property
    def has_mixtures(self) -> bool:
        return bool(self.makeup.is_mixed.any())

    @property
    def is_water(self) -> Mask:
        return np.array([each.is_water for each in self.solvents], bool)[self.solvent]

    @property
    def is_single_component(self) -> Mask:
        return np.array([each.is_single_component for each in self.solutes], bool)[self.solute]

    def pure_ends(self) -> tuple["Conditions", Indices]:
        """The rows in pure solvents that these lie between, each once, and their places (rows, 2).

        Only the melting data go with them, since other columns may depend on the solvent.
        """
        melting = {name: self.column(name) for name in (MELTING_POINT, FUSION_ENTHALPY)}
        states = np.nan_to_num(np.column_stack([self.solute, self.kelvin, *melting.values()]))
        state = np.unique(states, axis=0, return_inverse=True)[1].reshape(-1, 1)
        parts = self.makeup.parts[self.solvent]
        _, first, ends = np.unique(
            joint_codes(state, parts).ravel(), return_index=True, return_inverse=True
        )
        rows = first // 2
        pure = replace(
            self,
            solvents=self.makeup.liquids,
            solute=self.solute[rows],
            solvent=parts.ravel()[first],
            kelvin=self.kelvin[rows],
            columns={name: values[rows] for name, values in melting.items()},
        )
        return pure, ends.reshape(-1, 2)

    @cached_property
    def solute_keys(self) -> Indices:
        """A number for each distinct solid, the same in every table."""
        return np.array([short_hash(solute.solid_smiles) for solute in self.solutes], np.intp)

    @cached_property
    def solvent_keys(self) -> Indices:
        return np.array([short_hash(each.key) for each in self.solvents], np.intp)

    @cached_property
    def identities(self) -> Indices:
        """Each row's identity as a number. Rows that share one must be held out together."""
        keys = [short_hash(solute.identity) for solute in self.solutes]
        return np.array(keys, np.intp)[self.solute]

    @property
    def folds(self) -> Indices:
        return np.array([fold_of(solute.identity) for solute in self.solutes])[self.solute]

    @property
    def pair(self) -> Indices:
        """Each row's pair of solute and solvent, numbered from zero."""
        codes = self.solute * len(self.solvents) + self.solvent
        return np.unique(codes, return_inverse=True)[1]


def conditions_of(measurements: Sequence[Measurement], columns: Mapping[str, Floats]) -> Conditions:
    """The conditions of some measurements. `columns` are those of their whole table."""
    rows = [each.row for each in measurements]
    return Conditions.of(
        [each.solute for each in measurements],
        [each.solvent for each in measurements],
        [each.kelvin for each in measurements],
        {name: values[rows] for name, values in columns.items()},
    )


@dataclass(frozen=True)
class Dataset:
    """Measured rows to learn from.

    Attributes:
        values: log10 of the mole ratio.
        series: A number for each row; rows of one pair that share it share an error.
    """

    conditions: Conditions
    values: Floats
    series: Indices

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Indices) -> "Dataset":
        return Dataset(self.conditions.take(rows), self.values[rows], self.series[rows])

    def with_columns(self, columns: Mapping[str, Floats]) -> "Dataset":
        joined = {**self.conditions.columns, **columns}
        return replace(self, conditions=replace(self.conditions, columns=joined))


def dataset_of(measurements: Sequence[Measurement], columns: Mapping[str, Floats]) -> Dataset:
    return Dataset(
        conditions_of(measurements, columns),
        np.array([each.log_ratio for each in measurements]),
        factorise((each.series, each.form) for each in measurements)[1],
    )
