"""Dagster's UI in a real browser, on a running server."""

import re

import dagster as dg
import psutil
import pytest

from cecatlas.orchestration.defs.launch import STUDY_ASSETS
from cecatlas.orchestration.home import Home
from cecatlas.orchestration.runtime.dagster_home import open_instance
from launching import materialize

pytestmark = pytest.mark.slow

MODULE = "cecatlas.orchestration.definitions"
STUDY = """
name = "{}"
[functions.bowl]
function = "bowl.py:bowl"
bounds = [[-1, 1], [-1, 1]]
[algorithms]
problems = ["cec2022_f[12]_d10", "bowl"]
algorithms = ["DE", "PSO"]
runs = {}
budget = 500
"""
UP_TO_RANKS = dg.AssetSelection.assets("ranks").upstream() & STUDY_ASSETS


def listeners(port):
    sockets = psutil.net_connections("tcp")
    return {s.laddr.ip for s in sockets if s.status == "LISTEN" and s.laddr.port == port}


def finished_runs(instance, partition):
    chosen = dg.RunsFilter(tags={"dagster/partition": partition})
    return [run for run in instance.get_runs(chosen) if run.is_finished]


def test_the_ui_runs_a_jobs_own_study_and_shows_each_study_and_refusal_as_it_is(
    home, warehouse, browser, serve_ui, until, contents, tmp_path
):
    home.studies.mkdir()
    for name, runs in {"mine": 2, "other": 5}.items():
        (home.studies / f"{name}.toml").write_text(STUDY.format(name, runs))
    (home.studies / "bowl.py").write_text("def bowl(X):\n    return (X**2).sum(axis=1)\n")
    (home.inbox / "cec2017").mkdir()
    (home.inbox / "cec2017" / "Broken_1_10.txt").write_text("")
    materialize(UP_TO_RANKS, home, study="other", workers=1)

    with serve_ui(home) as port, browser.new_context() as context, open_instance(home) as instance:
        assert until(lambda: listeners(port)) == {"127.0.0.1"}
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        tab, site = context.new_page(), f"http://127.0.0.1:{port}"
        tab.set_default_timeout(90_000)

        (refused,) = until(lambda: finished_runs(instance, "cec2017"))
        assert refused.is_failure
        tab.goto(f"{site}/runs/{refused.run_id}?logs=type:STEP_FAILURE")
        tab.get_by_text("Broken_1_10.txt, line 1: it is empty").first.wait_for()

        # The job of one study, launched for the partition of another.
        tab.goto(f"{site}/locations/{MODULE}/jobs/study_mine")
        tab.get_by_role("button", name="Materialize all").click()
        tab.get_by_text("Select a partition or create one").click()
        tab.locator("span").filter(has_text=re.compile("^quick$")).last.click()
        tab.get_by_text("Launch runs to materialize").click()  # Closes the list.
        tab.get_by_role("button", name="Launch 1 run").click()
        (run,) = until(lambda: finished_runs(instance, "quick"))
        assert run.is_success
        assert instance.get_materialized_partitions(dg.AssetKey("runs")) == {"mine", "other"}

        for partition, rows in {"mine": "12", "other": "30"}.items():
            tab.goto(f"{site}/assets/runs?view=partitions&partition={partition}")
            tab.get_by_role("row").filter(has_text="row_count").get_by_text(rows).wait_for()

    alone = Home.locate(tmp_path / "alone")
    for name in ("mine", "other"):
        materialize(UP_TO_RANKS, alone, study=home.studies / f"{name}.toml", workers=1)
    found, expected = contents(home), contents(alone)
    assert all(found[table] == expected[table] for table in ("runs", "checkpoints", "ranks"))
