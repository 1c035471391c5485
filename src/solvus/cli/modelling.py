"""The commands that make and examine models."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import solvus
from solvus.cli.options import BY_HEADERS, Jobs, Reading, Scheduler, Strict
from solvus.cli.results import destination

Folder = Annotated[
    Path | None, Parameter(name=["--output", "-o"], help="A folder for report.html and the tables.")
]
Features = Annotated[
    tuple[str, ...],
    Parameter(help="A column to use as a feature; may be repeated.", show_default=False),
]
Solvent = Annotated[str | None, Parameter(help="The solvent, if the table names none.")]
Temperature = Annotated[str | None, Parameter(help="The temperature, if the table names none.")]
Form = Annotated[str | None, Parameter(help="The solid form to use, where a solute has several.")]


@Parameter(name="*", group="One assay")
@dataclass(frozen=True, kw_only=True)
class Assay:
    """Classes, batches, and where a consensus works.

    Args:
        classes: The target's ordered classes, lowest first, as in low,medium,high.
        group: The column of batches or plates.
        plate_features: Let a consensus learn from the plates. It then needs them to predict.
        device: Where networks train: auto (a GPU if there is one), cpu or cuda.
        cache: A folder for finished work; by default .solvus-cache beside the output.
    """

    classes: str | None = None
    group: str | None = None
    plate_features: bool = False
    device: str = "auto"
    cache: Path | None = None


_USUAL = Assay()


def _table_options(
    reading: Reading, solvent: str | None, temperature: str | None
) -> dict[str, Any]:
    options = asdict(reading)
    stand_ins = options.pop("measured_solvent"), options.pop("measured_temperature")
    return options | {
        "solvent": solvent or stand_ins[0],
        "temperature": temperature or stand_ins[1],
    }


def train(
    file: Path,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    recipe: str | None = None,
    feature: Features = (),
    solvent: Solvent = None,
    temperature: Temperature = None,
    form: Form = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    strict: Strict = False,
    assay: Assay = _USUAL,
    reading: Reading = BY_HEADERS,
) -> None:
    """Train a model on your own measurements.

    Args:
        file: A table of measurements.
        output: The model file to write.
        recipe: default, gp, rf, gp-hybrid or rf-hybrid across solvents; consensus-quick, consensus
            or consensus-paper for one assay; or a TOML file.
    """
    solvus.train(
        file,
        recipe=recipe,
        output=output,
        feature=feature,
        form=form,
        jobs=jobs,
        scheduler=scheduler,
        strict=strict,
        **asdict(assay),
        **_table_options(reading, solvent, temperature),
    )


def validate(
    file: Path,
    /,
    *,
    recipe: Annotated[tuple[str, ...], Parameter(show_default=False)] = (),
    scheme: str | None = None,
    output: Folder = None,
    test: Path | None = None,
    feature: Features = (),
    baseline: str | None = None,
    time_column: str | None = None,
    folds: int | None = None,
    draws: str | None = None,
    follow: str | None = None,
    order: Annotated[tuple[str, ...], Parameter(consume_multiple=True, show_default=False)] = (),
    solvent: Solvent = None,
    temperature: Temperature = None,
    form: Form = None,
    seed: int = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    strict: Strict = False,
    assay: Assay = _USUAL,
    reading: Reading = BY_HEADERS,
) -> None:
    """Score recipes on rows that they were not given.

    Args:
        file: A table of measurements.
        recipe: A name as for train, or a TOML file; repeat it to compare.
        scheme: solute (leave one out; the default), kfold, dripfeed, scaffold (the default for a
            consensus), group or time.
        test: Another table to score, in place of a scheme.
        baseline: A column of predictions, in the target's unit, against which FI is counted.
        time_column: The column of dates, if its header does not say so.
        folds: The number of folds; by default 10, and 5 for a consensus.
        draws: Combinations for each solute and r, or all. By default all for Gaussian recipes, and
            5 if any recipe must retrain.
        follow: The solute whose progression the report shows.
        order: The solvents that it is given, in order.
        seed: Of the folds and the draws.
    """
    result = solvus.validate(
        file,
        recipe=recipe,
        scheme=scheme,
        output=output,
        test=test,
        feature=feature,
        baseline=baseline,
        time_column=time_column,
        folds=folds,
        draws=draws,
        follow=follow,
        order=order,
        form=form,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        strict=strict,
        **asdict(assay),
        **_table_options(reading, solvent, temperature),
    )
    if result.members.height:
        destination(None, "rounded")(result.members.drop("^.*_(lower|upper)$"))
    destination(None, "metrics")(result.metrics)
    if result.batch_effects.height:
        destination(None, "rounded")(result.batch_effects)
    if result.comparisons.height:
        destination(None, "rounded")(result.comparisons)


def explain(model: str, /, *, output: Folder = None, reference: Path | None = None) -> None:
    """Show what a model leans on, and where its solutes lie among known compounds.

    Args:
        model: A model file, or a shipped model's name.
        reference: A table of structures to use in place of approved drugs.
    """
    result = solvus.explain(model, output=output, reference=reference)
    destination(None, "rounded")(result.importance.head(16))
