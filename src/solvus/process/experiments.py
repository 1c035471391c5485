"""The next measurements, for a screen or for a crystallisation, as a sheet to fill in."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import polars as pl

from solvus.arrays import Floats, Indices
from solvus.chemistry.reactivity import reaction
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import ROOM_K, celsius
from solvus.chemistry.units import Unit
from solvus.errors import SolvusError
from solvus.process.capacities import FINAL, HOT, believed_capacities, log_capacities
from solvus.process.compound import Compound, State
from solvus.process.design import Design
from solvus.process.limits import Limits, is_within_class
from solvus.process.outcomes import Outcomes
from solvus.process.routes import Fixed, states_of
from solvus.process.search import best_routes, leaders
from solvus.process.solubility import in_unit
from solvus.tables.sheets import REASON

# In g/mL. Less is hard to quantify, and more is a syrup that eats the sample.
_MEASURABLE = (1e-5, 0.5)
_EXCESS_SOLID = 1.2
_LEAST_WEIGHED_MG = 2.0
_SAME_TEMPERATURE_K = 3.0
_CONTENDERS_OF_A_KIND = 3
_OUTSIDE_CHANCE = 0.01  # so that there is a question even where no process has a chance
_NAMED = 3


@dataclass(frozen=True)
class Question:
    """What is in doubt, and what could be measured.

    Attributes:
        names: What each target belongs to, for saying why a measurement was chosen.
        weights: Each target as a weighted sum of the `states`' log solubilities. Without them, each
            state is a target, and the share removed of its variance is what counts.
    """

    states: Sequence[State]
    names: Sequence[str]
    candidates: Sequence[State]
    weights: Floats | None = None


@dataclass(frozen=True)
class Bench:
    """The solvent in one vial, in mL, and the most solid that one vial may take, in mg."""

    sample_volume: float = 0.5
    max_material: float | None = None

    def __post_init__(self) -> None:
        for amount in (self.sample_volume, self.max_material):
            if amount is not None and not 0 < amount < np.inf:
                raise SolvusError("--sample-volume and --max-material must be above zero")

    def material(self, log_capacities: Floats) -> Floats:
        """The mg that saturate a vial, with a fifth more so that solid remains."""
        needed = 1000 * self.sample_volume * _EXCESS_SOLID * 10**log_capacities
        return np.maximum(needed, _LEAST_WEIGHED_MG)


def about_a_screen(
    solvents: Sequence[Solvent], candidates: Sequence[Solvent], kelvin: float
) -> Question:
    """Every solvent of the screen counts alike."""
    return Question(
        [(each, kelvin) for each in solvents],
        [each.name for each in solvents],
        [(each, kelvin) for each in candidates],
    )


def about_a_crystallization(
    compound: Compound, solvents: Sequence[Solvent], limits: Limits
) -> Question:
    """The volumes and the loss of the leading processes, each weighted by its chance.

    With h and c the log capacities, and p the chance that dissolving sets the volumes rather than
    their lower limit, log volumes varies as -p h and log loss as c - p h.
    """
    routes = best_routes(compound, solvents, limits, Fixed())[0]
    routes = [route for route in routes if not _reacts(compound, route.liquor)] or routes
    kinds = ((route.kind, is_within_class(route.liquor, 3)) for route in routes)
    routes = [routes[place] for place in leaders(kinds, _CONTENDERS_OF_A_KIND)]
    drawn = Outcomes.drawn(routes, limits, believed_capacities(compound, states_of(routes)))
    by_hot = np.diag((drawn.to_dissolve > limits.min_volumes).mean(axis=1))
    by_cold = np.eye(len(routes))
    weights = np.block([[-by_hot, 0 * by_cold], [-by_hot, by_cold]])
    states = [*states_of(routes)[HOT], *states_of(routes)[FINAL]]
    at_room = [(solvent, ROOM_K) for solvent, _ in states]
    return Question(
        states,
        [route.name for route in routes] * 2,
        states + at_room,
        weights * (np.tile(drawn.chance, 2) + _OUTSIDE_CHANCE)[:, None],
    )


def next_measurements(
    compound: Compound, question: Question, count: int, bench: Bench, unit: Unit
) -> pl.DataFrame:
    """The most telling first. `gain` is the share of the present variance that each removes."""
    states = [*question.states, *question.candidates]
    conditions, places = compound.distinct(states)
    rows, candidates = np.split(places[:, 0], [len(question.states)])
    belief = compound.belief(conditions)
    state_of = dict(zip(places[:, 0].tolist(), states, strict=True))

    candidates = np.array(
        [row for row in np.unique(candidates) if _is_open(compound, *state_of[row])], np.intp
    )
    logs = np.full(len(conditions), np.nan)
    if len(candidates):
        logs[candidates] = log_capacities(
            compound.molecule, conditions.take(candidates), belief.mean[candidates]
        )
    candidates = _practical(compound, state_of, candidates, logs, bench, count)
    is_known = np.isfinite(belief.mean[rows])
    if question.weights is None:
        names = list(compress(question.names, is_known))
        design = Design.of(belief, rows[is_known], candidates).as_shares()
    else:
        names = list(question.names)
        design = Design.of(belief, rows[is_known], candidates, question.weights[:, is_known])
    chosen = design.choose(min(count, len(candidates)))
    removed = np.diff([design.removed(chosen[:upto]) for upto in range(len(chosen) + 1)], axis=0)

    picked = candidates[chosen]
    predicted, lower, upper = in_unit(belief, conditions, unit)[picked].T
    most = logs[picked] + belief.half_width[picked]
    return pl.DataFrame(
        {
            "solvent": [state_of[row][0].name for row in picked],
            "temperature_C": celsius(conditions.kelvin[picked]).round(6),
            "solubility": pl.Series([None] * len(picked), dtype=pl.Float64),
            "unit": unit.name,
            "predicted": pl.Series(predicted).round_sig_figs(3),
            "lower": pl.Series(lower).round_sig_figs(3),
            "upper": pl.Series(upper).round_sig_figs(3),
            "material_mg": pl.Series(bench.material(logs[picked])).round_sig_figs(2),
            "material_upper_mg": pl.Series(bench.material(most)).round_sig_figs(2),
            "gain": (removed.sum(axis=1) / design.variances.sum()).round(4),
            REASON: [_why(names, each, design.variances) for each in removed],
        }
    )


def _reacts(compound: Compound, solvent: Solvent) -> bool:
    return any(reaction(compound.molecule, each.molecule) for each in solvent.parts)


def _is_open(compound: Compound, solvent: Solvent, kelvin: float) -> bool:
    """Whether it is liquid, and has not been tried."""
    return not (solvent.is_frozen(kelvin) or solvent.is_boiling(kelvin)) and not any(
        each.solvent == solvent
        and abs(each.kelvin - kelvin) < _SAME_TEMPERATURE_K
        and each.solute == compound.molecule
        for each in compound.measurements
    )


def _practical(
    compound: Compound,
    state_of: dict[int, State],
    rows: Indices,
    logs: Floats,
    bench: Bench,
    count: int,
) -> Indices:
    """The candidates that the material allows; and of those the easy ones, if there are enough."""
    rows = rows[np.isfinite(logs[rows])]
    if not len(rows):
        raise SolvusError("nothing is left to suggest: each solvent is measured, or is not liquid")
    needed = bench.material(logs[rows])
    if bench.max_material and not len(rows := rows[needed <= bench.max_material]):
        mend = (
            f"in {bench.sample_volume:g} mL, so lower --sample-volume"
            if bench.max_material >= _LEAST_WEIGHED_MG
            else f"and under {_LEAST_WEIGHED_MG:g} mg is not weighed, so raise --max-material"
        )
        raise SolvusError(
            f"every measurement needs more than {bench.max_material:g} mg; the least is "
            f"{needed.min():.0f} mg {mend}"
        )
    low, high = np.log10(_MEASURABLE)
    is_inert = np.array([not _reacts(compound, state_of[row][0]) for row in rows])
    is_easy = is_inert & (low < logs[rows]) & (logs[rows] < high)
    return next((rows[kept] for kept in (is_easy, is_inert) if kept.sum() >= count), rows)


def _why(names: Sequence[str], removed: Floats, variances: Floats) -> str:
    share = removed.sum() / variances.sum()
    helped = dict.fromkeys(names[place] for place in np.argsort(-removed, kind="stable"))
    amount = f"{share:.0%}" if share >= 0.005 else "under 1%"
    return f"removes {amount} of the doubt, most about {', '.join(list(helped)[:_NAMED])}"
