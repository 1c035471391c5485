from dataclasses import dataclass, replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from solvus.errors import SolvusError  # noqa: E402
from solvus.learners.deep.training import Settings, mean_loss, train  # noqa: E402

SETTINGS = Settings(epochs=8, batch_size=16, learning_rate=0.05)


@dataclass
class Points:
    """y = slope * x, which is not a graph: the loop takes any named arrays."""

    slope: float

    def __len__(self):
        return 50

    def batch(self, rows):
        x = np.linspace(-1, 1, 50)[rows, None]
        return {"x": x, "y": self.slope * x}


class Line(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = torch.nn.Sequential(
            torch.nn.Linear(1, 8), torch.nn.Dropout(0.1), torch.nn.Linear(8, 1)
        )

    def forward(self, x):
        return self.layers(x)


def squared_error(output, batch):
    return (output - batch["y"]).square().mean()


def weights(trained):
    return torch.nn.utils.parameters_to_vector(trained.network.parameters())


def test_the_seed_alone_decides_the_weights():
    state = torch.random.get_rng_state()
    first, again, other = (
        weights(train(Line, squared_error, Points(2), None, replace(SETTINGS, seed=seed)))
        for seed in (1, 1, 2)
    )
    assert torch.equal(first, again) and not torch.equal(first, other)
    assert torch.equal(state, torch.random.get_rng_state())


def test_early_stopping_returns_the_best_epoch():
    settings = replace(SETTINGS, epochs=200, patience=3)
    trained = train(Line, squared_error, Points(2), Points(0.7), settings)
    assert len(trained.losses) == np.argmin(trained.losses) + 4 < 200
    loss = mean_loss(trained.network, squared_error, Points(0.7), settings)
    assert loss == pytest.approx(min(trained.losses))


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    calls = []

    def interrupted(output, batch):
        calls.append(None)
        if len(calls) == 35:
            raise KeyboardInterrupt
        return squared_error(output, batch)

    problem = (Points(2), Points(2), SETTINGS)
    with pytest.raises(KeyboardInterrupt):
        train(Line, interrupted, *problem, tmp_path / "checkpoint")
    resumed = train(Line, interrupted, *problem, tmp_path / "checkpoint")
    unbroken = train(Line, squared_error, *problem)
    assert len(calls) == 35 + 4 * 8  # four epochs were left, each of eight batches
    assert resumed.losses == unbroken.losses
    assert torch.equal(weights(resumed), weights(unbroken))


@pytest.mark.parametrize(("slope", "seed"), [(3, 0), (2, 1)])
def test_a_checkpoint_of_another_run_is_refused(tmp_path, slope, seed):
    path = tmp_path / "checkpoint"
    train(Line, squared_error, Points(2), None, SETTINGS, path)
    with pytest.raises(SolvusError, match="other data, settings or network"):
        train(Line, squared_error, Points(slope), None, replace(SETTINGS, seed=seed), path)


@pytest.mark.parametrize(
    ("slope", "changes", "message"),
    [(np.nan, {}, "diverged"), (2, {"device": "abacus"}, "device"), (2, {"epochs": 0}, "epoch")],
)
def test_a_run_that_cannot_work_says_why(slope, changes, message):
    with pytest.raises(SolvusError, match=message):
        train(Line, squared_error, Points(slope), None, replace(SETTINGS, **changes))
