"""One compound in many solvents."""

import os
from collections.abc import Sequence

import numpy as np
import polars as pl

from solvus.api.inputs import (
    chosen_model,
    fusion_values,
    read_measured,
    read_solute,
    report_use,
)
from solvus.chemistry.solvents import SolventMatch
from solvus.chemistry.temperatures import ROOM_K, celsius, parse_temperature
from solvus.chemistry.units import parse_unit
from solvus.errors import SolvusError, listed
from solvus.models.conditions import Conditions
from solvus.models.saving import ModelSource
from solvus.process.posterior import Measured
from solvus.process.screening import default_solvents, named_solvents
from solvus.process.solubility import estimate, result_columns
from solvus.progress import log
from solvus.tables.options import Columns
from solvus.tables.reading import Source, read_table


def screen(
    solute: str | os.PathLike[str],
    *,
    measured: Source = None,
    temperature: float | str = 25,
    solvents: str | Sequence[str] | None = None,
    unit: str = "mg/mL",
    model: ModelSource = "default",
    surface: str = "learned",
    melting_point: float | str | None = None,
    fusion_enthalpy: float | None = None,
    measured_solvent: str | None = None,
    measured_temperature: float | str | None = None,
    form: str | None = None,
    strict: bool = False,
    **columns: str | None,
) -> pl.DataFrame:
    """Rank solvents for a compound, most soluble first, each with a 90% interval.

    Args:
        solute: A SMILES, InChI, name or CAS number, or the path of a mol file.
        measured: Its measured solubilities, in any solvents, units and temperatures.
        temperature: In °C, unless marked as in `"313K"`.
        solvents: Names or SMILES. By default, the catalogue's liquids except ICH class 1.
        unit: The unit of the results.
        model: A shipped model's name, a model file, or a model.
        surface: For the COSMO model: `learned`, or `xtb` for quantum chemistry.
        melting_point: In °C, unless marked.
        fusion_enthalpy: In kJ/mol.
        measured_solvent: The solvent of measurements that name none.
        measured_temperature: The temperature of measurements that name none.
        form: The solid form to use, if the measurements are of several.
        strict: Refuse measurements that have an unreadable row, rather than report the row.
        **columns: How to read the measurements; see `solvus.tables.options.Columns`.
    """
    molecule, kelvin = read_solute(solute), parse_temperature(temperature)
    output_unit, reading = parse_unit(unit), Columns(**columns)
    fusion = fusion_values(melting_point, fusion_enthalpy)
    loaded = chosen_model(model, surface)
    if loaded.columns:
        raise SolvusError(
            f"the model needs the columns {listed(loaded.columns, 5)} for each solvent; "
            "put them in a table, and use predict"
        )
    log.info("%s  (%.2f g/mol)", molecule.solid_smiles, molecule.molar_mass)
    matches = _solvents(solvents, kelvin)

    evidence = Measured()
    if measured is not None:
        table = read_table(measured, reading)
        evidence = read_measured(
            table,
            reading,
            loaded,
            solute=molecule,
            solvent=measured_solvent,
            temperature=measured_temperature,
            may_assume_room=kelvin == ROOM_K,
            form=form,
            strict=strict,
        )

    if not loaded.cosmo and (melting_point, fusion_enthalpy) != (None, None):
        log.info("This model uses melting data only for warnings; --model cosmo predicts from them")
    conditions = Conditions.of(
        [molecule] * len(matches),
        [match.solvent for match in matches],
        kelvin,
        {name: np.full(len(matches), value) for name, value in fusion.items()},
    )
    values, remarks = estimate(loaded, conditions, evidence, output_unit)
    if measured is not None:
        report_use(table, evidence)
    if not remarks.usable.any():
        raise SolvusError(remarks.errors[0])
    for row, match in enumerate(matches):
        if match.note:
            remarks.note(row, match.note)

    liquids = [match.solvent for match in matches]
    frame = result_columns(values, output_unit, remarks).select(
        pl.Series("solvent", [each.name for each in liquids]),
        pl.lit(round(celsius(kelvin), 6)).alias("temperature_C"),
        pl.all(),
        pl.Series("ich_class", [each.ich_class for each in liquids], pl.Int64),
        pl.Series(
            "boiling_point_C", [round(celsius(each.boiling_point), 1) for each in liquids]
        ).fill_nan(None),
    )
    return frame.sort(
        "predicted", descending=not output_unit.is_reciprocal, nulls_last=True, maintain_order=True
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
