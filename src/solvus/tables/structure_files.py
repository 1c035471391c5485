"""SD files and SMILES files as tables."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import polars as pl
from rdkit import Chem

from solvus.chemistry.parsing import read_structure
from solvus.errors import SolvusError
from solvus.tables.headers import read_header
from solvus.tables.layout import HEADER_DEPTH
from solvus.tables.parts import Parts, TextColumns, in_parts, require_width
from solvus.tables.table import Remarks, Table
from solvus.tables.text import MAX_LINE_CHARACTERS

_FIELD = re.compile(r"^>[^<\n]*<(.*)>.*\n((?:(?!>[^<\n]*<.*>).*\S.*\n?)*)", re.MULTILINE)
_SMILES_LINE = re.compile(r"(\S+(?: \|[^|]*\|)?)\s*(.*)")
# After a SMILES, these are the rest of a salt written with a space, not its name.
_COUNTER_ION = re.compile(r"\d?(Na|K|Li|Ca|Mg|H?Cl|H?Br|H2O)[+-]?|\[\w+[+-]\d?\]")


def read_sdf(lines: Iterable[str], gathered: TextColumns) -> Parts:
    """One row a record: its title, its mol block and its data fields. See `with_smiles`."""
    keys: dict[str, str] = {}
    for records in in_parts(_records(lines, gathered.name), lambda each: each[1].split("\n>")):
        titles, blocks, fields, faults = [], [], [], {}
        for row, (_, record) in enumerate(records):
            block, end, data = record.partition("\nM  END")
            titles.append(block.partition("\n")[0].strip())
            blocks.append(block + end)
            fields.append({name: value.strip() for name, value in _FIELD.findall(data)})
            if not end:
                faults[row] = "the record has no 'M  END' line: it is cut short, or no mol block"
            elif "\nM  END" in data:
                faults[row] = "the record holds two structures: a '$$$$' line is missing"
        names = dict.fromkeys(name for record in fields for name in record)
        require_width(gathered.name, len(keys.keys() | names.keys()))
        cells: dict[str, Sequence[str]] = {"title": titles, "block": blocks}
        for name in names:
            cells[keys.setdefault(name, str(len(keys)))] = [each.get(name, "") for each in fields]
        gathered.add(cells, [line for line, _ in records], faults)
    has_smiles = any(
        read_header(name).role == "solute" for name in keys if "smiles" in name.lower()
    )
    headers = {"block": "solvus_smiles" if has_smiles else "smiles"}
    if "title" in gathered.filled:
        headers = {"title": "title" if "name" in map(str.lower, keys) else "name"} | headers
    return gathered.parts(headers | {key: name for name, key in keys.items()}, mol_blocks="block")


def _records(lines: Iterable[str], name: str) -> Iterator[tuple[int, str]]:
    """Each record, and the line at which it starts."""
    record: list[str] = []
    start, size = 1, 0
    for line in lines:
        if line[0] == "$" and line.rstrip() == "$$$$":
            yield start, _joined(record)
            record, start, size = [], start + len(record) + 1, 0
        elif (size := size + len(line)) > MAX_LINE_CHARACTERS:
            raise SolvusError(
                f"{name}, line {start}: the record is longer than the limit of "
                f"{MAX_LINE_CHARACTERS:,} characters; is a '$$$$' line missing?"
            )
        else:
            record.append(line)
    if any(map(str.strip, record)):
        yield start, _joined(record)


def _joined(lines: list[str]) -> str:
    return "".join(lines).replace("\r\n", "\n").replace("\r", "\n")


def with_smiles(table: Table) -> Table:
    """With SMILES in place of an SD file's mol blocks: a step apart, for workers to share."""
    if not table.mol_blocks:
        return table
    remarks = Remarks(len(table), table.faults)
    blocks = table.texts(table.mol_blocks)
    smiles = remarks.read_each(
        ("" if row in table.faults else block for row, block in enumerate(blocks)),
        lambda block: Chem.MolToSmiles(read_structure(block)),
    )
    frame = table.frame.with_columns(pl.Series(table.mol_blocks, smiles, pl.String))
    return replace(table, frame=frame, faults=remarks.errors, mol_blocks="")


def read_smi(lines: Iterable[str], gathered: TextColumns) -> Parts:
    """One row a line: a SMILES, then perhaps a name."""
    skipped: list[int] = []
    for entries in in_parts(_entries(lines, skipped), lambda each: each[1:]):
        numbers, structures, names = zip(*entries, strict=True)
        gathered.add({"smiles": structures, "name": names}, list(numbers), {})
    keys = ("smiles", "name") if "name" in gathered.filled else ("smiles",)
    return gathered.parts({key: key for key in keys}, skipped)


def _entries(lines: Iterable[str], skipped: list[int]) -> Iterator[tuple[int, str, str]]:
    is_first = True
    for number, line in enumerate(lines, start=1):
        if not (parts := _SMILES_LINE.fullmatch(line.strip())):
            continue
        if line.startswith("#") or (is_first and read_header(parts[1]).role == "solute"):
            if len(skipped) < HEADER_DEPTH:
                skipped.append(number)
            continue
        is_first = False
        is_salt = _COUNTER_ION.fullmatch(parts[2].partition(" ")[0]) and "\t" not in line
        yield (number, parts[0], "") if is_salt else (number, parts[1], parts[2])
