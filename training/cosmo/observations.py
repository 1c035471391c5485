"""The measurements that the activity model is fitted to, and its errors on them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rdkit import Chem

from solvus.chemistry.temperatures import ROOM_K, ZERO_CELSIUS_K
from solvus.cosmo.activity import activity_coefficients
from solvus.cosmo.constants import GAS_CONSTANT, Constants
from solvus.cosmo.equilibrium import LARGEST_FRACTION, log_mole_ratio, solid_liquid_equilibrium
from solvus.cosmo.fusion import fusion_properties
from solvus.cosmo.learned import learned_profiles
from solvus.cosmo.profiles import Profiles
from solvus.sampling.folds import fold_of
from solvus.sampling.metrics import rmse_estimate
from training.cosmo.crystals import measured_crystals
from training.cosmo.data import EXTERNAL_SOLUTES, Folders, molecules_of

TEMPERATURES = (278.15, 298.15, 323.15)  # each pair's rows nearest to these are used
_JOULES_PER_KCAL = 4184
_ACID_AND_AMINE = Chem.MolFromSmarts("[OH][C,S,P]=O.[NX3;!$(N~[!$([CX4])])]")


@dataclass(frozen=True)
class Observations:
    """Rows of `kind`, `solute`, `solvent`, `temperature` and `value`, with their profiles.

    The value is log10 of the mole ratio for "solubility", log10 gamma at infinite dilution for
    "activity", and the free energy over RT ln 10 for "solvation".
    """

    table: pl.DataFrame
    smiles: list[str]
    profiles: Profiles

    @staticmethod
    def of(table: pl.DataFrame) -> "Observations":
        smiles = sorted({*table["solute"], *table["solvent"]})
        return Observations(table, smiles, learned_profiles(molecules_of(smiles)))

    def where(self, *conditions: pl.Expr) -> "Observations":
        return Observations(self.table.filter(*conditions), self.smiles, self.profiles)

    def errors(self, constants: Constants) -> NDArray:
        """Predicted less measured, in log10 units; [rows]."""
        solid = (self.table["kind"] == "solubility").to_numpy()
        pairs, kelvins = self._pairs, self.table["temperature"].to_numpy()
        crystals = self.table.select("melting_point", "enthalpy").to_numpy()[solid]
        predicted = np.empty(len(pairs))
        saturated = solid_liquid_equilibrium(
            self.profiles, *pairs[solid].T, kelvins[solid], *crystals.T, constants
        )
        predicted[solid] = log_mole_ratio(saturated.mole_fractions)
        dilute = activity_coefficients(
            self.profiles, pairs[~solid], [0, 1], kelvins[~solid], constants
        )
        predicted[~solid] = dilute.ln_gamma[:, 0] / np.log(10)
        # G_solvation/RT = ln(gamma V_solvent) + a constant of the solute, which centring removes.
        solvation = (self.table["kind"] == "solvation").to_numpy()
        predicted[solvation] += np.log10(self.profiles.volumes[pairs[solvation, 1]])
        error = pl.col("predicted") - pl.col("value")
        centred = error - pl.when(kind="solvation").then(error.mean().over("kind", "solute"))
        table = self.table.with_columns(predicted=predicted)
        return table.select(centred.fill_null(error)).to_series().to_numpy()

    def report(self, constant_sets: dict[str, Constants]) -> None:
        """Print the RMSE of each set, by kind of row."""
        errors = {name: self.errors(constants) for name, constants in constant_sets.items()}
        keys = ("kind", "melting_point_measured")
        source = {True: ", measured melting point", False: ", learned melting point", None: ""}
        table = self.table.with_columns(**errors).sort(keys)
        for (kind, measured), rows in table.group_by(keys, maintain_order=True):
            solutes = rows["solute_identity"]
            scores = (f"{name} {rmse_estimate(rows[name], solutes):.2f}" for name in errors)
            print(
                f"{kind}{source[measured]}, {len(rows)} rows of {solutes.n_unique()} solutes:",
                ", ".join(scores),
            )

    @cached_property
    def _pairs(self) -> NDArray:
        index = {text: row for row, text in enumerate(self.smiles)}
        return self.table.select(pl.col("solute", "solvent").replace_strict(index)).to_numpy()


def measurements(folders: Folders) -> pl.DataFrame:
    """All three kinds of row, with each solute's `fold`, and without any external test solute."""
    table = pl.concat(
        [_solubilities(folders), _activities(folders), _solvation(folders)], how="diagonal"
    )
    table = table.filter(~pl.col("solute_identity").is_in(folders.identities(EXTERNAL_SOLUTES)))
    return table.with_columns(fold=pl.Series(map(fold_of, table["solute_identity"])))


