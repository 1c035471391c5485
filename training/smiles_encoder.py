"""Pretrain the shipped SMILES encoder, by turning random SMILES into canonical ones.

python -m training.smiles_encoder DATA WORK [--epochs N] [--device cuda]
"""

from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from rdkit import Chem, rdBase

from solvus.chemistry.smiles_tokens import (
    PADDING,
    SMILES_ENCODER,
    padded_widths,
    random_smiles,
    to_tokens,
)
from solvus.learners.deep.examples import run_network, to_tensors
from solvus.learners.deep.export import export_onnx
from solvus.learners.deep.training import Settings, train
from solvus.learners.deep.transformer import Canonicaliser, next_character_loss
from solvus.sampling.folds import identity_hash
from solvus.storage.archive import SHIPPED, write_archive
from training.cosmo.data import Folders, command_line

# Each table's column of structures, and its share of an epoch. No label is read.
SOURCES = {
    "libraries/moses_500k": ("SMILES", 0.35),
    "libraries/euos_unlabelled": ("smiles", 0.45),
    "solid/melting_points": ("smiles", 0.15),  # small molecules, ions and rarer elements
    "libraries/approved_drugs": ("smiles", 0.05),  # stereochemistry
}
_MOST_ROWS = 100_000  # of one table
_LONGEST = 110  # characters, as in Karpov et al.
_EPOCH = 19_200  # molecules between two checkpoints
_HELD_OUT = 25  # one molecule in so many
_SCORED = 2000  # unseen molecules of one table, at most


@dataclass(frozen=True)
class Translations:
    """Pairs of a spelling and the canonical SMILES."""

    spellings: list[str]
    canonical: list[str]

    @classmethod
    def of(cls, canonical: list[str], seed: int = 0) -> "Translations":
        return cls([random_smiles(text, 1, seed)[0] for text in canonical], canonical)

    def __len__(self) -> int:
        return len(self.canonical)

    @cached_property
    def widths(self) -> NDArray:
        # Sorts by the spelling's width, then by the canonical one's.
        return 1000 * padded_widths(self.spellings) + padded_widths(self.canonical)

    def batch(self, rows: NDArray) -> dict[str, NDArray]:
        return {
            "tokens": to_tokens([self.spellings[row] for row in rows]),
            "canonical": to_tokens([self.canonical[row] for row in rows]),
        }


@dataclass(frozen=True)
class Library:
    """Canonical SMILES, from which each epoch draws molecules and spells them afresh."""

    molecules: pl.DataFrame

    def __len__(self) -> int:
        return len(self.molecules)

    def batch(self, rows: NDArray) -> dict[str, NDArray]:
        return {"smiles": self.molecules["smiles"].gather(rows).to_numpy().astype(bytes)}

    def draw(self, random: np.random.Generator) -> Translations:
        drawn: list[str] = []
        for source, (_, share) in SOURCES.items():
            texts = self.molecules.filter(source=source)["smiles"].to_numpy()
            drawn += random.choice(texts, round(share * _EPOCH), replace=False).tolist()
        return Translations.of(drawn, int(random.integers(2**32)))


def read_molecules(folders: Folders) -> pl.DataFrame:
    """The largest fragment of each structure, as `smiles`, with its `source` and `is_held_out`.

    A molecule's identity is its SMILES without stereochemistry, so stereoisomers stay together.
    """
    path = folders.work / "smiles_encoder.parquet"
    if not path.exists():
        rows = []
        for source, (column, _) in SOURCES.items():
            texts = folders.table(source)[column].drop_nulls().unique(maintain_order=True)
            for text in texts.shuffle(seed=0).head(_MOST_ROWS):
                with rdBase.BlockLogs():
                    molecule = Chem.MolFromSmiles(max(text.split("."), key=len))
                if molecule and len(smiles := Chem.MolToSmiles(molecule)) <= _LONGEST:
                    is_plain = not set(smiles) & set("@/\\")
                    flat = smiles if is_plain else Chem.MolToSmiles(molecule, isomericSmiles=False)
                    rows.append((smiles, source, identity_hash(flat) % _HELD_OUT == 0))
        molecules = pl.DataFrame(rows, ["smiles", "source", "is_held_out"], orient="row")
        molecules.unique(maintain_order=True).write_parquet(path)
    return pl.read_parquet(path)


@torch.no_grad()
def accuracy(network: torch.nn.Module, pairs: Translations) -> dict[str, float]:
    """The shares of right characters, each given the true ones before it, and of right SMILES.

    Greedy decoding gives the canonical SMILES exactly when each such character is right, END
    included, so one pass measures both.
    """
    errors, characters = [], 0
    for rows in np.array_split(pairs.widths.argsort(), len(pairs) // 64 + 1):
        batch = to_tensors(pairs.batch(rows))
        following = batch["canonical"][:, 1:]
        guesses = run_network(network, batch)[:, :-1].argmax(2)
        errors += ((guesses != following) & (following != PADDING)).sum(1).tolist()
        characters += int((following != PADDING).sum())
    return {
        "molecules": len(pairs),
        "right_characters": round(1 - sum(errors) / characters, 4),
        "right_smiles": round(errors.count(0) / len(pairs), 4),
    }


def ship(network: Canonicaliser, unseen: pl.DataFrame, **provenance: object) -> None:
    """Write the encoder, for ONNX Runtime and PyTorch, with its accuracy on unseen molecules."""
    network.half().float()  # weights of 16 bits halve the file
    scores = {}
    for source in SOURCES:
        texts = unseen.filter(source=source)["smiles"].head(_SCORED).to_list()
        scores[source] = accuracy(network, Translations.of(texts))
    weights = network.encoder.state_dict()
    members = {f"{name}.npy": tensor.half().numpy() for name, tensor in weights.items()}
    graph = export_onnx(network.encoder, {"tokens": to_tokens(["CCO", "c1ccccc1O"])})
    manifest = {"accuracy": scores, **provenance}
    write_archive(SHIPPED / SMILES_ENCODER, manifest, {"network.onnx": graph, **members})
    print(pl.DataFrame([{"source": source} | score for source, score in scores.items()]))


if __name__ == "__main__":
    folders, options = command_line(__doc__, epochs=28, device="cpu")
    molecules = read_molecules(folders)
    library = Library(molecules.filter(is_held_out=False))
    settings = Settings(options.epochs, 32, 4e-3, device=options.device, mixed_precision=True)
    checkpoint = folders.work / "smiles_encoder.checkpoint"
    trained = train(Canonicaliser, next_character_loss, library, None, settings, checkpoint)
    assert isinstance(trained.network, Canonicaliser)
    unseen = molecules.filter(is_held_out=True)
    ship(trained.network, unseen, molecules=len(library), settings=asdict(settings))
