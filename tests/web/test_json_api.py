import gzip
import http.client
import io
import re

import httpx
import openpyxl
import pytest

import solvus

ETHANOL = {"solvent": "ethanol", "temperature_C": 25, "solubility": 209.9, "unit": "g/kg"}
ASKED = {"solute": "paracetamol", "measured": [ETHANOL], "solvents": ["ethanol", "water"]}


@pytest.fixture(scope="module")
def client(address):
    with httpx.Client(base_url=f"{address}/api/", trust_env=False, timeout=60) as client:
        yield client


def read(client, content, **query):
    query = {"filename": "pasted.tsv", "solute": "paracetamol"} | query
    return client.post("measurements/read", content=content, params=query).json()


@pytest.mark.parametrize("name", ["screen", "suggest", "crystallize"])
def test_a_route_answers_as_its_function_does(client, name):
    expected = getattr(solvus, name)(**ASKED).to_dicts()
    rows = client.post(name, json=ASKED).json()["rows"]
    assert [{key: row[key] for key in expected[0]} for row in rows] == expected


def test_remarks_point_to_their_rows(client):
    rows = [{"solvent": "water"}, ETHANOL, ETHANOL | {"solvent": "etanol"}]
    messages = client.post("screen", json=ASKED | {"measured": rows}).json()["messages"]
    [remark] = [each for each in messages if each["rows"]]
    assert remark["rows"] == [3] and "did you mean 'ethanol'" in remark["remark"]


def test_measurements_survive_reading_and_writing(client, write):
    text = (
        "Solvent;T (K);Solubility;Unit;SD;Series;pH;mp\n"
        "EtOH;298,15;209,9;g/kg;10;=1+1;;169\ntoluene;303,15;>500;volumes;;;;\n"
        "PBS;310,15;20;mg/mL;;;;\nethanol:water 1:1 v/v;298,15;150;mg/mL;;;7,4;\n"
    )
    answer = read(client, text, filename="lab.csv")
    assert answer["melting_point"] == 169 and len(answer["rows"]) == 4
    asked = {"solute": "paracetamol", "measured": answer["rows"]}
    saved = client.post("measurements/write?format=xlsx", json=asked).content
    sheet = openpyxl.load_workbook(io.BytesIO(saved)).active
    assert [x.data_type for row in sheet for x in row if x.value == "=1+1"] == ["s"]
    first, second = (
        solvus.screen("paracetamol", measured=path, melting_point=169).sort("solvent")["upper"]
        for path in (write("lab.csv", text), write("saved.xlsx", saved))
    )
    assert second.to_list() == pytest.approx(first.to_list(), rel=1e-3)


def test_a_library_keeps_its_bad_rows_and_its_own_name(client):
    content = gzip.compress(b"smiles\nc1ccnc1\nOC(=O)c1ccccc1\nCCCCO\n")
    query = {"filename": "my library.csv.gz", "solvent": "ethanol", "head": 2}
    answer = client.post("predict", content=content, params=query).json()
    assert [row["predicted"] is None for row in answer["rows"]] == [True, False]
    assert answer["count"] == 3 and any("my library" in x["text"] for x in answer["messages"])
    saved = client.post("predict", content=content, params=query | {"format": "csv"})
    assert len(saved.text.splitlines()) == 4


def test_no_text_is_taken_for_a_path(client, examples, write, tmp_path):
    block = (examples / "library.sdf").read_text().split("$$$$")[0]
    mol, table = str(write("one.mol", block)), str(examples / "paracetamol.csv")
    assert client.post("structure", json={"solute": block}).status_code == 200
    for fields in (
        {"solute": mol},
        {"solute": "CCCCO", "impurity": [mol]},
        {"measured": table},
        {"measured": [table]},
        {"model": "cosmo"},
        {"output": str(tmp_path / "out.csv")},
    ):
        assert client.post("crystallize", json=ASKED | fields).status_code == 422, fields
    read(client, "solvent,mg/mL\nwater,1", filename=str(tmp_path / "out.csv"))
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("route", "request_", "said"),
    [
        ("structure", {"json": {"solute": "c1ccnc1"}}, "Kekulé"),
        ("screen", {"json": {}}, "solute"),
        ("screen", {"json": ASKED | {"temprature": 5}}, "temprature"),
        ("screen?format=pdf", {"json": ASKED}, "xlsx"),
        ("curves", {"json": ASKED | {"pairs": "water:heptane"}}, "miscible"),
        ("predict?filename=a.pdf", {"content": b"%PDF"}, "format of a.pdf:"),
        ("predict?filename=a.xlsx", {"content": b"text"}, "a.xlsx is damaged"),
    ],
)
def test_a_mistake_is_one_line(client, route, request_, said):
    response = client.post(route, **request_)
    assert response.status_code == 422 and said in response.json()["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1234"}, 200),
        ({"Host": "localhost.example"}, 400),
        ({"Origin": "http://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_only_our_own_page_may_ask(client, headers, status):
    response = client.post("structure", json={"solute": "CCO"}, headers=headers)
    assert response.status_code == status
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("header", "status"),
    [(("Content-Length", 20 * 2**20 + 1), 413), (("Transfer-Encoding", "chunked"), 411)],
)
def test_a_large_upload_is_refused_before_it_is_sent(address, header, status):
    assert address.startswith("http://127.0.0.1:")
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=10)
    connection.request("POST", "/api/predict?filename=a.csv", headers=dict([header]))
    assert connection.getresponse().status == status
    connection.close()


def test_every_route_is_in_the_manual(client, examples):
    manual = (examples.parent / "docs" / "web.md").read_text(encoding="utf-8")
    described = set(re.findall(r"^\| `(?:GET|POST) (/api/\S+)`", manual, re.MULTILINE))
    assert described == set(client.get("openapi.json").json()["paths"])
