"""Commands that change results, while a study or an ingest is storing some."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from subprocess import Popen

import pytest
from filelock import FileLock

import launching
from cecatlas.models.errors import WarehouseBusyError

SLOW = """
import time
from pathlib import Path

HERE = Path({folder!r})


def search(f, bounds, budget, rng):
    is_replay = Path.cwd() != Path({working_folder!r})
    if (HERE / "hold").exists() and not is_replay:
        (HERE / "waiting").touch()
        while (HERE / "hold").exists():
            time.sleep(0.05)
    f(rng.uniform(*bounds.T, (budget, len(bounds))))
"""
SECTION = """
problems = ["cec2022_f1_d10"]
runs = {}
budget = 50
variants.slow.algorithm = "slow.py:search"
"""
LAUNCH = """
import sys
from cecatlas.orchestration.home import Home
from launching import materialize
materialize(["runs", "ranks"], Home.locate(sys.argv[1]), study=sys.argv[2], workers=1)
"""
STORED = "SELECT run FROM runs WHERE collection = 'mine' ORDER BY run"


@pytest.fixture
def running(home, study, until, tmp_path):
    """Store 3 runs and then 2, as changes 1 and 2, and hold a study that is making runs 3 and 4."""
    helpers = Path(launching.__file__).resolve().parent
    source = SLOW.format(folder=str(tmp_path), working_folder=str(helpers))
    (tmp_path / "slow.py").write_text(source)
    study(SECTION.format(3))
    study(SECTION.format(2))

    @contextmanager
    def hold():
        (file := tmp_path / "mine.toml").write_text(file.read_text().replace("= 2", "= 4"))
        (tmp_path / "hold").touch()
        command = [sys.executable, "-c", LAUNCH, home.root, file]
        with Popen(command, cwd=helpers) as process:
            try:
                until((tmp_path / "waiting").exists)
                yield process
            finally:
                (tmp_path / "hold").unlink()

    return hold


@pytest.mark.slow
def test_a_running_study_keeps_its_runs_and_holds_up_nothing_else(atlas, ingest, running):
    ingest("results.csv", {"A": {1: {1: 1.0}}})
    with running() as process:
        for command in (
            lambda: atlas.remove("mine"),
            lambda: atlas.restore(2),
            lambda: atlas.sql("DELETE FROM runs WHERE run = 1", write=True),
            lambda: atlas.sql("BEGIN; DELETE FROM runs WHERE run = 1; COMMIT", write=True),
        ):
            with pytest.raises(WarehouseBusyError, match="is running in the collection 'mine'"):
                command()
        atlas.sql("CREATE OR REPLACE TABLE copied AS FROM runs", write=True)
        assert atlas.sql("FROM copied").height == 3
        assert "Removed 1 run of A" in atlas.remove("cec2022").text
    assert process.returncode == 0
    assert atlas.sql(STORED)["run"].to_list() == [1, 2, 3, 4]
    counts = atlas.changes("mine").changes["runs_added", "runs_replaced"]
    assert counts.rows() == [(3, 0), (0, 1), (2, 0)]
    assert "Removed 4 runs" in atlas.remove("mine").text


@pytest.mark.slow
def test_a_killed_study_holds_up_no_restore(atlas, running):
    with running() as process:
        process.kill()
        process.wait()
        atlas.restore(2)
    assert atlas.sql(STORED)["run"].to_list() == [1, 2, 3]


@pytest.mark.slow
def test_remove_waits_for_an_ingest(atlas, ingest, home, until, capsys):
    ingest("results.csv", {"A": {1: {1: 1.0}}})
    with ThreadPoolExecutor() as thread, FileLock(home.root / ".locks" / "ingested_runs"):
        removal = thread.submit(atlas.remove, "cec2022")
        until(lambda: "to finish `ingested_runs`" in capsys.readouterr().err, seconds=60)
        assert atlas.sql("FROM runs").height == 1
    assert "Removed 1 run of A" in removal.result().text
