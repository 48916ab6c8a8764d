import shutil

import numpy as np
import pytest

from cecatlas import Atlas
from cecatlas.orchestration.runtime.step import Step
from cecatlas.transforms.ela import ela_features
from cecatlas.transforms.suites import problem

OWN = """
import numpy as np

def valley(X):
    assert ((X >= [0, 100]) & (X <= [1, 300])).all(), "outside the box"
    return abs(X[:, 0] - X[:, 1] / 400) - 7

def greedy(f, bounds, budget, rng):
    while True:
        f(rng.uniform(*bounds.T, (7, len(bounds))))
"""
CUSTOM = """
[functions.valley]
function = "own.py:valley"
bounds = [[0, 1], [100, 300]]
[landscapes]
problems = ["valley"]
samples = 3
map = {enabled = false}
[algorithms]
problems = ["valley"]
algorithms = ["own.py:greedy", "CLPSO", "BIPOP-aCMA-ES"]
runs = 2
budget = 100
"""


@pytest.fixture
def copied(stored, home):
    shutil.copytree(stored.root, home.root)
    return home


@pytest.fixture
def computed(monkeypatch):
    """The tasks that are sent to the workers, by the progress bar's label."""
    tasks, compute = {}, Step.compute

    def record(step, description, function, units, *rest, **more):
        tasks.update({description: [t for unit in units.values() for t in unit]} if units else {})
        return compute(step, description, function, units, *rest, **more)

    monkeypatch.setattr(Step, "compute", record)
    return tasks


def test_a_stored_feature_is_that_of_the_stored_design_and_offset(stored):
    read = stored.open().read
    X = np.array(read("SELECT points FROM samples WHERE sample = 2").item().to_list())
    where = "WHERE problem = 'cec2022_f4_d2' AND instance = 'x_translation_60'"
    f, offset = problem("cec2022", 4, 2), read(f"SELECT x_offset FROM instances {where}").item()
    found = dict(read(f"SELECT feature, value FROM features {where} AND sample = 2").rows())
    assert found == pytest.approx(ela_features(X, f(X + offset.to_numpy() + f.shift)), rel=1e-7)


@pytest.mark.slow
def test_two_workers_give_the_same_rows_and_the_command_says_what_it_found(stored, cli, contents):
    printed = cli("run", stored.root.parent / "study.toml", "--workers", 2)
    assert contents(cli.home) == contents(stored)
    for words in (
        "Most stable",
        "Least stable",
        "Best algorithm",
        "margin",
        "Try next",
        "Report: ",
    ):
        assert words in printed


def test_a_repeat_computes_nothing_and_leaves_the_file_alone(stored, copied, computed):
    before = copied.database.read_bytes()
    Atlas(copied.root, workers=1).run(stored.root.parent / "study.toml")
    assert (computed, copied.database.read_bytes() == before) == ({}, True)


def test_more_runs_and_another_algorithm_compute_only_the_new_runs(
    copied, run_study, study_text, computed, tmp_path_factory, contents
):
    larger = study_text.replace("runs = 2", "runs = 3").replace('"jSO"', '"jSO", "CLPSO"')
    run_study(copied, larger, "runs", "features")
    assert list(computed) == ["Optimiser runs"]
    made = {
        (task.contender.method, run) for task in computed["Optimiser runs"] for run in task.seeds
    }
    assert made == {("DE", 3), ("PSO", 3), ("jSO", 3), ("CLPSO", 1), ("CLPSO", 2), ("CLPSO", 3)}
    fresh = type(copied).locate(tmp_path_factory.mktemp("fresh") / "atlas")
    run_study(fresh, larger, "runs")
    assert all(
        contents(fresh)[table] == contents(copied)[table] for table in ("runs", "checkpoints")
    )


@pytest.mark.slow
def test_changing_a_study_and_changing_it_back_restores_every_row(
    stored, copied, run_study, study_text, computed, contents
):
    run_study(copied, study_text, "studies")  # The copy's file takes the name over.
    run_study(copied, study_text.replace("f[1-4]_d2", "f[1-3,5]_d2").replace(', "PSO"', ""))
    assert {task.problem.key for task in computed["Landscape features"]} == {"cec2022_f5_d2"}
    assert "Optimiser runs" not in computed
    assert copied.open().read("FROM feature_shifts WHERE problem = 'cec2022_f4_d2'").is_empty()
    run_study(copied, study_text)
    assert contents(copied) == contents(stored)


def test_a_users_function_and_optimiser_stay_in_the_box_and_the_budget(home, run_study):
    (home.root.parent / "own.py").write_text(OWN)
    run_study(home, CUSTOM)
    read = home.open().read
    assert (
        read("SELECT evaluations FROM runs WHERE algorithm = 'own.py:greedy'")[:, 0].to_list()
        == [100] * 2
    )
    assert read("SELECT DISTINCT measure FROM ranks").item() == "value"
    assert read("SELECT count(*) FROM sensitivity").item() == 3 * 55


@pytest.mark.slow
def test_the_pflacco_engine_stores_the_same_features(stored, home, run_study, study_text):
    slow = study_text.replace("samples = 6", 'samples = 1\nengine = "pflacco"').replace(
        "[1-4]", "4"
    )
    run_study(home, slow, "features")
    query = (
        "SELECT value FROM features WHERE problem = 'cec2022_f4_d2' AND sample = 1 ORDER BY "
        "instance, feature"
    )
    np.testing.assert_allclose(
        *(each.open().read(query)["value"] for each in (home, stored)), rtol=1e-6, atol=1e-12
    )


def test_a_plan_counts_what_is_missing_and_stores_nothing(stored, cli, tmp_path, study_text):
    (tmp_path / "more.toml").write_text(study_text.replace("runs = 2", "runs = 5"))
    printed = cli("run", tmp_path / "more.toml", "--plan", "--home", stored.root)
    assert "0 feature vectors" in printed
    assert "27 runs of at most 4e+04 evaluations" in printed
    assert stored.open().read("SELECT max(run) FROM runs").item() == 2


@pytest.mark.slow
def test_status_names_what_is_held_stale_and_failed(cli, tmp_path):
    assert "no warehouse yet" in cli("status")
    (tmp_path / "own.py").write_text(
        OWN + "def broken(f, bounds, budget, rng):\n    raise KeyError('lost')\n"
    )
    (tmp_path / "mine.toml").write_text(CUSTOM.replace("greedy", "broken"))
    assert "lost" in cli.refusal("run", "mine.toml", "--workers", 1)
    printed = cli("status")
    assert "mine: `runs` is out of date" in printed
    assert "lost" in printed.partition("Failed")[2]
    (tmp_path / "mine.toml").write_text(CUSTOM)
    cli("run", "mine.toml", "--workers", 1)
    assert cli("status").endswith("Stale: nothing\n\nFailed: nothing\n")
