"""Running a stored ONNX graph: a network or a tree ensemble."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from solvus.errors import SolvusError

# ONNX Runtime reports to its maker over the network unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@dataclass(frozen=True)
class Network:
    """An ONNX graph, compiled on first use. One thread: work is spread over processes."""

    graph: bytes = field(repr=False)

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # in case the caller imported it first
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            return onnxruntime.InferenceSession(self.graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors have no common base
            raise SolvusError("the model file holds a damaged network") from error

    def run(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """The graph's outputs, in order, for its named inputs."""
        return list(self._session.run(None, inputs))

    def __getstate__(self) -> dict[str, Any]:
        return {"graph": self.graph}
