from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import solvus
from solvus.chemistry.mixtures import mix
from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.solvents import match_pure
from solvus.models.conditions import Conditions, Dataset
from solvus.models.mixing import shipped_layer
from solvus.models.refinement import Evidence, refine
from solvus.models.saving import load_model
from tests.synthetic import SOLUTES, synthetic_table
from training.mixtures import train_layer

DRUG = "Cc1ccc(-c2cc(C(F)(F)F)nn2-c2ccc(S(N)(=O)=O)cc2)cc1"
STORED = Path(__file__).parent.parent / "api" / "stored"
MIXABLE = st.sampled_from(["water", "methanol", "acetone", "DMSO", "THF", "MeCN"])


def along(fractions, first="ethanol", second="water", solute=DRUG, kelvin=298.15):
    pair = [match_pure(name).solvent for name in (first, second)]
    solvents = [mix(*pair, fraction, "w/w") for fraction in fractions]
    return Conditions.of([parse_molecule(solute)] * len(solvents), solvents, kelvin)


def given_values(forecast, values):
    rows = np.array(list(values))
    evidence = Evidence.exact(rows, np.array(list(values.values())), np.zeros(len(rows), np.intp))
    return refine(forecast, evidence).at(np.arange(len(forecast.mean)))


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    """A table in which half-and-half mixtures dissolve far more than the shipped layer expects."""
    pure = synthetic_table().filter(
        pl.col("solvent").is_in(["ethanol", "acetone"]), pl.col("smiles").is_in(SOLUTES[::2])
    )
    mixed = pure.group_by("smiles", maintain_order=True).agg(
        solvent=pl.lit("ethanol:acetone 1:1 w/w"),
        temperature_K=298.15,
        mole_fraction=pl.col("mole_fraction").log().mean().exp() * 8,
    )
    table = pl.concat([pure, mixed]).with_columns(pl.col("mole_fraction") / 30)
    path = tmp_path_factory.mktemp("mixing") / "adapted.solvus"
    solvus.train(table, output=path)
    return table, path


@pytest.mark.parametrize(
    "name", ["default", "cosmo", "adapted", "format1-gp-hybrid.solvus", "format1-rf-hybrid.solvus"]
)
def test_any_model_is_exact_and_continuous_at_the_ends(name, adapted):
    model = load_model({"adapted": adapted[1]}.get(name, STORED / name if "." in name else name))
    pure, mixed = model.forecast(along([0, 1])), model.forecast(along([0, 1, 1e-6, 1 - 1e-6, 0.5]))
    for ours, theirs in (
        ((mixed.mean, mixed.variance), (pure.mean, pure.variance)),
        (given_values(mixed, {1: -2.0}), given_values(pure, {1: -2.0})),
    ):
        for values, at_ends in zip(ours, theirs, strict=True):
            assert values[:2] == pytest.approx(at_ends, abs=1e-6)
            assert values[2:4] == pytest.approx(at_ends, abs=1e-3)
    rows = np.arange(5)
    assert mixed.covariance(rows, rows).diagonal() == pytest.approx(mixed.variance, abs=1e-6)


@settings(max_examples=20)
@given(MIXABLE, MIXABLE, st.lists(st.floats(0, 1), min_size=2, max_size=6))
def test_the_belief_is_a_gaussian_that_ignores_its_company(first, second, fractions):
    model, rows = load_model("default"), np.arange(len(fractions))
    forecast = model.forecast(along(fractions, first, second))
    covariance = forecast.covariance(rows, rows)
    assert covariance == pytest.approx(covariance.T)
    assert np.linalg.eigvalsh(covariance).min() > -1e-8
    alone = model.forecast(along([1 - fractions[0]], second, first))
    assert alone.mean[0] == pytest.approx(forecast.mean[0], abs=1e-5)


def test_the_excess_does_not_depend_on_which_solvent_is_first():
    prior, fractions = shipped_layer().prior, np.array([0.2, 0.7])
    systems = prior.systems(along(fractions))
    swapped = type(systems)(**vars(systems) | {"parts": systems.parts[:, ::-1]})
    expected = prior.predict(systems, fractions) * [1, -1, 1]
    assert prior.predict(swapped, 1 - fractions) == pytest.approx(expected)


def test_aqueous_ethanol_shows_a_maximum_and_two_alkanes_none():
    model, fractions = load_model("default"), np.linspace(0, 1, 11)
    aqueous = model.forecast(along(fractions, solute="Cn1cnc2c1c(=O)n(C)c(=O)n2C")).mean
    assert aqueous[1:-1].max() > aqueous[[0, -1]].max() + 0.05
    alkanes = model.forecast(along(fractions, "hexane", "heptane")).mean
    assert alkanes == pytest.approx(np.linspace(alkanes[0], alkanes[-1], 11), abs=0.05)


def test_pure_solvents_and_mixtures_inform_each_other():
    forecast = load_model("default").forecast(along([0, 0.1, 0.5, 0.9, 1]))
    for known, asked in (([0, 4], 2), ([1, 3], 4)):
        mean, variance = given_values(forecast, {row: forecast.mean[row] + 1 for row in known})
        assert mean[asked] - forecast.mean[asked] == pytest.approx(1, abs=0.1)
        assert variance[asked] < forecast.variance[asked] / 3


def test_measured_ends_set_the_curve_whichever_the_model_thought_better():
    forecast = load_model("default").forecast(along([0, 0.5, 1], "MeCN", "methanol"))
    middle = forecast.mean[[0, 2]].mean()
    halfway = [
        given_values(forecast, {0: middle - half_gap, 2: middle + half_gap})[0][1]
        for half_gap in (-0.5, 0, 0.5)
    ]
    # A single tangent would put these three on a line.
    assert halfway[1] < min(halfway[0], halfway[2]) - 0.05


def test_a_table_of_mixtures_teaches_their_excess(adapted):
    asked = {"smiles": [SOLUTES[1]] * 3, "solvent": ["ethanol", "acetone", "acetone:EtOH 1:1 w/w"]}

    def excess(model):
        *ends, mixed = solvus.predict(asked, model=model, unit="log10 x")["predicted"]
        return mixed - np.mean(ends)

    assert excess("default") < 0.5
    assert excess(adapted[1]) == pytest.approx(np.log10(8), abs=0.15)


@pytest.mark.parametrize("recipe", ["default", "gp-hybrid", "gp"])
def test_recipes_are_validated_on_mixtures(adapted, recipe):
    result = solvus.validate(adapted[0], recipe=recipe, scheme="kfold", folds=2, jobs=1)
    mixed = result.predictions.filter(solvent="ethanol:acetone 50:50 w/w")
    assert len(mixed) == len(SOLUTES[::2])
    assert np.corrcoef(mixed["measured"], mixed["predicted"])[0, 1] > 0.3


def test_training_recovers_a_known_excess():
    fractions = np.linspace(0, 1, 6)
    parts = [along(fractions, solute=solute) for solute in SOLUTES[:10]]
    conditions = Conditions.of(
        [each.solutes[0] for each in parts for _ in fractions], parts[0].solvents * 10, 298.15
    )
    share, gaps = np.tile(fractions, 10), np.repeat(np.linspace(0.5, 3, 10), 6)
    values = -4 + gaps * (share + share * (1 - share))
    layer = train_layer(Dataset(conditions, values, np.zeros(60, np.intp)))
    ends = np.array([-2.0, -4.0])
    blend = layer.blending(along([0.5], solute=SOLUTES[12]), np.array([[0, 1]]))(ends)
    assert blend.mean(ends)[0] == pytest.approx(-4 + 2 * 0.75, abs=0.05)
