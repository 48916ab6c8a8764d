"""One call runs an optimiser and places it among the reference runs."""

import math

import numpy as np
import polars as pl
import pytest

from cecatlas import InputError
from cecatlas.analytics.performance.analysis import Analysis
from cecatlas.analytics.performance.centre_bias import centre_bias
from cecatlas.analytics.performance.placement import placement_lines

SHORT = {"dimension": 10, "budget": "100D", "centre_bias": False}

PULLED = """
import numpy as np

def search(f, bounds, budget, rng, pull=1.0):
    low, high = bounds.T
    best, lowest = rng.uniform(low, high), np.inf
    while True:
        width = 0.2 * (high - low) * 1e-3 ** (f.evaluations / budget)
        points = np.clip(rng.normal(best, width, (20, len(low))), low, high)
        points[0] = pull * best
        values = f(points)
        if values.min() < lowest:
            best, lowest = points[values.argmin()], values.min()

def pulled(f, bounds, budget, rng):
    search(f, bounds, budget, rng, pull=0.5)
"""


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(PULLED)
    return tmp_path / "mine.py"


def stored(atlas):
    query = "SELECT algorithm, max(budget), count(*) FROM runs GROUP BY ALL ORDER BY ALL"
    return atlas.sql(query).rows()


def test_a_reseeded_jso_ties_with_jso_and_only_it_is_run(atlas):
    result = atlas.benchmark("jSO", "cec2022", **SHORT)
    assert stored(atlas) == [("jSO", 1000, 12 * 30)]
    assert result.ranking.height == 21
    wins = {rival: tuple(counts) for rival, *counts, _ in result.wins.iter_rows()}
    assert wins["jSO (reference)"] == (0, 12, 0)
    assert wins["random-search"][2] == 0
    assert "official cec2022 score" in result.text


@pytest.mark.slow
def test_a_planted_pull_is_caught_and_de_is_cleared(atlas, mine):
    entries = [f"{mine}:pulled", f"Plain={mine}:search", "DE"]
    result = atlas.benchmark(entries, "cec2022", dimension=10, budget=10_000, runs=2)
    verdicts = dict(result.centre_bias.select("algorithm", "verdict").iter_rows())
    assert verdicts == {"mine.py:pulled": "biased", "Plain": "none", "DE": "none"}
    assert "mine.py:pulled has a centre bias" in result.text
    assert "baselines-cec2022-1000d" in result.text
    assert "first 2 of each" in " ".join(result.text.split())


def test_rivals_are_run_at_a_budget_that_is_not_shipped_after_the_cost_is_stated(atlas, capsys):
    def sample(f, bounds, budget, rng):
        f(rng.uniform(*bounds.T, (budget, len(bounds))))

    terms = SHORT | {"budget": 700, "runs": 3, "against": "DE"}
    result = atlas.benchmark(sample, "cec2022", **terms)
    assert "36 runs of at most 2.5e+04 evaluations in all" in capsys.readouterr().err
    assert stored(atlas) == [("DE", 700, 36), ("sample", 700, 36)]
    assert sorted(result.ranking["algorithm"]) == ["DE", "sample"]


@pytest.mark.slow
def test_a_later_benchmark_loses_no_runs_and_shows_only_its_own(atlas):
    atlas.benchmark({"First": "DE"}, "cec2022", runs=3, against="PSO", **SHORT)
    later = atlas.benchmark({"Second": "DE"}, "cec2022", runs=2, against="PSO", **SHORT)
    assert sorted(later.ranking["algorithm"]) == ["PSO", "Second"]
    fewer = atlas.benchmark({"First": "DE"}, "cec2022", runs=2, against="PSO", **SHORT)
    assert set(fewer.run_statistics.filter(algorithm="First")["runs"]) == {2}
    assert stored(atlas) == [("First", 1000, 36), ("Second", 1000, 24)]
    atlas.remove("benchmark", "First")
    atlas.benchmark({"First": "DE"}, "cec2022", runs=1, against="PSO", **SHORT)
    assert stored(atlas) == [("First", 1000, 12), ("Second", 1000, 24)]


