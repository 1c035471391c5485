"""Train the shipped network for melting point and entropy of fusion.

python -m training.cosmo.fusion DATA WORK [--epochs N] [--device cuda]
"""

from dataclasses import asdict

import polars as pl

from solvus.chemistry.graphs import to_graphs
from solvus.cosmo.fusion import FUSION_NETWORK
from solvus.learners.deep.examples import GraphExamples
from solvus.learners.deep.fusion_network import FusionNetwork, fusion_loss
from solvus.learners.deep.training import Settings, train
from solvus.sampling.folds import identity_hash
from training.cosmo.crystals import measured_crystals
from training.cosmo.data import EXTERNAL_SOLUTES, Folders, command_line, molecules_of
from training.cosmo.shipping import ship


def split_crystals(folders: Folders) -> pl.DataFrame:
    """The measured crystals with a `part`.

    Solutes on which solubility is ever scored are the "test" part, which nothing is fitted or
    chosen on. Of the rest, one in twenty is for "validation" and the others for "training".
    """
    tested = folders.identities(EXTERNAL_SOLUTES | {"organic/bigsoldb": "solute_smiles"})

    def part_of(identity: str) -> str:
        if identity in tested:
            return "test"
        return "training" if identity_hash(identity) % 20 else "validation"

    crystals = measured_crystals(folders)
    return crystals.with_columns(part=pl.Series(map(part_of, crystals["identity"])))


def examples_of(crystals: pl.DataFrame) -> GraphExamples:
    labels = {
        "melting_points": crystals["melting_point"].to_numpy(),
        "entropies": (crystals["enthalpy"] / crystals["melting_point"]).to_numpy(),
    }
    return GraphExamples(to_graphs(molecules_of(crystals["smiles"])), by_molecule=labels)


if __name__ == "__main__":
    folders, options = command_line(__doc__, epochs=60, device="cpu")
    crystals = split_crystals(folders)
    examples = examples_of(crystals.filter(part="training"))
    validation = examples_of(crystals.filter(part="validation"))
    settings = Settings(epochs=options.epochs, weight_decay=0.1, device=options.device)
    checkpoint = folders.work / "fusion.checkpoint"
    trained = train(FusionNetwork, fusion_loss, examples, validation, settings, checkpoint)
    ship(FUSION_NETWORK, trained.network, examples, settings=asdict(settings))
