"""The recipe `consensus` on the EUOS rows, out of fold. It resumes.

python -m benchmarks.euos DATA WORK [--jobs N] [--device cuda]
"""

from dataclasses import replace

import numpy as np
import polars as pl

import solvus
from benchmarks.harness import print_table
from solvus.models.assay.training import members_of
from solvus.models.assay.trials import Workshop
from solvus.models.recipes import BUILT_IN, PLATE_FEATURES
from solvus.sampling.folds import FOLD_COUNT, fold_of
from solvus.sampling.metrics import qwk_estimate
from solvus.sampling.splits import grouped_folds
from solvus.validation.consensus import examine
from training.aqueous.data import EUOS, assay_table, path_of, workshop_in
from training.cosmo.data import Folders, command_line


def row(name: str, predictions: pl.DataFrame) -> list[object]:
    called = predictions["predicted_class"].cast(pl.Int64)
    return [name, f"{qwk_estimate(called, predictions['measured'], predictions['identity']):.3f}"]


def with_plates(folders: Folders, shop: Workshop) -> list[object]:
    """Random folds only: of a plate that is held out, the features know nothing."""
    assay = assay_table(folders, EUOS, shop.jobs).assay
    whole = BUILT_IN["consensus"]
    trees = [each for each in whole.members if each.startswith("lightgbm")]
    recipe = replace(whole, members=trees, plate_features=PLATE_FEATURES)
    splits = list(grouped_folds(assay.rows.identities, FOLD_COUNT))
    examined = examine(recipe, members_of(recipe), assay, splits, shop)
    called, rows = examined.judged(examined.members)["called"], examined.rows
    return [
        "Its two LightGBM members with plate features, 5-fold",
        f"{qwk_estimate(called, rows.values, rows.identities):.3f}",
    ]


if __name__ == "__main__":
    folders, options = command_line(__doc__, jobs=0, device="auto")
    shop = workshop_in(folders, options.jobs or None, options.device)
    result = solvus.validate(
        path_of(folders, EUOS),
        target="sol_category",
        classes="0,1,2",
        recipe="consensus",
        scheme="kfold",
        group="plate_index",
        output=folders.work / "euos",
        cache=shop.cache.folder,
        jobs=shop.jobs,
        device=shop.device,
    )
    print(result.members.drop("^.*_(lower|upper)$"), result.batch_effects, sep="\n", flush=True)
    random = result.predictions.filter(scheme="kfold")
    is_fold_0 = np.array([fold_of(identity) == 0 for identity in random["identity"]])
    rows = [
        row("Structure only, 5-fold", random),
        row("Of those, the rows of fold 0", random.filter(is_fold_0)),
        row("Structure only, whole plates held out", result.predictions.filter(scheme="group")),
        with_plates(folders, shop),
    ]
    print_table("EUOS", ["Test", "QWK"], rows)
