import numpy as np
import pytest


def test_the_oracle_takes_the_lowest_rank_and_shows_ties(field, analyse):
    means = {"C": [1, 1, 0], "B": [2, 1, 0], "A": [3, 5, 0]}
    errors = {a: {p: [e, e] for p, e in zip("pqr", row, strict=True)} for a, row in means.items()}
    tables = analyse(field(errors), "oracle")
    # The mean ranks are 1.5 for C, 1.83 for B and 2.67 for A. By name, each would be picked once.
    assert tables["oracle"].rows() == [
        ("p", "C", 1, 1, ["C"]),
        ("q", "C", 1.5, 2, ["C", "B"]),
        ("r", "C", 2, 3, ["C", "B", "A"]),
    ]
    assert tables["oracle_picks"].rows() == [
        ("A", 0, pytest.approx(1 / 3), 0, 1),
        ("B", 0, pytest.approx(5 / 6), 0, 1),
        ("C", 3, pytest.approx(11 / 6), 1, 1),
    ]
    assert tables["oracle_margins"].row(0) == (3, 3, "C", 1.5, 1.5, 1.5, 1.5)


def test_the_split_oracle_gains_nothing_from_luck_even_on_sorted_runs(field, analyse):
    rng = np.random.default_rng(0)
    errors = {a: {f"p{p}": np.sort(rng.random(10)) for p in range(150)} for a in "ABCDE"}
    margin = analyse(field(errors), "oracle")["oracle_margins"].row(0, named=True)
    assert margin["oracle_rank"] == 1
    assert margin["split_oracle_rank"] == pytest.approx(3, abs=0.25)


def test_single_runs_give_a_reason_instead_of_a_split_oracle_and_intervals(field, analyse):
    tables = analyse(field({"A": {"p": [1]}, "B": {"p": [2]}}), "oracle", "scores")
    assert tables["oracle_margins"]["split_oracle_rank"].item() is None
    assert tables["scores"]["low"].to_list() == [None, None]
    assert tables["analysis_notes"]["topic", "kind"].rows() == [("split_oracle", "withheld")] * 2
