import numpy as np
import pytest

import solvus
from solvus.chemistry.molecules import parse_molecule
from solvus.descriptors import sketch
from solvus.descriptors.families import describe
from solvus.learners.gaussian import leave_out, matern
from solvus.models.conditions import MELTING_POINT
from solvus.models.curves import EXTRA_VARIANCE
from solvus.models.default_prior import fit_default_prior
from solvus.models.melting import MeltingShift, surprises
from solvus.sampling.metrics import rmse
from tests.synthetic import SOLUTES, synthetic_dataset

DATA = synthetic_dataset()
NEW = "O=C(Nc1ccc(F)cc1)c1cc(Cl)ccn1"


def log_x(solute, **options):
    result = solvus.screen(
        solute, solvents=["ethanol", "toluene", "water"], unit="log10 x", **options
    )
    return result.sort("solvent")["predicted"].to_numpy()


def test_leaving_a_group_out_equals_refitting_without_it():
    random = np.random.default_rng(0)
    points, values = random.normal(size=(12, 3)), random.normal(size=12)
    covariance = matern(points, points) + 0.1 * np.eye(12)
    group, rest = np.array([7, 2, 9]), np.setdiff1d(np.arange(12), [7, 2, 9])
    refitted = covariance[np.ix_(group, rest)] @ np.linalg.solve(
        covariance[np.ix_(rest, rest)], values[rest]
    )
    weights, unseen = leave_out(covariance, values, [group, rest])
    assert unseen[group] == pytest.approx(refitted)
    assert covariance @ weights == pytest.approx(values)


def test_the_sketch_is_close_to_the_families_that_it_stands_in_for():
    molecules = list(map(parse_molecule, SOLUTES))
    sketched = describe(molecules, ["sketch"])
    counts = sketched[:, sketch.PART_OF == "functional_groups"]
    assert (counts == describe(molecules, ["functional_groups"])).mean() > 0.98
    mass = sketched[:, sketch.NAMES.index("sketched_mass")]
    assert mass == pytest.approx([each.molar_mass for each in molecules], rel=0.12)


@pytest.mark.parametrize(
    ("smiles", "log_molar"),
    [("CCCCCCCC", -5.2), ("CCCCO", 0.0), ("Clc1ccc(-c2ccc(Cl)cc2)cc1", -6.6), ("CCOCC", -0.1)],
)
def test_water_follows_the_aqueous_consensus_beyond_the_organic_solids(smiles, log_molar):
    result = solvus.predict([smiles], unit="log10 mol/L")
    assert result["predicted"][0] == pytest.approx(log_molar, abs=0.8)


@pytest.mark.parametrize("solute", [NEW, "paracetamol"])
def test_a_higher_melting_point_lowers_every_solvent_alike(solute):
    drop = log_x(solute, melting_point=130) - log_x(solute, melting_point=180)
    assert drop == pytest.approx(drop[0], abs=0.05) and 0.2 < drop[0] < 0.6
    soft, hard = (log_x(solute, melting_point=150, fusion_enthalpy=each) for each in (20, 40))
    assert (soft > hard).all()


def test_a_melting_point_that_training_has_seen_does_not_count_twice():
    assert log_x("paracetamol", melting_point=169.5) == pytest.approx(
        log_x("paracetamol"), abs=0.02
    )


def test_a_salts_melting_point_is_not_taken_for_its_parents():
    assert np.array_equal(log_x(f"{NEW}.Cl", melting_point=250), log_x(f"{NEW}.Cl"))


def test_the_melting_slope_is_recovered():
    melting_points = np.random.default_rng(0).uniform(300, 480, len(SOLUTES))
    rows = DATA.with_columns({MELTING_POINT: melting_points[DATA.conditions.solute]}).conditions
    shift = MeltingShift.fit(rows, -0.7 * surprises(rows)[:, 0])
    assert shift.slopes == pytest.approx([-0.7, 0], abs=0.12)


def test_rough_rows_are_trusted_less():
    is_wrong = (np.arange(len(DATA)) % 5 == 1) & ~DATA.conditions.is_water
    spoilt = type(DATA)(DATA.conditions, DATA.values + 2 * is_wrong, DATA.series)
    trusting, wary = (
        rmse(fit_default_prior(data)[0].predict(DATA.conditions) - DATA.values)
        for data in (spoilt, spoilt.with_columns({EXTRA_VARIANCE: 10.0 * is_wrong}))
    )
    assert wary < 0.5 * trusting
