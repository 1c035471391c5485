"""Distil the consensus on AqSolDB into the one network that gives the default model its water.

python -m training.aqueous.water DATA WORK [--epochs N] [--jobs N] [--device cuda]

Neither has seen a solute on which the default model is trained or tested.
"""

import numpy as np
import polars as pl

from solvus.arrays import Floats
from solvus.chemistry.molecules import Molecule
from solvus.learners.lessons import Lesson
from solvus.models.assay.cache import Cache
from solvus.models.assay.members import FittedMember, Member
from solvus.models.assay.representations import Stored
from solvus.models.assay.training import members_of
from solvus.models.assay.trials import Trial, Workshop, run_trials
from solvus.models.recipes import BUILT_IN
from solvus.parallel import executor
from solvus.sampling.metrics import rmse
from solvus.tables.libraries import read_compounds
from solvus.tables.table import Remarks
from training.aqueous.data import AQSOLDB, assay_table, tested_in_solvents, workshop_in
from training.cosmo.data import Folders, command_line

STUDENT = Member.parse("tuned:basics")
WATER_NETWORK = "water.network"
# Structures for the consensus to label: how many of each table, and its column.
_TRANSFER = {
    "libraries/approved_drugs": (3000, "smiles"),
    "libraries/euos_unlabelled": (9000, "smiles"),
    "aqueous/logp": (8000, "smiles"),
    "solid/melting_points": (12_000, "smiles"),
}
_MEASURED_REPEATS = 2


def transfer_molecules(folders: Folders, hidden: set[str], jobs: int | None) -> list[Molecule]:
    texts = pl.concat(
        folders.table(name)[column].drop_nulls().shuffle(0).head(count)
        for name, (count, column) in _TRANSFER.items()
    ).to_list()
    compounds = read_compounds(texts, Remarks(len(texts)), jobs)
    return list(
        dict.fromkeys(each.molecule for each in compounds if each and each.identity not in hidden)
    )


def predictions(members: list[FittedMember], known: Stored, count: int) -> Floats:
    loaded = {
        name: known[name] for name in {name for each in members for name in each.member.needs}
    }
    return np.mean(
        [each.predict(loaded, np.arange(count), np.zeros((count, 0))) for each in members], axis=0
    )


def main(folders: Folders, shop: Workshop, epochs: int) -> None:
    table, hidden = assay_table(folders, AQSOLDB, shop.jobs), tested_in_solvents(folders)
    assay, is_hidden = table.assay, table.labels["identity"].is_in(hidden).to_numpy()
    trial = Trial(np.flatnonzero(~is_hidden), np.flatnonzero(is_hidden), is_kept=True)
    recipe = BUILT_IN["consensus"]
    records = run_trials(recipe, members_of(recipe), assay, [trial], shop)
    teachers = [each.fitted for each in records if each.fitted]

    others = transfer_molecules(folders, hidden | set(table.labels["identity"]), shop.jobs)
    molecules = [*assay.molecules, *others]
    with executor(shop.jobs) as pool:
        needs = [name for each in teachers for name in each.member.needs]
        known = Stored.compute(molecules, needs, shop.cache, pool)
    labels = predictions(teachers, known, len(molecules))
    measured = np.unique(assay.rows.molecule[trial.train])
    taught = np.concatenate(
        [*[measured] * _MEASURED_REPEATS, np.arange(len(assay.molecules), len(molecules))]
    )
    lesson = Lesson(
        labels[taught],
        np.ones(len(taught)),
        taught % 40 == 0,
        epochs=epochs,
        device=shop.device,
        checkpoint=folders.work / "water.checkpoint",
    )
    loaded = {name: known[name] for name in STUDENT.needs}
    student = STUDENT.fit(loaded, taught, np.zeros((len(taught), 0)), lesson)
    Cache(folders.work).save(WATER_NETWORK, student)

    unseen = assay.rows.take(trial.scored)
    print(
        f"{len(trial.train)} measured rows and {len(others)} more structures; {len(unseen)} "
        "unseen rows"
    )
    for name, values in (
        ("consensus", labels),
        ("network", predictions([student], known, len(assay.molecules))),
    ):
        errors = unseen.errors(values[unseen.molecule])
        print(f"{name}: MAE {np.abs(errors).mean():.3f}, RMSE {rmse(errors):.3f}")


if __name__ == "__main__":
    folders, options = command_line(__doc__, epochs=14, jobs=0, device="auto")
    main(folders, workshop_in(folders, options.jobs or None, options.device), options.epochs)
