"""Refitting a regressor on many splits: in parallel, resumably, and with fair warning."""

import hashlib
import json
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.models.conditions import Dataset
from solvus.models.inputs import Inputs
from solvus.models.recipes import Recipe
from solvus.models.regression import fit_and_predict, learning_table, new_regressor
from solvus.parallel import executor, is_on_cluster, worker_count
from solvus.progress import duration, flush_messages, log, track

_WORTH_A_POOL_SECONDS = 8.0


@dataclass(frozen=True)
class Retraining:
    """One recipe and one table, to be fitted many times.

    Attributes:
        journal_folder: Where each finished fit is noted, so that a run that is stopped can go on.
    """

    recipe: Recipe
    inputs: Inputs
    data: Dataset
    jobs: int | None
    journal_folder: Path | None

    def predict(self, held_out: Sequence[Indices]) -> list[Floats]:
        """For each set of rows, their log10 mole ratios from a fit to all the other rows."""
        import joblib

        trial = partial(
            _hold_out, new_regressor(self.recipe), *learning_table(self.inputs, self.data)
        )
        path = self.journal_folder and self.journal_folder / f"{joblib.hash(trial.args)}.jsonl"
        keys = [hashlib.sha256(rows.tobytes()).hexdigest()[:24] for rows in held_out]
        done = _read_journal(path) if path else {}
        waiting = {key: rows for key, rows in zip(keys, held_out, strict=True) if key not in done}
        with path.open("a") if path else nullcontext() as journal:

            def note(key: str, predictions: Floats) -> None:
                done[key] = predictions.tolist()
                if journal:
                    print(f"\n{json.dumps([key, done[key]])}", end="", file=journal, flush=True)

            if waiting:
                start = time.perf_counter()
                key, rows = waiting.popitem()
                note(key, trial(rows))
                workers = self._announce(len(waiting), len(done) - 1, time.perf_counter() - start)
                with executor(workers) as pool:
                    results = track(
                        pool.map(trial, waiting.values()), len(waiting), self.recipe.name
                    )
                    for key, predictions in zip(waiting, results, strict=True):
                        note(key, predictions)
        offset = self.inputs.offset(self.data.conditions)
        return [offset[rows] + done[key] for key, rows in zip(keys, held_out, strict=True)]

    def _announce(self, left: int, resumed: int, seconds_each: float) -> int:
        seconds = left * seconds_each
        workers = worker_count(self.jobs) if seconds > _WORTH_A_POOL_SECONDS else 1
        log.warning(
            "%s: %s more fits%s will take about %s%s",
            self.recipe.name,
            f"{left:,}",
            f", after {resumed:,} from an earlier run," if resumed else "",
            duration(seconds / workers),
            " here, or less on the cluster" * is_on_cluster(),
        )
        flush_messages()
        return workers


def _hold_out(regressor: object, table: Floats, targets: Floats, rows: Indices) -> Floats:
    rest = np.setdiff1d(np.arange(len(table)), rows)
    return fit_and_predict(regressor, table, targets, (rest, rows))


def _read_journal(path: Path) -> dict[str, list[float]]:
    path.parent.mkdir(exist_ok=True)
    done = {}
    for line in path.read_text().splitlines() if path.exists() else ():
        with suppress(ValueError):  # the last line of a killed run may be cut short
            key, predictions = json.loads(line)
            done[key] = predictions
    return done
