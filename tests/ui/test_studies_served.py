"""Studies on a running server. After each step the UI agrees with `cecatlas status`."""

import re
import shutil

import psutil
import pytest

from cecatlas import Atlas
from server import LOCATION

pytestmark = pytest.mark.slow

STUDY = """
[functions.bowl]
function = "bowl.py:bowl"
bounds = [[-1, 1], [-1, 1]]
[landscapes]
problems = ["cec2022_f[12]_d2"]
samples = 4
alpha = {alpha}
levels = {{y_scaling = [1]}}
map = {{enabled = false}}
[algorithms]
problems = ["cec2022_f[12]_d10", "bowl"]
algorithms = ["DE", "PSO"]
runs = {runs}
budget = 500
"""
BOWL = "def bowl(X):\n    return (X**2).sum(axis=1) + {}\n"
SLOW = """
[algorithms]
problems = ["cec2022_f1_d10"]
algorithms = ["slow.py:search"]
runs = 1
budget = 10
"""
# It waits while a file lies beside it.
WAITING = """
import pathlib, time
def search(f, bounds, budget, rng):
    here = pathlib.Path(__file__).parent
    (here / "started").touch()
    while (here / "wait").exists():
        time.sleep(0.1)
    assert not (here / "fail").exists()
    f(bounds.mean(axis=1))
"""
AFTER_RUNS = {
    *("ranks", "scores", "oracle", "problem_tests", "curves", "anytime", "latent_features"),
    *("audit_findings", "portfolios", "reduced_suites", "problem_features", "selector_scores"),
    "report",
}


def listeners(port):
    sockets = psutil.net_connections("tcp")
    return {s.laddr.ip for s in sockets if s.status == "LISTEN" and s.laddr.port == port}


def test_an_edit_marks_exactly_what_it_outdates(home, warehouse, serve_ui, look, until):
    def edit(name, alpha=0.05, runs=2):
        (home.studies / f"{name}.toml").write_text(STUDY.format(alpha=alpha, runs=runs))

    def expect(unsynced):
        until(lambda: server.unsynced("mine") == unsynced)
        server.agrees("mine", "other")
        assert not server.unsynced("other")

    home.studies.mkdir()
    (home.studies / "bowl.py").write_text(BOWL.format(0))
    edit("other", runs=5)
    Atlas(home.root, workers=1).run("other")
    with serve_ui(home) as server:
        assert until(lambda: listeners(server.port)) == {"127.0.0.1"}
        server.agrees("other")

        # A new file is launched with no reload, and no warning.
        edit("mine")
        until(lambda: "mine" in str(server.ask("{ assetNodes { partitionKeys } }")))
        tab = look(server, f"locations/{LOCATION}/jobs/study", "Materialize all")
        tab.get_by_role("button", name="Materialize all").click()
        tab.get_by_text("Select a partition or create one").click()
        tab.keyboard.type("mine")
        tab.locator("span").filter(has_text=re.compile("^mine$")).last.click()
        tab.get_by_text("Launch runs to materialize").click()  # Closes the list.
        look(server, None, "Launch 1 run")
        assert not tab.get_by_text(re.compile("upstream", re.I)).count()
        tab.get_by_role("button", name="Launch 1 run").click()
        until(lambda: server.runs(partition="mine", status="SUCCESS"))
        expect(set())
        look(server, "assets/runs?view=partitions&partition=mine", "DE and PSO entered")

        edit("mine", runs=3)
        expect({"studies", "runs", *AFTER_RUNS})
        look(server, "assets/runs?view=partitions&partition=mine", "Unsynced")
        edit("mine")
        expect(set())

        edit("mine", runs=3)
        server.launch("study", "mine", ["studies"])
        expect({"runs", *AFTER_RUNS})
        features = warehouse.read("FROM units WHERE stage = 'features' ORDER BY ALL")
        server.launch("study", "mine", server.unsynced("mine"))
        expect(set())
        assert server.assets("mine")["runs"]["dagster/row_count"] == 2 * 3 * 3
        assert features.equals(warehouse.read("FROM units WHERE stage = 'features' ORDER BY ALL"))

        edit("mine", runs=3, alpha=0.01)
        until(lambda: "feature_shifts" in server.unsynced("mine"))
        assert {"sensitivity", "feature_trust"} <= server.unsynced("mine")
        assert not {"features", "instances", "samples", "runs", "ranks"} & server.unsynced("mine")
        server.agrees("mine", "other")

        (home.studies / "bowl.py").write_text(BOWL.format(1.5))
        until(lambda: "runs" in server.unsynced("other"))
        server.agrees("mine", "other")
        (home.studies / "other.toml").write_text("runs = ")
        until(lambda: server.unsynced("other") == {"studies"})
        server.agrees("other")

        tab = look(server, "assets/runs", "table checkpoints")
        assert tab.get_by_text("DOUBLE").count()
        assert not tab.get_by_text("FLOAT").count()


