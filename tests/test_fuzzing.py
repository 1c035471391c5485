"""Whatever our parsers are given, they return something sound or raise a one-line SolvusError."""

import io
import json
import math
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import xlwt
from hypothesis import example, given
from hypothesis import strategies as st

import solvus
from solvus.chemistry.solvents import match_solvent
from solvus.chemistry.temperatures import HIGHEST_K, LOWEST_K, parse_temperature
from solvus.chemistry.units import find_unit
from solvus.errors import SolvusError
from solvus.models.recipes import find_recipe
from solvus.tables.dates import read_times
from solvus.tables.headers import header_temperature, read_header
from solvus.tables.numbers import parse_quantity
from solvus.tables.plates import read_wells
from solvus.tables.table import Table
from solvus.tables.writing import write_table

NUMBERS = "0 1 7 30 70 100 0.5 1,5 1.234 1,234 1e3 1e999 e-400 . , - + ² ⁻¹ ٣ ½ ① 00 99999999999"
UNITS = "mg g ug µg mol m M u n k / L mL 100 % wt x log log10 ( ) [ ] solvent solution per -1 vol"
SOLVENTS = "water ethanol IPA heptane CCO smiles: InChI= aq PBS in and : / v/v w/w mol/mol % ( ) ,"
HEADERS = "T temp smiles solubility solvent _ 1 2 x w phi °C K F in at = ( ) ratio fraction water"
BOUNDS = "< > <= ≥ = ~ ca. ± +/- x10^ ×10 ' n.d. %"


def texts(*vocabularies):
    words = st.sampled_from([*" ".join(vocabularies).split(), " ", " ", ""])
    return st.lists(st.one_of(words, words, words, st.text(max_size=2)), max_size=9).map("".join)


@contextmanager
def or_refused():
    try:
        yield
    except SolvusError as error:
        assert "\n" not in str(error)


def table_of(**columns):
    frame = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
    return Table("t", frame, range(1, frame.height + 1))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzing")


@given(texts(UNITS))
def test_a_unit_is_found_again_by_its_name(text):
    if unit := find_unit(text):
        assert find_unit(unit.name) == unit and unit.scale > 0


@given(texts(NUMBERS, BOUNDS), st.sampled_from([".", ",", None]))
def test_bounds(text, mark):
    with or_refused():
        quantity = parse_quantity(text, mark, "value")
        assert math.isfinite(quantity.value) and not quantity.spread < 0
        assert quantity.bound == 0 or set(text) & set("<>≤≥＜＞﹤﹥")  # noqa: RUF001


@given(
    st.floats(allow_nan=False, allow_infinity=False), st.sampled_from("<>"), st.sampled_from(".,")
)
def test_a_bound_reads_back(value, sign, mark):
    quantity = parse_quantity(f"{sign} {value!r}".replace(".", mark), mark, "value")
    assert quantity[:2] == (value, -1 if sign == "<" else 1)


@given(texts(NUMBERS, "°C K F deg rt nan inf"))
def test_temperatures(text):
    with or_refused():
        assert LOWEST_K <= parse_temperature(text) <= HIGHEST_K


mixtures = st.tuples(
    st.sampled_from(["", "ethanol:water ", "IPA/heptane (", "water and "]), texts(SOLVENTS, NUMBERS)
).map("".join)


@given(mixtures, st.sampled_from(["", " v/v", " w/w"]))
def test_mixtures(text, basis):
    with or_refused():
        solvent = match_solvent(text + basis).solvent
        assert solvent.molar_mass > 0
        assert len(solvent.parts) == 1 or 0 < solvent.mole_fraction < 1


@given(texts(HEADERS, UNITS, NUMBERS))
def test_a_header_is_never_refused(text):
    read_header(text)
    header_temperature(text)


@given(st.lists(texts("2024 24 01 13 31 99999 - / . Mar March T 12:30 nan 1e9"), min_size=1))
def test_dates(cells):
    with or_refused():
        times = read_times(table_of(date=cells), "date", np.arange(len(cells)))
        assert np.isfinite(times).all() and len(times) == len(cells)


@given(st.lists(texts("A P AF Z 01 24 0 : _", NUMBERS), min_size=1))
@example(["A00"])
def test_wells(cells):
    wells = read_wells(table_of(plate=cells, well=cells), "plate")
    assert ((wells.positions > 0).all(axis=1) | (wells.positions == 0).all(axis=1)).all()
    assert np.isfinite(wells.numbers).all()


