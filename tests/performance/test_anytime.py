"""Anytime measures and pooled instances, against hand calculations."""

import math

import numpy as np
import polars as pl
import pytest

from cecatlas.analytics.captioned import as_text
from cecatlas.analytics.performance.analysis import Analysis
from cecatlas.analytics.performance.comparison import further_tables
from cecatlas.analytics.performance.pooling import pool_instances
from cecatlas.analytics.performance.results import Results
from cecatlas.transforms.suites import split_key


def run(algorithm, points, problem="s_f1_d2", **columns):
    """A run from its {evaluations: error}."""
    return {"algorithm": algorithm, "problem": problem, "points": points, **columns}


def results(*runs, logged=False, measure="error"):
    rows, checkpoints, problems = [], [], {}
    for number, given in enumerate(runs, 1):
        row = {"run": number, **given}
        points = row.pop("points")
        rows.append({measure: min(points.values()), "evaluations": max(points), **row})
        key = {name: row[name] for name in ("algorithm", "problem", "run")}
        checkpoints += [key | {"evaluations": at, measure: y} for at, y in points.items()]
        suite, function, dimension, instance = split_key(row["problem"])
        problems[row["problem"]] = {
            "problem": row["problem"],
            "suite": suite,
            "function": function,
            "dimension": dimension,
            "instance_number": instance,
            "pooled_problem": instance and f"{suite}_f{function}_d{dimension}",
        }
    frame = pl.DataFrame(rows)
    origins = frame.with_columns(logged=logged)
    parts = pl.DataFrame(checkpoints[::-1]), pl.DataFrame(), pl.DataFrame(list(problems.values()))
    return pool_instances(Results(frame, *parts, origins))


def times(tables, target):
    rows = tables["expected_running_times"].filter(target=target)
    return rows["runs", "successes", "ert", "ert_low"].rows()


def messages(tables):
    return " ".join(tables["analysis_notes"]["message"])


def test_a_log_gives_exact_running_times_and_failed_runs_count_in_full(analyse):
    field = results(
        run("A", {1: 50.0, 10: 1.0, 30: 1e-3}),
        run("A", {1: 20.0, 40: 0.5}, evaluations=100),
        run("A", {1: 5.0}, evaluations=100),
        logged=True,
    )
    tables = analyse(field, "anytime")
    assert times(tables, 100) == [(3, 3, 1, 1)]
    assert times(tables, 1) == [(3, 2, pytest.approx((10 + 40 + 100) / 2), pytest.approx(75))]
    assert times(tables, 1e-3) == [(3, 1, pytest.approx(230), pytest.approx(230))]
    assert times(tables, 1e-4) == [(3, 0, math.inf, math.inf)]
    assert not messages(tables)
    # The threshold decides ties in ranks. It does not make a target reached.
    assert times(analyse(field, "anytime", threshold=1), 1e-4) == times(tables, 1e-4)


def test_a_schedule_gives_bounds_and_fe_term_gives_the_last_target_exactly(analyse):
    solved = run("A", {10: 5.0, 100: 0.5, 1000: 0.0}, evaluations=420, fe_term=400.0, budget=1000)
    tables = analyse(results(solved), "anytime")
    assert times(tables, 10) == [(1, 1, 10, 1)]
    assert times(tables, 1) == [(1, 1, 100, 11)]
    assert times(tables, 1e-7) == [(1, 1, 400, 101)]
    assert times(tables, 1e-8) == [(1, 1, 400, 400)]
    assert "too coarse for 50 of 51 expected running times" in messages(tables)
    assert "too coarse for 1 of 1 AOCC values" in messages(tables)


def test_a_run_that_gets_worse_keeps_its_best_and_is_reported(analyse):
    tables = analyse(results(run("A", {1: 0.5, 2: 50.0}), run("A", {1: 0.0, 2: 1e-8})), "anytime")
    assert times(tables, 1) == [(2, 2, 1, 1)]
    assert "gets worse between checkpoints in 1 run." in messages(tables)


def test_each_instance_weighs_the_same_in_a_running_time(analyse):
    runs = [run("A", {at: 0.0}, f"s_f1_i{i}_d2") for i, at in [(1, 10), (1, 30), (2, 100)]]
    assert times(analyse(results(*runs, logged=True), "anytime"), 1) == [(3, 3, 60, 60)]


def aocc_by_definition(errors, upper=1e2):
    logarithms = np.log10(np.clip(np.minimum.accumulate(errors), 1e-8, upper))
    return np.mean(1 - (logarithms + 8) / (np.log10(upper) + 8))


@pytest.mark.parametrize("upper", [1e2, 1e8])
def test_aocc_follows_its_definition_and_its_bounds_hold_the_truth(analyse, upper):
    rng = np.random.default_rng(0)
    curves = 10 ** (np.linspace(4, -9, 200) + rng.normal(size=(3, 200)))
    expected = np.mean([aocc_by_definition(curve, upper) for curve in curves])
    every = [run("A", dict(enumerate(curve, 1))) for curve in curves]
    exact = analyse(results(*every), "anytime", aocc_upper=upper)["aocc"]
    assert exact["budget", "aocc", "aocc_high"].row(0) == pytest.approx((200, expected, expected))
    best = np.minimum.accumulate(curves, axis=1)
    few = [run("A", {at: curve[at - 1] for at in (20, 100, 200)}) for curve in best]
    bounds = analyse(results(*few), "anytime", aocc_upper=upper)["aocc"]
    assert bounds["aocc"].item() < expected < bounds["aocc_high"].item()


