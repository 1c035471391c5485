import numpy as np
import pytest

torch = pytest.importorskip("torch")

from solvus.chemistry.molecules import Molecule  # noqa: E402
from solvus.chemistry.smiles_tokens import PADDING, to_tokens  # noqa: E402
from solvus.descriptors import embedding  # noqa: E402
from solvus.learners.deep.transformer import Canonicaliser, pretrained_encoder  # noqa: E402


def test_the_decoder_cannot_see_the_characters_that_it_predicts():
    tokens = torch.tensor(to_tokens(["OCC", "OCC"]))
    logits = Canonicaliser()(tokens, torch.tensor(to_tokens(["CCO", "CCN"])))
    torch.testing.assert_close(logits[0, :3], logits[1, :3])
    assert not torch.allclose(logits[0, 3], logits[1, 3])


def test_the_shipped_weights_and_graph_are_one_encoder_that_ignores_padding():
    smiles = ["CC(=O)Nc1ccc(O)cc1", "O", "C" * 60]
    tokens = to_tokens(smiles)
    states = pretrained_encoder()(torch.tensor(tokens)).numpy()
    means = states.sum(axis=1) / np.sum(tokens != PADDING, axis=1, keepdims=True)
    described = embedding.describe([Molecule(text) for text in smiles])
    assert described[:, : means.shape[1]] == pytest.approx(means, abs=1e-4)
