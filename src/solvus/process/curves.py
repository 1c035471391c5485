"""Solubility against temperature and against composition, with the measured points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from solvus.chemistry.liquids import PureSolvent
from solvus.chemistry.mixtures import Mixture, converted, mix
from solvus.chemistry.solvent_pairs import are_miscible
from solvus.chemistry.solvents import Solvent, catalogued
from solvus.chemistry.temperatures import ZERO_CELSIUS_K, celsius
from solvus.chemistry.units import Unit
from solvus.process.compound import Compound
from solvus.process.limits import is_within_class
from solvus.process.measured_rows import value_in
from solvus.process.routes import mole_fraction

Pair = tuple[PureSolvent, PureSolvent]

MOST_CURVES = 6
_MOST_PAIRS = 3
_POINTS = 21
_USUAL_RANGE_K = (ZERO_CELSIUS_K, ZERO_CELSIUS_K + 80)
_ON_THE_CURVE_K = 3.0
_USUAL_ANTISOLVENTS = ("water", "heptane")
_SCHEMA = {"name": pl.String, "against": pl.String, "at": pl.Float64}


class Curves(NamedTuple):
    """`against` is `temperature`, with `at` in °C, or `composition`, with `at` the percentage of
    the pair's first solvent by volume.

    Attributes:
        lines: `name`, `against`, `at`, `predicted`, `lower`, `upper`, `unit`.
        points: `name`, `against`, `at`, `qualifier`, `measured`.
    """

    lines: pl.DataFrame
    points: pl.DataFrame

    @classmethod
    def of(
        cls,
        compound: Compound,
        solvents: Sequence[Solvent],
        pairs: Sequence[Pair],
        kelvin: float,
        unit: Unit,
        reaching: Sequence[float] = (),
    ) -> "Curves":
        """Compositions are at `kelvin`. Temperatures cover it, and those that are `reaching`."""
        places, states, points = [], [], []
        measured = [each for each in compound.measurements if each.solute == compound.molecule]
        for solvent in solvents:
            own = [each for each in measured if each.solvent == solvent]
            for at in _temperatures(solvent, [kelvin, *reaching], [x.kelvin for x in own]):
                places.append((solvent.name, "temperature", celsius(at)))
                states.append((solvent, at))
            points += [
                (solvent.name, "temperature", celsius(x.kelvin), *value_in(unit, x)) for x in own
            ]
        for pair in pairs:
            name = ":".join(each.name for each in pair)
            for share in np.linspace(0, 1, _POINTS).round(6).tolist():
                places.append((name, "composition", 100 * share))
                states.append((mix(*pair, share, "v/v"), kelvin))
            points += [
                (name, "composition", 100 * _share(pair, x.solvent), *value_in(unit, x))
                for x in measured
                if set(x.solvent.parts) <= set(pair) and abs(x.kelvin - kelvin) <= _ON_THE_CURVE_K
            ]
        conditions, rows = compound.distinct(states)
        values = compound.estimate(conditions, unit)[0][rows[:, 0]]
        lines = pl.DataFrame(places, _SCHEMA, orient="row").hstack(
            pl.DataFrame(values, ["predicted", "lower", "upper"], orient="row")
        )
        columns = _SCHEMA | {"qualifier": pl.String, "measured": pl.Float64}
        rounded = pl.col(pl.Float64).round_sig_figs(6)
        return cls(
            lines.drop_nans().with_columns(rounded, unit=pl.lit(unit.name)),
            pl.DataFrame(points, columns, orient="row").drop_nans().with_columns(rounded),
        )


def worth_plotting(
    compound: Compound, ranked: Sequence[Solvent]
) -> tuple[list[Solvent], list[Pair]]:
    """What was measured, then the best of a screen; each with a usual antisolvent."""
    measured = [each.solvent for each in compound.measurements]
    safest = [each for each in ranked if is_within_class(each, 3)]
    liquids = list(dict.fromkeys([*measured, *(safest if ranked[MOST_CURVES:] else ()), *ranked]))
    pairs = [each.parts for each in liquids if isinstance(each, Mixture)]
    for poor in filter(None, map(catalogued, _USUAL_ANTISOLVENTS)):
        pure = (each for each in liquids if isinstance(each, PureSolvent) and each != poor)
        pairs += [(each, poor) for each in pure if can_be_plotted((each, poor))][:1]
    distinct = {frozenset(pair): pair for pair in pairs if can_be_plotted(pair)}
    return liquids[:MOST_CURVES], list(distinct.values())[:_MOST_PAIRS]


def can_be_plotted(pair: Pair) -> bool:
    return are_miscible(*pair) and all(each.density_curve for each in pair)


def _temperatures(solvent: Solvent, wanted: list[float], measured: list[float]) -> list[float]:
    """The liquid's range within the usual one, and on to any measurement beyond that."""
    low = np.fmax(min(_USUAL_RANGE_K[0], *wanted), solvent.melting_point)
    high = np.fmin(max(_USUAL_RANGE_K[1], *wanted), solvent.boiling_point)
    return np.linspace(min([low, *measured]), max([high, *measured]), _POINTS).tolist()


def _share(pair: Pair, liquid: Solvent) -> float:
    return converted(*pair, mole_fraction(pair[0], liquid), "mol/mol", "v/v")
