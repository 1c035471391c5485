import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from solvus.chemistry.mixtures import converted, mix
from solvus.chemistry.molecules import parse_molecule
from solvus.chemistry.solvent_pairs import are_miscible, bubble_points, freezing_points
from solvus.chemistry.solvents import catalogue, match_pure, match_solvent
from solvus.chemistry.temperatures import celsius
from solvus.chemistry.units import log_ratio, parse_unit
from solvus.errors import SolvusError
from solvus.process.screening import named_solvents

SOLVENTS = st.sampled_from(catalogue())
BASES = st.sampled_from(["v/v", "w/w", "mol/mol"])


def solvent(text):
    return match_solvent(text).solvent


@pytest.mark.parametrize(
    "text",
    [
        "water:ethanol 30:70 v/v",
        "EtOH/H2O (7:3, v/v)",
        "ethanol:water (70:30 v:v)",
        "7:3 (v/v) EtOH/water",
        "ethanol-water 70/30 vol%",
        "ethanol + water (3,5:1,5 by volume)",
        "70% v/v ethanol in water",
        "70% (v/v) aqueous ethanol",
        "ethanol 70% water 30% v/v",
        "CCO:O 7:3 V/V",
        "CCO/O 0.7:0.3 volume fraction",
        "64-17-5:7732-18-5 70:30 v/v",
    ],
)
def test_the_ways_to_write_one_mixture(text):
    assert solvent(text) == solvent("ethanol:water 70:30 v/v")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ethanol:water 70:30", "add v/v, w/w or mol/mol"),
        ("CCO:O", "no ratio"),
        ("water:heptane 50:50", "immiscible"),
        ("water:heptane 50:50 v/v", "immiscible"),
        ("water:CCCCCCCCC 1:1 w/w", "immiscible.*similar solvents"),
        ("etanol:water 1:1 v/v", "did you mean 'ethanol'"),
        ("ethanol:water:THF 1:1:1 v/v/v", "only binary"),
        ("ethanol:water 0:0 v/v", "holds nothing"),
        ("ethanol 70% water 40% v/v", "add up"),
        ("120% v/v ethanol in water", "add up"),
        ("ethanol:water 1:1 v/v w/w", "both"),
        ("O=CN1CCOCC1:water 1:1 v/v", "density"),
    ],
)
def test_a_bad_mixture_is_refused_with_its_cause(text, cause):
    with pytest.raises(SolvusError, match=cause):
        match_solvent(text)


def test_what_was_assumed_is_said():
    assert "water" in match_solvent("96% v/v ethanol").note
    assert "m-xylene" in match_solvent("xylene:heptane 1:1 v/v").note
    assert "similar solvents" in match_solvent("O=CN1CCOCC1:water 1:1 w/w").note
    buffered = match_solvent("MeCN:PBS 1:1 v/v")
    assert buffered.is_buffer and buffered.solvent == solvent("MeCN:water 1:1 v/v")


@pytest.mark.parametrize("text", ["THF:water 100:0", "water:THF 0:1 w/w", "THF:oxolane 1:1 v/v"])
def test_a_mixture_of_one_solvent_is_that_solvent(text):
    assert solvent(text) is solvent("THF")


def test_a_list_keeps_a_mixture_with_its_ratio():
    names = ["EtOH/H2O (7:3, v/v), 1,4-dioxane", "THF:water", "1:1", "w/w"]
    assert [each.solvent.name for each in named_solvents(names)] == [
        "ethanol:water 70:30 v/v",
        "1,4-dioxane",
        "tetrahydrofuran:water 50:50 w/w",
    ]


@given(SOLVENTS, SOLVENTS, st.integers(0, 1000), BASES)
def test_a_mixture_is_the_same_reversed_and_read_from_its_name(first, second, parts, basis):
    assume(are_miscible(first, second))
    mixture = mix(first, second, parts / 1000, basis)
    assert mixture == mix(second, first, (1000 - parts) / 1000, basis) == solvent(mixture.name)
    densities = sorted(each.density(298.15) for each in (first, second))
    assert densities[0] - 1e-9 <= mixture.density(298.15) <= densities[1] + 1e-9


