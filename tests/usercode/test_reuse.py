"""Stored results are checked before they are reused, and the reuse is said."""

import subprocess
import sys
from pathlib import Path

import pytest

import cecatlas
from cecatlas.models.change import Change
from cecatlas.orchestration.defs.runs import replay

VALUES = "SELECT algorithm, round(min(value), 1) FROM runs GROUP BY 1 ORDER BY 1"
FIT = {"functions": {"fit": {"function": "fit.py:cost", "bounds": [[-1, 1], [-1, 1]]}}}
SHORT = ["--suite", "cec2022", "--dimension", 10, "--budget", "100D", "--runs", 2]
# It evaluates the centre, and at the very end the corner that a file names.
LATE = """
import time
import numpy as np
def search(f, bounds, budget, rng):
    for _ in range(budget - 1):
        f(bounds.mean(axis=1))
    f(bounds[:, int(open("side.txt").read())])
"""


def test_an_edited_data_file_makes_all_of_the_labels_runs_again(example, make_runs, warehouse):
    example("data-file-changed")
    both = ["cec2022_f4_d10", "cec2022_f5_d10"]
    assert "0 reused, 12 made" in make_runs(["opt.py:search", "DE"], problems=both)
    assert "12 reused, 0 made" in make_runs(["opt.py:search", "DE"], problems=both)
    Path("params.json").write_text('{"share": 0}')
    notes = make_runs(["opt.py:search", "DE"], problems=both)
    assert "no longer repeats a stored run" in notes and "6 reused, 6 made" in notes
    at_centre = [cecatlas.problem("cec2022", k, 10)([[0] * 10]).item() for k in (4, 5)]
    stored = warehouse.read("SELECT DISTINCT value FROM runs WHERE algorithm <> 'DE' ORDER BY 1")
    assert stored["value"].to_list() == sorted(at_centre)


def test_runs_on_other_problems_are_not_kept_beside_those_of_changed_code(
    example, make_runs, warehouse
):
    example("data-file-changed")
    make_runs(["opt.py:search"], keep_stored=True)
    Path("params.json").write_text('{"share": 0}')
    make_runs(["opt.py:search"], keep_stored=True, problems=["cec2022_f5_d10"])
    assert warehouse.read("SELECT DISTINCT problem FROM runs").item() == "cec2022_f5_d10"


@pytest.mark.parametrize("on_own_function", [False, True])
def test_a_change_in_the_last_point_alone_is_seen(example, make_runs, on_own_function):
    example("data-file-edit-unseen")
    Path("late.py").write_text(LATE)
    settings = {"study": FIT, "problems": ["fit"]} if on_own_function else {}
    for side, expected in (("0", "0 reused"), ("0", "3 reused"), ("1", "0 reused")):
        Path("side.txt").write_text(side)
        assert expected in make_runs(["late.py:search"], **settings)


def test_a_long_run_is_compared_as_far_as_it_comes(make_runs, monkeypatch):
    Path("mine.py").write_text(
        "import os, time\ndef search(f, bounds, budget, rng):\n    for k in range(budget):\n"
        "        time.sleep(0.01 + 60 * (k > 90 and 'cecatlas-' in os.getcwd()))\n"
        "        f(rng.uniform(*bounds.T) * float(open('share.txt').read()))"
    )
    monkeypatch.setattr(replay, "PATIENCE_SECONDS", 0.1)
    for share, expected in (("1", "0 reused"), ("1", "1 reused"), ("0.5", "0 reused")):
        Path("share.txt").write_text(share)
        assert expected in make_runs(["mine.py:search"], runs=1, timeout=30)


def test_code_that_does_not_repeat_is_reused_and_said_to_be_unchecked(make_runs):
    Path("mine.py").write_text(
        "import random\ndef search(f, bounds, budget, rng):\n"
        "    f([random.SystemRandom().uniform(-9, 9)] * 10)"
    )
    make_runs(["mine.py:search"])
    notes = make_runs(["mine.py:search"])
    assert "does not repeat a run with the same seed" in notes and "3 reused, 0 made" in notes


def test_a_replay_leaves_no_row_in_the_users_file(make_runs):
    Path("mine.py").write_text("def search(f, b, n, rng): f(b.T); open('runs.txt', 'a').write('!')")
    for _ in range(2):
        make_runs(["mine.py:search"])
    assert Path("runs.txt").read_text() == "!!!"


