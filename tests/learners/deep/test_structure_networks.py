import pickle
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("torch_geometric")

from solvus.chemistry.molecules import Molecule  # noqa: E402
from solvus.chemistry.smiles_tokens import random_smiles, to_tokens  # noqa: E402
from solvus.errors import SolvusError  # noqa: E402
from solvus.learners.deep import regression  # noqa: E402
from solvus.learners.deep.dmpnn import DMPNN  # noqa: E402
from solvus.learners.deep.examples import input_names, run_network, to_tensors  # noqa: E402
from solvus.learners.networks import (  # noqa: E402
    NETWORKS,
    SPELLINGS,
    StructureNetwork,
    fit_network,
)
from solvus.learners.structures import graph_inputs, represent  # noqa: E402
from solvus.storage.networks import Network  # noqa: E402

TRAINING = ("CCO", "c1ccccc1", "CC(=O)O", "CCCCN", "ClCCl", "c1ccncc1O", "CS(C)=O", "FC1CC1")
VALUES = np.array([1.2, -1.0, 0.3, -0.4, -1.6, 1.5, 0.6, -0.6])
C60 = (
    "c12c3c4c5c1c1c6c7c2c2c8c3c3c9c4c4c%10c5c5c1c1c6c6c%11c7c2c2c7c8c3c3c8c9c4c4c9c%10c5c5c1c1"
    "c6c6c%11c2c2c7c3c3c8c4c4c9c5c1c1c6c2c3c41"
)
PEPTIDE = "N" + "[C@@H](Cc1ccccc1)C(=O)N[C@@H](CO)C(=O)N" * 15
SMALL = ("O", "C", "[Na+]", "[H][H]", "C[N+](C)(C)C", "C[Se]C", "N->[Pt](<-N)(Cl)Cl", "[U]")
AWKWARD = (*SMALL, "FS(F)(F)(F)(F)F", C60, "C" * 200, PEPTIDE)
OPTIONS = {"patience": 100, "seed": 0, "device": "auto", "checkpoint": None}
each_network = pytest.mark.parametrize("name", NETWORKS)


@cache
def structures(kind, smiles=TRAINING):
    return represent(kind, [Molecule(text) for text in smiles])


@cache
def fitted(name):
    kind, settings = NETWORKS[name], regression.Settings(epochs=80)
    rows = (structures(kind), VALUES, np.ones(8), np.zeros(8, bool))
    result = regression.fit(name, *rows, settings, None)
    return result.module, StructureNetwork(Network(result.graph), kind, result.inputs, result.reach)


@each_network
def test_a_network_must_overfit(name):
    errors = fitted(name)[1].predict(structures(NETWORKS[name])) - VALUES
    assert np.sqrt(np.mean(errors**2)) < 0.25


@each_network
def test_onnx_equals_torch_on_other_molecules(name):
    module, network = fitted(name)
    smiles = (*SMALL, "CC(=O)Nc1ccc(O)cc1", "CC(C)(C)c1ccccc1")
    unseen = structures(network.kind, smiles)
    if network.kind == "smiles":
        spellings = [each for text in smiles for each in random_smiles(text, SPELLINGS)]
        batch = {"tokens": to_tokens(spellings)}
    else:
        batch = graph_inputs(unseen, network.inputs, network.reach, rounded=True)
    with torch.no_grad():
        expected = run_network(module, to_tensors(batch)).view(len(smiles), -1).mean(1)
    assert network.predict(unseen) == pytest.approx(expected.numpy(), rel=1e-4, abs=1e-4)


