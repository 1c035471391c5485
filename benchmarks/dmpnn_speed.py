"""Our D-MPNN against chemprop's, at one size, in turn on one core.

python -m benchmarks.dmpnn_speed DATA --peers VENV

VENV is a virtual environment with chemprop 2.3 and cuik-molmaker. Each side runs this file in a
process of its own, so only the standard library and NumPy are imported at the top. Speeds are
molecules a second of processor time, on EU-OPENSCREEN's library and without start-up: for training
those of the second epoch, and for prediction from SMILES text to numbers. Errors are on AqSolDB.
"""

import argparse
import json
import logging
import os
import subprocess
import sys
from collections.abc import Callable
from itertools import product
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np

TRAINED = 6400  # enough for both sides to take batches of 64
PREDICTED = 2048
TRIAL = 512  # molecules on which chemprop's configurations are compared
WATCHED = 500


def prediction_speed(predict: Callable[[list[str]], Any], smiles: list[str]) -> float:
    predict(smiles[-256:])
    start = process_time()
    predict(smiles[:-256])
    return len(smiles[:-256]) / (process_time() - start)


def solvus_side(job: dict[str, Any]) -> dict[str, Any]:
    from solvus.chemistry.molecules import Molecule, parse_molecule
    from solvus.learners.networks import StructureNetwork, fit_network
    from solvus.learners.structures import concatenate, represent

    epoch_ends: list[float] = []
    log = logging.getLogger("solvus.learners.deep.training")
    log.setLevel(logging.INFO)
    log.addFilter(lambda _: bool(epoch_ends.append(process_time())))  # type: ignore[func-returns-value]

    def graphs(smiles: list[str], read: Callable[[str], Molecule] = Molecule) -> Any:
        chunks = (smiles[start : start + 256] for start in range(0, len(smiles), 256))
        return concatenate([represent("graph", list(map(read, chunk))) for chunk in chunks])

    def fit(smiles: list[str], values: Any, watched: int, epochs: int) -> StructureNetwork:
        rows = (graphs(smiles), values, np.ones(len(smiles)), np.arange(len(smiles)) < watched)
        options = {"epochs": epochs, "patience": epochs, "seed": job["seed"]}
        return fit_network("dmpnn", *rows, **options, device="cpu", checkpoint=None)

    library = job["library"]
    timed = fit(library[:TRAINED], np.array(job["noise"]), 0, 2)
    result = {
        "training": TRAINED / (epoch_ends[1] - epoch_ends[0]),
        "prediction": prediction_speed(lambda texts: timed.predict(graphs(texts)), job["unseen"]),
        "standardised": prediction_speed(
            lambda texts: timed.predict(graphs(texts, parse_molecule)), job["unseen"]
        ),
    }
    fitted = fit(job["train"], np.array(job["values"]), WATCHED, job["epochs"])
    return result | {"predictions": fitted.predict(graphs(job["test"])).tolist()}


def chemprop_side(job: dict[str, Any]) -> dict[str, Any]:
    import copy

    import lightning
    import torch
    from chemprop import data, featurizers, models, nn

    def loader(smiles: list[str], values: Any, features: str, **options: Any) -> Any:
        rows = zip(smiles, np.asarray(values, float)[:, None], strict=True)
        if features == "C++":
            points = [data.LazyMoleculeDatapoint(text, y=value) for text, value in rows]
            dataset = data.CuikmolmakerDataset(points, featurizers.CuikmolmakerMolGraphFeaturizer())
        else:
            dataset = data.MoleculeDataset([data.MoleculeDatapoint.from_smi(*row) for row in rows])
            dataset.cache = True
        return data.build_dataloader(dataset, **options)

    class Watcher(lightning.Callback):
        def __init__(self) -> None:
            self.ends: list[float] = []
            self.least, self.best = np.inf, None

        def on_train_epoch_end(self, trainer: Any, model: Any) -> None:
            self.ends.append(process_time())
            loss = float(trainer.callback_metrics.get("val_loss", np.inf))
            if loss < self.least:
                self.least, self.best = loss, copy.deepcopy(model.state_dict())

    def fit(smiles: list[str], values: Any, watched: int, epochs: int, *how: str) -> Any:
        features, precision = how
        torch.manual_seed(job["seed"])
        head = nn.RegressionFFN(input_dim=200, hidden_dim=[200, 100], n_layers=2)
        model = models.MPNN(nn.BondMessagePassing(d_h=200, depth=5), nn.NormAggregation(), head)
        watcher = Watcher()
        loaders = [loader(smiles[watched:], values[watched:], features)]
        if watched:
            loaders.append(loader(smiles[:watched], values[:watched], features, shuffle=False))
        lightning.Trainer(
            accelerator="cpu",
            precision=precision,
            max_epochs=epochs,
            callbacks=[watcher],
            logger=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
            enable_model_summary=False,
            num_sanity_val_steps=0,
        ).fit(model, *loaders)
        if watcher.best:
            model.load_state_dict(watcher.best)
        return model.eval(), len(smiles) / (watcher.ends[-1] - watcher.ends[-2])

    def predict(model: Any, smiles: list[str], features: str, precision: str, size: int) -> Any:
        # A bare loop, which spares it Lightning's overhead.
        batches = loader(smiles, np.zeros(len(smiles)), features, batch_size=size, shuffle=False)
        with torch.inference_mode(), torch.autocast("cpu", enabled=precision != "32"):
            return torch.cat([model(batch.bmg) for batch in batches])[:, 0].float().numpy()

    def time_training(count: int, how: tuple[str, str]) -> float:
        return fit(job["library"][:count], job["noise"][:count], 0, 2, *how)[1]

    def time_prediction(count: int, how: tuple[str, str, int]) -> float:
        return prediction_speed(lambda texts: predict(model, texts, *how), job["unseen"][-count:])

    precisions = ("32", "bf16-mixed")
    trains = max(product(("C++", "cached"), precisions), key=lambda how: time_training(TRIAL, how))
    model, _ = fit(job["train"], job["values"], WATCHED, job["epochs"], *trains)
    predicts = max(
        product(("C++",), precisions, (16, 64, 256)),
        key=lambda how: time_prediction(TRIAL + 256, how),
    )
    return {
        "training": time_training(TRAINED, trains),
        "prediction": time_prediction(len(job["unseen"]), predicts),
        "predictions": predict(model, job["test"], "C++", "32", 64).tolist(),
        "fastest": f"training {trains}, prediction {predicts}",
    }


