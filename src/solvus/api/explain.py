"""What a model leans on, and where its training data lie among known compounds."""

import os
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from solvus.api.folders import check_results_folder, write_results
from solvus.api.inputs import report
from solvus.chemistry.molecules import parse_molecule
from solvus.descriptors.families import descriptor_names
from solvus.models.assay.model import AssayModel
from solvus.models.model import Model
from solvus.models.saving import AnyModel, ModelSource, load_model
from solvus.models.table_process import TableProcess
from solvus.tables.columns import required_column
from solvus.tables.options import Columns
from solvus.tables.reading import Source, read_table
from solvus.tables.table import Remarks
from solvus.validation.chemical_space import FAMILIES, ChemicalSpace
from solvus.validation.importance import importances, member_errors


@dataclass(frozen=True)
class Explanation:
    """The results of `explain`. Each is also a CSV file.

    Attributes:
        importance: The rise in squared error when each input is shuffled. For a consensus, the
            rise when each member is left out.
        projection: The reference library and the training solutes on the first two components.
        loadings: Each descriptor's weight in those components.
        scree: Each component's share of the variance.
    """

    importance: pl.DataFrame
    projection: pl.DataFrame
    loadings: pl.DataFrame
    scree: pl.DataFrame


def explain(
    model: ModelSource, *, output: str | os.PathLike[str] | None = None, reference: Source = None
) -> Explanation:
    """Permutation importance, and a PCA of a reference library with the training solutes in it.

    Args:
        model: A shipped model's name, a model file, or a model.
        output: A folder for the tables and `report.html`.
        reference: A table of structures to use in place of approved drugs.
    """
    loaded = load_model(model)
    folder = Path(output) if output else None
    if folder:
        check_results_folder(folder, Explanation, reference)
    space = ChemicalSpace.approved_drugs() if reference is None else _space_of(reference)
    importance, measured_on = (
        member_errors(loaded) if isinstance(loaded, AssayModel) else importances(loaded)
    )
    points = {
        space.name: space.coordinates,
        "training solutes": space.project(loaded.domain)[_borrowed_solutes(loaded) :],
    }
    result = Explanation(
        importance,
        pl.concat(
            pl.DataFrame({"set": name, "pc1": xy[:, 0], "pc2": xy[:, 1]})
            for name, xy in points.items()
        ),
        pl.DataFrame(
            {
                "descriptor": descriptor_names(FAMILIES),
                "pc1": space.loadings[:, 0],
                "pc2": space.loadings[:, 1],
            }
        ),
        pl.DataFrame({"explained": space.explained}).with_row_index("component", 1),
    )
    if folder:
        from solvus.reports.explanation import explanation_report

        page = explanation_report(loaded.about, vars(result), measured_on)
        write_results(folder, result, page)
    return result


def _borrowed_solutes(model: AnyModel) -> int:
    """An adapted model's domain starts with the shipped model's solutes, which are not its own."""
    process = model.process if isinstance(model, Model) else None
    base = process.encoder.base_domain if isinstance(process, TableProcess) else None
    return len(base.solutes) if base else 0


def _space_of(source: Source) -> ChemicalSpace:
    table = read_table(source, Columns())
    remarks = Remarks(len(table), table.faults)
    molecules = remarks.read_each(
        table.texts(required_column(table, "solute", Columns())), parse_molecule
    )
    report(table, remarks)
    return ChemicalSpace.of(table.name, list(dict.fromkeys(filter(None, molecules))))
