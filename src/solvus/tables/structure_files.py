"""SD files and SMILES files as tables."""

import re

from rdkit import Chem

from solvus.chemistry.parsing import read_structure
from solvus.errors import SolvusError
from solvus.tables.headers import read_header
from solvus.tables.layout import text_frame
from solvus.tables.table import Table

_RECORD_END = re.compile(r"^\$\$\$\$[ \t]*\n?", re.MULTILINE)
_FIELD = re.compile(r"^>[^<\n]*<(.*)>.*\n((?:(?!>[^<\n]*<.*>).*\S.*\n?)*)", re.MULTILINE)
_SMILES_LINE = re.compile(r"(\S+(?: \|[^|]*\|)?)\s*(.*)")
# After a SMILES, these are the rest of a salt written with a space, not its name.
_COUNTER_ION = re.compile(r"\d?(Na|K|Li|Ca|Mg|H?Cl|H?Br|H2O)[+-]?|\[\w+[+-]\d?\]")


def read_sdf(text: str, name: str) -> Table:
    """One row a record: its title, its structure as SMILES, and its data fields."""
    records = _RECORD_END.split(re.sub(r"\r\n?", "\n", text))
    if not records[-1].strip():
        records.pop()
    titles, structures, fields, lines, faults = [], [], [], [], {}
    line = 1
    for row, record in enumerate(records):
        lines.append(line)
        line += record.count("\n") + 1
        block, end, data = record.partition("\nM  END")
        titles.append(block.partition("\n")[0].strip())
        fields.append({key: value.strip() for key, value in _FIELD.findall(data)})
        structures.append("")
        try:
            if not end:
                raise SolvusError(
                    "the record has no 'M  END' line: it is cut short, or no mol block"
                )
            if "\nM  END" in data:
                raise SolvusError("the record holds two structures: a '$$$$' line is missing")
            structures[-1] = Chem.MolToSmiles(read_structure(block + end))
        except SolvusError as error:
            faults[row] = str(error)
    keys = list(dict.fromkeys(key for record in fields for key in record))
    taken = {key.lower() for key in keys}
    has_structures = any(
        read_header(key).role == "solute" and "smiles" in key.lower() for key in keys
    )
    ours = [("solvus_smiles" if has_structures else "smiles", structures)]
    if any(titles):
        ours.insert(0, ("title" if "name" in taken else "name", titles))
    theirs = [(key, [record.get(key, "") for record in fields]) for key in keys]
    return Table(name, text_frame([*ours, *theirs]), lines, faults=faults)


def read_smi(text: str, name: str) -> Table:
    """One row a line: a SMILES, then perhaps a name."""
    structures, names, skipped = [], [], []
    lines: list[int] = []
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        if not (parts := _SMILES_LINE.fullmatch(line.strip())):
            continue
        if line.startswith("#") or (not lines and read_header(parts[1]).role == "solute"):
            skipped.append(number)
            continue
        is_salt = _COUNTER_ION.fullmatch(parts[2].partition(" ")[0]) and "\t" not in line
        structures.append(parts[0] if is_salt else parts[1])
        names.append("" if is_salt else parts[2])
        lines.append(number)
    columns = [("smiles", structures), *([("name", names)] if any(names) else [])]
    return Table(name, text_frame(columns), lines, skipped=skipped)
