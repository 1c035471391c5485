"""How well COSMO predicts solubility on its own.

python -m benchmarks.cosmo_solubility DATA WORK
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from solvus import cosmo
from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.temperatures import ROOM_K, ZERO_CELSIUS_K
from solvus.cosmo.constants import constants_named
from solvus.cosmo.equilibrium import log_mole_ratio
from solvus.sampling.metrics import rmse_difference, rmse_estimate
from training.cosmo.data import Folders, command_line
from training.cosmo.observations import Observations, measurements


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
        masses = np.array([molecule.molar_mass for molecule in parsed])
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

    def report(self, name: str, predicted: NDArray, reference: NDArray, against: str) -> None:
        errors, solutes = predicted - self.measured, self.identities
        difference = rmse_difference(errors, reference - self.measured, solutes)
        print(
            f"{name:38} {rmse_estimate(errors, solutes):.3f}  bias {errors.mean():+.2f}"
            f"  less {against} {difference:+.3f}",
            flush=True,
        )


def alone(paper: Paper, folders: Folders) -> None:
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


def held_out_fold(folders: Folders) -> None:
    observations = Observations.of(measurements(folders).filter(fold=0))
    print("Fold 0 of the tables that the constants were fitted to: RMSE in log10 units")
    observations.report({name: constants_named(name) for name in cosmo.CONSTANT_SETS})


if __name__ == "__main__":
    folders, _ = command_line(__doc__)
    alone(Paper(folders), folders)
    held_out_fold(folders)
