"""The inbox on a running server. After each step the UI agrees with `cecatlas status`."""

import os
import time

import pytest
from filelock import FileLock

from cecatlas import Atlas
from cecatlas.orchestration.runtime.dagster_home import open_instance
from dropping import drop

pytestmark = pytest.mark.slow

ERRORS = "SELECT algorithm, error FROM runs"


def test_drops_corrections_refusals_and_removals(home, warehouse, serve_ui, look, until):
    def next_run(action, partition="cec2022"):
        before = len(server.runs(partition=partition))
        action()
        until(lambda: len(server.runs(partition=partition)) > before)
        server.agrees("cec2022", partition)
        return server.runs(partition=partition)[0]

    def add_manifest():
        (home.inbox / "cec2022/cecatlas.toml").write_text('numbers = "errors"')
        (home.inbox / "cec2022/results.zip").chmod(0o600)

    def add_unreadable():
        for name in ("slides", os.fsdecode(b"r\xe9sultats")):
            (folder := home.inbox / "cec2022" / name).mkdir()
            (folder / "talk.pdf").write_text("%PDF")
        drop(home, "late.zip", C=0.5)

    atlas = Atlas(home.root)
    with serve_ui(home) as server:
        next_run(lambda: drop(home, "results.zip", A=9.5, B=2.5))
        next_run(lambda: drop(home, "results-fixed.zip", A=1.5))
        look(server, "assets/scores?view=partitions&partition=cec2022", "A rose from place 2 to 1")
        assert next_run(add_manifest)["status"] == "SUCCESS"
        assert dict(warehouse.read(ERRORS).rows()) == {"A": 1.5, "B": 2.5}

        run = next_run(add_unreadable)
        assert run["status"] == "FAILURE"
        assert warehouse.read("SELECT algorithm FROM ranks WHERE rank = 1").item() == "C"
        look(server, f"runs/{run['runId']}?logs=type:STEP_FAILURE", "No results were found")
        run = next_run(lambda: (home.inbox / "stray.csv").write_text("A,1"), "(inbox)")
        look(server, f"runs/{run['runId']}?logs=type:STEP_FAILURE", "lies directly in the inbox")
        assert "inbox/stray.csv: It lies" in atlas.status().text

        assert server.assets("cec2022")["latent_features"]["dagster/row_count"]
        for command in (
            lambda: atlas.remove("cec2022", "A"),
            lambda: atlas.remove("cec2022"),
            lambda: atlas.restore(5),
        ):
            command()
            server.agrees("cec2022")
        until(lambda: "latent_features" in server.unsynced("cec2022"))
        assert server.assets("cec2022")["ingested_runs"]["dagster/row_count"] == 2


def test_cancelled_and_dead_runs_are_taken_up_and_the_schedule_ticks(
    home, warehouse, serve_ui, look, until, tmp_path
):
    def ranked():
        return set(warehouse.read("SELECT algorithm FROM scores")["algorithm"])

    def held_before_the_scores(name):
        drop(home, f"{name}.zip", **{name: 1.5})
        until(lambda: name in warehouse.read("SELECT algorithm FROM ranks")["algorithm"])
        (run,) = server.runs(status="STARTED")
        return run["runId"]

    scores = FileLock(home.root / ".locks" / "scores")
    with serve_ui(home) as server:
        with scores:
            server.terminate(run := held_before_the_scores("A"))
            until(lambda: server.runs(runId=run, status="CANCELED"))
        until(lambda: ranked() == {"A"})
        server.agrees("cec2022")
        with scores:
            run = held_before_the_scores("B")
            server.kill()
    assert not ranked()
    with serve_ui(home) as server:
        until(lambda: ranked() == {"A", "B"})
        server.agrees("cec2022")
        assert server.runs(runId=run, status="FAILURE")
        assert len(server.runs(sensor_name="recovery_sensor", status="SUCCESS")) == 2

    # Only the schedule looks at a study's collection, and its last tick was missed.
    (study := tmp_path / "mine.toml").write_text(
        '[algorithms]\nproblems = ["cec2022_f1_d10"]\nalgorithms = ["DE"]\nruns = 2\nbudget = 99\n'
    )
    Atlas(home.root, workers=1).run(study)
    with open_instance(home) as instance:
        (state,) = [s for s in instance.all_instigator_state() if s.name == "daily_refresh"]
        earlier = time.time() - 36 * 3600
        data = state.instigator_data._replace(
            start_timestamp=earlier, last_iteration_timestamp=earlier
        )
        instance.update_instigator_state(state.with_data(data))
    with serve_ui(home) as server:
        until(lambda: len(server.runs(schedule_name="daily_refresh", status="SUCCESS")) == 2)
        server.agrees("cec2022", "mine")
        assert server.assets("mine")["ingested_runs"]["dagster/row_count"] == 0
        assert "Failed: nothing" in Atlas(home.root).status().text
        look(server, "runs", "daily_refresh")
