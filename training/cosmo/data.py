"""The data folder, read as standardised molecules."""

import argparse
import hashlib
import logging
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl
from rdkit import Chem

from solvus.chemistry.molecules import parse_molecule
from solvus.cosmo.scope import reason_out_of_scope
from solvus.errors import SolvusError

EXTERNAL_SOLUTES = {
    "organic/vassileiou2023": "solute_smiles",
    "organic/test_leeds": "solute_smiles",
    "organic/test_solprop": "solute_smiles",
    "aqueous/test_challenge2019": "SMILES",
}
_DESCRIPTION = {
    "text": pl.String,
    "smiles": pl.String,
    "identity": pl.String,
    "heavy_atoms": pl.Int64,
    "usable": pl.Boolean,
}


@dataclass(frozen=True)
class Folders:
    """The public tables, and a folder for caches and checkpoints."""

    data: Path
    work: Path

    @property
    def surfaces(self) -> Path:
        return self.work / "surfaces"

    def table(self, name: str) -> pl.DataFrame:
        return pl.read_csv(self.data / f"{name}.csv.gz", infer_schema_length=None)

    def describe(self, texts: pl.Series) -> pl.DataFrame:
        """Each distinct readable text with its parent's SMILES, identity and size.

        `usable` marks a single component that has a COSMO surface.
        """
        distinct = sorted(texts.drop_nulls().unique())
        path = self.work / "molecules" / f"{digest(' '.join(distinct))[:16]}.parquet"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            rows = list(filter(None, map(_describe, distinct)))
            pl.DataFrame(rows, _DESCRIPTION, orient="row").write_parquet(path)
        return pl.read_parquet(path)

    def standardise(self, table: pl.DataFrame, column: str, name: str) -> pl.DataFrame:
        """The rows whose molecule in `column` is usable, with `name` and `name`_identity added."""
        molecules = self.describe(table[column]).filter("usable")
        molecules = molecules.select(
            pl.col("text").alias(column), **{name: "smiles", f"{name}_identity": "identity"}
        )
        return table.join(molecules, on=column, maintain_order="left")

    def identities(self, columns: dict[str, str]) -> set[str]:
        """The identities in some columns, given by table."""
        described = (self.describe(self.table(name)[column]) for name, column in columns.items())
        return {identity for molecules in described for identity in molecules["identity"]}


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def molecules_of(smiles: pl.Series | list[str]) -> list[Chem.Mol]:
    return [Chem.MolFromSmiles(text) for text in smiles]


def command_line(description: str | None, **options: object) -> tuple[Folders, argparse.Namespace]:
    """Read the two folders, and options with these defaults, from the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("work", type=Path, help="a folder for caches and checkpoints")
    for name, default in options.items():
        if default is False:
            parser.add_argument(f"--{name}", action="store_true")
        else:
            parser.add_argument(f"--{name}", type=type(default), default=default)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    arguments.work.mkdir(parents=True, exist_ok=True)
    return Folders(arguments.data, arguments.work), arguments


@cache
def _describe(text: str) -> tuple | None:
    try:
        molecule = parse_molecule(text)
    except SolvusError:
        return None
    usable = molecule.is_single_component and reason_out_of_scope(molecule.parent) is None
    return text, molecule.smiles, molecule.identity, molecule.parent.GetNumHeavyAtoms(), usable
