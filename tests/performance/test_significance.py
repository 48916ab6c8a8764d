import itertools

import numpy as np
import polars as pl
import pytest
from scipy import stats

from cecatlas.analytics.performance.significance import critical_difference, friedman
from cecatlas.models.memory import evaluate


def outcome(macro, columns, ours, theirs):
    """The columns of a test on each pair of rows, with exact ties."""
    rows = pl.DataFrame(
        {"ours": list(map(list, ours)), "theirs": list(map(list, theirs))},
        dict.fromkeys(["ours", "theirs"], pl.List(pl.Float64)),
    )
    samples = rows.with_row_index().with_columns(tolerance=pl.lit(None, pl.Float64))
    return evaluate(
        f"SELECT {columns} FROM {macro}(samples) ORDER BY index", samples=samples
    ).rows()


def mann_whitney(ours, theirs):
    return outcome("with_rank_sum_test", "u_statistic, p_value", ours, theirs)


def signed_rank(ours, theirs):
    return outcome("with_signed_rank_test", "r_plus, r_minus, p_value", [ours], [theirs])[0]


@pytest.mark.parametrize("levels", [3, 10**9])
def test_mann_whitney_equals_scipy(levels):
    rng = np.random.default_rng(1)
    samples = [rng.integers(levels, size=size).astype(float) for size in (1, 3, 8, 9, 30, 600, 51)]
    samples[-1][0] = np.inf
    pairs = list(itertools.permutations(samples, 2))
    for (ours, theirs), (u, p) in zip(pairs, mann_whitney(*zip(*pairs, strict=True)), strict=True):
        expected = stats.mannwhitneyu(theirs, ours)
        assert u == expected.statistic
        assert p == pytest.approx(expected.pvalue, rel=1e-10)


def test_identical_constant_samples_do_not_differ():
    assert mann_whitney([np.zeros(30)], [np.zeros(30)]) == [(450, 1)]


@pytest.mark.parametrize("z", [0, 0.01, 1, 2.999, 3, 5, 20, 37])
def test_the_normal_tail_equals_scipys(z):
    found = evaluate("SELECT normal_p(?::DOUBLE)", [z]).item()
    assert found == pytest.approx(2 * stats.norm.sf(z), rel=1e-11, abs=0)


@pytest.mark.parametrize("levels", [5, 10**9])
@pytest.mark.parametrize("size", [3, 8, 14, 29, 50, 51, 120])
def test_signed_rank_equals_scipy(size, levels):
    ours, theirs = np.random.default_rng(size).integers(levels, size=(2, size)).astype(float)
    r_plus, r_minus, p = signed_rank(ours, theirs)
    expected = stats.wilcoxon(ours, theirs)
    assert min(r_plus, r_minus) == expected.statistic
    assert p == pytest.approx(expected.pvalue, rel=1e-10)


@pytest.mark.parametrize("size", [1, 6, 20, 60])
def test_each_signed_rank_test_of_a_batch_gets_its_own_method(size):
    ours, theirs = np.random.default_rng(size).random((2, 4, size))
    theirs[1, 1:2] = ours[1, 1:2]
    ours[2], theirs[2] = np.arange(size) % 3, -0.5 + np.arange(size) % 2
    theirs[3] = ours[3]
    expected = [stats.wilcoxon(ours[row], theirs[row]).pvalue for row in range(3)]
    found = outcome("with_signed_rank_test", "p_value", ours, theirs)
    assert [p for (p,) in found] == pytest.approx([*expected, 1], rel=1e-10)


def test_signed_ranks_count_for_the_lower_result_and_allow_infinities():
    ours, theirs = np.array([1, 5, np.inf, 2, 0]), np.array([3, 4, np.inf, np.inf, 0])
    assert signed_rank(ours, theirs)[:2] == (2 + 3, 1)
    assert signed_rank(ours, ours) == (0, 0, 1)


def test_friedman_equals_scipy():
    means = np.random.default_rng(2).integers(4, size=(20, 5))
    expected = stats.friedmanchisquare(*means.T)
    assert friedman(stats.rankdata(means, axis=1)) == pytest.approx(tuple(expected))
    assert friedman(np.full((4, 3), 2.0)) == (0, 1)


@pytest.mark.parametrize(
    ("algorithms", "alpha", "q"), [(2, 0.05, 1.960), (10, 0.05, 3.164), (5, 0.10, 2.459)]
)
def test_the_critical_difference_follows_the_published_table(algorithms, alpha, q):
    """q is from Demšar (2006), table 5(a)."""
    scale = (algorithms * (algorithms + 1) / (6 * 30)) ** 0.5
    assert critical_difference(30, algorithms, alpha) / scale == pytest.approx(q, abs=1e-3)


