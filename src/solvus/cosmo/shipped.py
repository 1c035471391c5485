"""Running a shipped graph network."""

from functools import cache

from numpy.typing import NDArray

from solvus.chemistry.graphs import Graphs
from solvus.storage.archive import SHIPPED, read_archive
from solvus.storage.networks import Network

_BLOCK = 32  # more molecules would push the atoms' states out of the processor's cache


def blocks(rows: NDArray) -> list[NDArray]:
    """The rows of a batch of molecules, in the portions in which a network runs fastest."""
    return [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]


def run_shipped(name: str, graphs: Graphs) -> list[NDArray]:
    network, inputs = _load(name)
    return network.run(**graphs.arrays(inputs))


@cache
def _load(name: str) -> tuple[Network, list[str]]:
    archive = read_archive(SHIPPED / f"{name}.solvus")
    return Network(archive.members["network.onnx"]), archive.manifest["inputs"]
