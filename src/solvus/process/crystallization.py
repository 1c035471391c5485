"""Routes as a table of processes: amounts, yields, chances, washes and warnings."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from solvus.arrays import Floats
from solvus.chemistry.reactivity import react_together, reaction
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import celsius
from solvus.chemistry.units import Unit
from solvus.process.balance import dissolved, total_volumes
from solvus.process.capacities import FINAL, HOT, Capacities, log_capacities
from solvus.process.compound import Compound
from solvus.process.draws import with_interval
from solvus.process.impurities import Impurity
from solvus.process.limits import Limits
from solvus.process.oiling import Melting
from solvus.process.outcomes import Outcomes
from solvus.process.routes import Fixed, Route, states_of
from solvus.process.search import CHANCE_DECIMALS, best_routes, leaders, ranking
from solvus.process.solubility import in_unit
from solvus.process.washing import Washes
from solvus.tables.table import Remarks

REACTIVE, OILING = "reactive", "oiling"
NOT_MODELLED = (
    "Yields are at equilibrium, before washing. Not modelled: kinetics (nucleation, growth and the "
    "metastable zone), solvates, changes of polymorph, and impurities built into the lattice."
)


def processes(
    compound: Compound,
    solvents: Sequence[Solvent],
    limits: Limits,
    fixed: Fixed,
    impurities: Sequence[Impurity],
    unit: Unit,
) -> pl.DataFrame:
    """One row for each solvent and each pair, best first."""
    routes, survey = best_routes(compound, solvents, limits, fixed)
    mixed_hot = [(route.liquor, route.hot) for route in routes]
    conditions, rows = compound.distinct(*states_of(routes), mixed_hot)
    belief, row_remarks = compound.assess(conditions)
    logs = log_capacities(compound.molecule, conditions, belief.mean)
    drawn = Outcomes.drawn(routes, limits, Capacities.of(logs, belief, rows[:, :-1]))
    hot_capacities, liquor_capacities = 10 ** logs[rows[:, [HOT, FINAL]].T]
    volumes, yields = with_interval(drawn.volumes), with_interval(drawn.yields)

    remarks, flags, melting = Remarks(len(routes)), [], Melting.of(compound)
    hot = np.array([route.hot for route in routes])
    oils = dict(melting.oiling(hot, belief.mean[rows[:, -1]]))
    for place, route in enumerate(routes):
        risks = {REACTIVE: "; ".join(_reactions(compound, route)), OILING: oils.get(place, "")}
        flags.append(", ".join(flag for flag, reason in risks.items() if reason))
        misses = _misses(route, limits, hot_capacities[place])
        for reason in filter(None, (*risks.values(), *_hazards(compound, route), *misses)):
            remarks.warn(place, reason)
        if route.hot == melting.ceiling < melting.kelvin and not fixed.hot:
            remarks.note(place, f"the hot end is kept below {melting}")
        liquor = "the mixture" if route.antisolvent else "the solvent"
        _carry_over(row_remarks, rows[place, HOT], "the solvent", remarks, place)
        _carry_over(row_remarks, rows[place, FINAL], liquor, remarks, place)

    washes = Washes(compound.molecule, solvents, survey)
    table = pl.DataFrame(
        {
            "process": [route.kind for route in routes],
            "solvent": [route.solvent.name for route in routes],
            "antisolvent": pl.Series(
                [route.antisolvent and route.antisolvent.name for route in routes], dtype=pl.String
            ),
            "hot_C": celsius(hot).round(6),
            "cold_C": celsius(np.array([route.cold for route in routes])).round(6),
            "volumes": volumes[:, 0],
            **_interval("yield", yields),
            "chance": drawn.chance.round(CHANCE_DECIMALS),
            "volumes_lower": volumes[:, 1],
            "volumes_upper": volumes[:, 2],
            "antisolvent_volumes": volumes[:, 0] * drawn.ratio[:, 0],
            **_interval("volumes_to_dissolve", with_interval(drawn.to_dissolve)),
            **_interval("loss", with_interval(drawn.losses)),
            "liquor_solvent": [route.liquor.name for route in routes],
            **_interval("liquor", in_unit(belief, conditions, unit)[rows[:, FINAL]]),
            "unit": unit.name,
            "wash": [each.name for each in map(washes.choose, routes, liquor_capacities)],
            "ich_class": pl.Series([route.liquor.ich_class for route in routes], dtype=pl.Int64),
            "flags": flags,
        }
    )
    for number, impurity in enumerate(impurities, start=1):
        table = table.with_columns(**_purge(impurity, number, drawn, remarks))
    rounded = pl.col(pl.Float64).fill_nan(None).round_sig_figs(5)
    return table.with_columns(rounded, **remarks.columns())[ranking(drawn.chance, yields[:, 0])]


def shortlist(table: pl.DataFrame, count: int) -> pl.DataFrame:
    """The `leaders` and the first choice, each with its `rank` in the whole table."""
    is_benign = (pl.col("ich_class") == 3).fill_null(pl.col("liquor_solvent") == "water")
    places = leaders(table.select("process", is_benign).iter_rows(), count)
    return table.with_row_index("rank", offset=1)[
        sorted({*places, first_choice(table)["rank"] - 1})
    ]


def first_choice(table: pl.DataFrame) -> dict[str, Any]:
    """The best process in which nothing reacts, if there is one, with its `rank`."""
    ranked = table.with_row_index("rank", offset=1)
    return ranked.sort(pl.col("flags").str.contains(REACTIVE), "rank").row(0, named=True)


def _interval(name: str, values: Floats) -> dict[str, Floats]:
    return dict(zip((name, f"{name}_lower", f"{name}_upper"), values.T, strict=True))


def _reactions(compound: Compound, route: Route) -> Iterator[str]:
    parts = route.liquor.parts
    for part in parts:
        if outcome := reaction(compound.molecule, part.molecule):
            yield f"it may react with {part.name}: {outcome}"
    if len(parts) > 1 and react_together(parts[0].molecule, parts[-1].molecule):
        yield "the two solvents react with each other"


def _hazards(compound: Compound, route: Route) -> Iterator[str]:
    for each in compound.measurements:
        if each.is_solvate and set(each.solvent.parts) <= set(route.liquor.parts):
            yield f"a solvate was measured in {each.solvent.name}, and may be what crystallises"
    if route.antisolvent and route.hot > route.boils:
        yield f"the batch boils at {celsius(route.boils):.0f} °C as the antisolvent goes in"


def _misses(route: Route, limits: Limits, hot_capacity: float) -> Iterator[str]:
    """Where the median outcome breaks a limit on volumes."""
    volumes = route.volumes or max(1 / hot_capacity, limits.min_volumes)
    if (share := float(dissolved(hot_capacity, volumes))) < 0.995:
        yield f"only about {share:.0%} dissolves, and the rest is not counted in the yield"
    if total_volumes(volumes, route.ratio) > limits.max_volumes * 1.001:
        yield f"it takes more than {limits.max_volumes:g} volumes"
    elif volumes < limits.min_volumes:
        yield f"it starts in less than {limits.min_volumes:g} volumes"


def _carry_over(of_rows: Remarks, row: int, liquid: str, remarks: Remarks, place: int) -> None:
    """What a screen would say of one of a route's solubilities."""
    for note in of_rows.notes.get(row, ()):
        remarks.note(place, note.replace("this solvent", liquid))
    if row in of_rows.warned:
        remarks.warned.add(place)


def _purge(
    impurity: Impurity, number: int, drawn: Outcomes, remarks: Remarks
) -> dict[str, pl.Series]:
    held, name = impurity.held_by(drawn), f"impurity_{number}"
    typical = with_interval(held)
    for place in np.flatnonzero(typical[:, 0] < impurity.level):
        remarks.warn(place, f"the liquor cannot hold all of impurity {number}")
    columns = {
        name: [impurity.compound.molecule.solid_smiles] * len(held),
        f"{name}_level": [float(impurity.level)] * len(held),
        **_interval(f"{name}_held", typical),
        f"{name}_chance": (held >= impurity.level).mean(axis=1).round(CHANCE_DECIMALS),
    }
    return {header: pl.Series(values) for header, values in columns.items()}
