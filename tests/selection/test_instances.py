"""A study on BBOB, from its runs on instances to pooled ranks and selectors."""

import numpy as np
import polars as pl
import pytest

from cecatlas.analytics.selection.instance_protocol import instance_scenario
from cecatlas.analytics.selection.scenario import Scenario
from cecatlas.models.change import Change
from cecatlas.orchestration.atlas import Atlas
from cecatlas.orchestration.home import Home
from cecatlas.transforms.errors import InputError

STUDY = """
name = "field"
[algorithms]
problems = ["bbob_f[1,3,8]_i[2,3]_d2"]
algorithms = ["DE", "PSO"]
runs = 1
budget = 400
"""
POOLED = ["bbob_f1_d2", "bbob_f3_d2", "bbob_f8_d2"]


@pytest.fixture(scope="module")
def studied(tmp_path_factory, run_study, open_home):
    home = Home.locate(tmp_path_factory.mktemp("bbob") / "atlas")
    open_home(home)
    run_study(home, STUDY, "anytime", "problem_features")
    return home


def test_ranks_pool_the_instances_and_the_last_budget_gives_the_same(studied):
    read = studied.open().read
    query = """
        SELECT algorithm, pooled_problem, avg(if(error > 1e-8, error, 0)) FROM runs
        JOIN problems USING (problem) GROUP BY ALL
    """
    expected = {(name, key): mean for name, key, mean in read(query).rows()}
    ranks = read("SELECT algorithm, problem, mean_error FROM ranks").rows()
    assert {(name, key): mean for name, key, mean in ranks} == pytest.approx(expected)
    assert read("SELECT algorithm, avg(rank) FROM ranks GROUP BY 1 ORDER BY 1").rows() == (
        read(
            "SELECT algorithm, mean_rank FROM budget_ranks WHERE evaluations = 400 ORDER BY 1"
        ).rows()
    )
    query = "SELECT name, optimum_value, pooled_problem FROM problems WHERE problem = 'bbob_f8_d2'"
    assert read(query).rows() == [("Rosenbrock", None, None)]


def test_pooled_problems_have_features_and_folds_hold_out_whole_functions(studied):
    scenario = Scenario.load(studied.open(), "field")
    assert scenario.problems["problem"].to_list() == POOLED and not scenario.left_out
    folds = scenario.folds("leave_group_out")
    assert [(fold.name, *fold.test) for fold in folds] == [
        ("bbob_f1", 0),
        ("bbob_f3", 1),
        ("bbob_f8", 2),
    ]


def test_instances_of_a_function_lie_on_both_sides_only_by_name(studied):
    scenario = instance_scenario(studied.open(), "field")
    groups = scenario.problems["function_group"].to_numpy()
    for protocol, folds, shared in (("leave_group_out", 3, 0), ("leave_instance_out", 2, 3)):
        found = scenario.folds(protocol)
        both = [len(np.intersect1d(groups[fold.train], groups[fold.test])) for fold in found]
        assert both == [shared] * folds
    atlas = Atlas(studied.root, workers=1)
    (table,) = atlas.select("field", protocol="leave_instance_out").tables
    assert table.rows["protocol", "problems"].rows() == [("leave_instance_out", 6)] * 7
    with pytest.raises(InputError, match="no protocol"):
        atlas.select("field", protocol="leave_one_out")


def test_bbob_as_the_first_release_stored_it_is_analysed(home, warehouse):
    """Its runs lay on the pooled key, whose row had no more than these columns."""
    problems = pl.DataFrame(
        {"problem": POOLED, "suite": "bbob", "function": [1, 3, 8], "dimension": 2}
    )
    runs = problems.select("problem", collection=pl.lit("old"), run=1).join(
        pl.DataFrame({"algorithm": ["A", "B"], "error": [1.0, 2.0]}), how="cross"
    )
    row = pl.DataFrame({"collection": ["old"], "origin": "ingest", "suite": "bbob"})
    warehouse.write(
        Change().insert("problems", problems).insert("collections", row).insert("runs", runs)
    )
    Atlas(home.root, workers=1).analyse("old", "problem_features", "anytime")
    scenario = Scenario.load(warehouse, "old")
    assert scenario.ranks.tolist() == [[1, 2]] * 3
    assert len(scenario.folds("leave_group_out")) == 3
    with pytest.raises(InputError, match="two instances"):
        instance_scenario(warehouse, "old")