def test_a_job_in_another_partition_is_one_run_of_its_own_study(
    home, warehouse, serve_ui, look, until
):
    def start():
        (home.studies / "started").unlink(missing_ok=True)
        (home.studies / "wait").touch()
        run = server.launch(
            "study_a_b_2", "quick", ["studies", "problems", "algorithms", "runs", "ranks"]
        )
        until((home.studies / "started").exists)
        return run

    def is_quick_untouched():
        return {(e["status"], e["failed"]) for e in server.assets("quick").values()} == {
            ("MISSING", False)
        }

    home.studies.mkdir()
    (home.studies / "slow.py").write_text(WAITING)
    for name in ("a-b", "a_b"):
        (home.studies / f"{name}.toml").write_text(SLOW)
    with serve_ui(home) as server:
        look(server, f"locations/{LOCATION}/jobs", "study_a_b_2")
        until(lambda: "quick" in str(server.ask("{ assetNodes { partitionKeys } }")))
        server.terminate(run := start())
        until(lambda: server.runs(runId=run, status="CANCELED"))
        server.agrees("a-b")
        assert all(each["partition"] == "a-b" for each in server.runs())
        assert warehouse.read("FROM runs").is_empty()

        run = start()
        (home.studies / "fail").touch()
        (home.studies / "wait").unlink()
        until(lambda: server.runs(runId=run, status="FAILURE"))
        server.agrees("a-b")
        assert server.assets("a-b")["runs"]["failed"]
        assert is_quick_untouched()

        (home.studies / "fail").unlink()
        run = start()
        server.kill()
    assert "it was killed" in Atlas(home.root).status().text
    (home.studies / "wait").unlink()
    with serve_ui(home) as server:
        until(lambda: warehouse.read("FROM ranks").height)
        server.agrees("a-b")
        assert server.runs(runId=run, status="FAILURE")
        assert server.assets("a-b")["runs"]["dagster/row_count"] == 1
        assert "Failed: nothing" in Atlas(home.root).status().text
        assert is_quick_untouched()


def test_plain_dagster_dev_shows_the_home_and_so_does_a_home_without_its_history(
    home, warehouse, serve_ui, look, tmp_path
):
    (file := tmp_path / "results.csv").write_text("alg,fid,dim,run,err\nA,1,10,1,1\nB,1,10,1,2\n")
    Atlas(home.root).ingest(file, "cec2022")
    with serve_ui(home, plain=True) as server:
        assert len(server.runs(partition="cec2022", status="SUCCESS")) == 1
        server.agrees("cec2022")
        look(server, "assets/scores?view=partitions&partition=cec2022", "A and B entered")
    shutil.rmtree(home.dagster)
    with serve_ui(home) as server:
        server.agrees("cec2022")
        assert server.assets("cec2022")["ranks"]["status"] == "FRESH"
