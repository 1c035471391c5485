"""The solvent of each row: a name, a structure, or two solvents and a composition."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from solvus.chemistry.liquids import PureSolvent
from solvus.chemistry.mixture_names import ratio_fraction, split_basis
from solvus.chemistry.mixtures import Basis, converted
from solvus.chemistry.solvents import (
    FORCED_SMILES,
    Pair,
    PureMatch,
    SolventMatch,
    catalogue,
    match_pair,
    match_solvent,
    mixed_match,
)
from solvus.errors import SolvusError, quoted
from solvus.tables.columns import find_column, share_columns
from solvus.tables.composition_headers import Share
from solvus.tables.numbers import DecimalMark, is_blank, parse_number
from solvus.tables.options import Columns
from solvus.tables.table import Remarks, Table

_ROLES = ("solvent", "solvent_smiles", "second_solvent", "second_solvent_smiles")
# Fractions rounded to two decimals still agree.
_AGREE = 0.011
_DISAGREE = "disagree"
_MOST_LINES_NAMED = 12


class _Stated(NamedTuple):
    """A fraction of the first solvent, and the cell that states it."""

    fraction: float
    basis: Basis
    cell: str


def read_solvents(
    table: Table, columns: Columns, remarks: Remarks, given: str | None = None
) -> list[SolventMatch | None] | None:
    """Each row's solvent, or None if the table has no column for it and none is `given`.

    `given` may be a pair such as `ethanol:water`, for a table of compositions.
    """
    named = [find_column(table, role, columns) for role in _ROLES]
    texts = [table.texts(column) for column in named]
    whole = table.conventions
    percentages = whole.percentages if whole else percentage_columns([table], columns)
    shares = {
        column: share._replace(whole=share.whole or (100 if column in percentages else 1))
        for column, share in share_columns(table, columns).items()
    }
    if any(named[:2]):
        # Beside one solvent, x1 or x2 is as often the solute's fraction as a solvent's.
        doubtful = {header for header in shares if header.lower() in ("x1", "x2")}
    else:
        headed = [each.of.name for each in shares.values() if isinstance(each.of, PureSolvent)]
        if (given := headed[0] if len(set(headed)) == 2 else given) is None:
            return None
        if not (match_pair(given) and shares):
            match_solvent(given)
        texts[0], doubtful = [given] * len(table), set()

    def read(joined: str) -> SolventMatch:
        name, structure, second_name, second_structure, *cells = joined.split("\0")
        filled = {
            header: (share, cell)
            for (header, share), cell in zip(shares.items(), cells, strict=True)
            if not is_blank(cell)
        }
        if not (filled and is_blank(second_name) and (pair := match_pair(name))):
            first = _one_solvent(name, structure)
            second = _second_solvent(second_name, second_structure, filled, first)
            if second is None:
                sure = {header: each for header, each in filled.items() if header not in doubtful}
                return _unmixed(first, sure, table.decimal_mark)
            if not (isinstance(first, PureMatch) and isinstance(second, PureMatch)):
                raise SolvusError(
                    "it has more than two solvents; only binary mixtures are supported"
                )
            pair = first, second
        return _mixture(pair, list(_fractions(pair, filled, table.decimal_mark)))

    rows = list(map("\0".join, zip(*texts, *map(table.texts, shares), strict=True)))
    matches = remarks.read_each(rows, read)
    if not whole:
        refuse_a_wrong_pair([(table, matches, remarks)])
    for row, match in enumerate(matches):
        if match and match.note:
            remarks.note(row, match.note)
    return matches


def percentage_columns(parts: Iterable[Table], columns: Columns) -> tuple[str, ...]:
    """Under a header such as `ethanol (v/v)`, numbers above one show that all are percentages."""
    found = {
        column
        for part in parts
        for column, share in share_columns(part, columns).items()
        if not share.whole and (part.numbers(column) > 1).any()
    }
    return tuple(sorted(found))


def _one_solvent(name: str, structure: str) -> SolventMatch:
    if is_blank(structure):
        return match_solvent(name)
    named, drawn = _solvent_or_none(name), _solvent_or_none(FORCED_SMILES + structure)
    if named and drawn and named.solvent != drawn.solvent and not named.note:
        raise SolvusError(f"the solvent is {quoted(name)}, but its SMILES is {quoted(structure)}")
    return named if named and named.is_buffer else drawn or match_solvent(name or structure)


def _solvent_or_none(text: str) -> SolventMatch | None:
    with suppress(SolvusError):
        return match_solvent(text)
    return None


def _second_solvent(
    name: str, structure: str, filled: dict[str, tuple[Share, str]], first: SolventMatch
) -> SolventMatch | None:
    """From its own columns, or from a header such as `water (vol%)`."""
    if not (is_blank(name) and is_blank(structure)):
        return _one_solvent(name, structure)
    others = [
        share.of
        for share, cell in filled.values()
        if isinstance(share.of, PureSolvent) and share.of != first.solvent and cell.strip("0.,% ")
    ]
    return PureMatch(others[0]) if others and len(first.solvent.parts) == 1 else None


def _unmixed(
    only: SolventMatch, filled: dict[str, tuple[Share, str]], mark: DecimalMark
) -> SolventMatch:
    """A row's one solvent, unless a composition shows that a second is missing."""
    if isinstance(only, PureMatch):
        with_basis = {header: each for header, each in filled.items() if each[0].basis}
        for stated in _fractions((only, only), with_basis, mark):
            if stated.fraction < 1:
                raise SolvusError(
                    f"{stated.cell} is a mixture, but only {only.solvent.name} is named; name "
                    "both solvents, as in ethanol:water"
                )
    return only


