"""The consensus recipes on AqSolDB's TDC split, and on the Solubility Challenge 2019. It resumes.

python -m benchmarks.aqueous DATA WORK [--jobs N] [--device cuda]
"""

import numpy as np

from benchmarks.harness import print_table
from solvus.models.assay.training import members_of, pooled
from solvus.models.assay.trials import Trial, run_trials
from solvus.models.recipes import BUILT_IN, Recipe
from solvus.sampling.metrics import resampled, rmse_estimate
from training.aqueous.data import AQSOLDB, CHALLENGE, assay_table, workshop_in
from training.cosmo.data import command_line

RECIPES = [
    Recipe(name="LightGBM on RDKit", members=["lightgbm:rdkit"]),
    BUILT_IN["consensus-quick"],
    BUILT_IN["consensus"],
]

if __name__ == "__main__":
    folders, options = command_line(__doc__, jobs=0, device="auto")
    shop = workshop_in(folders, options.jobs or None, options.device)
    aqsoldb, challenge = (assay_table(folders, name, shop.jobs) for name in (AQSOLDB, CHALLENGE))
    assay = aqsoldb.joined(challenge).assay
    sets = np.concatenate(
        [
            folders.table(AQSOLDB)["split"].to_numpy()[aqsoldb.places],
            folders.table(CHALLENGE)["SET"].to_numpy()[challenge.places],
        ]
    )
    is_challenge = np.arange(len(assay)) >= len(aqsoldb.assay)
    is_shared = np.isin(assay.rows.identities, assay.rows.identities[is_challenge])
    trials = [
        Trial(np.flatnonzero(sets == "train_val"), np.flatnonzero(sets == "test")),
        Trial(np.flatnonzero(~is_shared), np.flatnonzero(is_challenge)),
    ]
    scored = np.concatenate([each.scored for each in trials])
    tested = assay.rows.take(scored)
    names = {"test": "TDC", "SET1": "Challenge, tight", "SET2": "Challenge, loose"}
    rows = []
    for recipe in RECIPES:
        records = run_trials(recipe, members_of(recipe), assay, trials, shop)
        errors = pooled(records).mean(axis=0) - tested.values
        for key, name in names.items():
            own = sets[scored] == key
            absolute = resampled(np.asarray, tested.identities[own], np.abs(errors[own]))
            squared = rmse_estimate(errors[own], tested.identities[own])
            rows.append([name, recipe.name, own.sum(), f"{absolute:.3f}", f"{squared:.3f}"])
    rows.sort(key=lambda row: row[0], reverse=True)
    print_table("Water", ["Test", "Recipe", "Rows", "MAE", "RMSE"], rows)
