"""Build the reference space of `solvus explain`: principal components of approved drugs.

python -m training.chemical_space DATA
"""

import argparse
from pathlib import Path

import polars as pl

from solvus.chemistry.molecules import Molecule, parse_molecule
from solvus.storage.archive import write_archive
from solvus.storage.parts import take_apart
from solvus.tables.table import Remarks
from solvus.validation.chemical_space import APPROVED_DRUGS, ChemicalSpace

CREDIT = "Coordinates derived from ChEMBL's approved drugs (CC BY-SA 3.0)"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    smiles = pl.read_csv(parser.parse_args().data / "libraries/approved_drugs.csv.gz")[
        "smiles"
    ].drop_nulls()
    drugs = filter(None, Remarks(len(smiles)).read_each(smiles, parse_molecule))
    parents = [
        Molecule(each) for each in sorted({drug.smiles for drug in drugs if "C" in drug.formula})
    ]
    members: dict = {}
    space = take_apart(ChemicalSpace.of("approved drugs (ChEMBL)", parents), members, "space")
    write_archive(APPROVED_DRUGS, {"credit": CREDIT, "space": space}, members)
