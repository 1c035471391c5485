import socket
import sys


def test_crystallize_prints_a_ranking_a_recipe_and_what_is_not_modelled(run):
    status, out, err = run(
        *("crystallize", "paracetamol", "--solvents", "ethanol", "water"),
        *("--impurity", "CC(=O)Nc1ccccc1", "--impurity", "Nc1ccc(O)cc1", "--impurity-level", "2%"),
        *("--impurity-measured", "none", "--impurity-measured", "none"),
    )
    words = " ".join(out.split())
    assert status == 0 and "80% or more, in 5 to 30 volumes" in err
    for expected in ("First choice", "Dissolve in", "Of impurity 2", "all 2 g", "Not modelled"):
        assert expected in words


def test_suggest_prints_as_many_as_are_asked_for(run):
    status, out, _ = run("suggest", "paracetamol", "-n", 2)
    assert status == 0 and out.count("removes") == 2


def test_a_sheet_never_replaces_the_measurements(run, write, examples):
    path = write("known.csv", (examples / "paracetamol.csv").read_bytes())
    status, _, err = run("suggest", "paracetamol", "--measured", path, "-o", path)
    assert status == 1 and "also an input" in err and "209.9" in path.read_text()


def test_a_busy_port_is_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        status, _, err = run("serve", "--port", busy.getsockname()[1], "--no-browser")
    assert status == 1 and err.count("\n") == 1 and ("--port" in err or "[web]" in err)


def test_serving_without_the_extra_says_how_to_get_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    status, _, err = run("serve", "--no-browser")
    assert status == 1 and "[web]" in err
