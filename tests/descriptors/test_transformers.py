import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from solvus.chemistry.molecules import parse_molecule
from solvus.descriptors.families import FAMILIES, describe, descriptor_names
from solvus.descriptors.transformers import Descriptors
from solvus.errors import SolvusError

SMILES = ["CCO", "Oc1ccccc1", "CC(=O)O", "CCN"]
MOLECULES = [parse_molecule(text) for text in SMILES]


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_is_a_transformer(family):
    transformer = clone(Descriptors(family, filtered=False)).fit(SMILES[:1])
    assert transformer.transform(SMILES) == pytest.approx(describe(MOLECULES, [family]))
    assert transformer.get_feature_names_out().tolist() == descriptor_names([family])


@pytest.mark.parametrize(
    "structures",
    [
        MOLECULES,
        ["ethanol", *SMILES[1:]],
        np.array(SMILES),
        np.array(SMILES)[:, None],
        pd.Series(SMILES, index=[7, 5, 3, 1]),
        pd.DataFrame({"smiles": SMILES}),
        pl.Series(SMILES),
        pl.DataFrame({"smiles": SMILES}),
    ],
)
def test_every_kind_of_column_gives_the_same_table(structures):
    table = Descriptors(filtered=False).fit_transform(structures)
    assert np.array_equal(table, describe(MOLECULES, ["fcfp4"]))


def test_the_filter_is_learned_in_fit_and_survives_pickling():
    fitted = Descriptors("functional_groups").fit(["CO", "Oc1ccccc1", "COC", "OCCO"])
    transformer = pickle.loads(pickle.dumps(fitted))
    # Benzene repeats phenol here, and no amine was seen.
    assert transformer.get_feature_names_out().tolist() == ["alcohol", "phenol", "ether", "methyl"]
    assert transformer.transform(["CC(N)CO"]).tolist() == [[1, 0, 0, 1]]


def test_a_pipeline_is_cross_validated():
    alcohols = ["C" * carbons + "O" for carbons in (2, 9, 5, 3, 7, 4, 8, 6)]
    pipeline = make_pipeline(Descriptors("functional_groups", False), LinearRegression())
    pipeline.set_params(descriptors__family="physchem", descriptors__filtered=True)
    scores = cross_val_score(pipeline, alcohols, [len(text) for text in alcohols], cv=2)
    assert scores == pytest.approx([1, 1])


def test_frames_come_out_with_their_names_and_index():
    frame = pd.DataFrame({"smiles": SMILES, "kelvin": 298.0}, index=[7, 5, 3, 1])
    alone = Descriptors("physchem").set_output(transform="pandas").fit_transform(frame["smiles"])
    assert alone["heavy_atoms"].to_dict() == {7: 3, 5: 7, 3: 4, 1: 3}
    beside = make_column_transformer((Descriptors("physchem"), ["smiles"]), remainder="passthrough")
    table = beside.set_output(transform="polars").fit_transform(frame)
    assert table["descriptors__heavy_atoms"].to_list() == [3, 7, 4, 3]


@pytest.mark.parametrize(
    ("structures", "message"),
    [
        (["CCO", "CCN", "C1CC"], "position 2 .*'C1CC' is not a valid SMILES"),
        (["CCO", None], "position 1 .* is missing"),
        (pd.Series([np.nan, "CCO"]), "position 0 .* is missing"),
        ("CCO", "as a list"),
        ([["CCO", "CCN"]], "one column"),
        (["CCO", "OCC"], "filtered=False"),
        ([], "filtered=False"),
    ],
)
def test_bad_input_is_refused_with_its_cause(structures, message):
    with pytest.raises(SolvusError, match=message):
        Descriptors().fit(structures)


def test_an_unknown_family_is_refused_with_the_nearest():
    with pytest.raises(SolvusError, match="did you mean 'fcfp4'"):
        Descriptors("fcfp").fit(SMILES)


def test_transform_needs_fit():
    with pytest.raises(NotFittedError):
        Descriptors().transform(SMILES)
