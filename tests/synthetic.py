"""A small made-up table with known structure, for tests that train."""

import numpy as np
import polars as pl

from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.solvents import match_solvent
from solvus.descriptors.families import describe
from solvus.models.conditions import Conditions, Dataset, warmth

SOLUTES = [
    core.format(group)
    for core in ("{}c1ccccc1", "{}c1ccc(Cl)cc1", "{}c1ccc2ccccc2c1", "{}c1ccncc1")
    for group in ("OC(=O)", "NC(=O)", "CC(=O)N", "N#C", "CCCCOC(=O)", "OCC(O)")
]
SOLVENTS = ["water", "methanol", "ethanol", "acetone", "ethyl acetate", "toluene", "heptane"]
SLOPE = 0.4


def synthetic_dataset(kelvins=(298.15,)):
    """Like dissolves like, around an offset that is each solute's own."""
    rows = [
        (solute, solvent, kelvin)
        for solute in SOLUTES
        for solvent in SOLVENTS
        for kelvin in kelvins
    ]
    solutes, solvents, temperatures = zip(*rows, strict=True)
    conditions = Conditions.of(
        map(parse_molecule, solutes),
        (match_solvent(name).solvent for name in solvents),
        temperatures,
    )
    solute_logp = describe(conditions.solutes, ["intensive"])[conditions.solute, 1]
    solvent_logp = conditions.solvent_descriptors(["intensive"])[conditions.solvent, 1]
    random = np.random.default_rng(0)
    values = (
        -1.5
        - 0.25 * (solute_logp - solvent_logp - 1) ** 2
        + SLOPE * warmth(conditions.kelvin)
        + random.normal(0, 0.5, len(SOLUTES))[conditions.solute]
        + random.normal(0, 0.1, len(SOLUTES) * len(SOLVENTS))[conditions.pair]
    )
    return Dataset(conditions, values, np.zeros(len(values), np.intp))


def synthetic_table(kelvins=(298.15,)):
    data = synthetic_dataset(kelvins)
    conditions = data.conditions
    return pl.DataFrame(
        {
            "smiles": np.array(SOLUTES)[conditions.solute],
            "solvent": np.array(SOLVENTS)[conditions.solvent],
            "temperature_K": conditions.kelvin,
            "mole_fraction": 1 / (1 + 10**-data.values),
        }
    )


_CORES = (
    "c1ccccc1", "c1ccncc1", "C1CCCCC1", "c1ccc2ccccc2c1", "c1ccsc1", "C1CCOC1", "c1cnc(N)nc1",
    "C1CCN(C)CC1", "c1ccc(-c2ccccc2)cc1", "c1ccc2[nH]ccc2c1", "c1ccc(Oc2ccccc2)cc1", "C1CC1",
)  # fmt: skip
_GROUPS = ("C", "OC", "NC(=O)", "Cl", "CCCC", "OCC(O)", "N#C", "FC(F)(F)", "CCCCCCO", "CS(=O)(=O)")


def synthetic_assay():
    """120 compounds on 12 scaffolds, whose solubility falls with logP, on 6 plates."""
    smiles = [group + core for core in _CORES for group in _GROUPS]
    logp = describe([parse_molecule(text) for text in smiles], ["intensive"])[:, 1]
    random = np.random.default_rng(0)
    logs = -1 - logp + random.normal(0, 0.25, len(smiles))
    place = random.permutation(len(smiles))
    return pl.DataFrame(
        {
            "smiles": smiles,
            "solubility (uM)": 10 ** (logs + 6),
            "grade": np.array(["low", "medium", "high"])[np.searchsorted([-4.0, -3.0], logs)],
            "plate": [f"P{number}" for number in place // 20],
            "well": [f"{'ABCD'[at % 20 // 5]}{at % 5 + 1:02}" for at in place],
        }
    )
