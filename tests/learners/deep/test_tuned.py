import numpy as np
import pytest

from solvus.chemistry.molecules import parse_molecule
from solvus.learners import tuned
from solvus.learners.lessons import Lesson
from solvus.learners.structures import represent
from tests.synthetic import SOLUTES

pytest.importorskip("torch")


def test_the_tuned_network_overfits_random_labels_from_graphs_alone():
    graphs = represent("graph", [parse_molecule(text) for text in SOLUTES[:16] * 2])
    values = np.tile(np.random.default_rng(0).normal(size=16), 2)
    table = np.zeros((32, 1), np.float32)
    lesson = Lesson(values, np.ones(32), np.arange(32) >= 16, epochs=200, device="cpu")
    errors = tuned.fit(graphs, table, lesson).predict(graphs, table) - values
    assert np.abs(errors).mean() < 0.25 * np.abs(values).mean()
