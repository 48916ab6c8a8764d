"""The macros on a few rows whose results are worked out by hand. None needs a warehouse."""

import math

import polars as pl
import pytest

from cecatlas import InputError


def runs(**held):
    """One run of each algorithm on each problem that it has: the letters of a string."""
    rows = [
        (name, problem, float(place))
        for place, (name, problems) in enumerate(held.items(), start=1)
        for problem in problems
    ]
    return pl.DataFrame(rows, ["algorithm", "problem", "error"], orient="row")


@pytest.mark.parametrize(
    ("held", "ranked", "problems"),
    [
        ({"A": "pqrs", "B": "pqrs", "New": "pqr"}, "AB", "pqrs"),
        ({"A": "pqrstu", "B": "pqrstu", "C": "p", "D": "p", "E": "p"}, "AB", "pqrstu"),
        ({"A": "pq", "B": "pq", "C": "pq", "D": "pqrs"}, "ABCD", "pq"),
        ({"A": "pq", "B": "pq", "C": "pq", "D": "rs", "E": "rs"}, "ABC", "pq"),
        ({"A": "pqrs", "B": "pq"}, "AB", "pq"),
        ({"A": "qrstu", "B": "prstu", "C": "pqstu", "D": "p"}, "ABC", "stu"),
        ({"A": "pq", "B": "rs"}, "", ""),
    ],
    ids=["one gap", "many late", "extra", "elsewhere", "two", "scattered", "disjoint"],
)
def test_the_field_keeps_its_problems(new_home, held, ranked, problems):
    ranks = new_home.sql("FROM problem_ranks('mine')", mine=runs(**held))
    assert sorted(ranks["algorithm", "problem"].rows()) == [
        (a, p) for a in ranked for p in problems
    ]


def test_an_entrant_that_is_listed_apart_has_its_problems_and_a_partial_rank(new_home):
    mine = runs(A="pqr", New="q", B="pqr")
    query = "SELECT * EXCLUDE (budget_label) FROM mean_ranks('mine')"
    assert new_home.sql(query, mine=mine).rows() == [
        ("A", 1, 3, 3, 1, None, 2, 0),
        ("B", 2, 3, 3, 2, None, 2, 0),
        ("New", None, 1, 3, None, 2, 2, 0),
    ]


def test_nobody_is_listed_apart_for_lacking_a_withdrawn_problem(new_home):
    mine = runs(A="pqr", B="pqr", C="pr").with_columns(withdrawn=pl.col("problem") == "q")
    found = new_home.sql("FROM mean_ranks('mine')", mine=mine)
    assert found["mean_rank", "problems"].rows() == [(1, 2), (2, 2), (3, 2)]


@pytest.mark.parametrize(
    ("column", "results", "ranks"),
    [
        ("error", [49.1, 49.1 + 6e-14, 49.1 + 2e-8], [1.5, 1.5, 3]),
        ("error", [3, 3 + 9e-9, 3 + 18e-9], [2, 2, 2]),
        ("error", [1e12, 1e12 + 0.5, 1e12 + 9], [1.5, 1.5, 3]),
        ("error", [1e300, math.inf, math.inf], [1, 2.5, 2.5]),
        ("value", [1e-12, 2e-12, 2e-12 * (1 + 1e-15)], [1, 2.5, 2.5]),
    ],
)
def test_results_tie_within_the_threshold_or_within_rounding(new_home, column, results, ranks):
    mine = runs(A="p", B="p", C="p").with_columns(error=pl.lit(None, pl.Float64))
    mine = mine.with_columns(pl.Series(column, results, pl.Float64))
    found = new_home.sql("FROM problem_ranks('mine') ORDER BY algorithm", mine=mine)
    assert found["rank"].to_list() == ranks


