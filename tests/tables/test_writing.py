import csv

import openpyxl
import polars as pl
import pytest

from solvus.errors import SolvusError
from solvus.tables.options import Columns
from solvus.tables.reading import read_table
from solvus.tables.writing import write_table

RISKY = ["=1+1", "{=1+1}", "@SUM(A1)", "+1+1", "-A1", "http://example.org", "<script>"]
FRAME = pl.DataFrame({"name": [*RISKY, "-5.0", "007", "µ"], "=header": range(10)})


def test_text_stays_text_in_a_workbook(tmp_path):
    write_table(FRAME, tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    cells = [*sheet["A"][1:], sheet["B1"]]
    assert [cell.value for cell in cells] == [*FRAME["name"], "=header"]
    assert all(cell.data_type == "s" and cell.hyperlink is None for cell in cells)


def test_no_cell_of_a_csv_file_starts_a_formula(tmp_path):
    write_table(FRAME, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert [cell for cell in cells if cell[0] in "=@+-"] == ["-5.0"]


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "parquet"])
def test_what_is_written_reads_back(tmp_path, ending):
    write_table(FRAME, tmp_path / f"out.{ending}")
    assert read_table(tmp_path / f"out.{ending}", Columns()).frame["name"].equals(FRAME["name"])


def test_a_failed_write_leaves_the_old_file_and_nothing_else(write, tmp_path):
    path = write("out.xlsx", "old")
    with pytest.raises(SolvusError, match="parquet"):
        write_table(pl.DataFrame({"nested": [[1, 2]]}), path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("out.xlsx", "old")]
