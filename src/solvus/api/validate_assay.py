"""Validation of consensus recipes on one assay."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from solvus.api.assays import AssayOptions, AssayTable, read_assay
from solvus.api.folders import write_results
from solvus.api.validation_parts import Design, Validation, effects_of_batches, overlap_notice
from solvus.errors import SolvusError
from solvus.files import make_folder
from solvus.models.assay.training import members_of
from solvus.models.assay.trials import Workshop, require_libraries
from solvus.models.recipes import Recipe
from solvus.progress import log
from solvus.tables.reading import Source
from solvus.validation import scores
from solvus.validation.batch_effects import batch_notices
from solvus.validation.consensus import Examination, examine
from solvus.validation.splitting import Ties, appended_split


def validate_assay(
    source: Source,
    test: Source,
    recipes: list[Recipe],
    options: AssayOptions,
    design: Design,
    shop: Workshop,
) -> Validation:
    if "dripfeed" in design.schemes:
        raise SolvusError(
            "drip-feeding is across solvents; for one assay, use --scheme scaffold, kfold, group "
            "or time"
        )
    if len({each.features for each in recipes}) > 1:
        raise SolvusError("recipes that are compared on one assay must have the same features")
    members = {each.name: members_of(each) for each in recipes}
    require_libraries([member for each in members.values() for member in each])
    read = read_assay(source, options, recipes[0].features)
    rows, wells = read.assay.rows, read.assay.wells
    times = design.times(read.table, read.places)
    ties = Ties(
        rows.identities,
        rows.identities,
        rows.scaffolds,
        wells.codes if wells else rows.identities,
        times,
    )
    notices = []
    if test is None:
        splits = {each: ties.splits(each, design.folds, design.seed) for each in design.schemes}
    else:
        read = read.joined(read_assay(test, options, recipes[0].features, read.assay.endpoint))
        splits = {"test": appended_split(len(rows), len(read.assay))}
        notices.append(overlap_notice(read.assay.rows.identities, splits["test"][0]))
        log.warning("%s", notices[0])
    if design.folder:
        make_folder(design.folder)

    assay = read.assay
    examined = {
        (recipe.name, scheme): examine(recipe, members[recipe.name], assay, splits[scheme], shop)
        for scheme in splits
        for recipe in recipes
    }

    def stacked(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
        return pl.concat(
            table.select(pl.lit(recipe).alias("recipe"), pl.lit(scheme).alias("scheme"), pl.all())
            for (recipe, scheme), table in zip(examined, tables, strict=True)
        )

    predictions = stacked(_predictions(read, each) for each in examined.values())
    # For scoring, a bound that the prediction keeps stands for the prediction itself.
    scored = predictions.with_columns(
        measured=pl.when(pl.col("bound") == "")
        .then("measured")
        .otherwise(pl.col("predicted") - pl.col("error")),
        rmse_per_draw="error",
    )
    result = Validation(
        scores.metrics(scored),
        predictions.drop("row", "called", strict=False),
        scores.comparisons(scored),
        members=stacked(each.member_table() for each in examined.values()),
        subconsensuses=stacked(each.subconsensus_table() for each in examined.values()),
        correlations=stacked(each.correlation_table() for each in examined.values()),
        confusion=_confusion(predictions, assay.endpoint.classes),
    )
    if assay.wells:
        effects = effects_of_batches(assay.wells, assay.rows.identities, assay.rows.values, scored)
        result = replace(result, batch_effects=effects)
        for notice in batch_notices(effects):
            log.warning("%s", notice)
            notices.append(notice)
    if design.folder:
        write_results(design.folder, result, _page(read, result, recipes, notices))
    return result


def _predictions(read: AssayTable, examination: Examination) -> pl.DataFrame:
    judged = examination.judged(examination.members).sort("row")
    places, endpoint = judged["row"].to_numpy(), read.assay.endpoint
    rows = read.assay.rows.take(places)
    frame = read.labels[places].select(
        pl.lit(None, pl.Int64).alias("r"),
        pl.all().exclude("baseline"),
        pl.Series("bound", np.array(["", ">", "<"])[rows.bounds]),
        pl.Series("measured", rows.values),
        *judged,
        "baseline",
        unit=pl.lit(endpoint.scale),
    )
    if not endpoint.classes:
        return frame
    names = pl.Series(endpoint.classes)
    return frame.with_columns(
        measured_class=names[rows.values.astype(int)], predicted_class=names[judged["called"]]
    )


def _confusion(predictions: pl.DataFrame, classes: list[str]) -> pl.DataFrame:
    if not classes:
        return pl.DataFrame()
    cells = predictions.select("recipe", "scheme").unique(maintain_order=True)
    for side in ("measured_class", "predicted_class"):
        cells = cells.join(pl.DataFrame({side: classes}), how="cross", maintain_order="left_right")
    counts = predictions.group_by(cells.columns).agg(count=pl.len())
    return cells.join(counts, cells.columns, how="left", maintain_order="left").fill_null(0)


def _page(read: AssayTable, result: Validation, recipes: list[Recipe], notices: list[str]) -> str:
    from solvus.reports.batches import batch_section
    from solvus.reports.consensus import consensus_report

    assay, faulty = read.assay, result.members.filter(pl.col("status") != "ok")
    notices = [
        *(
            f"Left out of {row['recipe']} ({row['scheme']}): {row['member']} {row['status']}."
            for row in faulty.to_dicts()
        ),
        *(
            f"{each.name} uses plate features: it scores this experiment, and says nothing more "
            "of a new compound."
            for each in recipes
            if each.plate_features
        ),
        *notices,
    ]
    further = (
        [batch_section(result.batch_effects, assay.wells, assay.rows.values, assay.endpoint.scale)]
        if assay.wells
        else []
    )
    return consensus_report(read.name, assay.endpoint, vars(result), further, notices, read.remarks)