CELLS = 'smiles solvent T unit solubility w1 CCO water ethanol:water mg/mL 25 0.5 <1 " , , ; ; x'
RECORD = "\n\n\n  1  0  0  0  0  0  0  0  0  0999 V2000\n    0.0000    0.0000    0.0000 C   0  0\n"
lines = st.one_of(
    texts(CELLS),
    st.sampled_from(["smiles,solvent,T,solubility (g/L)", "CCO,water,25,1", '""', "$$$$", "> <a>"]),
    st.just(RECORD + "M  END"),
)


@given(st.lists(lines, max_size=6), st.sampled_from(["csv", "smi", "sdf"]))
def test_files(folder, rows, ending):
    path = folder / f"table.{ending}"
    path.write_text("\n".join(rows), encoding="utf-8")
    with or_refused():
        assert solvus.check(path).rows["line"].is_sorted()


@pytest.fixture(scope="module")
def binary_tables(folder):
    frame = pl.DataFrame({"smiles": ["CCO", "CCN"], "share": [0.5, 0.25]})
    write_table(frame, folder / "whole.xlsx")
    write_table(frame, folder / "whole.parquet")
    sheet = (book := xlwt.Workbook()).add_sheet("data")
    for row, cells in enumerate([frame.columns, *frame.rows()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, xlwt.easyxf(num_format_str="0%"))
    book.save(str(folder / "whole.xls"))
    return sorted(folder.glob("whole.*"))


@given(st.integers(0, 2), st.randoms(use_true_random=False), st.binary(min_size=1, max_size=4))
def test_workbooks_and_parquet_with_some_bytes_changed(binary_tables, which, random, damage):
    content = bytearray(binary_tables[which].read_bytes())
    place = random.randrange(len(content))
    content[place : place + len(damage)] = damage
    (path := binary_tables[which].with_stem("damaged")).write_bytes(content)
    with or_refused():
        solvus.check(path)


KEYS = "name learner descriptors features members trees seed epochs solute_columns plate_features"
VALUES = ['"rf"', '"gp"', '""', "0", "-1", "1.5", "true", "[]", "[1]", "[[]]", "{}", "2024-01-01"]
members = texts("dnn linear gp gin : + physchem estate").map(lambda text: json.dumps([text]))


@given(
    st.dictionaries(st.sampled_from(KEYS.split()), st.sampled_from(VALUES) | members, max_size=3)
)
@example({"name": "[" * 2000})
@example({"features": "0"})
def test_recipes(folder, options):
    path = folder / "recipe.toml"
    path.write_text("".join(f"{key} = {value}\n" for key, value in options.items()))
    with or_refused():
        recipe = find_recipe(path)
        for names in (recipe.families, recipe.members, recipe.solute_columns, recipe.features):
            assert isinstance(names, list | tuple)


STORED = sorted((Path(__file__).parent / "api/stored").glob("*.solvus"))
ODD = [None, 0, -1, 1e308, 10**30, "", "x", [], [[]], {}, {"fields": {}}, {"member": "absent"}]


def leaves(node, path=()):
    yield path
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(min(len(node), 2)):
            yield from leaves(node[key], (*path, key))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@given(st.sampled_from(STORED), st.randoms(use_true_random=False), st.sampled_from(ODD))
def test_a_model_file_with_one_value_changed(folder, source, random, value):
    with zipfile.ZipFile(source) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    node = manifest = json.loads(contents["manifest.json"])
    *way, last = random.choice(list(leaves(manifest))[1:])
    for key in way:
        node = node[key]
    if isinstance(node[last], dict) and node[last].get("member", "").endswith(".npy"):
        np.save(emptied := io.BytesIO(), np.zeros(random.choice([0, 1, (2, 2)])))
        contents[node[last]["member"]] = emptied.getvalue()
    else:
        node[last] = value
    with zipfile.ZipFile(folder / "changed.solvus", "w") as archive:
        for name, content in (contents | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    with or_refused():
        result = solvus.screen("NC(N)=O", solvents="ethanol", model=folder / "changed.solvus")
        assert result["status"][0] == "error" or result["predicted"][0] is not None


@given(st.integers(0, 10**6), st.binary(min_size=1, max_size=4))
def test_a_model_file_with_some_bytes_changed(folder, place, damage):
    content = bytearray(STORED[0].read_bytes())
    # Every other time in the zip's directory, which no checksum covers.
    place = len(content) - 1 - place % (len(content) if place % 2 else 1000)
    content[place : place + len(damage)] = damage
    (folder / "damaged.solvus").write_bytes(content)
    with or_refused():
        solvus.load_model(folder / "damaged.solvus")
