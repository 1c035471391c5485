import gzip
import io
from datetime import date

import openpyxl
import pandas as pd
import polars as pl
import pytest
import xlwt

import solvus
from solvus.errors import SolvusError
from solvus.tables.options import Columns
from solvus.tables.reading import read_table

CELLS = [
    ["Solvent", "Temperature (°C)", "Solubility (µg/mL)"],
    ["ethanol", 25.5, 150000.5],
    ["1,4-dioxane", 40, 61000.25],
    ["water", -0.5, 0.000012345678],
]
CLEAN = (
    "Solvent,Temperature (°C),Solubility (µg/mL)\n"
    'ethanol,25.5,150000.5\n"1,4-dioxane",40,61000.25\nwater,-0.5,1.2345678e-5\n'
)
EUROPEAN = "\r\n".join(";".join(str(cell).replace(".", ",") for cell in row) for row in CELLS)
EXPECTED = [(solvent, celsius, value, "ug/mL") for solvent, celsius, value in CELLS[1:]]


def understood(source, **options):
    rows = solvus.check(source, strict=True, **options).rows
    return rows.select("solvent", "temperature_C", "solubility", "unit").rows()


def workbook(sheets, merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        EUROPEAN,
        EUROPEAN.replace(";", "\t"),
        "sep=;\n" + EUROPEAN,
        CLEAN.replace("\n", "\r"),
        CLEAN.upper().replace("\u039c", "µ"),
        "Solubility of lot 7\n\n" + CLEAN.replace("\n", "\n\n"),
        CLEAN + ",,\nNote: shaken for 24 h, then filtered\nHPLC,,\n",
        CLEAN + "\nThe last was measured in PBS,,\n",
        CLEAN + "Total,65,211000.75\n",
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("Temperature (°C),Solubility (µg/mL)", "T,Solubility\n,°C,µg/mL"),
        CLEAN.replace("150000.5", '"150,000.5"').replace('ane",', 'ane" , '),
    ],
)
def test_text_as_people_save_it(write, text, encoding):
    assert understood(write("m.csv", text, encoding)) == EXPECTED


def test_every_format_gives_the_same(write, tmp_path):
    old_book = xlwt.Workbook()
    sheet = old_book.add_sheet("data")
    for row, cells in enumerate(CELLS):
        for column, cell in enumerate(cells):
            sheet.write(row + 2, column + 1, cell)
    old_book.save(str(tmp_path / "m.xls"))
    frame = pl.read_csv(CLEAN.encode())
    frame.write_parquet(tmp_path / "m.parquet")
    for source in (
        tmp_path / "m.xls",
        tmp_path / "m.parquet",
        write(
            "m.XLSX", workbook({"Cover": [["Name"], ["Lot 7"]], "Data": [["A title"], [], *CELLS]})
        ),
        write("m.csv.gz", gzip.compress(CLEAN.encode())),
        frame,
        frame.to_dicts(),
        pd.DataFrame(CELLS[1:], columns=CELLS[0]),
    ):
        assert understood(source) == EXPECTED


def test_a_merged_solvent_holds_for_its_rows(write):
    rows = [CELLS[0], ["ethanol", 20, 5], [None, 30, 6]]
    path = write("m.xlsx", workbook({"Data": rows}, merged=["A2:A3"]))
    assert [row[0] for row in understood(path)] == ["ethanol", "ethanol"]


def test_the_older_format_keeps_merged_cells_and_dates(tmp_path):
    sheet = (book := xlwt.Workbook()).add_sheet("data")
    sheet.write(0, 0, "solvent"), sheet.write(0, 1, "date")
    sheet.write_merge(1, 2, 0, 0, "ethanol")
    for row in (1, 2, 3):
        sheet.write(row, 1, date(2024, 3, row), xlwt.easyxf(num_format_str="DD.MM.YY"))
    book.save(str(tmp_path / "m.xls"))
    assert read_table(tmp_path / "m.xls", Columns()).frame.rows() == [
        ("ethanol", "2024-03-01"),
        ("ethanol", "2024-03-02"),
        (None, "2024-03-03"),
    ]


def test_two_sheets_of_data_need_a_choice(write):
    path = write("m.xlsx", workbook({"Lot 1": CELLS[:2], "Lot 2": CELLS}))
    with pytest.raises(SolvusError, match=r"Lot 1, Lot 2.*--sheet"):
        understood(path)
    assert understood(path, sheet="Lot 2") == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("m.csv", "", "empty"),
        ("m.csv", "solvent,solubility (x)\n", "no rows"),
        ("m.csv", 'smiles,name\nCCO,"5 inch\nCCN,amine\n', "line 2: a quotation mark"),
        ("m.csv", "a,b\n1,2\n", "no solubility column"),
        ("m.csv", "w1,293.15,298.15\n0.1,2,3\n", "--measured-solvent ethanol:water"),
        ("m.csv", b"PK\x03\x04rest", "workbook"),
        ("m.csv.gz", gzip.compress(CLEAN.encode())[:-9], "cannot read"),
        ("m.xlsx", "not a workbook", "damaged"),
        ("m.parquet", "not parquet", "damaged"),
        ("m.docx", "text", "format"),
    ],
)
def test_unreadable_files_name_the_cause(write, name, content, cause):
    with pytest.raises(SolvusError, match=cause):
        solvus.check(write(name, content))