def _fractions(
    pair: Pair, filled: dict[str, tuple[Share, str]], mark: DecimalMark
) -> Iterator[_Stated]:
    solvents = [each.solvent for each in pair]
    for header, (share, cell) in filled.items():
        amount, own_basis = split_basis(cell)
        amount = amount.strip("()[] ")
        if (basis := own_basis or share.basis) is None:
            raise SolvusError(
                f"the composition {quoted(cell)} has no basis; add v/v, w/w or mol/mol to it or "
                f"to the header {quoted(header)}"
            )
        if (fraction := ratio_fraction(amount)) is None:
            number = parse_number(amount.removesuffix("%").strip(), mark, "composition")
            fraction = number / (100 if amount.endswith("%") else share.whole or 1)
        if not 0 <= fraction <= 1:
            raise SolvusError(
                f"{quoted(header)} is {cell}, which is not between 0 and {share.whole}; "
                "percentages need a % in the header"
            )
        if isinstance(share.of, PureSolvent) and share.of not in solvents:
            if fraction:
                raise SolvusError(f"{quoted(header)} is of neither of the row's two solvents")
            continue
        is_first = share.of in (0, solvents[0])
        yield _Stated(fraction if is_first else 1 - fraction, basis, f"{header} = {cell}")


def _mixture(pair: Pair, stated: Sequence[_Stated]) -> SolventMatch:
    first, second = (each.solvent for each in pair)
    if first == second:
        return pair[0]
    if not stated:
        raise SolvusError(
            f"{first.name} with {second.name} has no composition; give it in a column such as "
            "solvent_1_weight_fraction"
        )
    for other in stated[1:]:
        if not _agree(first, second, stated[0], other):
            fitting = [each.name for each in catalogue() if _agree(each, second, stated[0], other)]
            hint = f"; they would fit {fitting[0]}" if len(fitting) == 1 else ""
            raise SolvusError(
                f"the fractions {stated[0].cell} and {other.cell} {_DISAGREE} for {first.name} "
                f"with {second.name}{hint}"
            )
    return mixed_match(pair, stated[0].fraction, stated[0].basis)


def _agree(first: PureSolvent, second: PureSolvent, one: _Stated, other: _Stated) -> bool:
    """Either may be the one that was rounded, and converting can magnify that."""
    return any(
        abs(converted(first, second, ours.fraction, ours.basis, theirs.basis) - theirs.fraction)
        <= _AGREE
        for ours, theirs in ((one, other), (other, one))
    )


def refuse_a_wrong_pair(
    parts: Iterable[tuple[Table, Sequence[SolventMatch | None], Remarks]],
) -> None:
    """If most compositions contradict themselves, even the pure rows are of other solvents."""
    lines: dict[int, None] = {}
    first, excess = "", 0
    for table, matches, remarks in parts:
        excess -= sum(bool(match and len(match.solvent.parts) > 1) for match in matches)
        for row, reason in sorted(remarks.errors.items()):
            if f" {_DISAGREE} for " in reason:
                first, excess = first or f"{table.place(row)}, {reason}", excess + 1
                if len(lines) <= _MOST_LINES_NAMED:
                    lines[table.lines[row]] = None
    if len(lines) > 1 and excess > 0:
        named = ", ".join(map(str, list(lines)[:_MOST_LINES_NAMED]))
        more = " and more" if len(lines) > _MOST_LINES_NAMED else ""
        raise SolvusError(
            f"{table.name}, {table.line_word}s {named}{more}: the compositions contradict "
            f"themselves, so check the solvents' names and order; in {first}"
        )