@pytest.mark.slow
def test_official_runs_are_not_replaced_by_a_trial(atlas):
    atlas.benchmark("DE", "cec2022", dimension=10, runs=1, against="jSO", centre_bias=False)
    with pytest.raises(InputError, match="--collection benchmark-short"):
        atlas.benchmark("DE", "cec2022", runs=1, **SHORT)
    assert stored(atlas) == [("DE", 200_000, 12)]


@pytest.mark.slow
def test_the_instances_of_bbob_are_pooled_on_both_sides(atlas):
    result = atlas.benchmark({"Mine": "DE"}, "bbob", against="DE", **SHORT | {"dimension": 2})
    assert result.run_statistics["runs"].to_list() == [15] * 48


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"optimizers": []}, "no optimiser"),
        ({"optimizers": 3}, "3 is not an optimiser"),
        ({"optimizers": ["A=DE", "A=PSO"]}, "Two optimisers are named A"),
        ({"against": "jso"}, "Unknown algorithm 'jso'.*jSO"),
        ({"suite": "cec2023"}, "Unknown suite"),
        ({"dimension": 7}, "cec2022"),
        ({"budget": "lots"}, "budget"),
        ({"collection": "baselines-cec2022"}, "kept for the shipped runs"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_stored(atlas, arguments, message):
    with pytest.raises(InputError, match=message):
        atlas.benchmark(**{"optimizers": "DE", "suite": "cec2022"} | arguments)
    assert atlas.sql("FROM studies").is_empty()


def test_ingested_results_are_placed_and_an_unknown_or_unequal_budget_is_said_first(atlas):
    rows = [("Mine", f, 10, run, 0.0) for f in range(1, 13) for run in (1, 2, 3)]
    columns = ["algorithm", "function", "dimension", "run", "error"]
    for budget, caution in ((None, "state no budget"), (5000, "Budgets differ")):
        name = f"mine-{budget}"
        frame = pl.DataFrame(rows, columns, orient="row")
        atlas.ingest(frame, suite="cec2022", collection=name, budget=budget)
        text = atlas.compare(name, others="baselines-cec2022-100d", focus="Mine").text
        assert text.index(caution) < text.index("Mine takes place 1 of 21")


def test_the_sentences_follow_from_a_worked_field(field):
    # CEC 2022's F1 is unimodal and F6 hybrid. Mine has the ranks 1 and 3, A 2 and 1, B 3 and 2.
    errors = {"Mine": (1, 90), "A": (2, 7), "B": (3, 8)}
    problems = "cec2022_f1_d10", "cec2022_f6_d10"
    runs = {
        name: {p: [e] for p, e in zip(problems, own, strict=True)} for name, own in errors.items()
    }
    lines = placement_lines(Analysis(field(runs)).standings, {n: n for n in errors}, "Mine")
    assert lines[0] == (
        "Mine takes place 2 of 3, with a mean rank of 2.00 over 2 problems. A leads with 1.50."
    )
    assert lines[-3:] == [
        "By the signed-rank test over all problems, it is not significantly different from A "
        "and B.",
        "It is weakest on the hybrid functions (mean rank 3.0), and strongest on the unimodal "
        "ones (1.0).",
        "On cec2022_f6_d10 it has rank 3: its mean error is 9.000e+01, and that of A is 7.000e+00.",
    ]


def test_the_factor_of_a_centre_bias_is_a_geometric_mean_with_solved_runs_at_the_threshold():
    # The ratios are 10 and 1,000 on p, and 1 and 1 on q: the mean of their logarithms is 1. Only
    # p varies, with a standard error of 1, which is 1/2 in the mean over both functions.
    runs = pl.DataFrame(
        {
            "algorithm": "A",
            "budget": 100,
            "problem": ["p", "p", "q", "q"],
            "centred_error": [1.0, 0.0, 0.0, math.inf],
            "moved_error": [10.0, 1e-5, 1e-9, math.inf],
        }
    )
    row = centre_bias(runs).row(0, named=True)
    np.testing.assert_allclose(
        [row[c] for c in ("factor", "low", "high")], 10 ** np.r_[1, 0.02, 1.98]
    )
    assert row["verdict"] == "none"