@pytest.mark.parametrize(
    "columns", [("budget", "dimension"), ("budget_label",), ("budget_per_dimension",)]
)
def test_budgets_are_never_averaged_together(new_home, columns):
    # A wins with the small budget and B with the large one. Averaged, A would have 5 and B 10.
    rows = [("A", 1000, 8.0), ("B", 1000, 19.0), ("A", 10_000, 2.0), ("B", 10_000, 1.0)]
    mine = pl.DataFrame(rows, ["algorithm", "budget", "error"], orient="row")
    mine = mine.with_columns(problem=pl.lit("p"), dimension=10)
    mine = mine.with_columns(
        budget_per_dimension=pl.col("budget") / 10,
        budget_label=pl.format("{}D", pl.col("budget") // 10),
    )
    needed = mine.select("algorithm", "problem", "error", *columns)
    found = new_home.sql("FROM mean_ranks('mine')", mine=needed)
    assert found["budget_label", "algorithm", "mean_rank"].rows() == [
        ("1000D", "B", 1),
        ("1000D", "A", 2),
        ("100D", "A", 1),
        ("100D", "B", 2),
    ]


@pytest.mark.parametrize(
    ("budgets", "labels"),
    [((100, 100), ["100"]), ((100, 200), ["100", "200"]), ((100, None), ["100"])],
)
def test_collections_share_a_field_if_they_share_a_budget(new_home, budgets, labels):
    parts = [
        runs(A=problem, B=problem).with_columns(collection=pl.lit(problem), budget=budget)
        for problem, budget in zip("pq", budgets, strict=True)
    ]
    mine = pl.concat(parts, how="vertical_relaxed")
    found = new_home.sql("FROM mean_ranks('mine') WHERE algorithm = 'A'", mine=mine)
    assert found["budget_label"].to_list() == labels
    assert found["problems"].sum() == 2


def test_a_run_that_is_given_twice_counts_once(new_home):
    mine = runs(A="p").with_columns(collection=pl.lit("x"), source_hash=pl.lit("h"), run=1)
    query = "SELECT runs FROM statistics_of('mine')"
    assert new_home.sql(query, mine=pl.concat([mine, mine])).item() == 1
    assert new_home.sql(query, mine=pl.concat([mine, mine]).drop("run")).item() == 2


def test_problems_of_one_name_in_two_dimensions_are_refused(new_home):
    mine = runs(A="pp", B="pp").with_columns(dimension=pl.Series([10, 30, 10, 30]))
    with pytest.raises(InputError, match="p has several dimensions"):
        new_home.sql("FROM mean_ranks('mine')", mine=mine)


def test_a_frame_may_number_its_problems_and_have_settings_of_its_own(new_home):
    mine = runs(A="12", B="12", C="123").with_columns(
        pl.col("problem").cast(pl.Int64), settings=pl.lit("F=0.5"), budget=1e4
    )
    lost = mine.head(2).with_columns(algorithm=pl.lit("Lost"), error=math.nan)
    found = new_home.sql("FROM mean_ranks('mine')", mine=pl.concat([mine, lost]))
    assert found["algorithm", "mean_rank", "problems", "unranked_problems"].rows() == [
        ("A", 1, 2, 1),
        ("B", 2, 2, 1),
        ("C", 3, 2, 1),
        ("Lost", None, 0, 1),
    ]


def test_collections_share_an_algorithm_unless_both_have_other_runs_on_a_problem(new_home):
    rows = [
        ("x", "A", "p", "same", 1.0),
        ("y", "A", "p", "same", 1.0),
        ("y", "A", "q", "same", 1.0),
        ("x", "B", "p", "one", 2.0),
        ("y", "B", "p", "other", 3.0),
    ]
    columns = ["collection", "algorithm", "problem", "source_hash", "error"]
    mine = pl.DataFrame(rows, columns, orient="row").with_columns(run=1)
    query = "SELECT algorithm, problem, runs, mean FROM statistics_of('mine') ORDER BY ALL"
    assert new_home.sql(query, mine=mine).rows() == [
        ("A", "p", 1, 1),
        ("A", "q", 1, 1),
        ("B", "p", 1, 2),
        ("B (y)", "p", 1, 3),
    ]


@pytest.mark.parametrize("name", ["given", "runs", "entries", "statistics", "ranks", "Mine"])
def test_a_cte_may_have_any_name(new_home, name):
    query = f"WITH {name} AS (FROM mine0) SELECT algorithm FROM oracle_of('{name}')"
    assert new_home.sql(query, mine0=runs(B="p", A="p")).item() == "B"


@pytest.mark.parametrize(
    ("call", "p"),
    [
        # 1 of the 20 orders of 3 and 3 is as extreme, on each side.
        ("rank_sum_p([1, 2, 3], [4, 5, 6])", 2 / 20),
        ("rank_sum_p([1, NULL, 2, 3, 'nan'::DOUBLE], [4, 5, 6])", 2 / 20),
        ("rank_sum_p([1e-9, 2e-9, 3e-9], [4e-9, 5e-9, 6e-9])", 1),
        ("rank_sum_p([1e-9, 2e-9, 3e-9], [4e-9, 5e-9, 6e-9], threshold := 0)", 2 / 20),
        ("rank_sum_p([], [1])", None),
        ("rank_sum_p(NULL, [1])", None),
        # 1 of the 16 choices of signs.
        ("signed_rank_p([1, 2, 3, 4], [2, 4, 6, 8])", 2 / 16),
        ("signed_rank_p([1, 2, NULL, 3, 4], [2, 4, 9, 6, 8])", 2 / 16),
        ("signed_rank_p([1, 2, 3, 4], [1 + 1e-9, 2 + 2e-9, 3 + 3e-9, 4 + 4e-9])", 1),
        ("signed_rank_p([], [])", None),
    ],
)
def test_p_values(new_home, call, p):
    assert new_home.sql(f"SELECT {call}").item() == pytest.approx(p)


def test_paired_lists_must_have_the_same_length(new_home):
    with pytest.raises(InputError, match="equal length"):
        new_home.sql("SELECT signed_rank_p([1, 2], [1])")