def _pairs(folders: Folders, name: str, kind: str, **columns: pl.Expr | str) -> pl.DataFrame:
    """One row for each solute, solvent and temperature of a table, with the median value."""
    table = folders.table(name).select(**columns)
    table = folders.standardise(table, "solute_text", "solute")
    table = folders.standardise(table, "solvent_text", "solvent")
    keys = ("solute", "solute_identity", "solvent", "temperature")
    medians = table.group_by(keys, maintain_order=True).agg(pl.col("value").median())
    return medians.filter(pl.col("solute") != pl.col("solvent")).with_columns(kind=pl.lit(kind))


def _thinned(table: pl.DataFrame) -> pl.DataFrame:
    """Cut temperature series down. Rounding to 1 K lets rows share their solutions."""
    offsets = pl.col("temperature") - ZERO_CELSIUS_K
    table = table.with_columns(temperature=offsets.round() + ZERO_CELSIUS_K)
    nearest = [
        table.sort((pl.col("temperature") - kelvin).abs(), maintain_order=True).unique(
            ["solute", "solvent"], keep="first", maintain_order=True
        )
        for kelvin in TEMPERATURES
    ]
    return pl.concat(nearest).unique(maintain_order=True).filter(offsets.is_between(0, 80))


def _solubilities(folders: Folders) -> pl.DataFrame:
    table = _pairs(
        folders,
        "organic/bigsoldb",
        "solubility",
        solute_text="solute_smiles",
        solvent_text="solvent_smiles",
        temperature="temperature_K",
        value="mole_fraction",
    ).filter(pl.col("value").is_between(1e-10, LARGEST_FRACTION))
    zwitterions = [text for text in table["solute"].unique() if _is_zwitterion(text)]
    table = table.filter(~pl.col("solute").is_in(zwitterions))
    crystals = measured_crystals(folders).drop("smiles")
    table = _thinned(table).join(
        crystals, left_on="solute_identity", right_on="identity", how="left", maintain_order="left"
    )
    fusion = fusion_properties(
        molecules_of(table["solute"]), table["melting_point"], table["enthalpy"]
    )
    return table.with_columns(
        value=log_mole_ratio(table["value"].to_numpy()),
        melting_point=fusion.melting_points,
        enthalpy=fusion.enthalpies,
        melting_point_measured=fusion.melting_point_given,
    )


def _is_zwitterion(smiles: str) -> bool:
    """An acid with an amine dissolves as a zwitterion, which the neutral surface is not."""
    return bool(Chem.MolFromSmiles(smiles).HasSubstructMatch(_ACID_AND_AMINE))


def _activities(folders: Folders) -> pl.DataFrame:
    return _thinned(
        _pairs(
            folders,
            "organic/activity_coefficients",
            "activity",
            solute_text="Solute_SMILES",
            solvent_text="Solvent_SMILES",
            temperature=pl.col("T") + ZERO_CELSIUS_K,
            value=pl.col("log-gamma") / np.log(10),
        )
    )


def _solvation(folders: Folders) -> pl.DataFrame:
    table = _pairs(
        folders,
        "organic/solvation_free_energy",
        "solvation",
        solute_text="solute_smiles",
        solvent_text="solvent_smiles",
        temperature=pl.lit(ROOM_K),
        value=pl.col("dGsolv_kcal_mol") * _JOULES_PER_KCAL / (GAS_CONSTANT * ROOM_K * np.log(10)),
    )
    return table.filter(pl.len().over("solute") > 1)
