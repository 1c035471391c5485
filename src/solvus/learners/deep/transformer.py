"""The encoder-decoder that learns to turn any SMILES of a molecule into the canonical one."""

import torch
from torch import Tensor, nn

from solvus.chemistry.smiles_tokens import (
    ENCODER_WIDTH,
    LONGEST,
    PADDING,
    SMILES_ENCODER,
    VOCABULARY_SIZE,
)
from solvus.learners.deep.examples import Batch
from solvus.storage.archive import SHIPPED, read_archive

WIDTH = ENCODER_WIDTH
_BLOCKS = 3
_HEADS = 4
_FEED_FORWARD = 512
_WINDOW = 5  # characters
_UNREAD = -1e4  # a score that gets no attention


class Characters(nn.Module):
    """x_t = e_t + conv(e)_t + p_t: a character, its neighbours and its place; [texts, t, 64].

    The convolution saves the blocks from first learning to look next door, which is most of what
    a short training achieves otherwise. A causal one sees only earlier characters.
    """

    waves: Tensor

    def __init__(self, is_causal: bool) -> None:
        super().__init__()
        self.embed = nn.Embedding(VOCABULARY_SIZE, WIDTH, padding_idx=PADDING)
        self.convolve = nn.Conv1d(WIDTH, WIDTH, _WINDOW)
        self.margin = _WINDOW - 1 if is_causal else _WINDOW // 2
        angles = torch.arange(LONGEST + 2)[:, None] * torch.logspace(0, -2.5, WIDTH // 2)
        self.register_buffer("waves", torch.cat([angles.sin(), angles.cos()], 1), persistent=False)

    def forward(self, tokens: Tensor) -> Tensor:
        own, width = self.embed(tokens), tokens.shape[1]
        nearby = nn.functional.conv1d(
            own.transpose(1, 2), self.convolve.weight, self.convolve.bias, padding=self.margin
        )
        return own + nearby.transpose(1, 2)[:, :width] + self.waves[:width]


class Attention(nn.Module):
    """softmax(q kᵀ / √d) v in each head, over `memory` or else over the text itself."""

    def __init__(self) -> None:
        super().__init__()
        self.normalise = nn.LayerNorm(WIDTH)
        self.query, self.key, self.value, self.merge = (
            nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(4)
        )

    def forward(self, state: Tensor, is_read: Tensor | None, memory: Tensor | None) -> Tensor:
        """`is_read` [texts, t] masks the keys; without it, a place reads those before it."""
        normal = self.normalise(state)
        memory = normal if memory is None else memory
        query, key, value = (
            part.reshape(part.shape[0], -1, _HEADS, WIDTH // _HEADS).transpose(1, 2)
            for part in (self.query(normal), self.key(memory), self.value(memory))
        )
        # Written out, since PyTorch's fused attention is three times slower on a CPU in bfloat16.
        scores = (query * (WIDTH // _HEADS) ** -0.5) @ key.transpose(2, 3)
        if is_read is None:
            penalty = scores.new_full(scores.shape[2:], _UNREAD).triu(1)
        else:
            penalty = (~is_read).to(scores.dtype)[:, None, None, :] * _UNREAD
        read = (scores + penalty).softmax(3).to(value.dtype) @ value
        return self.merge(read.transpose(1, 2).flatten(2))


def _feed_forward() -> nn.Module:
    return nn.Sequential(
        nn.LayerNorm(WIDTH),
        nn.Linear(WIDTH, _FEED_FORWARD),
        nn.ReLU(),
        nn.Linear(_FEED_FORWARD, WIDTH),
    )


class SmilesEncoder(nn.Module):
    """From tokens [texts, t] to a vector for each, zero at the padding; [texts, t, 64]."""

    def __init__(self) -> None:
        super().__init__()
        self.characters = Characters(is_causal=False)
        self.attend = nn.ModuleList(Attention() for _ in range(_BLOCKS))
        self.feed = nn.ModuleList(_feed_forward() for _ in range(_BLOCKS))
        self.normalise = nn.LayerNorm(WIDTH)

    def forward(self, tokens: Tensor) -> Tensor:
        is_read = tokens != PADDING
        state = self.characters(tokens)
        for attend, feed in zip(self.attend, self.feed, strict=True):
            state = state + attend(state, is_read, None)
            state = state + feed(state)
        return self.normalise(state) * is_read[:, :, None]


def pretrained_encoder() -> SmilesEncoder:
    """The shipped encoder, frozen."""
    members = read_archive(SHIPPED / SMILES_ENCODER).members
    encoder = SmilesEncoder()
    names = encoder.state_dict()
    encoder.load_state_dict({name: torch.tensor(members[f"{name}.npy"]) for name in names})
    return encoder.requires_grad_(False)


class Canonicaliser(nn.Module):
    """Logits of the character after each of `canonical`'s; [texts, t, vocabulary]."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = SmilesEncoder()
        self.characters = Characters(is_causal=True)
        self.look_back = nn.ModuleList(Attention() for _ in range(_BLOCKS))
        self.consult = nn.ModuleList(Attention() for _ in range(_BLOCKS))
        self.feed = nn.ModuleList(_feed_forward() for _ in range(_BLOCKS))
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, VOCABULARY_SIZE))

    def forward(self, tokens: Tensor, canonical: Tensor) -> Tensor:
        memory, is_read = self.encoder(tokens), tokens != PADDING
        state = self.characters(canonical)
        for look_back, consult, feed in zip(self.look_back, self.consult, self.feed, strict=True):
            state = state + look_back(state, None, None)
            state = state + consult(state, is_read, memory)
            state = state + feed(state)
        return self.head(state)


def next_character_loss(logits: Tensor, batch: Batch) -> Tensor:
    """The mean cross-entropy of the characters of `canonical` [texts, t] after its START."""
    following = batch["canonical"][:, 1:].flatten()
    guesses = logits[:, :-1].flatten(0, 1).float()
    return nn.functional.cross_entropy(guesses, following, ignore_index=PADDING)
