"""Options that several commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from solvus.tables.options import Columns

Output = Annotated[
    Path | None,
    Parameter(name=["--output", "-o"], help="Write a .csv, .tsv, .xlsx, .parquet or .json file."),
]
Report = Annotated[
    Path | None,
    Parameter(
        name=["--output", "-o"],
        help="Write an .html report, or a .csv, .tsv, .xlsx, .parquet or .json file.",
    ),
]
Measured = Annotated[
    list[Path] | None, Parameter(help="A table of its measured solubilities; may be repeated.")
]
Names = Annotated[list[str] | None, Parameter(consume_multiple=True)]
Unit = Annotated[
    str | None,
    Parameter(
        help="mg/mL (the default; an assay model has its own), mM, volumes, g/100g, x, 'log10 x' "
        "and others."
    ),
]
ModelName = Annotated[
    str, Parameter(help="default, cosmo, cosmo-published, kinetic, euos, or a model file.")
]
Surface = Annotated[
    str, Parameter(help="For the COSMO model: learned, or xtb for quantum chemistry.")
]
Jobs = Annotated[int | None, Parameter(help="The most processes to use; by default one a core.")]
Scheduler = Annotated[
    str | None, Parameter(help="The address of a Dask scheduler, whose workers are used instead.")
]
Strict = Annotated[bool, Parameter(help="Fail if any row cannot be used.")]


@Parameter(name="*", group="Reading a table")
@dataclass(frozen=True, kw_only=True)
class Reading(Columns):
    """What headers do not say.

    Args:
        measured_solvent: The solvent of measurements that name none.
        measured_temperature: The temperature of measurements that name none.
    """

    measured_solvent: str | None = None
    measured_temperature: str | None = None


@Parameter(name="*", group="The model and the solid")
@dataclass(frozen=True, kw_only=True)
class Modelling:
    """What the commands for one compound share.

    Args:
        melting_point: In °C, unless marked.
        fusion_enthalpy: In kJ/mol.
        form: The solid form to use, if the measurements are of several.
        name: What a report calls the compound.
    """

    model: ModelName = "default"
    surface: Surface = "learned"
    melting_point: str | None = None
    fusion_enthalpy: float | None = None
    form: str | None = None
    name: str | None = None
    strict: Strict = False


BY_HEADERS, DEFAULT_MODEL = Reading(), Modelling()
