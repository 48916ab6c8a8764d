import statistics
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from polars.testing import assert_frame_equal
from scipy import stats

from cecatlas.analytics.performance.arithmetic import average_ranks, round_significant
from cecatlas.analytics.performance.results import Results, final_results
from cecatlas.analytics.performance.settings import AnalysisSettings
from cecatlas.models.memory import evaluate

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
tied = st.sampled_from([0.0, 1e-9, 0.1, 0.2, 0.3, 7.0, np.inf]) | st.floats(0, 1e300)


@seeded
@given(arrays(float, array_shapes(min_dims=2, max_dims=3, max_side=6), elements=tied))
def test_a_rank_counts_the_lower_results_and_half_of_the_equal_ones(values):
    ranks, count = average_ranks(values), values.shape[-1]
    own, others = values[..., :, None], values[..., None, :]
    assert (ranks == (others < own).sum(axis=-1) + ((others == own).sum(axis=-1) + 1) / 2).all()
    assert (ranks.sum(axis=-1) == count * (count + 1) / 2).all()


@seeded
@given(st.lists(tied, min_size=1, max_size=20), st.randoms(), st.integers(1, 4))
def test_a_mean_is_that_of_fractions_in_any_order_and_number(field, values, random, copies):
    shuffled = random.sample(values * copies, len(values) * copies)
    finals = final_results(field({"A": {"p": shuffled}}), AnalysisSettings(threshold=0))
    assert finals["mean"].item() == statistics.mean(values)


@seeded
@given(st.integers(-(10**7), 10**7), st.integers(-12, 12), st.integers(1, 8))
def test_rounding_is_that_of_the_printed_decimal(whole, exponent, digits):
    printed = Decimal(whole).scaleb(exponent)
    expected = Context(digits, ROUND_HALF_UP).plus(printed)
    assert round_significant(np.array([float(printed)]), digits)[0] == float(expected)
    assert evaluate("SELECT rounded_to(?, ?)", [float(printed), digits]).item() == float(expected)


def test_rounding_takes_halves_up_and_leaves_extremes():
    values = np.array([344.005, 9.99996e-40, 1e-39, 0, np.inf, 1.7976931348623157e308])
    rounded = round_significant(values, 5)
    assert rounded[0] == 344.01
    assert rounded[1] == rounded[2]
    assert (rounded[3:] == values[3:]).all()


@settings(seeded, max_examples=15)
@given(arrays(float, (3, 2, 3), elements=tied), st.randoms())
def test_ranks_follow_the_exact_means_in_any_row_order(field, analyse, errors, random):
    results = field({name: dict(zip("pq", rows)) for name, rows in zip("ABC", errors)})  # noqa: B905
    results.runs = results.runs[random.sample(range(18), 18)]
    means = [[statistics.mean(e * (e > 1e-8)) for e in rows] for rows in errors.swapaxes(0, 1)]
    ranks = analyse(results, "ranks", exact_ties=True)["ranks"]
    assert ranks["rank"].to_list() == stats.rankdata(means, axis=1).ravel().tolist()


def test_the_threshold_applies_to_each_run_and_includes_itself(field, analyse):
    results = field({"A": {"p": [1e-8, 4e-8]}, "B": {"p": [0, 4e-8]}, "C": {"p": [-1e-12, 0]}})
    ranks = analyse(results, "ranks")["ranks"]
    assert ranks["mean_error", "rank"].rows() == [(2e-8, 2.5), (2e-8, 2.5), (0, 1)]
    raw = analyse(results, "ranks", threshold=0)["ranks"]
    assert raw["rank"].to_list() == [3, 2, 1]
    assert raw["mean_error"][2] == -5e-13


def test_rounded_means_tie(field, analyse):
    results = field({"A": {"p": [1.234]}, "B": {"p": [1.231]}})
    assert analyse(results, "ranks")["ranks"]["rank"].to_list() == [2, 1]
    assert analyse(results, "ranks", digits=3)["ranks"]["rank"].to_list() == [1.5, 1.5]


def test_values_are_ranked_without_a_threshold_where_no_optimum_is_known(field, analyse):
    results = field({"A": {"p": [{"value": -28.0}]}, "B": {"p": [{"value": -30.0}]}})
    ranks = analyse(results, "ranks")["ranks"]
    assert ranks["measure", "mean_error", "rank"].rows() == [("value", -28, 2), ("value", -30, 1)]


def test_a_summary_is_never_mistaken_for_the_other_measure(field, analyse):
    runs = {"A": {"p": [{"error": 5.0, "value": 105.0}]}, "B": {"p": [{"value": 101.0}]}}
    means = [("S", "p", 9.0), ("A", "q", -3.0), ("B", "q", -1.0), ("S", "q", -2.0)]
    summaries = [{"algorithm": a, "problem": p, "mean": mean} for a, p, mean in means]
    tables = analyse(field(runs, summaries), "ranks")
    assert tables["run_statistics"].filter(algorithm="S")["problem"].to_list() == ["q"]
    assert tables["ranks"]["mean_error", "rank"].rows() == [(105, 2), (101, 1), (-3, 1), (-1, 2)]


def test_a_missing_result_leaves_the_problem_out_and_is_reported(field, analyse):
    errors = {"A": {"p": [1], "q": [5], "r": [1]}, "B": {"p": [2], "r": [np.nan]}}
    tables = analyse(field(errors), "ranks", "scores")
    assert tables["ranks"]["problem"].to_list() == ["p", "p"]
    assert tables["scores"]["score"].to_list() == [1, 2]
    assert tables["analysis_notes"]["algorithm", "message"].rows() == [
        ("B", "No result on 2 problems (q, r), left out for all.")
    ]


def test_statistics_equal_the_hand_values_and_runs_beat_a_summary(field):
    summaries = [{"algorithm": name, "problem": "p", "mean": 5e-9} for name in "AB"]
    finals = final_results(field({"A": {"p": [1, 7, 3, 1]}}, summaries))
    assert finals["runs", "best", "worst", "median", "mean", "std"].rows() == [
        (4, 1, 7, 2, 3, pytest.approx(8**0.5)),
        (None, None, None, None, 0, None),
    ]


def test_the_deviation_of_huge_errors_does_not_overflow(field):
    finals = final_results(field({"A": {"p": [1e300, 3e300]}}))
    assert finals["std"].item() == pytest.approx(2**0.5 * 1e300)


def test_no_table_depends_on_the_order_of_rows(field, analyse, random_errors):
    results = field(random_errors)
    results.checkpoints = results.runs.with_columns(checkpoint=1, evaluations=10)
    parts = {
        name: rows.sample(fraction=1, shuffle=True, seed=1) for name, rows in vars(results).items()
    }
    expected, found = analyse(Results(**vars(results))), analyse(Results(**parts))
    for name in expected:
        assert_frame_equal(found[name], expected[name], check_exact=True)


def test_renaming_algorithms_changes_no_rank_score_or_cluster(field, analyse, random_errors):
    names = dict(zip("ABCDE", "zxywv", strict=True))
    expected = analyse(field(random_errors))
    found = analyse(field({names[name]: errors for name, errors in random_errors.items()}))
    assert_frame_equal(found["problem_clusters"], expected["problem_clusters"], check_exact=True)
    for table, column in (("ranks", "rank"), ("scores", "score")):
        renamed = expected[table].with_columns(pl.col("algorithm").replace(names))
        keys = ["algorithm", "problem" if table == "ranks" else "scheme", column]
        assert sorted(found[table][keys].rows()) == sorted(renamed[keys].rows())
