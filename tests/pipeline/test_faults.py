"""Real faults. `KILLS=20` runs the whole series; the default is a quick part of it."""

import os
import random
import resource
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import duckdb
import numpy as np
import pytest

import launching
from cecatlas.orchestration.home import Home

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("KILLS", "2"))
RESULTS = """
name = "long"
[landscapes]
problems = ["cec2022_f[1-5]_d2"]
samples = 30
levels = {x_translation = [10, 60]}
[algorithms]
problems = ["cec2022_f*_d10"]
algorithms = ["DE", "PSO", "CLPSO"]
runs = 5
budget = 60000
stop_when_solved = false
"""
# The assets that write unit by unit, without the analyses that merely follow them.
LAUNCH = f"""
import runpy, sys
if __name__ == "__main__":
    import dagster as dg
    from cecatlas.orchestration.defs.launch import STUDY_ASSETS
    from cecatlas.orchestration.home import Home
    materialize = runpy.run_path({launching.__file__!r})["materialize"]
    chosen = dg.AssetSelection.assets("ranks", "sensitivity").upstream() & STUDY_ASSETS
    materialize(chosen, Home.locate(sys.argv[1]), study="long.toml", scheduler=sys.argv[2] or None)
"""
# Each unit has its record and all of its rows, or neither.
WHOLE_UNITS = """
SELECT (SELECT count(*) FROM runs) = 5 * count(*) FILTER (stage = 'runs')
    AND (SELECT count(*) FROM checkpoints) = 5 * 16 * count(*) FILTER (stage = 'runs')
    AND (SELECT count(*) FROM features) = 30 * 4 * 55 * count(*) FILTER (stage = 'features')
FROM units
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("faults")
    (path / "long.toml").write_text(RESULTS)
    (path / "launch.py").write_text(LAUNCH)
    return path


@pytest.fixture(scope="module")
def launch(folder):
    def start(home, scheduler="", **options):
        command = [sys.executable, "launch.py", home.root, scheduler]
        return subprocess.Popen(command, cwd=folder, start_new_session=True, **options)

    return start


@pytest.fixture(scope="module")
def clean(folder, launch, contents):
    """The rows of an undisturbed run, and the seconds that it took."""
    home, start = Home.locate(folder / "clean"), time.monotonic()
    assert launch(home).wait() == 0
    return contents(home), time.monotonic() - start


def kill_after(process, seconds):
    time.sleep(seconds)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()


def stored_runs(home):
    return home.database.exists() and home.open().read("SELECT count(*) FROM runs").item()


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_killed_run_leaves_whole_units_and_resumes(home, launch, clean, contents, seed):
    rows, seconds = clean
    kill_after(launch(home), seconds * random.Random(seed).uniform(0.2, 0.95))
    assert home.open().read(WHOLE_UNITS).item()
    assert launch(home).wait() == 0
    assert contents(home) == rows


@pytest.fixture(scope="module")
def ingested(folder, make_cli, contents):
    """The arguments of an ingest of 7,200 runs, its rows, and the seconds that it took."""
    rng = np.random.default_rng(0)
    (folder / "files").mkdir()
    for name, function in np.ndindex(8, 30):
        errors = -np.sort(-rng.random((14, 30)), axis=0)
        np.savetxt(folder / f"files/{'ABCDEFGH'[name]}_{function + 1}_10.txt", errors)
    cli, start = make_cli(Home.locate(folder / "ingested")), time.monotonic()
    cli(*(arguments := ("ingest", folder / "files", "--suite", "cec2017")))
    return arguments, contents(cli.home), time.monotonic() - start


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_killed_ingest_stores_all_or_nothing(cli, home, ingested, contents, seed):
    arguments, rows, seconds = ingested
    moment = seconds * random.Random(seed).uniform(0.3, 0.95)
    kill_after(cli.start(*arguments, start_new_session=True), moment)
    assert stored_runs(home) in (0, 7200)
    cli(*arguments)
    assert contents(home) == rows


def test_ctrl_c_ends_quietly_and_keeps_what_was_finished(
    folder, cli, home, launch, clean, contents, until
):
    process = cli.start("run", folder / "long.toml", start_new_session=True)
    until(lambda: home.database.exists() and home.open().read("FROM features LIMIT 1").height)
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert home.open().read(WHOLE_UNITS).item()
    assert launch(home).wait() == 0
    assert all(contents(home)[table] == clean[0][table] for table in ("runs", "features", "ranks"))


def test_a_disk_that_fills_up_gives_a_message_and_loses_nothing(
    cli, home, warehouse, ingested, contents
):
    arguments, rows, _ = ingested
    room = home.database.stat().st_size + 300_000

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    process = cli.start(*arguments, preexec_fn=limit)
    _, errors = process.communicate()
    assert process.returncode == 1
    assert "Traceback" not in errors
    assert "File too large" in errors
    assert stored_runs(home) in (0, 7200)
    cli(*arguments)
    assert contents(home) == rows


def test_two_runs_at_once_beside_a_reader_and_queries(
    cli, home, warehouse, launch, clean, contents
):
    cli("sql", "--write", "CREATE VIEW mine AS SELECT count(*) AS n FROM runs")
    hold = "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-u", "-c", hold, home.database], **pipes) as reader:
        reader.stdout.readline()
        processes = [launch(home), launch(home)]
        while any(process.poll() is None for process in processes):
            assert cli.sql("FROM mine")[0]["n"] % 5 == 0
        reader.communicate(b"\n")
    assert [process.returncode for process in processes] == [0, 0]
    assert contents(home) == clean[0]
    with duckdb.connect(home.database, read_only=True) as connection:
        assert connection.sql("FROM mine").fetchall() == [(12 * 3 * 5,)]


def test_a_cluster_that_loses_a_worker_gives_the_local_rows(
    home, launch, clean, contents, until, tmp_path
):
    from distributed import LocalCluster, SchedulerPlugin

    class Killer(SchedulerPlugin):
        """Kills the worker that is given the first task after the thirtieth, before it gets it."""

        lost, starts = None, Counter()

        def transition(self, key, start, finish, *_, **__):
            if finish == "processing":
                self.starts[key] += 1
                if self.lost is None and len(self.starts) > 30:
                    self.lost = key
                    victim = workers[int(scheduler.tasks[key].processing_on.name)]
                    victim.kill()
                    victim.wait()

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        scheduler, address = cluster.scheduler, cluster.scheduler_address
        command = [Path(sys.executable).with_name("dask"), "worker", address, "--nthreads", "1"]
        command += ["--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
        workers = [subprocess.Popen([*command, "--name", name], cwd=tmp_path) for name in "01"]
        scheduler.add_plugin(killer := Killer())
        try:
            until(lambda: len(scheduler.workers) == 2)
            assert launch(home, address).wait(300) == 0
            assert len(scheduler.workers) == 1
            assert killer.starts[killer.lost] == 2
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert contents(home) == clean[0]
