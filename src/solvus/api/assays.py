"""A user's table of one assay's results, read and checked for training or validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from solvus.api.inputs import remarked_rows, report
from solvus.api.studies import StudyOptions
from solvus.arrays import Floats, Indices, factorise
from solvus.chemistry.solvents import Solvent, match_solvent
from solvus.chemistry.temperatures import ROOM_K, celsius, parse_temperature
from solvus.chemistry.units import parse_unit
from solvus.errors import SolvusError, listed, quoted
from solvus.models.assay.censoring import pile_up
from solvus.models.assay.data import Assay, Rows
from solvus.models.assay.endpoint import SAME_TEMPERATURE_K, Endpoint
from solvus.progress import log
from solvus.sampling.folds import short_hash
from solvus.tables.assays import class_names, read_classes, read_values
from solvus.tables.columns import find_column, named_column, required_column
from solvus.tables.conditions import read_feature, read_temperatures
from solvus.tables.forms import select_form
from solvus.tables.headers import header_key
from solvus.tables.libraries import read_compounds
from solvus.tables.names import names_of
from solvus.tables.plates import read_wells
from solvus.tables.reading import Source, read_table
from solvus.tables.solvents import read_solvents
from solvus.tables.table import Remarks, Table

MOST_ROWS = 500_000
_SAME_PH = 0.5
_DISGUISE_CORRELATION = 0.999


@dataclass(frozen=True, kw_only=True)
class AssayOptions(StudyOptions):
    classes: str | Sequence[object] | None = None
    group: str | None = None
    jobs: int | None = None


@dataclass(frozen=True)
class AssayTable:
    """The usable rows of a table.

    Attributes:
        places: Where each of them stands in the table.
        labels: The `line`, `solute`, `smiles`, `identity` and `baseline` of each.
        remarks: The table's rows that have something to say.
    """

    name: str
    table: Table
    assay: Assay
    places: Indices
    labels: pl.DataFrame
    remarks: pl.DataFrame

    def joined(self, test: "AssayTable") -> "AssayTable":
        return replace(
            self,
            name=f"{self.name}, tested on {test.name}",
            assay=self.assay.joined(test.assay),
            labels=pl.concat([self.labels, test.labels]),
        )


def read_assay(
    source: Source,
    options: AssayOptions,
    features: Sequence[str] = (),
    like: Endpoint | None = None,
) -> AssayTable:
    """Read a table. A test table is read `like` the training table's endpoint."""
    columns = options.columns
    table = read_table(source, columns)
    if len(table) > MOST_ROWS:
        raise SolvusError(f"{table.name} has more than the limit of {MOST_ROWS:,} rows to train on")
    classes = class_names(options.classes) if options.classes is not None else []
    target = required_column(table, "solubility", columns)
    structures = table.texts(required_column(table, "solute", columns))
    wells = read_wells(table, options.group) if options.group else None
    remarks = Remarks(len(table), table.faults)
    own = {
        name: read_feature(table, name, remarks)
        for name in (named_column(table, each) for each in features)
    }
    medium = _medium(table, options, list(own), remarks)
    results = read_classes(table, target, classes, remarks) if classes else None
    compounds = read_compounds(structures, remarks, options.jobs)
    molecules = [each.molecule if each else None for each in compounds]
    if results is None:
        unit = parse_unit(like.unit) if like and like.unit else None
        results = read_values(table, columns, target, molecules, medium, remarks, unit)
    if remarks.errors and (options.strict or not remarks.usable.any()):
        raise SolvusError(remarks.summary(table))
    places = select_form(table, columns, molecules, options.form, remarks)
    report(table, remarks)
    if like is None and (
        empty := [name for place, name in enumerate(classes) if place not in results.values[places]]
    ):
        raise SolvusError(f"{table.name}: no row of {quoted(target)} has the class {listed(empty)}")
    _refuse_disguises(
        table, results.values[places], {name: each[places] for name, each in own.items()}
    )

    solvent, kelvin = medium
    endpoint = like or Endpoint(
        target,
        results.unit.name if results.unit else "",
        classes,
        solvent=solvent.name,
        kelvin=kelvin,
        is_isothermal=find_column(table, "temperature", columns) not in own,
    )
    used = [each for place in places if (each := compounds[place])]
    distinct, molecule = factorise(each.molecule for each in used)
    scaffolds = {
        each.identity: each.scaffold for each in sorted(used, key=lambda each: each.scaffold)
    }
    rows = Rows(
        molecule,
        np.array([short_hash(each.identity) for each in used], np.intp),
        np.array([short_hash(scaffolds[each.identity]) for each in used], np.intp),
        results.values[places],
        results.bounds[places],
        results.uncertainties[places],
        np.column_stack([np.zeros((len(table), 0)), *own.values()])[places],
    )
    if not (classes or like):
        endpoint = _with_limits(table.name, endpoint, rows)
    rows = rows.censored_at(endpoint)
    _announce(table, rows)
    names = names_of(table)
    labels = pl.DataFrame(
        {
            "line": [table.lines[place] for place in places],
            "solute": [
                names[place] or each.molecule.solid_smiles
                for place, each in zip(places, used, strict=True)
            ],
            "smiles": [each.molecule.solid_smiles for each in used],
            "identity": [each.identity for each in used],
            "baseline": pl.Series(_baseline(table, options.baseline, endpoint)[places]).fill_nan(
                None
            ),
        }
    )
    assay = Assay(endpoint, distinct, rows, list(own), wells.take(places) if wells else None)
    return AssayTable(table.name, table, assay, places, labels, remarked_rows(table, remarks))