def test_holm_runs_over_the_rivals_of_the_algorithm_in_focus(field, analyse):
    errors = {"A": [1, 2, 3, 4, 5], "B": [6, 7, 8, 9, 10], "C": [4.5, 11, 12, 13, 14]}
    errors["D"] = [0.5, 1.5, 3.5, 4.6, 5.5]
    results = field({name: {"p": runs} for name, runs in errors.items()})
    tests = analyse(results, "tests", alpha=0.03)["problem_tests"]
    own = tests.filter(algorithm="A")
    # Of 252 equally likely orders, 1 has U = 0 and 2 have U <= 1.
    assert own["p_holm"].to_list() == pytest.approx([3 * 2 / 252, 2 * 4 / 252, 1])
    assert own["effect_size", "outcome"].rows() == [(1, "win"), (0.96, "tie"), (0.52, "tie")]
    assert tests.filter(algorithm="B", rival="A")["outcome"].item() == "loss"


def test_printed_precision_is_no_significant_difference(field, analyse):
    printed = {"A": (315.0, 3), "B": (315.2441, 7), "C": (315.24413, None)}
    results = field(
        {a: {"p": [{"error": e, "digits": digits}] * 30} for a, (e, digits) in printed.items()}
    )
    tests = analyse(results, "tests")["problem_tests"]
    assert set(tests["outcome"]) == {"tie"}
    assert tests.filter(algorithm="C")["digits"].to_list() == [3, 7]


def test_a_summary_gets_only_the_tests_across_problems(field, analyse):
    summaries = [{"algorithm": "S", "problem": "x_f1_d2", "mean": 1.0}]
    tables = analyse(field({name: {"x_f1_d2": [2, 3]} for name in "AB"}, summaries), "tests")
    assert tables["problem_tests"]["algorithm", "rival"].rows() == [("A", "B"), ("B", "A")]
    signed = tables["signed_rank_tests"].filter(algorithm="S", rival="A")
    assert signed["scope", "r_plus", "r_minus"].rows() == [("all", 1, 0), ("d2", 1, 0)]
    assert tables["analysis_notes"]["kind", "algorithm"].rows() == [
        ("left_out", "S"),
        ("caution", None),
    ]


def test_each_dimension_is_tested_on_its_own_problems(field, analyse, random_errors):
    tests = analyse(field(random_errors), "scores", digits=9)["friedman_tests"]
    means = [
        [round(runs.mean(), 9) for key, runs in errors.items() if key.endswith("d30")]
        for errors in random_errors.values()
    ]
    assert tests["scope", "problems"].rows() == [("all", 16), ("d10", 8), ("d30", 8)]
    assert tests["p_value"][2] == pytest.approx(stats.friedmanchisquare(*means).pvalue)


def test_cec2011_joins_no_dimension(field, analyse):
    keys = ["cec2011_f7_d20", "cec2011_f1_d6", "cec2022_f1_d20"]
    tests = analyse(field({name: {key: [1] for key in keys} for name in "AB"}), "scores")
    assert tests["friedman_tests"]["scope", "problems"].rows() == [("all", 3), ("d20", 1)]


def test_bootstrap_intervals_agree_with_plain_resampling(field, analyse):
    rng = np.random.default_rng(3)
    errors = rng.exponential(size=(4, 25, 10)) + np.arange(4)[:, None, None] / 5
    named = {
        f"A{a}": {f"p{p}": runs for p, runs in enumerate(rows)} for a, rows in enumerate(errors)
    }
    scores = analyse(field(named), "scores", resamples=4000)["scores"]
    drawn = np.take_along_axis(errors[None], rng.integers(10, size=(4000, 4, 25, 10)), axis=-1)
    mean_ranks = stats.rankdata(drawn.mean(axis=-1), axis=1).mean(axis=-1)
    expected = np.quantile(mean_ranks, [0.025, 0.975], axis=0).T
    # The worst algorithm's resampled ranks nearly all lie below its own, so that end is moved out.
    worst = stats.rankdata(errors.mean(axis=-1), axis=0).mean(axis=-1)[3]
    assert worst > expected[3, 1]
    expected[3, 1] = worst + expected[3, 1] - np.median(mean_ranks[:, 3])
    assert scores["low", "high"].to_numpy() == pytest.approx(expected, abs=0.041)


def test_resampling_keeps_real_ties(field, analyse):
    errors = {"A": {"p": [0.1] * 7}, "B": {"p": [0.1] * 30}, "C": {"p": [0.2, np.inf]}}
    scores = analyse(field(errors), "scores")["scores"]
    assert scores["low", "high", "place"].rows() == [(1.5, 1.5, 1), (1.5, 1.5, 1), (3, 3, 3)]


@pytest.mark.parametrize("algorithms", [2, 7, 200])
@pytest.mark.parametrize("alpha", [0.001, 0.05, 0.5])
def test_the_critical_difference_equals_scipys(algorithms, alpha):
    scale = (algorithms * (algorithms + 1) / 12) ** 0.5
    expected = stats.studentized_range.ppf(1 - alpha, algorithms, np.inf) * scale
    assert critical_difference(1, algorithms, alpha) == pytest.approx(expected, rel=1e-8)