def run_side(python: Path, side: str, job: dict[str, Any]) -> dict[str, Any]:
    done = subprocess.run(
        [python, "-P", __file__, "--side", side],
        input=json.dumps(job),
        capture_output=True,
        text=True,
        env=os.environ | {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"},
    )
    if done.returncode:
        raise SystemExit(f"{side} failed:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


def main() -> None:
    import polars as pl
    from rdkit import Chem, rdBase

    from benchmarks.harness import print_table

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--peers", type=Path, required=True, help="an environment with chemprop")
    parser.add_argument("--epochs", type=int, default=8, help="on AqSolDB, for the error")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    def read(name: str) -> pl.DataFrame:
        table = pl.read_csv(options.data / f"{name}.csv.gz", infer_schema_length=None)
        return table.sample(fraction=1, shuffle=True, seed=options.seed)

    library = read("libraries/euos_unlabelled")["smiles"].to_list()
    aqueous = read("aqueous/aqsoldb_tdc_split")
    with rdBase.BlockLogs():
        aqueous = aqueous.filter([Chem.MolFromSmiles(text) is not None for text in aqueous["Drug"]])
    train, test = aqueous.filter(split="train_val"), aqueous.filter(split="test")
    values = train["Y"].to_numpy()
    job = {
        "library": library[:TRAINED],
        "noise": np.random.default_rng(0).normal(size=TRAINED).tolist(),
        "unseen": library[TRAINED : TRAINED + PREDICTED + 256],
        "train": train["Drug"].to_list(),
        "values": ((values - values.mean()) / values.std()).tolist(),
        "test": test["Drug"].to_list(),
        "epochs": options.epochs,
        "seed": options.seed,
    }
    ours = run_side(Path(sys.executable), "solvus", job)
    theirs = run_side(options.peers / "bin" / "python", "chemprop", job)
    rows: list[list[object]] = []
    for name, side in (("solvus", ours), ("chemprop", theirs)):
        errors = np.array(side["predictions"]) * values.std() + values.mean() - test["Y"].to_numpy()
        scores = (np.abs(errors).mean(), np.sqrt(np.square(errors).mean()))
        speeds = (round(side["training"]), round(side["prediction"]))
        rows.append([name, *speeds, *(f"{score:.3f}" for score in scores)])
    ratios = (f"{ours[task] / theirs[task]:.2f}" for task in ("training", "prediction"))
    header = ["", "Trained a second", "Predicted a second", "MAE", "RMSE"]
    print_table("D-MPNN", header, [*rows, ["Ratio", *ratios, "", ""]])
    print(f"\nchemprop's fastest: {theirs['fastest']}")
    print(f"solvus, standardising each molecule first: {ours['standardised']:.0f} a second")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--side"]:
        work = {"solvus": solvus_side, "chemprop": chemprop_side}[sys.argv[2]]
        print(json.dumps(work(json.load(sys.stdin))))
    else:
        main()
