"""Train the default model. About two minutes and 4 GB.

python -m training.default_model DATA
"""

import argparse
from dataclasses import replace
from pathlib import Path

from solvus.models.conditions import Dataset
from solvus.models.curves import fit_curves
from solvus.models.domain import Domain
from solvus.models.model import Model, calibrated
from solvus.models.saving import save_model
from solvus.storage.archive import SHIPPED
from training.bigsoldb import CREDIT, load_bigsoldb


def train_default(data: Dataset) -> Model:
    prior, unseen = fit_curves(data)
    model = calibrated(prior, data, unseen, Domain.fit(data.conditions))
    return replace(model, about={"name": "default", "rows": len(data), "data": CREDIT})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, or BigSolDB as published")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED / "default.solvus")
    arguments = parser.parse_args()
    save_model(train_default(load_bigsoldb(arguments.data)), arguments.output)
