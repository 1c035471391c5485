"""The measured rows of one assay."""

from dataclasses import dataclass, fields, replace

import numpy as np

from solvus.arrays import Floats, Indices, factorise
from solvus.chemistry.molecules import Molecule
from solvus.models.assay.endpoint import Endpoint
from solvus.tables.plates import Wells


@dataclass(frozen=True)
class Rows:
    """One entry for each measurement.

    Attributes:
        molecule: Its place among the assay's molecules.
        identities, scaffolds: Numbers that are the same in every table.
        bounds: -1 where the truth is below the value, 1 where it is above, else 0.
        uncertainties: Stated standard deviations, else zero.
        features: The user's own columns, (rows, columns).
    """

    molecule: Indices
    identities: Indices
    scaffolds: Indices
    values: Floats
    bounds: Indices
    uncertainties: Floats
    features: Floats

    def __len__(self) -> int:
        return len(self.values)

    @property
    def arrays(self) -> list[np.ndarray]:
        return [getattr(self, each.name) for each in fields(self)]

    def take(self, rows: Indices) -> "Rows":
        return Rows(*(values[rows] for values in self.arrays))

    def censored_at(self, endpoint: Endpoint) -> "Rows":
        """With each value at or beyond one of the assay's limits as a bound at that limit."""
        values, bounds = endpoint.within_limits(self.values), self.bounds
        for side, limit in ((-1, endpoint.lower_limit), (1, endpoint.upper_limit)):
            bounds = np.where((bounds == 0) & (values == limit), side, bounds)
        return replace(self, values=values, bounds=bounds)

    def errors(self, predictions: Floats) -> Floats:
        """A prediction on the right side of a bound has no error."""
        errors = predictions - self.values
        return np.where(errors * self.bounds > 0, 0.0, errors)


@dataclass(frozen=True)
class Assay:
    endpoint: Endpoint
    molecules: list[Molecule]
    rows: Rows
    feature_names: list[str]
    wells: Wells | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def joined(self, other: "Assay") -> "Assay":
        """With the rows of another table of the same endpoint after its own."""
        molecules, places = factorise([*self.molecules, *other.molecules])
        _, *arrays = map(np.concatenate, zip(self.rows.arrays, other.rows.arrays, strict=True))
        molecule = np.concatenate(
            [self.rows.molecule, places[len(self.molecules) + other.rows.molecule]]
        )
        wells = self.wells.joined(other.wells) if self.wells and other.wells else None
        return Assay(self.endpoint, molecules, Rows(molecule, *arrays), self.feature_names, wells)