@pytest.mark.parametrize("has_probe", [True, False], ids=["now", "from an earlier release"])
def test_a_functions_edited_data_file_is_seen(example, make_runs, warehouse, has_probe):
    example("data-file-edit-unseen")
    settings = {"study": FIT, "problems": ["fit", "cec2022_f1_d2"], "budget": 1000}
    values = VALUES.replace("GROUP", "WHERE problem = 'fit_d2' GROUP")
    for floor, algorithms, expected in (
        (10, ["DE"], "0 reused, 6 made"),
        (10, ["DE"], "6 reused, 0 made"),
        (50, ["DE", "PSO"], "3 reused, 9 made"),
    ):
        Path("floor.txt").write_text(str(floor))
        if not has_probe:
            warehouse.write(Change().delete("units", stage="probes"))
        assert expected in make_runs(algorithms, **settings)
        assert warehouse.read(values).rows() == [(name, floor) for name in algorithms]


def test_a_noisy_function_is_reused_and_said_to_be_unchecked(make_runs):
    Path("fit.py").write_text("import numpy as np\ndef cost(X): return np.random.rand(len(X))")
    make_runs(["DE"], study=FIT, problems=["fit"])
    notes = make_runs(["DE"], study=FIT, problems=["fit"])
    assert "gives other values each time" in notes and "3 reused" in notes


@pytest.mark.slow
def test_features_follow_the_data_of_a_function_and_of_a_feature_set(example, home):
    example("data-file-edit-unseen")
    Path("own.py").write_text(
        "def low(X, y): return {'y': y.min().round(), 'k': float(open('k.txt').read())}"
    )
    landscapes = {"problems": ["fit"], "samples": 3, "levels": {"y_translation": [10]}}
    landscapes |= {"map": {"enabled": False}, "doe2vec": {"enabled": False}}
    study = {"name": "s", **FIT, "feature_sets": ["own.py:low"], "landscapes": landscapes}
    query = (
        "SELECT DISTINCT value FROM features WHERE feature_set = 'low' AND instance = 'original'"
    )
    atlas = cecatlas.open(home.root, workers=1)
    for floor, k in ((10, 1), (50, 1), (50, 2)):
        Path("floor.txt").write_text(str(floor))
        Path("k.txt").write_text(str(k))
        atlas.run(study)
        assert sorted(atlas.sql(query)["value"]) == [k, floor]
    assert "out of date" not in atlas.status().text


@pytest.mark.slow
def test_a_rebuilt_program_is_seen_and_force_makes_the_runs_again(example, cli):
    def benchmark(*more):
        text = cli("benchmark", "Mine=bridge.py:cpp", *SHORT, "--no-centre-bias", *more)
        return " ".join(text.split())

    example("external-optimiser-stale")
    for step, place in (
        (0.001, "place 21 of 21"),
        (5.0, "place 14 of 21, with a mean rank of 12.00"),
    ):
        subprocess.run(["g++", "-O1", f"-DSTEP={step}", "opt.cpp", "-o", "opt"], check=True)
        assert place in (text := benchmark()) and "Runs: 0 reused, 24 made." in text
    assert "Runs: 24 reused, 0 made." in benchmark()
    assert "Runs: 0 reused, 24 made." in benchmark("--force")


@pytest.mark.slow
def test_a_clusters_worker_runs_the_callers_code(example, cli, monkeypatch, until):
    from distributed import LocalCluster

    example("cluster-worker-has-older-code")
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        command = [Path(sys.executable).with_name("dask"), "worker", cluster.scheduler_address]
        command += ["--nthreads", "1", "--no-dashboard", "--host", "127.0.0.1"]
        monkeypatch.setenv("PYTHONPATH", "old")
        with subprocess.Popen([*command, "--dashboard-address", "127.0.0.1:0"]) as worker:
            try:
                until(lambda: cluster.scheduler.workers)
                monkeypatch.setenv("PYTHONPATH", "new")
                cli("run", "study.toml", "--scheduler", cluster.scheduler_address)
            finally:
                worker.terminate()
    assert cli.sql("SELECT round(avg(error), 4) AS mean FROM runs") == [{"mean": 87.9333}]
