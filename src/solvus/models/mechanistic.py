"""The COSMO model as a prior of its own, and as features of other models."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from solvus.arrays import Floats, Indices
from solvus.chemistry.molecules import Molecule
from solvus.chemistry.solvents import match_solvent
from solvus.chemistry.temperatures import celsius
from solvus.cosmo import (
    Profiles,
    fusion_properties,
    ln_ideal_solubility,
    sigma_profiles,
    solid_liquid_equilibrium,
)
from solvus.cosmo.equilibrium import log_mole_ratio
from solvus.cosmo.scope import reason_out_of_scope
from solvus.models.conditions import FUSION_ENTHALPY, MELTING_POINT, Conditions
from solvus.parallel import executor

# Columns that `solved` adds, so that the equilibria are found once for each table.
_PREDICTED, _IDEAL, _SPLITS = "solvus cosmo", "solvus ideal", "solvus splits"
_USED_MELTING_POINT, _USED_ENTHALPY = "solvus melting point", "solvus enthalpy"
_PANEL = ("ethanol", "acetone", "toluene", "water")
FEATURES = ("COSMO prediction", "ideal solubility")
# A forest cannot subtract, and it places a solute best by the same few solvents for every row.
FOREST_FEATURES = (
    "COSMO, published constants",
    "COSMO, estimated melting",
    *(f"COSMO in {name}" for name in _PANEL),
    "COSMO less ideal",
    "COSMO less its mean in four solvents",
)


@dataclass(frozen=True)
class Cosmo:
    """Solid-liquid equilibrium from sigma profiles. On its own, it is the prior of `cosmo`."""

    constants: str = "refitted"
    surface: str = "learned"
    jobs: int | None = None

    def solved(self, conditions: Conditions) -> Conditions:
        if _PREDICTED in conditions.columns:
            return conditions
        parents = [each.parent for each in conditions.solutes]
        makeup = conditions.makeup
        liquids = [each.molecule.parent for each in makeup.liquids]
        with executor(self.jobs if self.surface == "xtb" else 1) as pool:
            profiles = sigma_profiles([*parents, *liquids], self.surface, pool)
        solvents = len(parents) + conditions.solvent
        if conditions.has_mixtures:
            fractions = np.column_stack([makeup.mole_fraction, 1 - makeup.mole_fraction])
            blends = profiles.mix(len(parents) + makeup.parts, fractions)
            profiles, solvents = Profiles.join([profiles, blends]), solvents + len(liquids)
        melting_points, enthalpies = _fusion(conditions)
        fusion = conditions.kelvin, melting_points, enthalpies
        equilibria = solid_liquid_equilibrium(
            profiles, conditions.solute, solvents, *fusion, self.constants
        )
        columns = {
            _PREDICTED: log_mole_ratio(
                np.where(conditions.is_single_component, equilibria.mole_fractions, np.nan)
            ),
            _IDEAL: log_mole_ratio(np.exp(ln_ideal_solubility(*fusion))),
            _SPLITS: equilibria.splits.astype(float),
            _USED_MELTING_POINT: melting_points,
            _USED_ENTHALPY: enthalpies / 1000,
        }
        return replace(conditions, columns={**conditions.columns, **columns})

    def predict(self, conditions: Conditions) -> Floats:
        return self.solved(conditions).columns[_PREDICTED]

    def features(
        self, conditions: Conditions, offset: Callable[[Conditions], Floats], for_forest: bool
    ) -> Floats:
        """FEATURES, then perhaps FOREST_FEATURES; each solubility less the `offset` of its rows."""

        def found(model: Cosmo, rows: Conditions) -> Floats:
            columns = model.solved(rows).columns
            predicted = np.where(
                np.isnan(columns[_PREDICTED]), columns[_IDEAL], columns[_PREDICTED]
            )
            return np.stack([predicted, columns[_IDEAL]]) - offset(rows)

        predicted, ideal = found(self, conditions)
        if not for_forest:
            return np.column_stack([predicted, ideal])
        given = {name: conditions.column(name) for name in (MELTING_POINT, FUSION_ENTHALPY)}
        unsolved = replace(conditions, columns=given)
        first = np.zeros(len(conditions), np.intp)
        panel = [
            found(self, replace(unsolved, solvents=[match_solvent(name).solvent], solvent=first))[0]
            for name in _PANEL
        ]
        published = found(replace(self, constants="published"), unsolved)[0]
        estimated = found(self, replace(conditions, columns={}))[0]
        contrasts = predicted - ideal, predicted - np.mean(panel, axis=0)
        return np.column_stack([predicted, ideal, published, estimated, *panel, *contrasts])


def failures(solved: Conditions) -> Iterator[tuple[int, str]]:
    """The rows that have no COSMO prediction, with the reason."""
    for row in np.flatnonzero(np.isnan(solved.columns[_PREDICTED])):
        solute, solvent = solved.solutes[solved.solute[row]], solved.solvents[solved.solvent[row]]
        molecules = solute, *(each.molecule for each in solvent.parts)
        reason = next(filter(None, map(out_of_scope, molecules)), None)
        yield int(row), reason or "COSMO found no surface or no equilibrium for this pair"


def out_of_scope(molecule: Molecule) -> str | None:
    if not molecule.is_single_component:
        return "COSMO covers neutral compounds, not salts, hydrates or co-crystals"
    return reason_out_of_scope(molecule.parent)


def splitting_rows(solved: Conditions) -> Indices:
    return np.flatnonzero(solved.columns[_SPLITS])


def fusion_used(solved: Conditions) -> Iterator[str]:
    """For each row, the melting data that were used, and whether they were given or estimated."""
    sources = (
        np.where(np.isnan(solved.column(name)), "estimated", "given")
        for name in (MELTING_POINT, FUSION_ENTHALPY)
    )
    values = celsius(solved.columns[_USED_MELTING_POINT]), solved.columns[_USED_ENTHALPY]
    for melts, heat, melts_source, heat_source in zip(*values, *sources, strict=True):
        yield (
            f"melting point {melts:.0f} °C ({melts_source}), "
            f"enthalpy of fusion {heat:.1f} kJ/mol ({heat_source})"
        )


def _fusion(conditions: Conditions) -> tuple[Floats, Floats]:
    """Each row's melting point and enthalpy in J/mol; the network runs once for each solute."""
    given = [conditions.column(MELTING_POINT), 1000 * conditions.column(FUSION_ENTHALPY)]
    keys = np.nan_to_num(np.column_stack([conditions.solute, *given]))
    _, first, place = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    parents = [conditions.solutes[index].parent for index in conditions.solute[first]]
    fusion = fusion_properties(parents, *(values[first] for values in given))
    return fusion.melting_points[place], fusion.enthalpies[place]