def test_an_unquoted_comma_costs_only_its_row(write):
    rows = solvus.check(write("m.csv", CLEAN.replace('"', ""))).rows
    assert rows["status"].to_list() == ["ok", "error", "warning"]
    assert "quotes" in rows["note"][1]


@pytest.mark.parametrize("last", ["c1ccnc1,", "\nc1ccnc1,", "c1ccnc1,my last compound", ",lot 9"])
def test_a_bad_last_row_is_not_taken_for_a_note(write, last):
    rows = solvus.check(write("l.csv", f"smiles,name\nCCO,a\n{last}\n")).rows
    assert rows["status"].to_list() == ["ok", "error"]


def test_a_list_without_a_header_loses_no_row(write):
    assert solvus.check(write("l.csv", "CCO\nOc1ccccc1\n")).rows["solute"].to_list() == [
        "CCO",
        "Oc1ccccc1",
    ]


def test_one_column_of_names_may_hold_commas(write):
    rows = solvus.check(write("l.csv", "name\n1,4-dichlorobenzene\nurea\n")).rows
    assert rows["solute"].to_list() == ["Clc1ccc(Cl)cc1", "NC(N)=O"]


def test_smiles_files(write):
    text = "SMILES Name\r\nCCO ethyl alcohol\r\n\r\nCC(=O)O Na\r\nOc1ccccc1\r\n"
    rows = solvus.check(write("l.smi", text)).rows
    assert rows.select("line", "solute").rows() == [(2, "CCO"), (4, None), (5, "Oc1ccccc1")]


def test_a_damaged_record_of_an_sd_file_shifts_nothing(write, examples):
    records = (examples / "library.sdf").read_text().split("$$$$\n")[:3]
    records[1] = records[1].replace(" C   0", " Zz  0", 1)
    text = "".join(f"{record}> <lot>\n00{n}\n\n$$$$\n" for n, record in enumerate(records))
    result = solvus.predict(write("l.sdf", text.replace("\n", "\r\n")))
    assert result.select("name", "lot", "status").rows() == [
        ("paracetamol", "000", "ok"),
        ("ibuprofen", "001", "error"),
        ("naproxen", "002", "ok"),
    ]


def test_an_empty_cell_of_a_lone_column_keeps_its_row(write):
    rows = solvus.check(write("l.csv", 'smiles\n""\nCCO\n\n  \n""\nCCN\n')).rows
    assert rows.select("line", "solute").rows() == [(2, None), (3, "CCO"), (6, None), (7, "CCN")]


def test_a_cell_formatted_as_a_percentage_is_read_as_shown(tmp_path):
    book = openpyxl.Workbook()
    for row in (["solvent", "T", "Solubility (wt%)"], ["water", 25, 0.07], ["ethanol", 25, 7]):
        book.active.append(row)
    book.active["C2"].number_format, book.active["C3"].number_format = "0.0%", '0"%"'
    book.save(tmp_path / "m.xlsx")
    assert [row[2:] for row in understood(tmp_path / "m.xlsx")] == [(7, "wt%")] * 2


def test_so_is_one_in_the_older_format(tmp_path):
    sheet = (book := xlwt.Workbook()).add_sheet("data")
    for column, cells in enumerate([("solvent", "water"), ("T", 25), ("Solubility (wt%)", 0.07)]):
        sheet.write(0, column, cells[0])
        sheet.write(1, column, cells[1], xlwt.easyxf(num_format_str="0%" if column == 2 else "0"))
    book.save(str(tmp_path / "m.xls"))
    assert understood(tmp_path / "m.xls") == [("water", 25, 7, "wt%")]


@pytest.mark.parametrize("header", ["Solubility (10^-3 mol/L)", "10⁴ x", "S (x1000 M)"])
def test_a_power_of_ten_in_a_header_is_not_dropped(header):
    with pytest.raises(SolvusError, match="no unit that is known"):
        understood({"solvent": ["water"], header: [0.5]}, target=header)


@pytest.mark.parametrize("header", ["Solubility (µ M)", "Solubility (pH 10, uM)"])
def test_a_unit_after_a_space_keeps_its_prefix(header):
    assert understood({"solvent": ["water"], header: [0.5]}, target=header)[0][3] == "uM"


def test_a_solvents_name_and_smiles_must_agree():
    table = {
        "smiles": ["urea"] * 2,
        "solvent": ["ethanol", "xylene"],
        "solvent_smiles": ["CO", "Cc1ccccc1C"],
    }
    assert solvus.check(table).rows["solvent"].to_list() == [None, "o-xylene"]
