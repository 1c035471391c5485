"""The shipped network of logP and melting point, fine-tuned. It reads a graph and a table."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from solvus.arrays import Floats, batches
from solvus.chemistry.graphs import Graphs
from solvus.descriptors.properties import GRAPH_INPUTS
from solvus.learners.lessons import Lesson
from solvus.storage.networks import Network

_BLOCK = 32
_HUBER_WIDTH = 0.25  # where the robust loss turns from squared to absolute error


@dataclass(frozen=True)
class TunedNetwork:
    network: Network

    def predict(self, graphs: Graphs, table: Floats) -> Floats:
        blocks = (np.arange(len(table))[rows] for rows in batches(len(table), _BLOCK))
        return np.concatenate(
            [
                self.network.run(**graphs.take(rows).arrays(GRAPH_INPUTS), table=table[rows])[0]
                for rows in blocks
            ]
        )


def fit(graphs: Graphs, table: Floats, lesson: Lesson) -> TunedNetwork:
    from solvus.learners.deep.examples import GraphExamples
    from solvus.learners.deep.export import export_onnx
    from solvus.learners.deep.property_network import (
        TunedRegressor,
        pretrained_pooling,
        tuning_loss,
    )
    from solvus.learners.deep.training import Settings, train

    examples = GraphExamples(
        graphs, {"table": table, "values": lesson.values, "weights": lesson.weights}
    )
    fitted, watched = map(examples.take, lesson.parts)
    settings = Settings(
        epochs=lesson.epochs,
        batch_size=int(np.clip(len(fitted) // 60, 16, 128)),
        learning_rate=1e-3,
        weight_decay=0.1,
        patience=lesson.patience,
        seed=lesson.seed,
        device=lesson.device,
        mixed_precision=True,
    )
    build = partial(TunedRegressor, pretrained_pooling(), table.shape[1])
    network = train(
        build,
        partial(tuning_loss, 100.0 if lesson.has_classes else _HUBER_WIDTH),
        fitted,
        watched,
        settings,
        lesson.checkpoint,
    ).network
    return TunedNetwork(Network(export_onnx(network, examples.batch(np.arange(4)))))
