"""Networks from a structure to one value. Fitting needs the `deep` extra; predicting does not."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from solvus.arrays import Floats, Mask, group_rows
from solvus.chemistry.conformers import Conformers
from solvus.chemistry.graphs import Graphs
from solvus.chemistry.smiles_tokens import Texts, random_smiles, run_by_width
from solvus.errors import SolvusError, require_among
from solvus.learners.structures import KINDS, Structures, graph_inputs, graphs_of
from solvus.storage.networks import Network

NETWORKS: dict[str, str] = {
    "dmpnn": "graph",
    "attentivefp": "graph",
    "gin": "graph",
    "gine": "graph",
    "gat": "graph",
    "gatv2": "graph",
    "graphsage": "graph",
    "schnet": "conformer",
    "dimenet": "conformer",
    "hamnet": "conformer",
    "transformer_cnn": "smiles",
}
SPELLINGS = 10  # random SMILES that a prediction averages
_CHUNK = 512  # molecules whose arrays are held at once
_BLOCK_ATOMS = 256  # more would push the states out of the processor's cache


@dataclass(frozen=True)
class StructureNetwork:
    """A fitted network.

    Attributes:
        kind: The kind of structure that it reads, as `represent` names it.
        inputs: The names of the arrays that it reads.
        reach: The distance in Å within which atoms form a pair; zero if it reads no pairs.
    """

    network: Network
    kind: str
    inputs: tuple[str, ...]
    reach: float = 0.0

    def predict(self, structures: Structures) -> Floats:
        """One value a molecule, which does not depend on the other molecules; [molecules]."""
        _require_kind(self.kind, structures)
        values = np.empty(len(structures))
        for start in range(0, len(values), _CHUNK):
            rows = np.arange(start, min(start + _CHUNK, len(values)))
            chunk = structures.take(rows)
            values[rows] = self._read(chunk) if isinstance(chunk, Texts) else self._walk(chunk)
        return values

    def _read(self, texts: Texts) -> NDArray:
        spellings = [each for text in texts.smiles() for each in random_smiles(text, SPELLINGS)]
        values = run_by_width(lambda tokens: self.network.run(tokens=tokens)[0], spellings)
        return values.reshape(-1, SPELLINGS).mean(axis=1)

    def _walk(self, structures: Graphs | Conformers) -> NDArray:
        blocks = group_rows(graphs_of(structures).sizes.cumsum() // _BLOCK_ATOMS)
        batches = (graph_inputs(structures.take(rows), self.inputs, self.reach) for rows in blocks)
        return np.concatenate([self.network.run(**batch)[0] for batch in batches])


def fit_network(
    name: str,
    structures: Structures,
    values: Floats,
    weights: Floats,
    is_watched: Mask,
    *,
    epochs: int,
    patience: int,
    seed: int,
    device: str,
    checkpoint: Path | None,
) -> StructureNetwork:
    """Fit one of `NETWORKS` to standardised values, by weighted squared error.

    The watched rows are not trained on: they choose the epoch to keep, and stop the run after
    `patience` epochs without a better one. Without any, the training loss does both.
    """
    require_among("network", [name], list(NETWORKS))
    _require_kind(NETWORKS[name], structures)
    if not len(structures) == len(values) == len(weights) == len(is_watched):
        raise SolvusError("a network needs one value, weight and mark for each structure")
    from solvus.learners.deep import regression

    fitted = regression.fit(
        name,
        structures,
        values,
        weights,
        is_watched,
        regression.Settings(epochs, patience=patience, seed=seed, device=device),
        checkpoint,
    )
    return StructureNetwork(Network(fitted.graph), NETWORKS[name], fitted.inputs, fitted.reach)


def _require_kind(kind: str, structures: Structures) -> None:
    if not isinstance(structures, KINDS[kind]):
        raise SolvusError(f"this network reads structures of the kind {kind!r}")
