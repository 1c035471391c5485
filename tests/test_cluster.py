"""On a real scheduler and two workers, all on loopback."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import solvus
from solvus.api import predict_batches
from solvus.chemistry.molecules import Molecule
from solvus.errors import SolvusError
from solvus.models.assay.cache import Cache
from solvus.models.assay.representations import Stored
from solvus.parallel import executor, spread_over
from tests.faulty import CRASHES, WAITS, faulty_model, library, until
from tests.synthetic import synthetic_assay, synthetic_table

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as running:
        yield running


def tasks_done(cluster):
    return cluster.scheduler.n_tasks


def test_a_killed_worker_changes_nothing(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(predict_batches, "_BATCH_ROWS", 5)
    structures, model = [*library(20), WAITS, *library(30)], faulty_model(tmp_path)
    with ThreadPoolExecutor() as background:
        running = background.submit(
            solvus.predict,
            structures,
            model=model,
            output=tmp_path / "cluster.csv",
            scheduler=cluster.scheduler_address,
        )
        try:
            [mark] = until(lambda: list(tmp_path.glob("waiting-*")))
            [busy] = [x.pid for x in cluster.workers.values() if mark.name == f"waiting-{x.pid}"]
            psutil.Process(busy).kill()
        finally:
            (tmp_path / "go").touch()
        running.result()
    solvus.predict(structures, model=model, output=tmp_path / "local.csv", jobs=1)
    assert (tmp_path / "cluster.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_a_crash_spares_the_workers_and_leaves_no_process(cluster):
    until(lambda: len(cluster.scheduler.workers) == 2)
    before = [psutil.Process(each.pid) for each in cluster.workers.values()]
    result = solvus.predict(
        ["aspirin", CRASHES], model=faulty_model(), scheduler=cluster.scheduler_address
    )
    assert result["predicted"].is_null().to_list() == [False, True]
    assert all(each.is_running() for each in before)
    until(lambda: not any(each.children() for each in before), 30)


def test_refits_and_members_run_there_with_the_same_result(cluster):
    forest = solvus.Recipe(learner="rf", trees=5, descriptors=["physchem"])
    members = solvus.Recipe(members=["linear:physchem"])
    for table, recipe in ((synthetic_table(), forest), (synthetic_assay(), members)):
        options, before = {"recipe": recipe, "scheme": "kfold", "folds": 2}, tasks_done(cluster)
        there = solvus.validate(table, scheduler=cluster.scheduler_address, **options)
        assert tasks_done(cluster) > before
        assert there.predictions.equals(solvus.validate(table, jobs=1, **options).predictions)


def test_training_runs_there(cluster, run, tmp_path):
    synthetic_assay().write_csv(table := tmp_path / "assay.csv")
    (recipe := tmp_path / "r.toml").write_text('members = ["linear:physchem"]')
    options, before = ["--recipe", recipe, "-o", tmp_path / "m.solvus"], tasks_done(cluster)
    assert run("train", table, *options, "--scheduler", cluster.scheduler_address)[0] == 0
    assert tasks_done(cluster) > before


def test_a_cache_that_workers_cannot_see_is_named(cluster, tmp_path):
    molecules = [Molecule("NC(N)=O")]
    with (
        pytest.raises(SolvusError, match="give --cache a folder"),
        spread_over(cluster.scheduler_address),
        executor() as pool,
    ):
        Stored.compute(molecules, ["physchem"], Cache(tmp_path / "elsewhere"), pool)


def test_a_missing_extra_and_a_wrong_address_give_one_line(run, examples, monkeypatch):
    command = "predict", examples / "library.sdf", "--scheduler", "nonsense://"
    status, _, message = run(*command)
    assert status == 1 and message.count("\n") == 1 and "tcp://host:8786" in message
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, message = run(*command)
    assert status == 1 and message.count("\n") == 1 and '".[cluster]"' in message
