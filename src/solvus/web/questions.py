"""What a client may ask. The fields are the options of the Python functions, less any path."""

from typing import Annotated, Any

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field

from solvus.api.case import display_name
from solvus.chemistry.molecules import parse_molecule
from solvus.models.saving import ModelSource
from solvus.process.evidence import MAX_MEASUREMENTS
from solvus.tables.sheets import REASON
from solvus.web.answers import TableFormat

Number = str | float | None
Names = str | Annotated[list[str], Field(max_length=200)] | None


def _served_model(request: Request) -> Any:
    return request.app.state.model


ServedModel = Annotated[Any, Depends(_served_model)]


class Question(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, frozen=True
    )


class MeasuredRow(Question):
    """One measurement. A row without a `solubility` is waiting for it, and is passed over."""

    solvent: str = ""
    temperature_C: str = ""
    solubility: str = Field("", description="A number, or a bound such as <2")
    unit: str = ""
    uncertainty: str = ""
    series: str = ""
    form: str = ""
    pH: str = ""
    solute: str = Field("", description="Only for another compound, such as an impurity")


class Structure(Question):
    solute: str = Field(description="A SMILES, InChI, name, CAS number or the text of a mol file")


class Measured(Structure):
    measured: list[MeasuredRow] = Field([], max_length=MAX_MEASUREMENTS)


class Compound(Measured):
    name: str | None = Field(None, max_length=200)
    melting_point: Number = None
    fusion_enthalpy: float | None = None
    form: str | None = None
    unit: str | None = None

    def options(self, model: ModelSource) -> dict[str, Any]:
        """For a function of solvus, which would take some texts for paths: none is left as text."""
        molecule = parse_molecule(self.solute)
        rows = [row.model_dump() | {REASON: ""} for row in self.measured]
        return self.model_dump(exclude_none=True) | {
            "solute": molecule,
            "name": self.name or display_name(self.solute, molecule),
            "measured": rows or None,
            "model": model,
        }


class Screen(Compound):
    temperature: Number = None
    solvents: Names = None


class Curves(Screen):
    pairs: Names = None


class Plan(Compound):
    solvents: Names = None
    exclude: Names = None
    ich_class: int | None = None
    min_yield: Number = None
    min_volumes: float | None = None
    max_volumes: float | None = None
    min_temperature: Number = None
    max_temperature: Number = None


class Suggest(Plan):
    n: int | None = None
    goal: str | None = None
    temperature: Number = None
    candidates: Names = None
    sample_volume: float | None = None
    max_material: float | None = None


class Crystallize(Plan):
    solvent: str | None = None
    antisolvent: str | None = None
    hot: Number = None
    cold: Number = None
    volumes: float | None = None
    antisolvent_volumes: float | None = None
    impurity: list[str] = Field([], max_length=10, description="Their rows are in `measured`")
    impurity_level: list[str] = []

    def options(self, model: ModelSource) -> dict[str, Any]:
        return super().options(model) | {"impurity": list(map(parse_molecule, self.impurity))}


class Upload(Question):
    """The query that goes with a file, which is the body of the request."""

    filename: str = Field(description="Its ending gives the format; .tsv for pasted cells")
    sheet: str | None = None
    solute_column: str | None = None


class MeasuredUpload(Upload):
    solute: str
    measured_solvent: str | None = None
    measured_temperature: str | None = None
    solvent_column: str | None = None
    temperature_column: str | None = None
    target: str | None = None
    target_unit: str | None = None


class LibraryUpload(Upload):
    solvent: str | None = None
    temperature: str | None = None
    unit: str | None = None
    format: TableFormat = "json"
    head: int | None = Field(None, ge=0, description="Answer in JSON with only the first rows")
