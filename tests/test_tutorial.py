import re
import shlex
import shutil

import polars as pl
import pytest


def test_the_tutorial_runs_and_what_it_says_holds(run, examples, tmp_path, monkeypatch):
    text = (examples.parent / "docs" / "tutorial.md").read_text(encoding="utf-8")
    shutil.copytree(examples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^    solvus (?!serve)(.+)", text, re.MULTILINE)
    assert len(commands) >= 8
    for command in commands:
        status, _, err = run(*shlex.split(command))
        assert status == 0, err

    before, after = (pl.read_csv(f"{name}.csv") for name in ("before", "after"))
    spreads = [(each["upper"] / each["lower"]).median() for each in (before, after)]
    assert spreads[1] < spreads[0]
    water = pl.read_csv("water.csv").row(0, named=True)
    assert water["yield_lower"] < 0.68 < water["yield_upper"]
    assert water["yield"] == pytest.approx(0.68, abs=0.1)
    assert "Not modelled" in (tmp_path / "plan.html").read_text(encoding="utf-8")
