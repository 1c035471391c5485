"""Properties from our own small network, and the summary of the molecule that it reads them from.

The network has seen no compound of AqSolDB or BigSolDB. Its logS is one of five linear models, the
one that saw none of the molecule's fold: no compound's own solubility can reach its descriptors.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from solvus.arrays import Floats
from solvus.chemistry.graphs import to_graphs
from solvus.chemistry.molecules import Molecule
from solvus.cosmo.shipped import blocks
from solvus.sampling.folds import fold_of
from solvus.storage.archive import SHIPPED, Archive, read_archive
from solvus.storage.networks import Network

NAMES = (
    "predicted_logs",
    "predicted_logp",
    "predicted_melting_point",
    "predicted_hydration_energy",
    *(f"summary_{index}" for index in range(64)),
)
# What its pooling reads, and so every network that starts from it.
GRAPH_INPUTS = ("atoms", "bonds", "sources", "incoming", "owners", "sizes")


@cache
def shipped_network() -> tuple[Network, Archive]:
    archive = read_archive(SHIPPED / "properties.solvus")
    return Network(archive.members["network.onnx"]), archive


def describe(molecules: Sequence[Molecule]) -> Floats:
    network, archive = shipped_network()
    centres, spreads, heads = (
        archive.members[f"{name}.npy"] for name in ("centres", "spreads", "solubility_heads")
    )
    table = np.empty((len(molecules), len(NAMES)))
    for rows in blocks(np.arange(len(molecules))):
        graphs = to_graphs([molecules[row].parent for row in rows])
        outputs, summary = network.run(**graphs.arrays(archive.manifest["inputs"]))
        head = heads[[fold_of(molecules[row].identity) for row in rows]]
        logs = (summary * head[:, :-1]).sum(axis=1) + head[:, -1]
        table[rows] = np.column_stack(
            [logs, outputs[:, : len(centres)] * spreads + centres, summary]
        )
    return table
