"""What the default model asks of a solute, estimated in one pass of one network.

It stands in for five slower families and for the aqueous consensus. Neither it nor the models that
taught it have seen a solute on which the default model is trained or tested.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.graphs import Graphs, to_graphs
from solvus.chemistry.molecules import Molecule
from solvus.cosmo.shipped import blocks
from solvus.descriptors import formula_unit, functional_groups, physchem, sigma_moments
from solvus.descriptors.properties import GRAPH_INPUTS
from solvus.storage.archive import SHIPPED, read_archive
from solvus.storage.networks import Network

PARTS = {
    "physchem": physchem.NAMES,
    "functional_groups": functional_groups.NAMES,
    "sigma_moments": sigma_moments.NAMES,
    "crystal": ("melting_point", "fusion_enthalpy", "ln_ideal_solubility"),
    "solvation": ("logp", "hydration_energy"),
    "water": ("log_molar_solubility",),
}
NAMES = tuple(f"sketched_{name}" for names in PARTS.values() for name in names)
PART_OF = np.array([part for part, names in PARTS.items() for _ in names])
PATH = SHIPPED / "sketch.solvus"
_IS_COUNT = PART_OF == "functional_groups"


@dataclass(frozen=True)
class Sketcher:
    """`span` holds the lowest and highest label of each output, beyond which none may stray."""

    network: Network
    centres: Floats
    spreads: Floats
    span: Floats

    def __call__(self, graphs: Graphs, table: Floats) -> Floats:
        [outputs] = self.network.run(**graphs.arrays(GRAPH_INPUTS), table=table)
        values = np.clip(outputs * self.spreads + self.centres, *self.span)
        return np.where(_IS_COUNT, values.round(), values)


def solid_table(molecules: Sequence[Molecule]) -> Floats:
    return np.arcsinh(np.array(formula_unit.describe(molecules), np.float32))


@cache
def _shipped() -> Sketcher:
    members = read_archive(PATH).members
    arrays = (members[f"{name}.npy"] for name in ("centres", "spreads", "span"))
    return Sketcher(Network(members["network.onnx"]), *arrays)


def describe(molecules: Sequence[Molecule]) -> Floats:
    table = np.empty((len(molecules), len(NAMES)))
    for rows in blocks(np.arange(len(molecules))):
        block = [molecules[row] for row in rows]
        table[rows] = _shipped()(to_graphs([each.parent for each in block]), solid_table(block))
    return table
