"""A consensus and its members on held-out rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from solvus.arrays import Floats, Indices
from solvus.errors import SolvusError
from solvus.models.assay.calibration import ClassCuts, Verdict, calibrate
from solvus.models.assay.data import Assay, Rows
from solvus.models.assay.members import Member
from solvus.models.assay.training import pooled, require_enough, scaffold_trials
from solvus.models.assay.trials import Record, Trial, Workshop, run_trials
from solvus.models.recipes import Recipe
from solvus.sampling.folds import FOLD_COUNT
from solvus.sampling.metrics import qwk_estimate, rmse_estimate
from solvus.sampling.splits import Split


@dataclass(frozen=True)
class Examination:
    """The members' predictions in all trials, end to end.

    Attributes:
        predicted_rows: The assay's row behind each prediction.
        parts: For each held-out part, the predictions that calibrate it, and then its own.
    """

    assay: Assay
    records: Sequence[Record]
    predicted_rows: Indices
    parts: list[Split]

    @cached_property
    def members(self) -> list[Member]:
        return [each.member for each in self.records if not each.fault]

    @cached_property
    def _by_member(self) -> Floats:
        return pooled(self.records)

    @cached_property
    def _tested(self) -> Indices:
        return np.concatenate([own for _, own in self.parts])

    @cached_property
    def rows(self) -> Rows:
        return self.assay.rows.take(self.predicted_rows[self._tested])

    def judged(self, chosen: Sequence[Member]) -> pl.DataFrame:
        """What the average of some members says of each tested row."""
        by_member = self._by_member[[self.members.index(each) for each in chosen]]
        endpoint, frames = self.assay.endpoint, []
        for others, own in self.parts:
            known = self.assay.rows.take(self.predicted_rows[others])
            calibration = calibrate(endpoint, known, by_member[:, others])
            columns = vars(Verdict.of(by_member[:, own], calibration, endpoint))
            if isinstance(calibration, ClassCuts):
                columns = columns | {"called": calibration.classes(columns["predicted"])}
            frames.append(pl.DataFrame({"row": self.predicted_rows[own], **columns}))
        frame = pl.concat(frames)
        return frame.with_columns(error=self.rows.errors(frame["predicted"].to_numpy()))

    def scores(self, chosen: Sequence[Member]) -> dict[str, float]:
        frame, identities = self.judged(chosen), self.rows.identities
        estimates = {"rmse": rmse_estimate(frame["error"], identities)}
        if self.assay.endpoint.classes:
            estimates["qwk"] = qwk_estimate(frame["called"], self.rows.values, identities)
        return {
            f"{name}{end}": value
            for name, estimate in estimates.items()
            for end, value in zip(("", "_lower", "_upper"), estimate, strict=True)
        }

    def member_table(self) -> pl.DataFrame:
        """Best first; the members that were left out come last, with the reason."""
        rows = [
            {
                "member": each.member.name,
                "status": each.fault or "ok",
                "cpu_seconds": round(each.seconds, 1),
            }
            | ({} if each.fault else self.scores([each.member]))
            for each in self.records
        ]
        return pl.DataFrame(rows, infer_schema_length=None).sort("rmse", nulls_last=True)

    def subconsensus_table(self) -> pl.DataFrame:
        return pl.DataFrame(
            {"consensus": name, "members": len(chosen), **self.scores(chosen)}
            for name, chosen in subconsensuses(self.members)
        )

    def correlation_table(self) -> pl.DataFrame:
        """Between each two members: of their errors, and of their predictions."""
        predictions = self.assay.endpoint.within_limits(self._by_member[:, self._tested])
        names = [each.name for each in self.members]
        with np.errstate(all="ignore"):
            matrices = {
                "errors": np.corrcoef(self.rows.errors(predictions)),
                "predictions": np.corrcoef(predictions),
            }
        pairs = {"member": np.repeat(names, len(names)), "other": np.tile(names, len(names))}
        return pl.DataFrame(pairs | {name: np.ravel(each) for name, each in matrices.items()})


def examine(
    recipe: Recipe, members: Sequence[Member], assay: Assay, splits: Sequence[Split], shop: Workshop
) -> Examination:
    """A fold is calibrated on the other folds, and a lone split on folds of its training rows."""
    trials = [Trial(*split) for split in splits]
    require_enough(assay.rows)
    for trial in trials:
        try:
            require_enough(assay.rows.take(trial.train))
        except SolvusError as error:
            raise SolvusError(f"with the rows to score held out, {error}") from None
    if len(splits) == 1:
        trials += scaffold_trials(assay.rows, trials[0].train, FOLD_COUNT, recipe.seed)
    trial_of = np.repeat(np.arange(len(trials)), [len(each.scored) for each in trials])
    return Examination(
        assay,
        run_trials(recipe, members, assay, trials, shop),
        np.concatenate([each.scored for each in trials]),
        [
            (np.flatnonzero(trial_of != each), np.flatnonzero(trial_of == each))
            for each in range(len(splits))
        ],
    )


def subconsensuses(members: Sequence[Member]) -> Iterator[tuple[str, list[Member]]]:
    """The groups of Table 3 of Hunklinger et al., as far as these members make them."""

    def having(*learners: object) -> list[Member]:
        return [each for each in members if each.learner in learners]

    networks = [each for each in members if each.method.structures]
    on_descriptors = [each for each in members if each not in networks]
    learners = dict.fromkeys(
        each.learner for each in on_descriptors if isinstance(each.learner, str)
    )
    groups = {
        "descriptor models": on_descriptors,
        **{f"{learner} models": having(learner) for learner in learners},
        "linear approaches": having("pls", "linear"),
        "ASNN instead of DNN": having("asnn")
        and [each for each in members if each.learner != "dnn"],
        "representation learning": networks,
    }
    shown = [list(members)]
    yield "all members", shown[0]
    for name, chosen in groups.items():
        if len(chosen) > 1 and chosen not in shown:
            shown.append(chosen)
            yield name, chosen
