"""One compound in many solvents."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from solvus.api.case import announced_solute, read_case
from solvus.api.inputs import Solute, chosen_model
from solvus.api.outputs import Output, checked_output, delivered
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.solvents import Solvent, SolventMatch
from solvus.chemistry.temperatures import ROOM_K, celsius, parse_temperature
from solvus.chemistry.units import parse_unit
from solvus.errors import SolvusError
from solvus.models.assay.model import AssayModel
from solvus.models.conditions import Conditions
from solvus.models.saving import ModelSource
from solvus.process.assay import asked_of_assay, assay_unit, consensus_columns, estimate_assay
from solvus.process.curves import Curves, worth_plotting
from solvus.process.screening import default_solvents, named_solvents
from solvus.process.solubility import result_columns
from solvus.progress import log
from solvus.tables.reading import Source


def screen(
    solute: Solute,
    *,
    measured: Source = None,
    temperature: float | str | None = None,
    solvents: str | Sequence[str] | None = None,
    unit: str | None = None,
    model: ModelSource = "default",
    surface: str = "learned",
    melting_point: float | str | None = None,
    fusion_enthalpy: float | None = None,
    measured_solvent: str | None = None,
    measured_temperature: float | str | None = None,
    form: str | None = None,
    strict: bool = False,
    name: str | None = None,
    output: Output = None,
    **columns: Any,
) -> pl.DataFrame:
    """Rank solvents for a compound, most soluble first, each with a 90% interval.

    Args:
        solute: A SMILES, InChI, name or CAS number, or the path of a mol file.
        measured: Its measured solubilities, in any solvents, units and temperatures: a table,
            or a list of tables.
        temperature: In °C, unless marked as in `"313K"`. By default 25 °C.
        solvents: Names or SMILES. By default, the catalogue's liquids except ICH class 1.
        unit: The unit of the results. By default mg/mL, or an assay model's own.
        model: A shipped model's name, a model file, or a model.
        surface: For the COSMO model: `learned`, or `xtb` for quantum chemistry.
        melting_point: In °C, unless marked.
        fusion_enthalpy: In kJ/mol.
        measured_solvent: The solvent of measurements that name none.
        measured_temperature: The temperature of measurements that name none.
        form: The solid form to use, if the measurements are of several.
        strict: Refuse measurements that have an unreadable row, rather than report the row.
        name: What a report calls the compound.
        output: A table to write, or a report that ends in .html.
        **columns: How to read the measurements; see `solvus.tables.options.Columns`.
    """
    path = checked_output(output, solute, measured, model, has_report=True)
    loaded = chosen_model(model, surface)
    if isinstance(loaded, AssayModel) and measured is None:
        if path and path.suffix.lower() == ".html":
            raise SolvusError("an assay model gives one row, and no report; write .csv or .xlsx")
        molecule = announced_solute(solute, loaded)
        return delivered(_screen_assay(molecule, loaded, solvents, temperature, unit), path)
    kelvin = ROOM_K if temperature is None else parse_temperature(temperature)
    output_unit = parse_unit(unit or "mg/mL")
    case = read_case(
        solute,
        measured,
        may_assume_room=kelvin == ROOM_K,
        name=name,
        model=loaded,
        melting_point=melting_point,
        fusion_enthalpy=fusion_enthalpy,
        measured_solvent=measured_solvent,
        measured_temperature=measured_temperature,
        form=form,
        strict=strict,
        **columns,
    )
    compound, matches = case.compound, _solvents(solvents, kelvin)
    liquids = [match.solvent for match in matches]
    values, remarks = compound.estimate(compound.conditions(liquids, kelvin), output_unit)
    case.report_use()
    for row, match in enumerate(matches):
        if match.note:
            remarks.note(row, match.note)

    results = result_columns(values, output_unit.name, remarks)
    ranking = _with_solvents(results, liquids, kelvin).sort(
        "predicted", descending=not output_unit.is_reciprocal, nulls_last=True, maintain_order=True
    )

    def report() -> str:
        from solvus.reports.screen import screen_report

        by_name = {each.name: each for each in liquids}
        ranked = [by_name[each] for each in ranking.drop_nulls("predicted")["solvent"]]
        curves = Curves.of(compound, *worth_plotting(compound, ranked), kelvin, output_unit)
        return screen_report(case.dossier(), ranking, curves)

    return delivered(ranking, path, case.facts, report)


def _screen_assay(
    molecule: Molecule,
    model: AssayModel,
    solvents: str | Sequence[str] | None,
    temperature: float | str | None,
    unit: str | None,
) -> pl.DataFrame:
    """One row: an assay has one solvent."""
    for name in [solvents] if isinstance(solvents, str) else solvents or [model.endpoint.solvent]:
        solvent, kelvin = asked_of_assay(model, name, temperature)
    output_unit = assay_unit(model.endpoint, unit)
    values, remarks = estimate_assay(
        model, Conditions.of([molecule], [solvent], kelvin), None, output_unit
    )
    remarks.note(0, f"this is {model.endpoint.name}")
    results = result_columns(
        values[:, :3], output_unit.name if output_unit else model.endpoint.scale, remarks
    )
    return _with_solvents(results, [solvent], kelvin).with_columns(
        consensus_columns(model, values, remarks, False)
    )


def _with_solvents(results: pl.DataFrame, liquids: list[Solvent], kelvin: float) -> pl.DataFrame:
    return results.select(
        pl.Series("solvent", [each.name for each in liquids]),
        pl.lit(round(celsius(kelvin), 6)).alias("temperature_C"),
        pl.all(),
        pl.Series("ich_class", [each.ich_class for each in liquids], pl.Int64),
        pl.Series(
            "boiling_point_C", [round(celsius(each.boiling_point), 1) for each in liquids]
        ).fill_nan(None),
    )


def _solvents(names: str | Sequence[str] | None, kelvin: float) -> list[SolventMatch]:
    if names:
        return named_solvents(names)
    kept, left_out = default_solvents(kelvin)
    if not kept:
        raise SolvusError(f"no solvent of the catalogue is liquid at {celsius(kelvin):g} °C")
    for reason, some in left_out.items():
        log.info("Left out as %s: %s", reason, "; ".join(solvent.name for solvent in some))
    return [SolventMatch(solvent) for solvent in kept]
