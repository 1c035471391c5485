"""The model of one assay: a consensus, its calibration, and what it was trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from solvus.arrays import Floats
from solvus.models.assay.calibration import Calibration, Verdict
from solvus.models.assay.endpoint import Endpoint
from solvus.models.assay.members import FittedMember
from solvus.models.assay.plates import PlateEncoder
from solvus.models.assay.representations import Fresh
from solvus.models.conditions import Conditions
from solvus.models.domain import Domain
from solvus.tables.plates import Wells


@dataclass(frozen=True, repr=False)
class AssayModel:
    """It answers for its own endpoint only.

    Attributes:
        about: The name, provenance and credit, and how each member did.
        columns: The columns of numbers that a table must have for this model.
        group: With plate features, the column that names the plate.
    """

    endpoint: Endpoint
    members: Sequence[FittedMember]
    calibration: Calibration
    domain: Domain
    about: dict[str, Any] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    plates: PlateEncoder | None = None
    group: str = ""

    def __repr__(self) -> str:
        return f"<solvus model {self.about.get('name', '')!r} of {self.endpoint.name!r}>"

    def by_member(self, conditions: Conditions, wells: Wells | None = None) -> Floats:
        """(members, rows). Without `wells`, each row is on an unknown plate."""
        blocks = [np.zeros((len(conditions), 0)), *map(conditions.column, self.columns)]
        if self.plates:
            blocks.append(self.plates(wells or Wells.unknown(len(conditions))))
        known, columns = Fresh(conditions.solutes), np.column_stack(blocks)
        return np.array([each.predict(known, conditions.solute, columns) for each in self.members])

    def verdict(self, conditions: Conditions, wells: Wells | None = None) -> Verdict:
        return Verdict.of(self.by_member(conditions, wells), self.calibration, self.endpoint)
