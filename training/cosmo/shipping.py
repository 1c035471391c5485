"""Writing a trained graph network into the package."""

from typing import Any

import numpy as np
import torch

from solvus.learners.deep.examples import GraphExamples, input_names
from solvus.learners.deep.export import export_onnx
from solvus.storage.archive import SHIPPED, write_archive


def ship(name: str, network: torch.nn.Module, examples: GraphExamples, **provenance: Any) -> None:
    graph = export_onnx(network, examples.batch(np.arange(8)))
    manifest = {"inputs": input_names(network), "molecules": len(examples), **provenance}
    write_archive(SHIPPED / f"{name}.solvus", manifest, {"network.onnx": graph})
