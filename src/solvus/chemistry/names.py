"""Structures for compound names and CAS numbers, from the tables that `chemicals` installs."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

# Most reliable first. Each line is: CID, CAS, formula, mass, SMILES, InChI, InChIKey, names...
_TABLES = (
    "chemical identifiers example user db.tsv",
    "chemical identifiers pubchem small.tsv",
    "chemical identifiers pubchem large.tsv",
)
_CAS_FIELD, _SMILES_FIELD, _INCHI_FIELD, _FIRST_NAME_FIELD = 1, 4, 5, 7
_CAS_NUMBER = re.compile(r"\d{2,7}-\d\d-\d")
# Outside brackets, a SMILES has no letters but those of B, C, N, O, P, S, F, Cl, Br and I.
_LETTER_OF_A_NAME = re.compile(r"[adeghjkmqtuvwxyz]", re.IGNORECASE)


def looks_like_a_name(text: str) -> bool:
    """Whether text is worth looking up, rather than a SMILES with a fault in it."""
    outside_brackets = re.sub(r"\[[^\]]*\]", "", text)
    return bool(_CAS_NUMBER.fullmatch(text) or _LETTER_OF_A_NAME.search(outside_brackets))


@cache
def _table(name: str) -> bytes:
    # Searching the bytes takes milliseconds; the library's own index takes seconds to build.
    package = find_spec("chemicals")
    assert package is not None and package.origin is not None
    return (Path(package.origin).parent / "Identifiers" / name).read_bytes()


def _lines_with_field(table: bytes, field: bytes) -> list[list[str]]:
    lines = []
    position = table.find(b"\t" + field)
    while position >= 0:
        end = position + 1 + len(field)
        if table[end : end + 1] in b"\t\r\n":
            line = table[table.rfind(b"\n", 0, position) + 1 : table.find(b"\n", end)]
            lines.append(line.decode().rstrip().split("\t"))
        position = table.find(b"\t" + field, end)
    return lines


@lru_cache(maxsize=4096)
def structures_named(name: str) -> tuple[str, ...]:
    """InChIs of the entries with this name or CAS number, the likeliest first."""
    wanted = name.lower()
    for table in _TABLES:
        ranked = []
        for fields in _lines_with_field(_table(table), wanted.encode()):
            names = [fields[_CAS_FIELD], *fields[_FIRST_NAME_FIELD:]]
            if wanted in names:
                ranked.append((names.index(wanted), "InChI=1S/" + fields[_INCHI_FIELD]))
        if ranked:
            return tuple(inchi for _, inchi in sorted(ranked))
    return ()
