"""What a report says of its inputs."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from solvus.chemistry.molecules import Molecule


@dataclass(frozen=True)
class Dossier:
    """`measurements` are as the user wrote them, each with a `note` of any doubt."""

    name: str
    molecule: Molecule
    facts: Mapping[str, str]
    measurements: pl.DataFrame
