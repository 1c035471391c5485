"""A table of measurements as it is scored: in log10 of its own unit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from solvus.arrays import Floats, Indices
from solvus.chemistry.units import Amounts, Unit, parse_unit
from solvus.models.conditions import Conditions, Dataset


@dataclass(frozen=True)
class Study:
    """The rows to score.

    Attributes:
        labels: For each row, its `line`, `solute`, `smiles`, `solvent` and `temperature_C`.
        baseline: Predictions to beat, as log10 mole ratios; NaN where there is none.
    """

    name: str
    data: Dataset
    unit: Unit
    labels: pl.DataFrame
    baseline: Floats

    @cached_property
    def log_unit(self) -> Unit:
        return self.unit if self.unit.is_log else parse_unit(f"log10 {self.unit.name}")

    @cached_property
    def _amounts(self) -> tuple[Amounts, Amounts]:
        return self.data.conditions.amounts()

    def joined(self, test: "Study") -> "Study":
        """With the rows of a test table after its own, scored in that table's unit."""
        both = self.data.conditions, test.data.conditions
        conditions = Conditions.of(
            [each.solutes[index] for each in both for index in each.solute],
            [each.solvents[index] for each in both for index in each.solvent],
            np.concatenate([each.kelvin for each in both]),
            {
                name: np.concatenate([each.column(name) for each in both])
                for name in both[0].columns
            },
        )
        values = np.concatenate([self.data.values, test.data.values])
        series = np.concatenate([self.data.series, test.data.series])
        return Study(
            f"{self.name}, tested on {test.name}",
            Dataset(conditions, values, series),
            test.unit,
            pl.concat([self.labels, test.labels]),
            np.concatenate([self.baseline, test.baseline]),
        )

    def scored(self, log_ratios: Floats, rows: Indices) -> Floats:
        """Mole ratios of some rows, (..., rows), on the scale on which errors are counted."""
        solutes, solvents = (
            replace(
                each,
                grams=np.asarray(each.grams)[rows],
                millilitres=np.asarray(each.millilitres)[rows],
            )
            for each in self._amounts
        )
        return self.log_unit.from_log_ratio(log_ratios, solutes, solvents)

    def outcomes(self, rows: Indices, predictions: Floats) -> pl.DataFrame:
        """What draws predicted for some rows. `predictions` is (draws, rows), NaN if not scored."""
        scored, measured = self.scored(predictions, rows), self.scored(self.data.values[rows], rows)
        draws = np.isfinite(scored).sum(axis=0)
        with np.errstate(invalid="ignore"):
            frame = {
                "row": rows,
                "measured": measured,
                "predicted": np.nansum(scored, axis=0) / draws,
                "rmse_per_draw": np.sqrt(np.nansum((scored - measured) ** 2, axis=0) / draws),
                "draws": draws,
                "baseline": self.scored(self.baseline[rows], rows),
            }
        return pl.DataFrame(frame).filter(pl.col("draws") > 0).fill_nan(None)
