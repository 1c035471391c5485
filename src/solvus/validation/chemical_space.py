"""Principal components of a reference library, and a model's solutes projected into them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule
from solvus.descriptors.families import describe, descriptor_names
from solvus.errors import SolvusError
from solvus.learners.scaling import Scaler
from solvus.models.domain import Domain
from solvus.storage.archive import SHIPPED, read_archive
from solvus.storage.parts import put_together

APPROVED_DRUGS = SHIPPED / "approved_drugs.space"
FAMILIES = ("physchem",)
_COMPONENTS = 10


@dataclass(frozen=True)
class ChemicalSpace:
    """Principal components of standardised descriptors.

    Attributes:
        loadings: (descriptors, components), and `explained` each component's share of the variance.
        coordinates: The library on the first two components.
    """

    name: str
    scaler: Scaler
    centre: Floats
    loadings: Floats
    explained: Floats
    coordinates: Floats

    @classmethod
    def of(cls, name: str, library: Sequence[Molecule]) -> "ChemicalSpace":
        if len(library) < 3:
            raise SolvusError(
                f"a reference library needs 3 or more structures; {name} has {len(library)}"
            )
        features = describe(library, FAMILIES)
        scaler = Scaler.fit(features)
        scaled = scaler(features)
        centred = scaled - scaled.mean(axis=0)
        _, sizes, axes = np.linalg.svd(centred, full_matrices=False)
        # The sign of an axis is arbitrary; heavier molecules go right and up.
        loadings = (axes * np.where(axes[:, :1] < 0, -1, 1))[:_COMPONENTS].T
        explained = (sizes**2 / (sizes**2).sum())[:_COMPONENTS]
        return cls(
            name,
            scaler,
            scaled.mean(axis=0),
            loadings,
            explained,
            (centred @ loadings[:, :2]).round(2),
        )

    @classmethod
    def approved_drugs(cls) -> "ChemicalSpace":
        archive = read_archive(APPROVED_DRUGS)
        classes = {"ChemicalSpace": cls, "Scaler": Scaler}
        return put_together(archive.manifest["space"], archive.members, classes.__getitem__)

    def project(self, domain: Domain) -> Floats:
        """A model's training solutes on the first two components."""
        names = [name.removeprefix("sketched_") for name in descriptor_names(domain.families)]
        columns = [names.index(name) for name in descriptor_names(FAMILIES)]
        features = domain.scaler.undo(domain.solutes)[:, columns]
        return (self.scaler(features) - self.centre) @ self.loadings[:, :2]
