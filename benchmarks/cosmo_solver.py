"""The solvers against independent answers: reference values, and a search of all compositions.

python -m benchmarks.cosmo_solver DATA WORK [--solutes N]
"""

from unittest.mock import patch

import numpy as np
import polars as pl
from numpy.typing import NDArray

from solvus import cosmo
from solvus.chemistry.solvents import catalogue
from solvus.cosmo.constants import constants_named
from solvus.cosmo.profiles import CONTACTS
from training.cosmo.data import Folders, command_line, molecules_of

TEMPERATURES = (273.15, 298.15, 348.15)
SEARCHED_ROWS = 100  # of those that split, and as many of those that do not
SEARCH_LOGITS = np.concatenate(
    [np.linspace(-80, -10, 700, endpoint=False), np.linspace(-10, 9, 950)]
)


def stored_profiles(folders: Folders, name: str) -> tuple[pl.DataFrame, cosmo.Profiles]:
    """The DFT profiles of a file. It has no contact areas, which the published constants ignore."""
    table = pl.read_parquet(folders.data / f"cosmo/{name}_profiles.parquet")
    histograms = np.stack([table[name].to_list() for name in ("p_nhb", "p_oh", "p_ot")], axis=1)
    contacts, reasons = np.zeros((len(table), len(CONTACTS))), np.full(len(table), None)
    return table, cosmo.Profiles(histograms, contacts, table["volume"].to_numpy(), reasons)


def reference_values(folders: Folders) -> None:
    table, profiles = stored_profiles(folders, "own_dft")
    rows = pl.read_csv(folders.data / "cosmo/reference_values.csv").filter(model="COSMO-SAC-2010")
    index = {name: row for row, name in enumerate(table["name"])}
    pairs = rows.select(pl.col("comp1", "comp2").replace_strict(index)).to_numpy()
    fractions = np.column_stack([rows["x1"], 1 - rows["x1"]])
    ours = cosmo.activity_coefficients(profiles, pairs, fractions, rows["T_K"], "published")
    worst = np.abs(ours.ln_gamma - rows.select("lng1", "lng2").to_numpy()).max()
    print(f"ln gamma against NIST's COSMO-SAC 2010, {len(rows)} rows: at most {worst:.1e} apart")


def searched_ln_fractions(profiles: cosmo.Profiles, row: list, constants: str) -> NDArray:
    """The two ln x of a fine grid between which the liquid turns saturated or unstable."""
    solute, solvent, kelvins, *crystal = row
    x = 1 / (1 + np.exp(np.outer(SEARCH_LOGITS, [-1, 1])))
    solved = cosmo.activity_coefficients(profiles, [solute, solvent], x, kelvins, constants)
    ln_activities = np.log(x) + solved.ln_gamma
    above_tangents = (x * ln_activities).sum(axis=1) - ln_activities @ x.T
    ratio = constants_named(constants).heat_capacity_ratio
    saturated = ln_activities[:, 0] > cosmo.ln_ideal_solubility(kelvins, *crystal, ratio)
    beyond = saturated | (above_tangents.min(axis=1) < -1e-6)
    first = np.append(beyond, True).argmax()
    return np.concatenate([[-np.inf], np.log(x[:, 0]), [0.0]])[first : first + 2]


def equilibria(folders: Folders, count: int, constants: str) -> None:
    """Approved drugs in the catalogue's solvents, with learned melting points and enthalpies."""
    drugs = folders.describe(folders.table("libraries/approved_drugs")["smiles"]).filter("usable")
    solutes = molecules_of(drugs["smiles"].sample(count, seed=0))
    profiles = cosmo.sigma_profiles(solutes + [each.molecule.parent for each in catalogue()])
    fusion = cosmo.fusion_properties(solutes)
    grid = np.meshgrid(range(count), range(count, len(profiles)), TEMPERATURES)
    rows = [axis.ravel() for axis in grid]
    rows += [fusion.melting_points[rows[0]], fusion.enthalpies[rows[0]]]
    result = cosmo.solid_liquid_equilibrium(profiles, *rows, constants)
    with patch("solvus.cosmo.equilibrium.might_split", return_value=True):
        unscreened = cosmo.solid_liquid_equilibrium(profiles, *rows, constants)
    print(
        f"{constants}: {len(rows[0])} rows, {(~result.converged).sum()} not converged; "
        f"{unscreened.splits.sum()} split, of which the screen misses "
        f"{(unscreened.splits & ~result.splits).sum()}"
    )
    random = np.random.default_rng(0)
    for name, mask in {"split": result.splits, "do not split": ~result.splits}.items():
        chosen = random.permutation(np.flatnonzero(mask))[:SEARCHED_ROWS]
        searched = [
            searched_ln_fractions(profiles, [column[row] for column in rows], constants)
            for row in chosen
        ]
        ln_x = np.log(result.mole_fractions[chosen])
        outside = np.abs(ln_x - np.clip(ln_x, *np.transpose(searched))).max(initial=0)
        print(f"  {len(chosen)} rows that {name}: ln x at most {outside:.3f} outside the search's")


if __name__ == "__main__":
    folders, options = command_line(__doc__, solutes=400)
    reference_values(folders)
    for name in cosmo.CONSTANT_SETS:
        equilibria(folders, options.solutes, name)
