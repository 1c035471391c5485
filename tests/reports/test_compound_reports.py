import base64

import openpyxl
import pytest
from bs4 import BeautifulSoup

import solvus

HOSTILE = "<script>=1+1</script>"
MEASURED = {
    "solvent": ["ethanol", "ethanol", "water"],
    "temperature_C": [25, 50, 25],
    "solubility": ["209.9", "320", "<20"],
    "unit": ["g/kg"] * 3,
    "series": [HOSTILE] * 3,
}
OPTIONS = {"measured": MEASURED, "solvents": ["ethanol", "water"], "name": HOSTILE}


@pytest.mark.parametrize("command", ["screen", "crystallize"])
def test_a_report_is_whole_offline_and_inert(command, tmp_path):
    getattr(solvus, command)("paracetamol", **OPTIONS, output=tmp_path / "report.html")
    page = BeautifulSoup((tmp_path / "report.html").read_text(encoding="utf-8"), "html.parser")
    assert not page.select("script, link, [href]") and HOSTILE in page.h1.text
    for expected in ("CC(=O)Nc1ccc(O)cc1", "209.9", "<20", solvus.__version__, "default"):
        assert expected in page.text
    assert ("Not modelled" in page.text) == (command == "crystallize")

    def drawings(title):
        sources = (each["src"] for each in page.select(f"img[alt^='{title}']"))
        prefix = "data:image/svg+xml;base64,"
        return [base64.b64decode(x.removeprefix(prefix), validate=True).decode() for x in sources]

    assert drawings("The structure") and drawings("Against composition")
    [ethanol] = [each for each in drawings("Against temperature") if ">ethanol<" in each]
    assert ethanol.count('aria-roledescription="point"') == 2


def test_a_workbook_is_formatted_and_keeps_its_values(tmp_path):
    options = OPTIONS | {"output": tmp_path / "plan.xlsx"}
    table = solvus.crystallize("paracetamol", **options)
    sheet, about = openpyxl.load_workbook(options["output"])
    best = sheet.cell(2, table.columns.index("yield") + 1)
    assert (best.value, best.number_format) == (table["yield"][0], "0%")
    assert sheet.freeze_panes == "A2" and sheet["A1"].font.bold
    assert "Not modelled" in dict(about.values)["Caution"]


def test_curves_pass_through_their_measurements():
    lines, points = solvus.curves(
        "paracetamol", measured=MEASURED, solvents="ethanol", pairs="ethanol:water", unit="g/kg"
    )
    assert points.filter(against="composition").select("at", "qualifier", "measured").rows() == [
        (100, "", 209.9),
        (0, "<", 20),
    ]
    pure_end = lines.filter(against="composition", at=100).row(0, named=True)
    assert pure_end["lower"] < 209.9 < pure_end["upper"]
    assert lines.filter(against="temperature")["predicted"].is_sorted()