@given(SOLVENTS, SOLVENTS, st.floats(0, 1), BASES, BASES)
def test_bases_convert_both_ways(first, second, fraction, basis, other):
    there = converted(first, second, fraction, basis, other)
    assert converted(first, second, there, other, basis) == pytest.approx(fraction, abs=1e-9)


@given(st.lists(st.sampled_from([*":/%(),.-+ 017O", "EtOH", "water", "v/v", " in "]), max_size=12))
def test_any_text_is_a_solvent_or_a_reason(pieces):
    try:
        assert solvent("".join(pieces)).molar_mass > 0
    except SolvusError as error:
        assert "\n" not in str(error)


def test_units_by_hand():
    # 70 mL of ethanol is 54.96 g and 1.193 mol; 30 mL of water is 29.90 g and 1.660 mol.
    mixture, urea = solvent("ethanol:water 70:30 v/v"), parse_molecule("NC(N)=O")
    assert mixture.mole_fraction == pytest.approx(0.4182, abs=2e-4)
    assert mixture.mass_fraction == pytest.approx(0.6477, abs=2e-4)
    for value, unit in ((60.06, "mg/mL solvent"), (6.006 / 0.8486, "g/100g")):
        ratio = 10 ** log_ratio(value, parse_unit(unit), urea, mixture, 298.15)
        assert ratio == pytest.approx(0.1 / 2.853, rel=1e-3)


@pytest.mark.parametrize(
    ("one", "others", "mixes"),
    [
        ("water", "THF MeCN acetone MeOH EtOH NPA IPA tBuOH DMSO DMF dioxane NMP AcOH", True),
        ("water", "EtOAc 1-butanol 2-butanol 2-MeTHF MEK DCM MTBE toluene octanol PhCN", False),
        ("heptane", "MeOH MeCN DMSO DMF NMP MEG", False),
        ("cyclohexane", "MeOH MeCN DMSO DMF", False),
        ("heptane", "EtOH IPA acetone EtOAc THF 2-MeTHF MTBE DCM toluene", True),
        ("methanol", "toluene DCM MTBE EtOAc MeCN", True),
    ],
)
def test_which_pairs_mix_freely(one, others, mixes):
    for other in others.split():
        assert are_miscible(match_pure(one).solvent, match_pure(other).solvent) == mixes, other


def test_a_partly_miscible_pair_mixes_at_each_end():
    for share in (5, 98):
        assert len(solvent(f"EtOAc:water {share}:{100 - share} w/w").parts) == 2
    for share in (12, 50, 95):
        with pytest.raises(SolvusError, match=r"8% of ethyl acetate or 3\.3% of water"):
            solvent(f"EtOAc:water {share}:{100 - share} w/w")


@pytest.mark.parametrize(
    ("text", "azeotrope_celsius"),
    [
        ("ethanol:heptane 49:51 w/w", 70.9),
        ("ethanol:water 95.6:4.4 w/w", 78.2),
        ("MeCN:water 84:16 w/w", 76.5),
        ("acetone:chloroform 20:80 w/w", 64.7),
    ],
)
def test_bubble_points_match_known_azeotropes(text, azeotrope_celsius):
    assert celsius(solvent(text).boiling_point) == pytest.approx(azeotrope_celsius, abs=1)


@given(SOLVENTS, SOLVENTS)
def test_boiling_and_freezing_end_at_the_pure_solvents(first, second):
    assume(first != second)
    boiling = bubble_points(first, second, [1, 0])
    assert boiling == pytest.approx([first.boiling_point, second.boiling_point], abs=0.1)
    if not (first.is_water or second.is_water):
        freezing = freezing_points(first, second, [1, 0])
        assert freezing == pytest.approx([first.melting_point, second.melting_point], abs=0.11)


def test_freezing_points_err_on_the_warm_side():
    assert -37 < celsius(solvent("ethanol:water 1:1 w/w").melting_point) < -5
    assert solvent("THF:water 19:81 w/w").is_frozen(277.15)


@pytest.mark.parametrize(
    ("pair", "ich_class"),
    [("EtOH:water", 3), ("EtOH:MeOH", 2), ("benzene:MeOH", 1), ("EtOH:hexanol", None)],
)
def test_a_mixture_has_its_worse_class(pair, ich_class):
    assert solvent(f"{pair} 1:1 v/v").ich_class == ich_class
