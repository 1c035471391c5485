"""What a user can say about how a table is to be read."""

from dataclasses import dataclass

FIELDS = {
    "solute": "solute_column",
    "solvent": "solvent_column",
    "temperature": "temperature_column",
    "solubility": "target",
}
FLAGS = {role: "--" + field.replace("_", "-") for role, field in FIELDS.items()}


@dataclass(frozen=True, kw_only=True)
class Columns:
    """What the user says of a file that its headers do not.

    Args:
        solute_column: The column of structures or names.
        solvent_column: The column of solvents.
        temperature_column: The column of temperatures.
        target: The column of measured solubilities.
        target_unit: Their unit, if the file does not state it.
        sheet: The sheet to read, if a workbook has several tables.
    """

    solute_column: str | None = None
    solvent_column: str | None = None
    temperature_column: str | None = None
    target: str | None = None
    target_unit: str | None = None
    sheet: str | None = None

    @property
    def named(self) -> dict[str, str]:
        return {role: name for role, field in FIELDS.items() if (name := getattr(self, field))}
