"""Train the layer that carries a model over to binary mixtures. Under a minute.

python -m training.mixtures DATA
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from solvus.arrays import Floats, Indices, group_rows, joint_codes
from solvus.learners.gaussian import Settings, invert, learn_settings
from solvus.learners.scaling import Scaler
from solvus.models.blends import Blend, excess_covariance
from solvus.models.conditions import TYPICAL_SLOPE, Conditions, Dataset, warmth
from solvus.models.excess import (
    FAMILIES,
    SHAPE_PARITIES,
    ExcessPrior,
    Systems,
    coefficient_covariance,
    shapes,
    systems_of,
    terms,
)
from solvus.models.mixing import LAYER_PATH, MixingLayer, save_layer
from solvus.models.residuals import catalogue_scaler
from training.bigsoldb import load_published

IN_DATA_FOLDER = "organic/mixtures_bao2024.csv.gz"
CREDIT = "Bao et al. (MIT), doi:10.1186/s13321-024-00911-3"

_SHAPE_COUNT = len(SHAPE_PARITIES)
# Before a curve is seen: the spread of its two ends and four shapes, then of their slopes.
_CURVE_SPREADS = np.array([3, 3, 0.3, 0.1, 0.05, 0.03, 0.5, 0.5, 0.08, 0.04, 0.02, 0.01])
_COMPOSITION_ERROR = 0.02
_INNER_FOLDS = 5
_ROWS_PER_SOLUTE = 40


@dataclass(frozen=True)
class Curves:
    """One composition curve for each solute, pair of solvents and source.

    Attributes:
        rows: The rows of each that are in mixtures.
        amounts: Its two ends and the amount of each shape, at its mean temperature; (curves, 6).
        variances: Of those. They are large where an end was not measured.
        ends: For every row of the data, its curve's two ends at its temperature; (rows, 2).
    """

    rows: list[Indices]
    amounts: Floats
    variances: Floats
    ends: Floats


def load_mixtures(data: Path) -> Dataset:
    return load_published(data / IN_DATA_FOLDER, ("DOI",))


def curve_rows(data: Dataset) -> list[tuple[Indices, Indices, Indices]]:
    """Each curve's rows in mixtures, in its first solvent and in its second."""
    conditions, makeup = data.conditions, data.conditions.makeup
    parts, is_mixed = makeup.parts[conditions.solvent], makeup.is_mixed[conditions.solvent]
    curves = []
    for rows in group_rows(joint_codes(conditions.solute, data.series)):
        mixed, pure = rows[is_mixed[rows]], rows[~is_mixed[rows]]
        for places in group_rows(joint_codes(*parts[mixed].T)) if len(mixed) else ():
            first, second = (pure[parts[pure, 0] == part] for part in parts[mixed[places[0]]])
            curves.append((mixed[places], first, second))
    return curves


def fit_curves(data: Dataset) -> Curves:
    """By Bayesian least squares, since half of the curves lack a pure end."""
    every_fraction = data.conditions.makeup.fraction[data.conditions.solvent]
    curves, amounts, variances, ends = curve_rows(data), [], [], np.zeros((len(data), 2))
    for mixed, first, second in curves:
        rows = np.concatenate([mixed, first, second])
        fraction = np.concatenate([every_fraction[rows[: len(rows) - len(second)]], 0.0 * second])
        warm = warmth(data.conditions.kelvin[rows])
        warm -= warm.mean()
        basis = np.column_stack([fraction, 1 - fraction, shapes(fraction)])
        basis = np.hstack([basis, basis * warm[:, None]])
        start = np.zeros((2, 2 + _SHAPE_COUNT))
        start[:, :2] = [[data.values[rows].mean()], [TYPICAL_SLOPE]]
        # The temperatures of one composition share their error.
        noise = _COMPOSITION_ERROR**2 * len(rows) / len(set(fraction))
        covariance = np.linalg.inv(basis.T @ basis / noise + np.diag(_CURVE_SPREADS**-2.0))
        shift = covariance @ basis.T @ (data.values[rows] - basis @ start.ravel()) / noise
        level, slope = start + shift.reshape(start.shape)
        amounts.append(level)
        variances.append(covariance.diagonal()[: len(level)])
        ends[mixed] = level[:2] + np.outer(warm[: len(mixed)], slope[:2])
    return Curves([each[0] for each in curves], np.array(amounts), np.array(variances), ends)