def test_aocc_covers_the_smallest_budget_and_a_solved_run_stays_solved(analyse):
    field = results(
        run("early", {1: 100.0, 6: 0.0}),
        run("long", {1: 1e-3, 500: 1e-6}),
        run("short", {11: 1e-3}, evaluations=20),
        logged=True,
    )
    found = analyse(field, "anytime")["aocc"]
    assert found["budget"].to_list() == [20] * 3
    assert found["aocc"].to_list() == pytest.approx([15 / 20, 0.5, 0.5 * 10 / 20])
    found = analyse(field, "anytime", aocc_budget=5)["aocc"]
    assert found["aocc"].to_list() == pytest.approx([5 / 10, 0.5, 0])
    ranks = analyse(field, "anytime")["budget_ranks"]
    assert ranks["evaluations"].unique().to_list() == [20]
    assert "differ in length" in messages(analyse(field, "ranks"))


def test_ranks_by_budget_follow_the_lead_and_equal_runs_tie(analyse):
    field = results(
        *[run("fast", {10: 1.0, 100: 0.1, 1000: 0.1})] * 3,
        *[run("slow", {10: 1e3, 100: 0.1, 1000: 1e-9})] * 7,
        run("fast", {10: 1e3, 100: 1e3, 1000: 1e-9}, "s_f2_d2"),
        run("slow", {10: 2e3, 100: 2e3, 1000: 2e-9}, "s_f2_d2"),
        run("fast", {10: 1.0}, "s_f3_d2"),
    )
    rows = analyse(field, "anytime")["budget_ranks"]
    assert set(rows["problem_set", "problems"].rows()) == {("s_d2", 2)}
    fast = rows.filter(algorithm="fast")
    assert fast["evaluations", "mean_rank"].rows() == [(10, 1), (100, 1.25), (1000, 1.75)]
    # An error of 1 reaches 11 of the 51 targets, and 0.1 reaches 16.
    assert fast["targets_reached"].to_list() == pytest.approx([11 / 102, 16 / 102, 67 / 102])


def test_logs_are_ranked_at_round_multiples_of_the_dimension(analyse):
    field = results(run("A", {1: 9.0, 7: 1.0, 25: 1.0}), run("B", {1: 5.0, 90: 0.0}), logged=True)
    ranks = analyse(field, "anytime")["budget_ranks"].filter(algorithm="A")
    assert ranks["evaluations", "mean_rank"].rows() == [(2, 2), (4, 2), (10, 1), (20, 1), (25, 1)]


def test_a_budget_is_left_out_where_a_run_has_only_an_old_checkpoint(analyse):
    field = results(
        run("A", {10: 9.0, 50: 5.0, 100: 1.0}), run("B", {9: 8.0, 20: 7.0, 49: 6.0, 100: 2.0})
    )
    tables = analyse(field, "anytime")
    assert tables["budget_ranks"].filter(algorithm="A")["evaluations"].to_list() == [50, 100]
    assert "recorded at different evaluations" in messages(tables)


def test_values_are_ranked_by_budget_but_have_no_targets(analyse):
    field = results(run("A", {1: -1.0, 9: -5.0}), run("B", {1: -2.0, 9: -3.0}), measure="value")
    tables = analyse(field, "anytime")
    assert "aocc" not in tables and "have only values" in messages(tables)
    ranks = tables["budget_ranks"].filter(algorithm="A")["mean_rank", "targets_reached"]
    assert ranks.rows() == [(2, None), (1, None)]
    analysis = Analysis(field)
    *_, last = further_tables(analysis, analysis.standings, {"A": "A", "B": "B"}, "A")
    assert last.name == "budget_ranks_s_d2"


def test_entrants_with_different_instances_are_ranked_on_the_pooled_function(analyse):
    field = results(
        *(run("A", {5: error}, f"s_f1_i{i}_d2", run=1) for i, error in [(1, 1.0), (2, 5.0)]),
        *(run("B", {5: error}, f"s_f1_i{i}_d2", run=1) for i, error in [(2, 2.0), (31, 3.0)]),
        run("C", {5: 9.0}, "s_f1_d2", run=1),
    )
    tables = analyse(field, "ranks", "curves")
    assert tables["ranks"]["algorithm", "problem", "mean_error", "rank"].rows() == [
        ("A", "s_f1_d2", 3, 2),
        ("B", "s_f1_d2", 2.5, 1),
        ("C", "s_f1_d2", 9, 3),
    ]
    assert tables["fixed_budget_curves"]["mean"].to_list() == [3, 2.5, 9]


def test_values_of_different_instances_are_not_pooled():
    field = results(*(run("A", {5: 1.0}, f"s_f1_i{i}_d2") for i in (1, 2)), measure="value")
    assert field.problems["problem"].to_list() == ["s_f1_i1_d2", "s_f1_i2_d2"]


def test_a_comparison_prints_the_measures_and_marks_coarse_times():
    field = results(run("A", {10: 5.0, 12: 0.5}), run("B", {10: 500.0, 12: 5.0}))
    analysis = Analysis(field)
    further = further_tables(analysis, analysis.standings, {"A": "A†", "B": "B"}, "A")
    tables = {table.name: table for table in further}
    assert tables["anytime"].rows["algorithm"].to_list() == ["A†", "B"]
    assert tables["ert_s_d2"].rows["algorithm", "solved", "10", "1", "0.1"].rows() == [
        ("A†", "0/1", "≤ 10", "12", "∞"),
        ("B", "0/1", "12", "∞", "∞"),
    ]
    assert tables["budget_ranks_s_d2"].rows.rows() == [("A†", 1, 1), ("B", 2, 2)]
    assert as_text(tables["ert_s_d2"], "latex").isascii()
