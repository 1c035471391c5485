"""The page in headless Chromium."""

import re
import shutil

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
PASTE = """(cell, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium is on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def page(browser, address):
    """It must end with no script error, no breach of its policy and no request to the outside."""
    page, faults = browser.new_page(reduced_motion="reduce"), []
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    page.on("request", lambda sent: address in sent.url or faults.append(sent.url))
    page.goto(address)
    yield page
    page.close()
    assert not faults


def open_compound(page, text):
    page.get_by_label("Structure", exact=True).fill(text)
    page.get_by_role("button", name="Open").click()
    expect(page.locator("#compound h2")).to_have_text(text)
    expect(page.locator("#ranking tbody tr").first).to_be_visible()


def typical_factor(page):
    return float(page.locator("#ranking .summary b").inner_text().split()[-1])


def saved(page, panel, kind):
    with page.expect_download() as download:
        page.locator(panel).get_by_role("button", name=kind).click()
    return download.value.path()


def fits_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    return page.evaluate("document.documentElement.scrollWidth") <= 375


def test_measurements_narrow_the_ranking_and_outlive_a_reload(page):
    page.get_by_label("Structure", exact=True).fill("c1ccnc1")
    page.keyboard.press("Enter")
    expect(page.locator("#entry .error")).to_contain_text("not a valid SMILES")
    open_compound(page, "paracetamol")
    assert page.get_by_alt_text("The structure").evaluate("image => image.naturalWidth")
    before, measured = typical_factor(page), page.locator(".badge.measured")

    page.get_by_label("Solvent, row 1").fill("ethanol")
    page.get_by_label("Solubility, row 1").fill("150")
    expect(measured).to_have_count(1)
    page.get_by_label("Solvent, row 2").evaluate(PASTE, "water\t25\t15\r\n<img src=x>\t25\t1\r\n")
    expect(page.locator("#row-remarks")).to_contain_text(re.compile("Row 3.*<img src=x>"))
    page.get_by_label("Remove row 3").click()
    cells = "Solvent\tT (K)\tSolubility (g/kg)\nMeCN\t303,15\t32,8\n"
    page.get_by_label("Solvent, row 3").evaluate(PASTE, cells)
    expect(measured).to_have_count(3)
    after = typical_factor(page)
    assert after < before

    page.reload()
    expect(measured).to_have_count(3)
    assert typical_factor(page) == after
    open_compound(page, "caffeine")
    expect(measured).to_have_count(0)
    page.get_by_role("button", name="paracetamol").click()
    expect(measured).to_have_count(3)
    table = pl.read_csv(saved(page, "#measurements", "CSV"))
    assert table["solubility"].to_list() == [150, 15, 32.8]
    assert fits_a_phone(page)


def test_from_an_upload_to_curves_experiments_and_a_process(page, examples):
    open_compound(page, "paracetamol")
    page.set_input_files("#measured-file", examples / "paracetamol.csv")
    expect(page.locator(".badge.measured")).to_have_count(4)
    page.get_by_role("tab", name="Curves").click()
    expect(page.locator("figure").first.locator(".point")).to_have_count(4)
    page.locator("figure svg").first.hover()
    expect(page.locator(".readout").first).to_contain_text("°C: ethanol")

    page.get_by_role("tab", name="Measure next").click()
    page.get_by_role("button", name="Add these rows").click()
    expect(page.get_by_label("Solvent, row 7")).not_to_be_empty()

    page.evaluate("document.forms.limits.solvents.value = 'ethanol, water'")
    page.dispatch_event("#limits", "input")
    page.get_by_role("tab", name="Crystallise").click()
    page.get_by_role("cell", name="ethanol + water").click()
    expect(page.locator("#processes ol")).to_contain_text("volumes of water")
    page.get_by_label("Least volumes").fill("50")
    page.reload()
    expect(page.locator("#processes .error")).to_contain_text("“Most volumes”")
    page.get_by_label("Least volumes").fill("")
    expect(page.locator("#processes .result")).to_contain_text("Not modelled")
    assert pl.read_csv(saved(page, "#processes", "CSV")).height == 3
    assert fits_a_phone(page)


def test_a_library_is_predicted_and_outlives_a_reload(page, write):
    path = write("library.csv", "name,smiles\n<b>=1+1</b>,OC(=O)c1ccccc1\nbroken,c1ccnc1\n")
    page.get_by_role("tab", name="A library").click()
    page.set_input_files("#library-file", path)
    expect(page.locator("#library tr.failed")).to_have_count(1)
    page.reload()
    expect(page.locator("#library td").first).to_have_text("<b>=1+1</b>")
    table = pl.read_csv(saved(page, "#library", "CSV"))
    assert table["predicted"].is_null().to_list() == [False, True]
    assert fits_a_phone(page)
