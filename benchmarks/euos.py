"""The recipe `consensus` on the EUOS rows, out of fold. It resumes.

python -m benchmarks.euos DATA WORK [--jobs N] [--device cuda]
"""

import polars as pl

import solvus
from benchmarks.harness import print_table
from solvus.sampling.folds import fold_of
from solvus.sampling.metrics import qwk_estimate
from training.aqueous.data import EUOS, path_of, workshop_in
from training.cosmo.data import command_line


def row(name: str, predictions: pl.DataFrame) -> list[object]:
    called = predictions["predicted_class"].cast(pl.Int64)
    kappa = qwk_estimate(called, predictions["measured"], predictions["identity"])
    return [name, predictions.height, f"{kappa:.3f}"]


if __name__ == "__main__":
    folders, options = command_line(__doc__, jobs=0, device="auto")
    rows = []
    for name, has_plates in (("structure only", False), ("with plate features", True)):
        result = solvus.validate(
            path_of(folders, EUOS),
            target="sol_category",
            classes="0,1,2",
            recipe="consensus",
            scheme="kfold",
            group="plate_index",
            plate_features=has_plates,
            output=folders.work / f"euos {name}",
            cache=workshop_in(folders).cache.folder,
            jobs=options.jobs or None,
            device=options.device,
        )
        print(result.members.drop("^.*_(lower|upper)$"), result.batch_effects, sep="\n")
        random = result.predictions.filter(scheme="kfold")
        rows += [
            row(f"{name}, 5-fold", random),
            row(
                "  of those, fold 0",
                random.filter([fold_of(each) == 0 for each in random["identity"]]),
            ),
            row(f"{name}, whole plates held out", result.predictions.filter(scheme="group")),
        ]
        print_table("EUOS", ["Test", "Rows", "QWK"], rows)
