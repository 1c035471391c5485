"""SMILES as rows of character codes, and the many ways to spell one molecule."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem, rdBase

from solvus.arrays import group_rows
from solvus.chemistry.graphs import run_rows, run_starts

SMILES_ENCODER = "smiles_encoder.solvus"
ENCODER_WIDTH = 64
# The shipped encoder reads these codes, so a change here means training it again.
PADDING, START, END, _UNKNOWN = range(4)
_CHARACTERS = "#%()+-./0123456789=@ABCDEFGHIKLMNOPRSTUVWXYZ[\\]abcdefghiklmnoprstuy"
VOCABULARY_SIZE = 4 + len(_CHARACTERS)
LONGEST = 510  # characters read of a SMILES; attention grows with the square of the length
_WIDTH_STEP = 8  # few distinct widths let the processor reuse its compiled kernels
_BLOCK_TOKENS = 512  # more would push a network's states out of the processor's cache

_CODES = np.full(256, _UNKNOWN, np.int64)
_CODES[list(_CHARACTERS.encode())] = np.arange(4, VOCABULARY_SIZE)


@dataclass(frozen=True)
class Texts:
    """Several SMILES, end to end in one array."""

    characters: NDArray  # [characters] uint8
    lengths: NDArray  # [molecules]

    @staticmethod
    def of(smiles: Sequence[str]) -> "Texts":
        characters = np.frombuffer("".join(smiles).encode("ascii"), np.uint8)
        return Texts(characters, np.array([len(text) for text in smiles], np.int64))

    @staticmethod
    def join(parts: Sequence["Texts"]) -> "Texts":
        return Texts.of([text for part in parts for text in part.smiles()])

    def __len__(self) -> int:
        return len(self.lengths)

    def take(self, rows: NDArray) -> "Texts":
        return Texts(self.characters[run_rows(self.lengths, rows)], self.lengths[rows])

    def smiles(self) -> list[str]:
        whole = self.characters.tobytes().decode()
        runs = zip(run_starts(self.lengths), self.lengths, strict=True)
        return [whole[start : start + length] for start, length in runs]


def padded_widths(texts: Sequence[str]) -> NDArray:
    """The width of each text's row in `to_tokens`, were it alone; [texts]."""
    lengths = np.array([min(len(text), LONGEST) + 2 for text in texts], np.int64)
    return -(-lengths // _WIDTH_STEP) * _WIDTH_STEP


def to_tokens(texts: Sequence[str]) -> NDArray:
    """START, a code for each character, END, then PADDING; [texts, width]."""
    tokens = np.full((len(texts), padded_widths(texts).max(initial=2)), PADDING, np.int64)
    tokens[:, 0] = START
    for row, text in zip(tokens, texts, strict=True):
        codes = _CODES[np.frombuffer(text.encode()[:LONGEST], np.uint8)]
        row[1 : len(codes) + 1] = codes
        row[len(codes) + 1] = END
    return tokens


def run_by_width(run: Callable[[NDArray], NDArray], texts: Sequence[str]) -> NDArray:
    """`run`'s row for each text's tokens, from small blocks of texts of one width."""
    rows, results = [], []
    widths = padded_widths(texts)
    for alike in group_rows(widths):
        size = max(1, _BLOCK_TOKENS // widths[alike[0]])
        for block in np.split(alike, range(size, len(alike), size)):
            rows.append(block)
            results.append(run(to_tokens([texts[row] for row in block])))
    return np.concatenate(results)[np.concatenate(rows).argsort()]


def random_smiles(smiles: str, count: int, seed: int = 0) -> list[str]:
    """Spellings from random walks over the molecule, which its text and `seed` alone decide."""
    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles)
    # RDKit's own random SMILES draw on a generator that the whole process shares.
    random = np.random.default_rng((zlib.crc32(smiles.encode()), seed))
    orders = (random.permutation(molecule.GetNumAtoms()).tolist() for _ in range(count))
    return [
        Chem.MolToSmiles(Chem.RenumberAtoms(molecule, order), canonical=False) for order in orders
    ]
