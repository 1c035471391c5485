"""A trained network as an ONNX graph, which the base install can run without PyTorch."""

import io
import warnings
from collections.abc import Mapping

import torch
from numpy.typing import NDArray

from solvus.errors import require_extra
from solvus.learners.deep.examples import input_names, to_tensors


def export_onnx(network: torch.nn.Module, example: Mapping[str, NDArray]) -> bytes:
    """Trace the network on an example batch. Every axis of every input may vary afterwards."""
    require_extra("onnx", "deep")
    names = input_names(network)
    batch = to_tensors(example)
    axes = {name: {axis: f"{name}{axis}" for axis in range(batch[name].ndim)} for name in names}
    graph = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs another package.
        warnings.simplefilter("ignore", DeprecationWarning)
        # PyTorch Geometric's layers check their inputs' sizes, which a trace leaves out.
        warnings.filterwarnings(
            "ignore", category=torch.jit.TracerWarning, module="torch_geometric"
        )
        torch.onnx.export(
            network.eval(),
            tuple(batch[name] for name in names),
            graph,  # type: ignore[arg-type]
            input_names=names,
            dynamic_axes=axes,
            opset_version=18,
            dynamo=False,
        )
    return graph.getvalue()