@each_network
def test_awkward_molecules_give_finite_values_whatever_their_company(name):
    network = fitted(name)[1]
    awkward = structures(network.kind, AWKWARD)
    rows = np.arange(len(awkward))
    alone = np.concatenate([network.predict(awkward.take(row)) for row in rows[:, None]])
    assert np.isfinite(alone).all()
    # Text costs ten passes, so fewer molecules stand beside it.
    crowd = np.random.default_rng(0).integers(9, size=30 if network.kind == "smiles" else 1000)
    order = np.concatenate([crowd, rows[::-1]])
    assert network.predict(awkward.take(order)) == pytest.approx(alone[order], rel=1e-5, abs=1e-5)
    assert network.predict(awkward.take(rows[:0])).shape == (0,)


@pytest.mark.parametrize("name", [name for name, kind in NETWORKS.items() if kind == "conformer"])
def test_a_3d_network_reads_shape_but_not_orientation(name):
    network, conformers = fitted(name)[1], structures("conformer")
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0].astype(np.float32)
    turned = replace(conformers, positions=conformers.positions @ rotation)
    stretched = replace(conformers, positions=conformers.positions * 1.3)
    values = network.predict(conformers)
    assert network.predict(turned) == pytest.approx(values, abs=1e-4)
    assert network.predict(stretched) != pytest.approx(values, abs=1e-4)


def test_the_gradient_by_gathering_is_that_of_autograd():
    graphs = structures("graph", (*TRAINING, *SMALL))
    batch = to_tensors(graph_inputs(graphs, input_names(DMPNN), 0, rounded=True))
    network = DMPNN()
    gathered, automatic = (
        torch.autograd.grad(run_network(network.train(mode), batch).sum(), [*network.parameters()])
        for mode in (True, False)
    )
    torch.testing.assert_close(gathered, automatic)


def test_weights_count_and_watched_rows_are_not_trained_on():
    ethanol = structures("graph", ("CCO",) * 3)
    rows = (np.array([1.0, -1.0, 50.0]), np.array([3.0, 1.0, 1.0]), np.array([False, False, True]))
    # The watched row picks the epoch of the highest value, which is at most a slight overshoot.
    network = fit_network("dmpnn", ethanol, *rows, epochs=60, **OPTIONS)
    assert 0.45 < network.predict(ethanol)[0] < 0.9


@pytest.mark.parametrize("name", ["gin", "transformer_cnn"])
def test_a_checkpoint_gives_back_the_same_network(name, tmp_path):
    rows = (structures(NETWORKS[name]), VALUES, np.ones(8), np.arange(8) < 2)
    options = OPTIONS | {"checkpoint": tmp_path / "run", "epochs": 2}
    first = fit_network(name, *rows, **options)
    written = options["checkpoint"].stat().st_mtime_ns
    assert fit_network(name, *rows, **options) == first
    assert options["checkpoint"].stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("name", "count", "watched", "message"),
    [
        ("dmpn", 8, 0, "did you mean 'dmpnn'"),
        ("schnet", 8, 0, "kind 'conformer'"),
        ("gin", 7, 0, "one value"),
        ("gin", 8, 8, "not held back"),
    ],
)
def test_a_fit_that_cannot_work_says_why(name, count, watched, message):
    rows = (structures("graph"), VALUES[:count], np.ones(8), np.arange(8) < watched)
    with pytest.raises(SolvusError, match=message):
        fit_network(name, *rows, epochs=1, **OPTIONS)


def test_without_torch_a_network_predicts_and_a_fit_names_the_extra():
    script = """
import pickle, sys
sys.modules["torch"] = None
from solvus.learners.networks import fit_network
network, conformers, ones = pickle.load(sys.stdin.buffer)
print(network.predict(conformers)[0], flush=True)
fit_network("dimenet", conformers, ones, ones, ones < 0,
            epochs=1, patience=1, seed=0, device="cpu", checkpoint=None)
"""
    network, conformers = fitted("dimenet")[1], structures("conformer")
    sent = pickle.dumps((network, conformers, np.ones(8)))
    done = subprocess.run([sys.executable, "-c", script], input=sent, capture_output=True)
    assert float(done.stdout) == network.predict(conformers)[0]
    assert b'pip install ".[deep]"' in done.stderr