def _medium(
    table: Table, options: StudyOptions, features: list[str], remarks: Remarks
) -> tuple[Solvent, float]:
    """The one solvent and temperature of all rows. Several are never pooled."""
    columns = options.columns
    matches = read_solvents(table, columns, remarks) or [match_solvent(options.solvent or "water")]
    solvents = list(dict.fromkeys(each.solvent for each in matches if each)) or [
        match_solvent("water").solvent
    ]
    if len(solvents) > 1:
        raise SolvusError(
            f"{table.name} has several solvents ({listed([each.name for each in solvents], 3)}), "
            "and a consensus learns one endpoint; split the table, or use the recipe default or gp"
        )
    # Every buffer matches water, so only their spellings tell them apart.
    cells = table.texts(find_column(table, "solvent", columns))
    media = {
        header_key(cell) if match.is_buffer else "": cell
        for cell, match in zip(cells, matches, strict=False)
        if match
    }
    acidity = find_column(table, "ph", columns)
    if len(media) > 1 and acidity not in features:
        raise SolvusError(
            f"{table.name} has several media ({listed(list(media.values()), 3)}), and a consensus "
            "learns one endpoint; split the table, or spell one medium in one way"
        )
    kelvins = read_temperatures(table, columns, remarks)
    if kelvins is None or np.isnan(kelvins).all():
        kelvins = np.array(
            [ROOM_K if options.temperature is None else parse_temperature(options.temperature)]
        )
    for column, values, tolerance in (
        (find_column(table, "temperature", columns), celsius(kelvins), SAME_TEMPERATURE_K),
        (acidity, table.numbers(acidity) if acidity else np.zeros(0), _SAME_PH),
    ):
        values = values[np.isfinite(values)]
        if column not in features and len(values) and np.ptp(values) > tolerance:
            raise SolvusError(
                f"{table.name}: {quoted(str(column))} runs from {values.min():g} to "
                f"{values.max():g}, and a consensus learns one endpoint; split the table, or name "
                "that column with --feature"
            )
    return solvents[0], float(np.nanmedian(kelvins))


def _baseline(table: Table, column: str | None, endpoint: Endpoint) -> Floats:
    """Other predictions in the endpoint's own unit, on the scale on which it is scored."""
    if column is None:
        return np.full(len(table), np.nan)
    values = table.numbers(named_column(table, column))
    if endpoint.is_linear:
        values = np.log10(np.where(values > 0, values, np.nan))
    if not np.isfinite(values).any():
        raise SolvusError(
            f"{table.name}: {quoted(column)} holds no predictions in the unit of the target"
        )
    return endpoint.within_limits(values)


def _refuse_disguises(table: Table, values: Floats, features: dict[str, Floats]) -> None:
    ranks = pl.Series(values).rank()
    for name, feature in features.items():
        correlation = pl.select(pl.corr(pl.Series(feature).rank(), ranks)).item()
        if _DISGUISE_CORRELATION < abs(correlation or 0) < np.inf:
            raise SolvusError(
                f"{table.name}: the feature {quoted(name)} is the target in disguise; leave it out"
            )


def _with_limits(name: str, endpoint: Endpoint, rows: Rows) -> Endpoint:
    exact = rows.values[rows.bounds == 0]
    lower, upper = pile_up(exact, -1), pile_up(exact, 1)
    for limit, word in ((lower, "less"), (upper, "more")):
        if limit is not None:
            log.warning(
                "%s: values pile up at %s. That looks like the assay's limit, so they count as "
                "'that or %s', and predictions stop there",
                name,
                endpoint.spelled(limit),
                word,
            )
    return replace(endpoint, lower_limit=lower, upper_limit=upper)


def _announce(table: Table, rows: Rows) -> None:
    counts = {
        "compounds": len(np.unique(rows.identities)),
        "scaffolds": len(np.unique(rows.scaffolds)),
        "replicates": len(rows) - len(np.unique(rows.molecule)),
        "bounds": np.count_nonzero(rows.bounds),
        "stated uncertainties": np.count_nonzero(rows.uncertainties),
    }
    found = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    log.info("%s: %d of %d rows, %s", table.name, len(rows), len(table), found)
