"""Cooling and antisolvent crystallisations of one compound, ranked."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from solvus.api.case import Case, read_case
from solvus.api.inputs import Solute
from solvus.api.outputs import Output, checked_output, delivered
from solvus.api.planning import (
    Names,
    Number,
    allowed_solvents,
    optional_kelvin,
    percentage,
    read_limits,
    read_solvents,
)
from solvus.chemistry.liquids import PureSolvent
from solvus.chemistry.solvent_pairs import are_miscible
from solvus.chemistry.solvents import Solvent, match_solvent
from solvus.chemistry.temperatures import ROOM_K, kelvin
from solvus.chemistry.units import Unit, parse_unit
from solvus.errors import SolvusError
from solvus.process.compound import Compound
from solvus.process.crystallization import NOT_MODELLED, first_choice, processes, shortlist
from solvus.process.curves import MOST_CURVES, Curves
from solvus.process.impurities import Impurity
from solvus.process.limits import is_permitted
from solvus.process.routes import Fixed
from solvus.progress import log
from solvus.tables.reading import Source

_USUAL_LEVEL = 1.0
_NO_TABLE = "none"
# These describe the product, so an impurity does not inherit them.
_OF_THE_PRODUCT = ("name", "melting_point", "fusion_enthalpy", "form")


def crystallize(
    solute: Solute,
    *,
    measured: Source = None,
    solvents: Names = None,
    exclude: Names = None,
    ich_class: int | None = None,
    min_yield: Number = None,
    min_volumes: float | None = None,
    max_volumes: float | None = None,
    min_temperature: Number = None,
    max_temperature: Number = None,
    solvent: str | None = None,
    antisolvent: str | None = None,
    hot: Number = None,
    cold: Number = None,
    volumes: float | None = None,
    antisolvent_volumes: float | None = None,
    impurity: Solute | Sequence[Solute] = (),
    impurity_level: float | str | Sequence[float | str] = (),
    impurity_measured: Source = (),
    unit: str | None = None,
    output: Output = None,
    **options: Any,
) -> pl.DataFrame:
    """Rank cooling and antisolvent processes by their chance of meeting the limits, then by yield.

    Kinetics, solvates, changes of polymorph and lattice incorporation are not modelled.

    Args:
        solute: A SMILES, InChI, name or CAS number, or the path of a mol file.
        measured: Its measured solubilities: a table, or a list of tables.
        solvents: Those allowed. By default water and ICH classes 2 and 3, less those that CHEM21
            ranks highly hazardous.
        exclude: Solvents to leave out.
        ich_class: The most toxic class allowed.
        min_yield: By default 0.8.
        min_volumes, max_volumes: In L/kg, at the start and at the end; by default 5 and 30.
        min_temperature, max_temperature: By default 0 and 100 °C.
        solvent, antisolvent, hot, cold, volumes, antisolvent_volumes: Parts of your own process.
            Those that you leave out are chosen.
        impurity: One structure or several.
        impurity_level: In g for 100 g of product: one for all, or one each. By default 1.
        impurity_measured: A table for each impurity, or None for one that has none. Without its
            own table, an impurity takes its rows of `measured`.
        unit: That of the liquor's concentration; by default mg/mL.
        output: A table to write, or a report that ends in .html.
        **options: The model, melting data and reading of tables, as for `screen`.
    """
    inputs = solute, measured, impurity, impurity_measured, options.get("model")
    path = checked_output(output, *inputs, has_report=True)
    fixed = Fixed(
        _one_solvent(solvent),
        _antisolvent(antisolvent),
        optional_kelvin(hot),
        optional_kelvin(cold),
        volumes,
        antisolvent_volumes,
    )
    limits = read_limits(
        min_yield, min_volumes, max_volumes, min_temperature, max_temperature, fixed
    )
    allowed = allowed_solvents(solvents, ich_class, exclude)
    for own in filter(None, (fixed.solvent, fixed.antisolvent)):
        if not is_permitted(own, ich_class, read_solvents(exclude)):
            raise SolvusError(f"{own.name} is ruled out by --ich-class or --exclude")
    output_unit = parse_unit(unit or "mg/mL")
    case = read_case(solute, measured, may_assume_room=False, **options)
    others = _impurities(case, impurity, impurity_level, impurity_measured, options)
    impurities = [each for each, _ in others]
    table = processes(case.compound, allowed, limits, fixed, impurities, output_unit)
    for each in (case, *(theirs for _, theirs in others)):
        each.report_use()
    log.info("Limits: %s", limits)
    facts = {"Limits": str(limits)}
    for number, (other, _) in enumerate(others, start=1):
        facts[f"Impurity {number}"] = (
            f"{other.compound.molecule.solid_smiles} at {other.level:g}%; measurements: "
            f"{len(other.compound.measurements) or 'none'}"
        )

    def report() -> str:
        from solvus.reports.crystallization import crystallization_report

        curves = _curves(case.compound, table, output_unit)
        return crystallization_report(case.dossier(**facts), table, limits, curves)

    if path:
        log.info("%s", NOT_MODELLED)
    return delivered(table, path, case.facts | facts | {"Caution": NOT_MODELLED}, report)


def _one_solvent(name: str | None) -> Solvent | None:
    found = read_solvents(name)
    if found[1:]:
        raise SolvusError("--solvent and --antisolvent take one each; for several, use --solvents")
    return found[0] if found else None


def _antisolvent(name: str | None) -> PureSolvent | None:
    if (found := _one_solvent(name)) is None or isinstance(found, PureSolvent):
        return found
    raise SolvusError("the antisolvent must be a pure solvent")


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [] if given is None else [given]


def _says_none(table: Source) -> bool:
    return isinstance(table, str | Path) and str(table).lower() == _NO_TABLE


def _impurities(
    product: Case, structures: Any, levels: Any, tables: Any, options: dict[str, Any]
) -> list[tuple[Impurity, Case]]:
    structures, levels, tables = map(_as_list, (structures, levels, tables))
    count = len(structures)
    if len(levels) not in (0, min(count, 1), count):
        raise SolvusError("give one --impurity-level for all the impurities, or one for each")
    if len(tables) not in (0, count):
        raise SolvusError(
            f"give one --impurity-measured for each --impurity, in order, or {_NO_TABLE!r} for one "
            "that has no table"
        )
    levels = levels if len(levels) == count else (levels or [_USUAL_LEVEL]) * count
    shared = {name: value for name, value in options.items() if name not in _OF_THE_PRODUCT}
    found = []
    for structure, level, table in zip(structures, levels, tables or [None] * count, strict=True):
        has_table = table is not None and not _says_none(table)
        case = read_case(structure, table if has_table else None, may_assume_room=False, **shared)
        compound = case.compound
        if compound.molecule == product.compound.molecule:
            raise SolvusError("an impurity is the compound itself")
        if not has_table:
            compound = replace(compound, measured=product.compound.measured)
        _warn_of_domain(compound)
        found.append((Impurity(compound, percentage(level, "a level; try 0.5%")), case))
    return found


def _warn_of_domain(impurity: Compound) -> None:
    row = impurity.conditions([match_solvent("ethanol").solvent], ROOM_K)
    for _, reason in impurity.model.domain.warnings(row):
        log.warning("The impurity %s: %s", impurity.molecule.solid_smiles, reason)


def _curves(compound: Compound, table: pl.DataFrame, unit: Unit) -> Curves:
    """Of the leading processes: their solvents, and their pairs at the first choice's cold end."""
    leading = shortlist(table, 2).head(MOST_CURVES)
    solvents = read_solvents(leading["solvent"].to_list())
    liquors = read_solvents(leading["liquor_solvent"].to_list())
    pairs = [
        (good, poor) if good in solvents else (poor, good)
        for good, poor in (each.parts for each in liquors if len(each.parts) == 2)
        if are_miscible(good, poor)
    ]
    reaching = [kelvin(each, "C") for each in (*leading["cold_C"], *leading["hot_C"])]
    cold = kelvin(first_choice(table)["cold_C"], "C")
    return Curves.of(compound, solvents, list(dict.fromkeys(pairs)), cold, unit, reaching)
