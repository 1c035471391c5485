"""How well COSMO predicts solubility: alone, and as a feature of a forest.

python -m benchmarks.cosmo_solubility DATA WORK [--trees N] [--jobs N]
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from rdkit.Chem import Descriptors
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import GroupKFold, cross_val_predict

from solvus import cosmo
from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.temperatures import ROOM_K, ZERO_CELSIUS_K
from solvus.cosmo.constants import constants_named
from solvus.sampling.metrics import rmse_difference, rmse_estimate
from training.cosmo.data import Folders, command_line
from training.cosmo.observations import Observations, log_mole_ratio, measurements

FOLD_SEEDS = (0, 1, 2)
PANEL = ("CCO", "CC(C)=O", "Cc1ccccc1", "O")  # the same four solvents describe every solute


class Paper:
    """The 633 rows of Vassileiou et al., in log10 g/100 g at 25 °C."""

    def __init__(self, folders: Folders) -> None:
        table = folders.table("organic/vassileiou2023")
        texts = table.select("solute_smiles", "solvent_smiles").to_numpy()
        distinct, index = np.unique(texts, return_inverse=True)
        parsed = [parse_molecule(text) for text in distinct]
        self.molecules = [molecule.parent for molecule in parsed]
        self.solutes, self.solvents = index.T
        self.identities = np.array([molecule.identity for molecule in parsed])[self.solutes]
        self.masses = masses = np.array([molecule.molar_mass for molecule in parsed])
        self.shift = np.log10(100 * masses[self.solutes] / masses[self.solvents])
        self.measured = table["solubility_g_100g_log"].to_numpy()
        self.cosmotherm = table["cosmo_solubility_g_100g_log"].to_numpy()
        self.crystals = (
            table["Tmelt_C"].to_numpy() + ZERO_CELSIUS_K,
            table["DHFUS_kj_mol"].to_numpy() * 1000,
        )

    def predict(self, profiles: cosmo.Profiles, constants: str, crystals: tuple) -> NDArray:
        saturated = cosmo.solid_liquid_equilibrium(
            profiles, self.solutes, self.solvents, ROOM_K, *crystals, constants
        )
        assert saturated.converged.all()
        return log_mole_ratio(saturated.mole_fractions) + self.shift

    def in_solvents(self, smiles: tuple[str, ...]) -> NDArray:
        """The prediction for each row's solute in other solvents; [rows, solvents]."""
        solvents = [parse_molecule(text) for text in smiles]
        profiles = cosmo.sigma_profiles([each.parent for each in solvents] + self.molecules)
        columns = []
        for index, solvent in enumerate(solvents):
            saturated = cosmo.solid_liquid_equilibrium(
                profiles, self.solutes + len(solvents), index, ROOM_K, *self.crystals
            )
            shift = np.log10(100 * self.masses[self.solutes] / solvent.molar_mass)
            columns.append(log_mole_ratio(saturated.mole_fractions) + shift)
        return np.column_stack(columns)

    def of_both(self, by_molecule: NDArray) -> NDArray:
        return np.hstack([by_molecule[self.solutes], by_molecule[self.solvents]])

    def report(self, name: str, predicted: NDArray, reference: NDArray, against: str) -> None:
        """Predictions are [rows], or [repeats, rows] whose errors are pooled."""
        solutes = np.broadcast_to(self.identities, predicted.shape).ravel()
        errors = (predicted - self.measured).ravel()
        difference = rmse_difference(errors, (reference - self.measured).ravel(), solutes)
        print(
            f"{name:38} {rmse_estimate(errors, solutes):.3f}  bias {errors.mean():+.2f}"
            f"  less {against} {difference:+.3f}",
            flush=True,
        )


def alone(paper: Paper, folders: Folders) -> dict[str, NDArray]:
    profiles = {
        surface: cosmo.sigma_profiles(paper.molecules, surface, cache=folders.surfaces)
        for surface in cosmo.SURFACES
    }
    predictions = {
        "COSMOtherm": paper.cosmotherm,
        "ideal": log_mole_ratio(np.exp(cosmo.ln_ideal_solubility(ROOM_K, *paper.crystals)))
        + paper.shift,
    }
    for surface, constants in product(cosmo.SURFACES, cosmo.CONSTANT_SETS):
        predicted = paper.predict(profiles[surface], constants, paper.crystals)
        predictions[f"{surface}, {constants}"] = predicted
    fusion = cosmo.fusion_properties(paper.molecules)
    learned_crystals = (fusion.melting_points[paper.solutes], fusion.enthalpies[paper.solutes])
    predictions["from SMILES only"] = paper.predict(
        profiles["learned"], "refitted", learned_crystals
    )
    print("The paper's rows: RMSE alone")
    for name, predicted in predictions.items():
        paper.report(name, predicted, paper.cosmotherm, "COSMOtherm")
    for constants in cosmo.CONSTANT_SETS:
        learned, xtb = (predictions[f"{surface}, {constants}"] for surface in cosmo.SURFACES)
        paper.report(f"learned, {constants}", learned, xtb, "xTB")
    return predictions


def as_a_feature(paper: Paper, predictions: dict[str, NDArray], trees: int, jobs: int) -> None:
    """The paper's forest on RDKit descriptors; 10 folds grouped by solute, drawn three times."""
    described = [list(Descriptors.CalcMolDescriptors(each).values()) for each in paper.molecules]
    descriptors = paper.of_both(np.clip(np.nan_to_num(described), -1e30, 1e30))
    moments = paper.of_both(cosmo.sigma_moments(cosmo.sigma_profiles(paper.molecules)))
    refitted, ideal = predictions["learned, refitted"], predictions["ideal"]
    three = [refitted, predictions["learned, published"], ideal]
    panel = paper.in_solvents(PANEL)
    contrasts = [refitted - ideal, refitted - panel.mean(axis=1)]
    feature_sets = {
        "COSMOtherm": [predictions["COSMOtherm"]],
        "COSMOtherm and ideal": [predictions["COSMOtherm"], ideal],
        "no prediction": [],
        "refitted": [refitted],
        "refitted, with sigma moments": [refitted, moments],
        "refitted, published and ideal": three,
        "those, from SMILES only, and a panel": [
            *three,
            predictions["from SMILES only"],
            panel,
            *contrasts,
        ],
    }
    forest = RandomForestRegressor(
        trees, max_features=1 / 3, min_samples_split=6, random_state=0, n_jobs=jobs
    )
    splits = [GroupKFold(10, shuffle=True, random_state=seed) for seed in FOLD_SEEDS]
    print("The paper's rows: RMSE as a feature")
    results = {}
    for name, columns in feature_sets.items():
        features = np.column_stack([descriptors, *columns])
        results[name] = np.array(
            [
                cross_val_predict(forest, features, paper.measured, groups=paper.identities, cv=cv)
                for cv in splits
            ]
        )
        paper.report(name, results[name], results["COSMOtherm"], "COSMOtherm")


def held_out_fold(folders: Folders) -> None:
    observations = Observations.of(measurements(folders).filter(fold=0))
    print("Fold 0 of the tables that the constants were fitted to: RMSE in log10 units")
    observations.report({name: constants_named(name) for name in cosmo.CONSTANT_SETS})


if __name__ == "__main__":
    folders, options = command_line(__doc__, trees=300, jobs=1)
    paper = Paper(folders)
    predictions = alone(paper, folders)
    held_out_fold(folders)
    as_a_feature(paper, predictions, options.trees, options.jobs)