class ExcessFit:
    """The kernel's settings, and the prior that any of the curves give with them."""

    def __init__(self, conditions: Conditions, curves: Curves) -> None:
        self.scalers = Scaler.fit(conditions.solute_descriptors(FAMILIES)), catalogue_scaler()
        self.first = np.array([rows[0] for rows in curves.rows])
        self.systems: Systems = systems_of(conditions, *self.scalers).take(self.first)
        self.gap = curves.amounts[:, 0] - curves.amounts[:, 1]
        # What the rows alone say: the pull towards zero that steadied each fit is taken out.
        told = (1 - curves.variances[:, 2:] / _CURVE_SPREADS[2 : 2 + _SHAPE_COUNT] ** 2).clip(0.02)
        self.amounts, self.variances = curves.amounts[:, 2:] / told, curves.variances[:, 2:] / told
        width = self.systems.solutes.shape[1]
        start = {
            "solute_reach": np.log([4.0]),
            "solute_reaches": np.zeros(width),
            "liquid_reach": np.log([7.0]),
            "liquid_reaches": np.zeros(width),
            "variances": np.log(np.outer([1, 0.1, 0.4], [0.02, 0.01, 0.01])),
            "sizes": np.log([1, 0.12, 0.03, 0.01]),
            "noise": np.log([0.005, 0.001, 0.0003, 0.0001]),
        }
        doubt = dict.fromkeys(start, 1.0) | {"solute_reaches": 0.3, "liquid_reaches": 0.3}
        blocks = list(enumerate(self.amounts.T))
        self.settings = learn_settings(self.covariance, blocks, start, doubt, steps=20)

    def covariance(self, settings: Settings, shape: int) -> Floats:
        size, noise = (np.e ** settings[name][shape] for name in ("sizes", "noise"))
        kernel = size * coefficient_covariance(settings, self.systems, self.gap, shape)
        return kernel + noise * np.eye(len(self.gap)) + np.diag(self.variances[:, shape])

    def prior(self, kept: Indices) -> ExcessPrior:
        known = self.systems.take(kept)
        values, _ = terms(known.contrast, self.gap[kept])
        weights = [
            size
            * values.T
            * (invert(self.covariance(self.settings, shape)[np.ix_(kept, kept)])[0] @ amounts)
            for shape, (size, amounts) in enumerate(
                zip(np.exp(self.settings["sizes"]), self.amounts[kept].T, strict=True)
            )
        ]
        return ExcessPrior(*self.scalers, self.settings, known, np.array(weights))


def unseen_blend(data: Dataset, curves: Curves, fit: ExcessFit) -> tuple[Blend, Floats]:
    """The rows' blend at their curves' ends, and its errors had their solutes not been seen."""
    conditions, ends = data.conditions, np.arange(2 * len(data)).reshape(-1, 2)
    fold = np.unique(conditions.identities, return_inverse=True)[1] % _INNER_FOLDS
    errors = np.zeros(len(data))
    for held_out in range(_INNER_FOLDS):
        layer = MixingLayer(fit.prior(np.flatnonzero(fold[fit.first] != held_out)), {})
        blend = layer.blending(conditions, ends)(curves.ends.ravel())
        errors += (fold == held_out) * (data.values - blend.mean(curves.ends.ravel()))
    return blend, errors


def fit_process(data: Dataset, blend: Blend, errors: Floats) -> Settings:
    """From the curves that have both ends: where one is inferred, it absorbs the error."""
    whole = np.concatenate(
        [mixed for mixed, first, second in curve_rows(data) if len(first) and len(second)]
    )
    random, stack = np.random.default_rng(0), []
    for places in group_rows(data.conditions.solute[whole]):
        rows = random.permutation(whole[places])[:_ROWS_PER_SOLUTE]
        stack.append(np.pad(rows, (0, _ROWS_PER_SOLUTE - len(rows)), constant_values=-1))
    padded = np.array(stack)
    block, is_real = blend.take(padded), padded >= 0
    both_real = is_real[:, :, None] & is_real[:, None, :]
    solvent = data.conditions.solvent[padded]
    same_solvent, same_row = solvent[:, :, None] == solvent[:, None, :], np.eye(_ROWS_PER_SOLUTE)

    def covariance(settings: Settings, _: None) -> Floats:
        point, series = np.e ** settings["noise"]
        matrix = excess_covariance(settings, block, block)
        return (
            matrix + point * same_row + series * same_solvent
        ) * both_real + same_row * ~both_real

    start = {
        "shapes": np.log([0.01, 0.002, 0.0005, 0.0002]),
        "variances": np.log([0.5, 0.0005, 0.001]),
        "reach": np.log([5.0]),
        "size_effects": np.zeros(blend.traits.shape[1]),
        "noise": np.log([0.0003, 0.0003]),
    }
    doubt = dict.fromkeys(start, 1.0) | {"size_effects": 0.5}
    settings = learn_settings(covariance, [(None, errors[padded] * is_real)], start, doubt)
    # The model that the layer wraps has its own noise.
    return {name: value for name, value in settings.items() if name != "noise"}


def train_layer(data: Dataset) -> MixingLayer:
    curves = fit_curves(data)
    fit = ExcessFit(data.conditions, curves)
    settings = fit_process(data, *unseen_blend(data, curves, fit))
    return MixingLayer(fit.prior(np.arange(len(curves.rows))), settings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("-o", "--output", type=Path, default=LAYER_PATH)
    arguments = parser.parse_args()
    rows = load_mixtures(arguments.data)
    save_layer(train_layer(rows), arguments.output, {"rows": len(rows), "data": CREDIT})
