from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.stats import rankdata

from cecatlas.analytics.performance.settings import AnalysisSettings
from cecatlas.analytics.selection.selectors import MODELS
from cecatlas.analytics.selection.validation import Trial, gap_closed, make_folds, run_trial
from cecatlas.transforms.suites import select

SETTINGS = AnalysisSettings()


def planted(model, shuffle=None, edges=(0.4, 0.65, 0.85)):
    """The first feature names the best of 8 algorithms; two other features are noise."""
    rng = np.random.default_rng(0)
    features = rng.random((400, 3))
    errors = rng.random((400, 8))
    errors[np.arange(400), np.searchsorted(edges, features[:, 0])] = -1
    features[:, 0] = np.exp(20 * features[:, 0])
    features[::7, 2] = np.nan
    ranks = rankdata(
        np.random.default_rng(shuffle).permutation(errors) if shuffle else errors, axis=1
    )
    groups = [f"g{row % 10}" for row in range(400)]
    problems = pl.DataFrame({"problem": map(str, range(400)), "function_group": groups})
    folds = make_folds("leave_group_out", groups, ["s"] * 400)
    return Trial(model, problems, list("ABCDEFGH"), features, ranks, folds, SETTINGS)


@pytest.mark.parametrize("model", MODELS)
def test_a_planted_rule_is_found_and_shuffled_labels_give_nothing(model):
    assert run_trial(planted(model))[0]["low"] > 0.7
    shuffled = [run_trial(planted(model, shuffle))[0] for shuffle in range(1, 6)]
    assert np.mean([score["gap_closed"] for score in shuffled]) < 0.02
    assert sum(score["low"] > 0 for score in shuffled) <= 1


def test_where_the_best_algorithms_tie_only_hindsight_shows_that_nothing_is_gained():
    # Whichever of the tied four leads on the training problems must trail on the others.
    trials = [planted("knn", shuffle, edges=(0.25, 0.5, 0.75)) for shuffle in range(1, 11)]
    means = pl.DataFrame([run_trial(trial)[0] for trial in trials]).mean().row(0, named=True)
    assert means["hindsight_rank"] < means["mean_rank"] < means["single_best_rank"]


@pytest.mark.parametrize("model", MODELS)
def test_nothing_about_held_out_problems_reaches_a_choice(model):
    trial = planted(model)
    trial = replace(trial, folds=trial.folds[:1])
    first, *others = trial.folds[0].test
    features, ranks = trial.features.copy(), trial.ranks.copy()
    features[others[20:]] = -1e9
    ranks[[first, *others]] = np.arange(8, 0, -1)
    _, before = run_trial(trial)
    _, after = run_trial(replace(trial, features=features, ranks=ranks))
    assert before["algorithm", "single_best"][:21].equals(after["algorithm", "single_best"][:21])


@pytest.mark.parametrize("protocol", ["leave_group_out", "leave_suite_out"])
def test_a_recurring_function_never_sits_on_both_sides(protocol):
    problems = select(["cec2011_*", "cec2014_*", "cec2017_*", "cec2020_*", "cec2022_*"])
    folds = make_folds(protocol, [p.function_group for p in problems], [p.suite for p in problems])
    assert sorted(row for fold in folds for row in fold.test) == list(range(len(problems)))
    twins = {"cec2014_f9_d50", "cec2014_f8_d10", "cec2017_f5_d30", "cec2022_f4_d20"}
    for fold in folds:
        train, test = ([problems[row] for row in rows] for rows in (fold.train, fold.test))
        assert not {p.function_group for p in train} & {p.function_group for p in test}
        assert not (twins & {p.key for p in train} and twins & {p.key for p in test})


def test_a_function_of_bbob_is_not_learned_from_when_its_twin_in_cec_is_left_out():
    problems = [*select(["bbob_f*_i1_d10"]), *select(["cec2022_f[1-5]_d10"])]
    labels = [(p.function_group, p.suite, p.base_functions[0]) for p in problems]
    _, fold = make_folds("leave_suite_out", *zip(*labels, strict=True))
    # CEC 2022 F1 to F5 include Rosenbrock's, Rastrigin's and Schaffer's F7 function.
    removed = {*range(1, 25)} - {problems[row].function for row in fold.train}
    assert removed == {3, 4, 8, 9, 15, 17, 18}


def test_one_suite_cannot_be_left_out():
    assert make_folds("leave_suite_out", list("abc"), ["s"] * 3) == []


def test_the_gap_closed_by_hand():
    choices = pl.DataFrame(
        {
            "function_group": list("aab"),
            "rank": [1, 2, 5],
            "single_best_rank": [3, 4, 3],
            "oracle_rank": 1,
        }
    )
    # Group a gains 4 of 5, and group b loses 2 where 2 were to be had.
    assert gap_closed(choices, SETTINGS) == pytest.approx(
        {"gap_closed": 2 / 7, "low": -1, "high": 0.8}
    )
    assert gap_closed(choices.with_columns(single_best_rank=1), SETTINGS)["gap_closed"] is None
