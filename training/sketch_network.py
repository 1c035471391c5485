"""Distil the slower descriptors and the aqueous consensus into the default model's one network.

python -m training.sketch_network DATA WORK [--epochs N] [--jobs N] [--device cuda]

No teacher, and not the network, sees a solute on which the default model is trained or tested.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

import numpy as np
import polars as pl

from solvus.arrays import Floats
from solvus.chemistry.graphs import Graphs
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.temperatures import ROOM_K
from solvus.cosmo import ln_ideal_solubility
from solvus.descriptors import sketch
from solvus.learners.deep.examples import GraphExamples
from solvus.learners.deep.export import export_onnx
from solvus.learners.deep.property_network import pretrained_pooling
from solvus.learners.deep.sketch_network import SketchNetwork, sketch_loss
from solvus.learners.deep.training import Settings, train
from solvus.models.assay.cache import digest
from solvus.models.assay.members import FittedMember
from solvus.models.assay.representations import Stored
from solvus.models.assay.training import members_of
from solvus.models.assay.trials import Trial, Workshop, run_trials
from solvus.models.recipes import BUILT_IN
from solvus.parallel import executor
from solvus.sampling.metrics import rmse
from solvus.storage.archive import write_archive
from solvus.storage.networks import Network
from solvus.tables.libraries import read_compounds
from solvus.tables.table import Remarks
from training.aqueous.data import AQSOLDB, assay_table, tested_in_solvents, workshop_in
from training.cosmo.data import Folders, command_line

# Structures for the teachers to label: how many of each table, and its column.
_TRANSFER = {
    "libraries/approved_drugs": (3000, "smiles"),
    "libraries/euos_unlabelled": (9000, "smiles"),
    "aqueous/logp": (8000, "smiles"),
    "solid/melting_points": (12_000, "smiles"),
}
_MEASURED_REPEATS = 2
_IMPORTANCE = {
    "physchem": 0.1,
    "functional_groups": 0.1,
    "sigma_moments": 0.4,
    "crystal": 0.5,
    "solvation": 0.5,
    "water": 6.0,
}
_COPIED = ("physchem", "functional_groups", "sigma_moments")
_LEAST_COUNT_SPREAD = 0.4


def transfer_molecules(folders: Folders, hidden: set[str], jobs: int | None) -> list[Molecule]:
    texts = pl.concat(
        folders.table(name)[column].drop_nulls().shuffle(0).head(count)
        for name, (count, column) in _TRANSFER.items()
    ).to_list()
    compounds = read_compounds(texts, Remarks(len(texts)), jobs)
    return list(
        dict.fromkeys(each.molecule for each in compounds if each and each.identity not in hidden)
    )


def labelled(
    molecules: Sequence[Molecule], teachers: list[FittedMember], shop: Workshop
) -> tuple[Graphs, Floats]:
    """The graphs, and what the teachers say of them, in the order of `sketch.PARTS`."""
    needs = {name for each in teachers for name in each.member.needs}
    names = sorted({*needs, *_COPIED, "fusion", "properties", "graph"})
    with executor(shop.jobs) as pool:
        stored = Stored.compute(molecules, names, shop.cache, pool)
    known, rows = {name: stored[name] for name in names}, np.arange(len(molecules))
    if (key := f"water-{digest(stored.chunks)}") not in shop.cache:
        votes = [each.predict(known, rows, np.zeros((len(rows), 0))) for each in teachers]
        shop.cache.save(key, np.mean(votes, axis=0))
    _, logp, other_melting_point, hydration = known["properties"][:, :4].T
    # Two networks estimate the melting point, and their mean is better than either.
    melting_point = (known["fusion"][:, 0] + other_melting_point) / 2
    enthalpy = known["fusion"][:, 1] * melting_point / known["fusion"][:, 0]
    ideal = ln_ideal_solubility(np.array(ROOM_K), melting_point, 1000 * enthalpy)
    learned = melting_point, enthalpy, ideal, logp, hydration, shop.cache.load(key, type)
    labels = np.column_stack([*(known[name] for name in _COPIED), *learned])
    # An ion or a metal has no surface, so the network is left to guess at its moments.
    labels[np.ix_(known["sigma_moments"][:, 0] == 0, sketch.PART_OF == "sigma_moments")] = np.nan
    return known["graph"], labels


def distilled(
    examples: GraphExamples, labels: Floats, taught: np.ndarray, settings: Settings, work: Folders
) -> sketch.Sketcher:
    centres, spreads = np.nanmean(labels[taught], axis=0), np.nanstd(labels[taught], axis=0)
    is_count = sketch.PART_OF == "functional_groups"
    spreads[is_count] = spreads[is_count].clip(_LEAST_COUNT_SPREAD, 1)
    importance = np.isfinite(labels) * [_IMPORTANCE[part] for part in sketch.PART_OF]
    targets = {"labels": np.nan_to_num((labels - centres) / spreads), "importance": importance}
    examples = replace(examples, by_molecule={**examples.by_molecule, **targets})
    features = examples.by_molecule["table"].shape[1]
    network = train(
        partial(SketchNetwork, pretrained_pooling(), len(centres) - 1, features),
        sketch_loss,
        examples.take(taught),
        None,
        settings,
        work.work / "sketch.checkpoint",
    ).network
    graph = export_onnx(network, examples.batch(np.arange(8)))
    span = np.array([np.nanmin(labels[taught], axis=0), np.nanmax(labels[taught], axis=0)])
    return sketch.Sketcher(Network(graph), centres, spreads, span)


def main(folders: Folders, shop: Workshop, epochs: int) -> None:
    table, hidden = assay_table(folders, AQSOLDB, shop.jobs), tested_in_solvents(folders)
    assay, is_hidden = table.assay, table.labels["identity"].is_in(hidden).to_numpy()
    trial = Trial(np.flatnonzero(~is_hidden), np.flatnonzero(is_hidden), is_kept=True)
    recipe = BUILT_IN["consensus"]
    records = run_trials(recipe, members_of(recipe), assay, [trial], shop)

    others = transfer_molecules(folders, hidden | set(table.labels["identity"]), shop.jobs)
    molecules = [*assay.molecules, *others]
    graphs, labels = labelled(molecules, [each.fitted for each in records if each.fitted], shop)
    solids = sketch.solid_table(molecules)
    measured = np.unique(assay.rows.molecule[trial.train])
    taught = np.concatenate(
        [*[measured] * _MEASURED_REPEATS, np.arange(len(assay.molecules), len(molecules))]
    )
    settings = Settings(
        epochs=epochs, batch_size=64, learning_rate=2e-3, device=shop.device, mixed_precision=True
    )
    student = distilled(GraphExamples(graphs, {"table": solids}), labels, taught, settings, folders)
    members = {f"{name}.npy": getattr(student, name) for name in ("centres", "spreads", "span")}
    manifest = {"measured": len(trial.train), "labelled": len(others), "settings": asdict(settings)}
    write_archive(sketch.PATH, manifest, members | {"network.onnx": student.network.graph})

    unseen = assay.rows.take(trial.scored)
    ours, theirs = (
        student(graphs.take(unseen.molecule), solids[unseen.molecule]),
        labels[unseen.molecule],
    )
    print(f"{manifest}\nOn {len(unseen)} unseen rows of AqSolDB:")
    for name, values in (("consensus", theirs), ("network", ours)):
        errors = unseen.errors(values[:, -1])
        print(f"{name}: MAE {np.abs(errors).mean():.3f}, RMSE {rmse(errors):.3f}")
    for part in sketch.PARTS:
        errors = ((ours - theirs) / student.spreads)[:, part == sketch.PART_OF]
        print(
            f"{part}: {rmse(errors[np.isfinite(errors)]):.2f} standard deviations from the teacher"
        )


if __name__ == "__main__":
    folders, options = command_line(__doc__, epochs=20, jobs=0, device="auto")
    main(folders, workshop_in(folders, options.jobs or None, options.device), options.epochs)
