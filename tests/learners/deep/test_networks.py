import numpy as np
import pytest
from rdkit import Chem

torch = pytest.importorskip("torch")

from solvus.chemistry.graphs import to_graphs  # noqa: E402
from solvus.cosmo import SIGMA  # noqa: E402
from solvus.learners.deep import examples as batching  # noqa: E402
from solvus.learners.deep.export import export_onnx  # noqa: E402
from solvus.learners.deep.fusion_network import FusionNetwork, fusion_loss  # noqa: E402
from solvus.learners.deep.surface_network import SurfaceNetwork, surface_loss  # noqa: E402
from solvus.learners.deep.training import Settings, train  # noqa: E402
from solvus.storage.networks import Network  # noqa: E402

SMILES = ["CCO", "Nc1ccccc1Cl", "O", "CC(C)(C)C(=O)OC", "N#CCS"]
GRAPHS = to_graphs([Chem.MolFromSmiles(text) for text in SMILES])
ALL = np.arange(len(SMILES))
SETTINGS = Settings(epochs=300, learning_rate=0.01, weight_decay=0.0)


def predict(network, examples, rows=ALL):
    with torch.no_grad():
        outputs = batching.run_network(network, batching.to_tensors(examples.batch(rows)))
    return [output.numpy() for output in outputs]


def test_the_surface_network_overfits():
    centres = np.stack([GRAPHS.numbers % 5 - 2, -GRAPHS.hydrogens], axis=1) * 0.004
    counts = np.stack([np.ones(len(centres)), GRAPHS.hydrogens], axis=1)
    histograms = counts[..., None] * np.exp(-(((SIGMA - centres[..., None]) / 0.003) ** 2))
    volumes = np.array([70.0, 150, 25, 160, 90])
    examples = batching.GraphExamples(GRAPHS, {"volumes": volumes}, {"histograms": histograms})
    trained = train(lambda: SurfaceNetwork(32, 2), surface_loss, examples, None, SETTINGS)
    predicted, shares = predict(trained.network, examples)
    assert np.abs(predicted - histograms).sum() < 0.1 * histograms.sum()
    np.testing.assert_allclose(np.bincount(GRAPHS.owners, shares), volumes, rtol=0.02)


def test_the_fusion_network_overfits_despite_missing_labels():
    labels = {
        "melting_points": np.array([160.0, 480, 273, 350, np.nan]),
        "entropies": np.array([31.0, np.nan, 22, 90, 60]),
    }
    examples = batching.GraphExamples(GRAPHS, labels)
    trained = train(lambda: FusionNetwork(32, 2, 0.0), fusion_loss, examples, None, SETTINGS)
    for predicted, wanted in zip(predict(trained.network, examples), labels.values(), strict=True):
        known = ~np.isnan(wanted)
        np.testing.assert_allclose(predicted[known], wanted[known], rtol=0.02)


@pytest.mark.parametrize("build", [SurfaceNetwork, FusionNetwork])
def test_onnx_agrees_with_pytorch_on_other_batches(build):
    pytest.importorskip("onnx")
    torch.manual_seed(0)
    network, examples = build(16, 2).eval(), batching.GraphExamples(GRAPHS)
    exported = Network(export_onnx(network, examples.batch(ALL[:2])))
    for rows in (ALL, ALL[2:3]):  # water alone has no edge
        outputs = exported.run(**GRAPHS.take(rows).arrays(batching.input_names(network)))
        for ours, theirs in zip(outputs, predict(network, examples, rows), strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-6)
