"""Tables 2 and 3 of Hunklinger et al., on one 80/20 split of the EUOS rows. It resumes.

python -m benchmarks.consensus_paper DATA WORK [--jobs N] [--device cuda]
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from benchmarks.harness import print_table
from solvus.arrays import Floats
from solvus.learners.networks import NETWORKS
from solvus.models.assay.calibration import ClassCuts
from solvus.models.assay.data import Assay
from solvus.models.assay.members import Member
from solvus.models.assay.recipes import MEMBERS, PAPER_FAMILIES
from solvus.models.assay.trials import Record, Trial, Workshop, run_trials
from solvus.models.recipes import PLATE_FEATURES, Recipe
from solvus.sampling.folds import fold_of
from solvus.sampling.metrics import qwk_estimate, rmse
from training.aqueous.data import EUOS, assay_table, workshop_in
from training.cosmo.data import command_line

# The budget. Each network still stops at its best epoch on a tenth of the training rows.
DENSE_EPOCHS, ROWS_IN_3D = 16, 8000
EPOCHS = dict.fromkeys(NETWORKS, 3) | dict.fromkeys(
    ("gat", "gatv2", "dimenet", "transformer_cnn"), 2
)

# The paper's 5-fold RMSE, and its QWK on the leaderboard and private sets.
TABLE_2 = {
    "dnn": (0.378, 0.113, 0.096),
    "catboost10": (0.380, 0.107, 0.092),
    "catboost": (),
    "linear": (0.381, 0.107, 0.084),
    "asnn": (0.382, 0.116, 0.075),
    "knn": (0.382, 0.067, 0.050),
    "pls": (0.382, 0.081, 0.058),
    "rf": (0.385, 0.097, 0.095),
    "xgboost": (0.410, 0.081, 0.059),
    "svm": (0.934, 0.077, 0.051),
}
HEADER = ["Members", "RMSE", "QWK", "CPU minutes", "Paper: RMSE", "Leaderboard", "Private"]


def on_each_family(*learners: str) -> list[str]:
    return [f"{learner}:{family}" for learner in learners for family in PAPER_FAMILIES]


def table_3() -> list[tuple[str, Sequence[str], Sequence[str], tuple[float, ...]]]:
    """Each row's name, members, plate features, and the paper's figures."""
    on_descriptors, boosted = on_each_family("dnn", "catboost"), on_each_family("catboost")
    networks = [name for name in NETWORKS if name not in ("dimenet", "graphsage")]
    return [
        ("1 The winning consensus", MEMBERS["consensus-paper"], (), (0.379, 0.147, 0.116)),
        ("2 The same, corrected", on_descriptors + networks, (), (0.379, 0.150, 0.119)),
        ("3 DNN on `estate`", ["dnn:estate"], (), (0.378, 0.113, 0.096)),
        ("4 Transformer-CNN", ["transformer_cnn"], (), (0.380, 0.117, 0.096)),
        ("5 Descriptor models", on_descriptors, (), (0.378, 0.140, 0.114)),
        ("6 DNN models", on_each_family("dnn"), (), (0.378, 0.132, 0.104)),
        ("7 CatBoost models", boosted, (), (0.378, 0.129, 0.103)),
        ("8 ASNN models", on_each_family("asnn"), (), (0.382, 0.131, 0.115)),
        (
            "9 ASNN instead of DNN",
            on_each_family("asnn") + boosted + networks,
            (),
            (0.382, 0.142, 0.112),
        ),
        ("10 Representation learning", list(NETWORKS), (), (0.383, 0.132, 0.107)),
        ("11 Linear approaches", on_each_family("pls", "linear"), (), (0.380, 0.117, 0.089)),
        ("12 Row 5 with plate features", on_descriptors, PLATE_FEATURES, (0.368, 0.206, 0.207)),
        ("Row 7 with plate position", boosted, ("position",), ()),
        ("Row 7 with plate identity", boosted, ("identity",), ()),
        ("Row 7 with both", boosted, PLATE_FEATURES, ()),
    ]


@dataclass
class Study:
    assay: Assay
    trial: Trial
    shop: Workshop
    records: dict[tuple[str, Sequence[str]], Record] = field(default_factory=dict)

    def fit(self, names: Iterable[str], plates: Sequence[str] = ()) -> None:
        waiting = [name for name in dict.fromkeys(names) if (name, plates) not in self.records]
        for epochs in (DENSE_EPOCHS, *dict.fromkeys(EPOCHS.values())):
            if chosen := [name for name in waiting if EPOCHS.get(name, DENSE_EPOCHS) == epochs]:
                recipe = Recipe(
                    name="members",
                    members=chosen,
                    epochs=epochs,
                    most_3d_rows=ROWS_IN_3D,
                    plate_features=plates,
                )
                fitted = run_trials(
                    recipe, list(map(Member.parse, chosen)), self.assay, [self.trial], self.shop
                )
                self.records |= {(each.member.name, plates): each for each in fitted}

    def row(
        self, names: Sequence[str], plates: Sequence[str] = (), paper: Sequence[float] = ()
    ) -> list[object]:
        self.fit(names, plates)
        records = [self.records[name, plates] for name in names]
        if not (sound := [each.predictions[0] for each in records if not each.fault]):
            return [0, records[0].fault, *[""] * 5]
        minutes = sum(each.seconds for each in records) / 60
        figures = [f"{each:.3f}" for each in paper] or [""] * 3
        return [len(sound), *self.scores(np.mean(sound, axis=0)), f"{minutes:.1f}", *figures]

    def scores(self, predictions: Floats) -> list[str]:
        """As in the paper, the test rows are ranked and given the training shares."""
        known, tested = map(self.assay.rows.take, (self.trial.train, self.trial.scored))
        called = ClassCuts.fit(known, known.values, 3).classes(predictions, by_rank=True)
        kappa = qwk_estimate(called, tested.values, tested.identities)
        return [f"{rmse(predictions - tested.values):.4f}", f"{kappa:.3f}"]


if __name__ == "__main__":
    folders, options = command_line(__doc__, jobs=0, device="auto")
    table = assay_table(folders, EUOS, options.jobs or None)
    is_test = np.array([fold_of(identity) == 0 for identity in table.labels["identity"]])
    trial = Trial(np.flatnonzero(~is_test), np.flatnonzero(is_test))
    study = Study(table.assay, trial, workshop_in(folders, options.jobs or None, options.device))
    study.fit([*MEMBERS["consensus-paper"], *(f"{name}:estate" for name in TABLE_2)])
    print(
        f"{is_test.sum()} test rows; their mean alone has RMSE "
        f"{table.assay.rows.values[is_test].std():.4f}"
    )
    rows = [[name, *study.row([f"{name}:estate"], (), paper)] for name, paper in TABLE_2.items()]
    print_table("Table 2: learners on `estate`", ["Learner", *HEADER], rows)
    print_table(
        "Table 3", ["Consensus", *HEADER], [[name, *study.row(*rest)] for name, *rest in table_3()]
    )
    rows = [[name, *study.row([name])[1:4]] for name in MEMBERS["consensus-paper"]]
    print_table("The members", ["Member", *HEADER[1:4]], rows)
