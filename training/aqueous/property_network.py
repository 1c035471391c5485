"""Train the shipped network for logP, melting point and solvation, and its small models of logS.

python -m training.aqueous.property_network DATA WORK [--epochs N] [--device cuda]
"""

from dataclasses import asdict
from functools import partial

import numpy as np
import polars as pl
from rdkit.Chem import rdMolDescriptors

from solvus.arrays import Floats
from solvus.chemistry.graphs import to_graphs
from solvus.chemistry.molecules import Molecule
from solvus.descriptors.families import describe
from solvus.learners.deep.examples import GraphExamples, input_names
from solvus.learners.deep.export import export_onnx
from solvus.learners.deep.property_network import PropertyNetwork, property_loss
from solvus.learners.deep.training import Settings, train
from solvus.sampling.folds import FOLD_COUNT, fold_of, identity_hash
from solvus.sampling.metrics import rmse
from solvus.storage.archive import SHIPPED, write_archive
from solvus.storage.networks import Network
from training.aqueous.data import AQSOLDB, tested_in_solvents
from training.cosmo.crystals import measured_crystals
from training.cosmo.data import Folders, command_line, molecules_of

MEASURED = ("logp", "melting_point", "hydration_energy")
_COMPUTED_IMPORTANCE = 0.06


def measured_properties(folders: Folders) -> pl.DataFrame:
    """`smiles`, `identity` and the median of each of MEASURED, or null."""
    hydration = folders.table("organic/solvation_free_energy").filter(solvent_smiles="O")
    sources = [
        folders.table("aqueous/logp").select(
            text="smiles", logp=pl.col("logP").cast(pl.Float64, strict=False)
        ),
        measured_crystals(folders).select("melting_point", text="smiles"),
        hydration.select(text="solute_smiles", hydration_energy="dGsolv_kcal_mol"),
    ]
    rows = pl.concat(
        [folders.standardise(each, "text", "smiles") for each in sources], how="diagonal"
    )
    return rows.group_by(identity="smiles_identity", maintain_order=True).agg(
        pl.col("smiles").first(), pl.col(MEASURED).median()
    )


def computed_properties(smiles: pl.Series) -> Floats:
    """Labels that every molecule has. They keep the summary broad where measurements are few."""
    molecules = list(map(Molecule, smiles))
    flexibility = [rdMolDescriptors.CalcNumRotatableBonds(each.parent) for each in molecules]
    return np.column_stack([describe(molecules, ["physchem"])[:, :12], flexibility])


def solubility_heads(folders: Folders, summary_of) -> Floats:
    """For each fold of identities, a ridge model of logS that has seen none of them."""
    table = folders.table(AQSOLDB)
    hidden = tested_in_solvents(folders) | set(
        folders.describe(table.filter(split="test")["Drug"])["identity"]
    )
    rows = folders.standardise(table, "Drug", "smiles")
    rows = rows.filter(~pl.col("smiles_identity").is_in(hidden))
    summary, values = summary_of(rows["smiles"]), rows["Y"].to_numpy()
    basis = np.column_stack([summary, np.ones(len(summary))])
    folds = np.array([fold_of(identity) for identity in rows["smiles_identity"]])
    heads = []
    for known in (folds != fold for fold in range(FOLD_COUNT)):
        gram = basis[known].T @ basis[known] + 0.1 * np.eye(basis.shape[1])
        heads.append(np.linalg.solve(gram, basis[known].T @ values[known]))
    print(f"logS: RMSE {rmse((basis * np.array(heads)[folds]).sum(axis=1) - values):.2f}")
    return np.array(heads)


def main(folders: Folders, epochs: int, device: str) -> None:
    compounds = measured_properties(folders)
    hidden = tested_in_solvents(folders) | folders.identities({AQSOLDB: "Drug"})
    is_hidden = compounds["identity"].is_in(hidden).to_numpy()
    is_watched = np.array([identity_hash(each) % 29 == 0 for each in compounds["identity"]])
    training, watched = (np.flatnonzero(~is_hidden & part) for part in (~is_watched, is_watched))

    labels = np.hstack([compounds[MEASURED].to_numpy(), computed_properties(compounds["smiles"])])
    centres, spreads = np.nanmean(labels[training], axis=0), np.nanstd(labels[training], axis=0)
    importance = np.full(labels.shape, _COMPUTED_IMPORTANCE)
    importance[:, : len(MEASURED)] = [2.0, 1.0, 1.0]
    examples = GraphExamples(
        to_graphs(molecules_of(compounds["smiles"])),
        {"properties": (labels - centres) / spreads, "importance": importance},
    )
    settings = Settings(
        epochs=epochs, batch_size=96, weight_decay=0.1, device=device, mixed_precision=True
    )
    network = train(
        partial(PropertyNetwork, labels.shape[1]),
        property_loss,
        examples.take(training),
        examples.take(watched),
        settings,
        folders.work / "properties.checkpoint",
    ).network
    graph, inputs = export_onnx(network, examples.batch(np.arange(8))), input_names(network)

    def run(smiles: pl.Series) -> list[Floats]:
        return Network(graph).run(**to_graphs(molecules_of(smiles)).arrays(inputs))

    errors = run(compounds.filter(is_hidden)["smiles"])[0] * spreads + centres - labels[is_hidden]
    for name, column in zip(MEASURED, errors.T, strict=False):
        known = column[~np.isnan(column)]
        print(f"{name}: RMSE {rmse(known):.2f} on {len(known)} unseen compounds")
    weights = {
        f"pooling/{name}.npy": values.half().numpy()
        for name, values in network.pooling.state_dict().items()
    }
    members = {
        "network.onnx": graph,
        "centres.npy": centres[: len(MEASURED)],
        "spreads.npy": spreads[: len(MEASURED)],
        "solubility_heads.npy": solubility_heads(folders, lambda smiles: run(smiles)[1]),
    }
    manifest = {
        "inputs": inputs,
        "molecules": len(training),
        "labels": dict(zip(MEASURED, compounds[training][MEASURED].count().row(0), strict=True)),
        "settings": asdict(settings),
    }
    write_archive(SHIPPED / "properties.solvus", manifest, members | weights)


if __name__ == "__main__":
    folders, options = command_line(__doc__, epochs=36, device="cpu")
    main(folders, options.epochs, options.device)
