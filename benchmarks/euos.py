"""The recipe `consensus` on the EUOS rows, out of fold. It resumes.

python -m benchmarks.euos DATA WORK [--jobs N] [--device cuda]
"""

from dataclasses import replace

import numpy as np

from solvus.models.assay.training import members_of
from solvus.models.recipes import BUILT_IN, PLATE_FEATURES
from solvus.sampling.folds import FOLD_COUNT, fold_of
from solvus.sampling.metrics import qwk_estimate
from solvus.validation.consensus import examine
from solvus.validation.splitting import Ties
from training.aqueous.data import EUOS, assay_table, workshop_in
from training.cosmo.data import command_line

WHOLE = BUILT_IN["consensus"]
TREES = replace(
    WHOLE, name="its two LightGBM members", members=[x for x in WHOLE.members if "lightgbm" in x]
)
TESTS = [
    (WHOLE, "scaffold"),
    (TREES, "kfold"),
    (replace(TREES, plate_features=PLATE_FEATURES), "kfold"),
    (TREES, "group"),
]

if __name__ == "__main__":
    folders, options = command_line(__doc__, jobs=0, device="auto")
    shop = workshop_in(folders, options.jobs or None, options.device)
    table = assay_table(folders, EUOS, shop.jobs)
    assay, rows = table.assay, table.assay.rows
    ties = Ties(rows.identities, rows.identities, rows.scaffolds, assay.wells.codes, None)
    is_fold_0 = np.array([fold_of(identity) == 0 for identity in table.labels["identity"]])
    for recipe, scheme in TESTS:
        splits = ties.splits(scheme, FOLD_COUNT, recipe.seed)
        examined = examine(recipe, members_of(recipe), assay, splits, shop)
        called = examined.judged(examined.members).sort("row")["called"].to_numpy()
        every, last = (
            qwk_estimate(called[some], rows.values[some], rows.identities[some])
            for some in (slice(None), is_fold_0)
        )
        minutes = sum(each.seconds for each in examined.records) / 60
        print(
            f"{recipe.name}, {scheme}, plate features {list(recipe.plate_features)}: QWK "
            f"{every:.3f}; on the rows of fold 0 {last:.3f}; {minutes:.0f} core-minutes"
        )
