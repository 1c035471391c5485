"""The directed message-passing network of Yang et al. 2019, known from chemprop."""

from typing import Any

import torch
from torch import Tensor, nn

from solvus.chemistry.graphs import ATOM_WIDTH, BOND_WIDTH
from solvus.learners.deep.readout import Head, Regressor, pool

WIDTH = 200
DEPTH = 5


class _SumRows(torch.autograd.Function):
    """y_r = Σ_c x[table[r, c]]. The gradient is the same sum by `readers`, so nothing scatters."""

    @staticmethod
    def forward(context: Any, values: Tensor, table: Tensor, readers: Tensor) -> Tensor:
        context.readers = readers
        return nn.functional.embedding_bag(table, values.detach(), mode="sum")

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return nn.functional.embedding_bag(context.readers, gradient, mode="sum"), None, None


class DMPNN(Regressor):
    """m_vw = relu(W [x_v, b_vw] + U Σ_{k≠w} m_kv), from m = 0; h_v = relu(V [x_v, Σ_k m_kv]).

    W and U have no bias, so the filler's edges stay zero and can pad the sums.
    """

    learning_rate = 2e-3

    def __init__(self) -> None:
        super().__init__()
        self.start = nn.Linear(ATOM_WIDTH + BOND_WIDTH, WIDTH, bias=False)
        self.relay = nn.Linear(WIDTH, WIDTH, bias=False)
        self.finish = nn.Linear(ATOM_WIDTH + WIDTH, WIDTH)
        self.head = Head(WIDTH)

    def forward(
        self,
        atoms: Tensor,
        bonds: Tensor,
        sources: Tensor,
        feeding: Tensor,
        incoming: Tensor,
        owners: Tensor,
        sizes: Tensor,
    ) -> Tensor:
        first = self.start(torch.cat([atoms.index_select(0, sources), bonds], dim=1))
        fed = entered = None
        if torch.is_grad_enabled() and self.training:
            # Edge a feeds edge b exactly when b's reverse feeds a's.
            reverse = torch.arange(len(bonds), device=bonds.device) ^ 1
            fed, entered = feeding[reverse] ^ 1, sources[reverse, None]
        messages = first.relu()
        for _ in range(DEPTH - 1):
            gathered = _sum_rows(messages, feeding, fed)
            messages = torch.addmm(first, gathered, self.relay.weight.T).relu_()
        received = _sum_rows(messages, incoming, entered)
        states = self.finish(torch.cat([atoms.to(received.dtype), received], dim=1)).relu_()
        return self.head(pool(states, owners, sizes))


def _sum_rows(values: Tensor, table: Tensor, readers: Tensor | None) -> Tensor:
    if readers is None:
        return nn.functional.embedding(table, values).sum(1)
    return _SumRows.apply(values, table, readers)
