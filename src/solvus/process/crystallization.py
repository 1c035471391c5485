"""Routes as a table of processes: amounts, yields, chances, washes and warnings."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from solvus.arrays import Floats
from solvus.chemistry.reactivity import react_together, reaction
from solvus.chemistry.solvents import Solvent
from solvus.chemistry.temperatures import celsius
from solvus.chemistry.units import Unit
from solvus.process.balance import dissolved, total_volumes
from solvus.process.capacities import FINAL, HOT, Capacities, log_capacities, states_of
from solvus.process.compound import Compound
from solvus.process.draws import with_interval
from solvus.process.impurities import Impurity
from solvus.process.limits import Limits
from solvus.process.oiling import oiling
from solvus.process.outcomes import Outcomes
from solvus.process.routes import Fixed, Route
from solvus.process.search import CHANCE_DECIMALS, best_routes, ranking
from solvus.process.solubility import in_unit
from solvus.process.washing import Washes
from solvus.tables.table import Remarks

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

    remarks = Remarks(len(routes))
    hot = np.array([route.hot for route in routes])
    for place, reason in oiling(compound, hot, belief.mean[rows[:, -1]]):
        remarks.warn(place, reason)
    for place, route in enumerate(routes):
        for reason in (*_hazards(compound, route), *_misses(route, limits, hot_capacities[place])):
            remarks.warn(place, reason)
        if drawn.is_dilute[place] and not route.volumes:
            remarks.note(place, f"it needs less than the {limits.min_volumes:g} volumes charged")
        _carry_over(row_remarks, rows[place, [HOT, FINAL]].tolist(), remarks, place)

    washes = Washes(compound.molecule, solvents, survey)
    in_solution = dissolved(hot_capacities, volumes[:, 0])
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
            "loss": (in_solution - yields[:, 0]).clip(0),
            "liquor_solvent": [route.liquor.name for route in routes],
            **_interval("liquor", in_unit(belief, conditions, unit)[rows[:, FINAL]]),
            "unit": unit.name,
            "wash": [each.name for each in map(washes.choose, routes, liquor_capacities)],
            "ich_class": pl.Series([route.liquor.ich_class for route in routes], dtype=pl.Int64),
        }
    )
    for number, impurity in enumerate(impurities, start=1):
        table = table.with_columns(**_purge(impurity, number, drawn, remarks))
    rounded = pl.col(pl.Float64).fill_nan(None).round_sig_figs(5)
    return table.with_columns(rounded, **remarks.columns())[ranking(drawn.chance, yields[:, 0])]


def shortlist(table: pl.DataFrame, count: int) -> pl.DataFrame:
    """The best of each kind of process, and the best of each in class 3 solvents or water alone.

    Each row has its `rank` in the whole table.
    """
    is_benign = (pl.col("ich_class") == 3).fill_null(pl.col("liquor_solvent") == "water")
    place = pl.int_range(pl.len())
    leads = (place.over("process") < count) | (
        is_benign & (place.over("process", is_benign) < count)
    )
    return table.with_row_index("rank", offset=1).filter(leads)


def _interval(name: str, values: Floats) -> dict[str, Floats]:
    return dict(zip((name, f"{name}_lower", f"{name}_upper"), values.T, strict=True))


def _hazards(compound: Compound, route: Route) -> Iterator[str]:
    parts = route.liquor.parts
    for part in parts:
        if outcome := reaction(compound.molecule, part.molecule):
            yield f"it may react with {part.name}: {outcome}"
    if len(parts) > 1 and react_together(parts[0].molecule, parts[-1].molecule):
        yield "the two solvents react with each other"
    for each in compound.measurements:
        if each.is_solvate and set(each.solvent.parts) <= set(parts):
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


def _carry_over(of_rows: Remarks, rows: list[int], remarks: Remarks, place: int) -> None:
    """What a screen would say of a route's two solubilities."""
    for row in rows:
        for note in of_rows.notes.get(row, ()):
            remarks.note(place, note)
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
