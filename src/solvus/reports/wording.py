"""Results in words and rounded numbers, for the terminal and the reports alike."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import polars as pl

Row = dict[str, Any]


class Footnotes(NamedTuple):
    """The notes that every row has; the others by their mark; and each row's marks."""

    general: list[str]
    by_mark: dict[str, str]
    marks: list[str]


def number(value: float) -> str:
    """Three significant figures, without an exponent where a chemist would write none."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:.0f}" if 1000 <= abs(rounded) < 1e6 else f"{rounded:g}"


def percent(share: float) -> str:
    """Nothing is certain, so 100% is never shown."""
    return ">99%" if share >= 0.995 else "<1%" if 0 < share <= 0.005 else f"{share:.0%}"


def footnotes(frame: pl.DataFrame) -> Footnotes:
    notes: list[list[str]] = [text.split("; ") if text else [] for text in frame["note"]]
    distinct = list(dict.fromkeys(note for each in notes for note in each))
    general = [note for note in distinct if all(note in each for each in notes)]
    marks = {note: str(n) for n, note in enumerate((x for x in distinct if x not in general), 1)}
    return Footnotes(
        general,
        {mark: note for note, mark in marks.items()},
        [",".join(marks[note] for note in each if note in marks) for each in notes],
    )


def cells(frame: pl.DataFrame, show: Callable[..., str], *names: str) -> list[str]:
    """`show` of some columns, for each row that has the first."""
    return ["" if row[0] is None else show(*row) for row in frame.select(names).iter_rows()]


def span(low: float, high: float) -> str:
    return f"{number(low)} to {number(high)}"


def screen_columns(ranking: pl.DataFrame) -> dict[str, list[str]]:
    return {
        "Solvent": cells(ranking, str, "solvent"),
        ranking["unit"][0]: cells(ranking, number, "predicted"),
        "90% interval": cells(ranking, span, "lower", "upper"),
        "ICH": cells(ranking, str, "ich_class"),
        "bp °C": cells(ranking, "{:.0f}".format, "boiling_point_C"),
    }


def process_columns(shortlist: pl.DataFrame) -> dict[str, list[str]]:
    rows = shortlist.to_dicts()
    columns = {
        "#": cells(shortlist, str, "rank"),
        "Solvent + antisolvent": [process_name(row) for row in rows],
        "°C": cells(shortlist, "{:g} to {:g}".format, "hot_C", "cold_C"),
        "Volumes": [_volumes(row) for row in rows],
        "Yield": cells(shortlist, percent, "yield"),
        "90% interval": [_share_span(row, "yield") for row in rows],
        "Chance": cells(shortlist, percent, "chance"),
    }
    washes = [_wash(row) for row in rows]
    for place, name in enumerate(_impurities(shortlist.columns), start=1):
        columns[f"Impurity {place} held"] = cells(shortlist, _held, f"{name}_held")
    return columns | {"ICH": cells(shortlist, str, "ich_class"), "Wash": washes}


def _impurities(names: Iterable[str]) -> list[str]:
    return [name for name in names if name.removeprefix("impurity_").isdigit()]


def process_name(row: Row) -> str:
    return " + ".join(filter(None, (row["solvent"], row["antisolvent"])))


def recipe(row: Row) -> list[str]:
    """One process, as the steps of a batch record and then what to expect."""
    needs = span(row["volumes_to_dissolve_lower"], row["volumes_to_dissolve_upper"])
    steps = [
        f"Dissolve in {number(row['volumes'])} volumes of {row['solvent']} at {row['hot_C']:g} °C. "
        f"It should need {number(row['volumes_to_dissolve'])} (90% interval {needs})."
    ]
    if row["antisolvent"]:
        added = f"{number(row['antisolvent_volumes'])} volumes of {row['antisolvent']}"
        steps.append(f"Add {added} at that temperature.")
    liquor = span(row["liquor_lower"], row["liquor_upper"])
    cool = "Cool to" if row["cold_C"] < row["hot_C"] else "Hold at"
    steps += [
        f"{cool} {row['cold_C']:g} °C, filter, and wash with cold {row['wash']}.",
        f"Expect a yield of {percent(row['yield'])} ({_share_span(row, 'yield')}). The liquor "
        f"keeps {percent(row['loss'])} ({_share_span(row, 'loss')}); the solubility in it is "
        f"{number(row['liquor'])} {row['unit']} ({liquor}).",
    ]
    for name in _impurities(row):
        held = span(row[f"{name}_held_lower"], row[f"{name}_held_upper"])
        steps.append(
            f"Of {name.replace('_', ' ')}, {row[name]}, the liquor can hold "
            f"{number(row[f'{name}_held'])} g ({held}) for 100 g of product. The chance that all "
            f"{row[f'{name}_level']:g} g stays dissolved is {percent(row[f'{name}_chance'])}."
        )
    return steps


def _held(percentage: float) -> str:
    return ">100%" if percentage > 100 else f"{number(percentage)}%"


def _wash(row: Row) -> str:
    is_mixed = row["antisolvent"] and row["wash"] == row["liquor_solvent"]
    return "that mixture" if is_mixed else str(row["wash"])


def _volumes(row: Row) -> str:
    added = [row["antisolvent_volumes"]] if row["antisolvent"] else []
    return " + ".join(f"{x:.1f}" if x < 100 else number(x) for x in (row["volumes"], *added))


def _share_span(row: Row, name: str) -> str:
    return f"{percent(row[f'{name}_lower'])[:-1]} to {percent(row[f'{name}_upper'])}"
