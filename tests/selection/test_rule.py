"""Learning the rule of `auto`, and the score that ships with it."""

import json

import polars as pl
import pytest

import cecatlas
from cecatlas.analytics.performance.results import final_results
from cecatlas.analytics.performance.settings import AnalysisSettings
from cecatlas.analytics.selection.newcomer import newcomer_ranks
from cecatlas.analytics.selection.rule_learning import PlanRuns
from cecatlas.orchestration.actions.baselines.learning import BUDGETS
from cecatlas.orchestration.study import load_study
from cecatlas.transforms.optimizers import ALGORITHMS
from cecatlas.transforms.optimizers.auto.rule import PLANS, frozen_rule, plan_for

SETTINGS = AnalysisSettings()


def test_the_gap_by_hand_and_a_lucky_run_adds_nothing_to_it(field):
    errors = {
        "A": {"p": [1, 1], "q": [1, 1], "r": [5, 5]},
        "B": {"p": [4, 4], "q": [4, 4], "r": [3, 3]},
        "new": {"p": [2, 2], "q": [0.5, 0.5], "r": [4, 4]},
    }
    found = newcomer_ranks(final_results(field(errors)), "new", SETTINGS)
    assert found.rows() == [("p", 2, 1, 1), ("q", 1, 2, 2), ("r", 2, 3, 1)]
    # Whichever half makes B look best, the other half has it last.
    lucky = {"A": {"p": [2, 2]}, "B": {"p": [1, 9]}, "new": {"p": [3, 3]}}
    oracle = newcomer_ranks(final_results(field(lucky)), "new", SETTINGS)["oracle_rank"]
    assert oracle.item() == pytest.approx(2.5, abs=0.1)


def test_a_suite_and_its_recurring_functions_do_not_teach_the_plan_that_it_judges(field):
    # X wins on suite s and on its twins in t. Y wins on the rest of t.
    rows = [("s", "a", 1), ("s", "b", 1), ("t", "a", 1), ("t", "b", 1), ("t", "a", 1)]
    rows += [("t", "c", 3), ("t", "d", 3)]
    problems = pl.DataFrame(
        {"problem": f"p{n}", "suite": s, "function_group": g, "base_function": g, "dimension": 10}
        for n, (s, g, _) in enumerate(rows)
    )
    x = {f"p{n}": error for n, (_, _, error) in enumerate(rows)}
    errors = {
        "x": {key: [error] * 2 for key, error in x.items()},
        "y": {key: [4 - error] * 2 for key, error in x.items()},
        "rival": {key: [2, 2] for key in x},
    }
    runs = PlanRuns(final_results(field(errors)), {"x": "X", "y": "Y"}, problems, SETTINGS)
    assert runs.learn() == {1: "x", 6: "x", 16: "x"}
    ((score, _),) = runs.judge()
    assert (score["suite"], score["plans"], score["mean_rank"]) == ("s", "Y", 2)


def test_the_frozen_rule_comes_from_todays_study():
    rule, study = frozen_rule(), load_study("auto-rule")
    origin = {"seed": study.seed, "runs": study.algorithms.runs, "auto": ALGORITHMS["auto"].version}
    assert origin.items() <= rule["origin"].items(), "run cecatlas baselines learn --out"
    assert study.algorithms.variants["auto"].grid == {"plan": list(PLANS)}
    assert {row["budget"] for row in rule["scores"]} == set(BUDGETS)
    for row in rule["plans"]:
        dimension = row["from_dimension"]
        for factor in (0.7, 1.5):
            assert plan_for(factor * row["per_dimension"] * dimension, dimension) == row["plan"]


@pytest.mark.slow
def test_the_study_is_run_at_each_budget_and_its_rule_is_written(home, tmp_path):
    section = {
        "problems": ["bbob_f[1,2,5]_i1_d2", "cec2020_f[1-3]_d5"],
        "algorithms": ["DE", "random-search"],
        "runs": 2,
        "max_budget": 3000,
        "variants": {"auto": {"grid": {"plan": ["A", "E"]}}},
    }
    atlas = cecatlas.open(home.root, workers=1)
    result = atlas.learn_rule({"name": "trial", "algorithms": section}, tmp_path / "rule.json")
    written = json.loads((tmp_path / "rule.json").read_text())
    assert written["plans"] == result.rule.to_dicts()
    assert result.scores["suite"].to_list() == ["bbob", "cec2020"] * 5
    budgets = atlas.sql("SELECT DISTINCT budget FROM runs WHERE problem = 'cec2020_f1_d5'")
    assert sorted(budgets["budget"]) == [150, 500, 2000, 3000]
