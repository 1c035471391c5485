"""Transformer-CNN (Karpov et al. 2020), on the shipped encoder."""

import torch
from torch import Tensor, nn

from solvus.chemistry.smiles_tokens import PADDING
from solvus.learners.deep.readout import Regressor
from solvus.learners.deep.transformer import WIDTH, pretrained_encoder

_KERNELS = (*range(1, 11), 15, 20)
_FILTERS = (100, *[200] * 4, *[100] * 5, 160, 160)
_HIDDEN = 512
_DROPOUT = 0.25


class TransformerCNN(Regressor):
    """z = relu(W [max_t relu(conv_k(encoder(tokens)))_t for each kernel k]), then a highway layer.

    The encoder is frozen. Its output is zero at the padding, where no window may start, so a
    text's value does not depend on the width of its batch.
    """

    learning_rate = 5e-4

    def __init__(self) -> None:
        super().__init__()
        self.encoder = pretrained_encoder()
        self.convolutions = nn.ModuleList(
            nn.Linear(kernel * WIDTH, filters)
            for kernel, filters in zip(_KERNELS, _FILTERS, strict=True)
        )
        self.mix = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(sum(_FILTERS), _HIDDEN), nn.ReLU())
        self.gate, self.transform = (nn.Linear(_HIDDEN, _HIDDEN) for _ in range(2))
        self.read = nn.Linear(_HIDDEN, 1)

    def forward(self, tokens: Tensor) -> Tensor:
        encoded = self.encoder(tokens)
        if torch.is_autocast_enabled(tokens.device.type):
            encoded = encoded.bfloat16()
        texts, width = tokens.shape
        padded = torch.cat([encoded, encoded.new_zeros((texts, max(_KERNELS), WIDTH))], dim=1)
        is_read = (tokens != PADDING)[:, :, None]
        starts = torch.arange(width, device=tokens.device)[:, None]
        peaks = []
        for kernel, convolve in zip(_KERNELS, self.convolutions, strict=True):
            places = (starts + torch.arange(kernel, device=tokens.device)).flatten()
            windows = padded.index_select(1, places).view(texts, width, kernel * WIDTH)
            peaks.append(_highest(convolve(windows) * is_read))
        mixed = self.mix(torch.cat(peaks, dim=1).relu())
        gate = (self.gate(mixed) - 1).sigmoid()  # starts mostly closed
        mixed = gate * self.transform(mixed).relu() + (1 - gate) * mixed
        with torch.autocast(tokens.device.type, enabled=False):
            return self.read(mixed.float())[:, 0]


def _highest(values: Tensor) -> Tensor:
    """The maximum over places; from [texts, t, filters] to [texts, filters]."""
    if not values.requires_grad or torch.jit.is_tracing():
        return values.amax(1)
    # Pooling finds the places for the gradient many times faster than `max` does.
    image = values[:, None].permute(0, 3, 1, 2)
    return nn.functional.max_pool2d(image, (1, values.shape[1])).flatten(1)
