"""How near the two shipped networks come to what they stand in for, on unseen molecules.

python -m benchmarks.cosmo_networks DATA WORK
"""

import numpy as np
import polars as pl

from benchmarks.cosmo_solver import stored_profiles
from solvus import cosmo
from solvus.cosmo.profiles import profile_distance
from solvus.sampling.metrics import resampled, rmse_estimate
from training.cosmo.data import Folders, command_line, molecules_of
from training.cosmo.fusion import split_crystals
from training.cosmo.learned_surface import split_library

WALDEN_ENTROPY = 56.5  # J/(mol K)


def compare(name: str, ours: cosmo.Profiles, reference: cosmo.Profiles, groups: pl.Series) -> None:
    distances = profile_distance(ours, reference)
    print(
        f"{name}, {len(ours)} molecules: distance {resampled(np.abs, groups, distances):.3f}, "
        f"95th percentile {np.quantile(distances, 0.95):.2f}; "
        f"area off by {np.abs(ours.areas / reference.areas - 1).mean():.1%}, "
        f"volume by {np.abs(ours.volumes / reference.volumes - 1).mean():.1%}"
    )


def surfaces(folders: Folders) -> None:
    library = split_library(folders)
    print(dict(library["part"].value_counts(sort=True).rows()))
    unseen = library.filter(part="test")
    molecules = molecules_of(unseen["smiles"])
    xtb = cosmo.sigma_profiles(molecules, "xtb", cache=folders.surfaces)
    name = f"learned against xTB, {unseen['scaffold'].n_unique()} unseen scaffolds"
    compare(name, cosmo.sigma_profiles(molecules), xtb, unseen["scaffold"])

    tables, parts = zip(
        *(stored_profiles(folders, name) for name in ("own_dft", "lgpl_dft")), strict=True
    )
    smiles, dft = pl.concat(tables)["smiles"], cosmo.Profiles.join(parts)
    for surface in cosmo.SURFACES:
        profiles = cosmo.sigma_profiles(molecules_of(smiles), surface, cache=folders.surfaces)
        compare(f"{surface} against DFT", profiles, dft, smiles)


def crystals(folders: Folders) -> None:
    table = split_crystals(folders)
    print(table.group_by("part").agg(pl.len(), pl.col("enthalpy").count()).sort("part").rows())
    test = table.filter(part="test")
    learned = cosmo.fusion_properties(molecules_of(test["smiles"]))
    average = table.filter(part="training")["melting_point"].mean()
    for name, kelvins in {"learned": learned.melting_points, "training mean": average}.items():
        errors = kelvins - test["melting_point"].to_numpy()
        print(f"melting point, {name}: RMSE {rmse_estimate(errors, test['identity']):.1f} K")

    test = test.drop_nulls("enthalpy")
    molecules, melting_points = molecules_of(test["smiles"]), test["melting_point"].to_numpy()
    enthalpies = {
        "learned": cosmo.fusion_properties(molecules).enthalpies,
        "learned, melting point given": cosmo.fusion_properties(
            molecules, melting_points
        ).enthalpies,
        "Walden's rule, melting point given": WALDEN_ENTROPY * melting_points,
    }
    for name, predicted in enthalpies.items():
        errors = (predicted - test["enthalpy"].to_numpy()) / 1000
        print(f"enthalpy, {name}: RMSE {rmse_estimate(errors, test['identity']):.1f} kJ/mol")


if __name__ == "__main__":
    folders, _ = command_line(__doc__)
    surfaces(folders)
    crystals(folders)
