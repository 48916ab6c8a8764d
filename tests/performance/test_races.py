"""The schemes of CEC 2024 to 2026, against examples worked by hand and the 2024 field."""

import io
import zipfile
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from scipy.io import loadmat

from cecatlas.analytics.performance.overview import ranking_order
from cecatlas.analytics.performance.races import accuracy_points, speed_points, u_points
from cecatlas.analytics.performance.results import Results


def steps(drops, initial=None):
    """1,000 errors that start at 100 and fall to drops[k] at checkpoint k."""
    errors = np.full(1000, 100.0)
    for checkpoint, error in drops.items():
        errors[checkpoint - 1 :] = error
    return errors if initial is None else np.r_[initial, errors]


def results_of(suite, functions):
    """Results from {function: {algorithm: [each run's errors]}}."""
    names = {function: f"{suite}_f{function}_d30" for function in functions}
    checkpoints = pl.concat(
        pl.DataFrame({"error": np.ravel(runs)}).with_columns(
            algorithm=pl.lit(algorithm),
            problem=pl.lit(names[function]),
            run=pl.int_range(pl.len()) // len(runs[0]) + 1,
            checkpoint=pl.int_range(pl.len()) % len(runs[0]) + 1,
            final=pl.int_range(pl.len()) % len(runs[0]) == len(runs[0]) - 1,
        )
        for function, entrants in functions.items()
        for algorithm, runs in entrants.items()
    )
    problems = pl.DataFrame({"problem": names.values(), "function": list(names)})
    problems = problems.with_columns(suite=pl.lit(suite), dimension=30)
    return Results(checkpoints.filter("final"), checkpoints, problems=problems)


def parts(tables, scheme):
    scores = tables["scores"].filter(scheme=scheme).select("algorithm", value="score")
    rows = pl.concat(
        [scores.with_columns(part=pl.lit("score")), tables["score_parts"]], how="diagonal"
    )
    return {
        part: dict(own["algorithm", "value"].rows())
        for (part,), own in rows.partition_by("part", as_dict=True).items()
    }


@pytest.mark.parametrize("suite", ["cec2024", "cec2025"])
@pytest.mark.parametrize("initial", [None, 500.0])
def test_the_u_score_of_an_example_with_ties(analyse, suite, initial):
    # The final errors are 0, 4, 1 and 2, 1, 10, so the target is 3. In order, with their points:
    # P1 and Q1 reach it at checkpoint 10 (5.5 each), and Q2 at 999 (4). P3 reaches it only at
    # the last, so it follows by final error (3), before P2 (2) and Q3 (1).
    first = {
        "P": [steps(d, initial) for d in ({10: 3, 20: 1e-9}, {1: 4}, {1000: 1})],
        "Q": [steps(d) for d in ({10: 2}, {999: 1}, {5: 10})],
    }
    # The target is 50. Three runs tie at checkpoint 7 (5 each), and three at the end (2 each).
    second = {
        "P": [steps(d, initial) for d in ({7: 0}, {}, {})],
        "Q": [steps(d) for d in ({7: 0}, {7: 0}, {})],
    }
    # All tie (3.5 each).
    third = {"P": [steps({3: 0.1}, initial)] * 3, "Q": [steps({3: 0.1})] * 3}
    tables = analyse(results_of(suite, {1: first, 2: second, 3: third}), "scores")
    assert parts(tables, "cec2024") == {
        "score": {"P": (10.5 - 6) + (9 - 6) + 4.5, "Q": (10.5 - 6) + (12 - 6) + 4.5},
        "rank_sum": {"P": 1.5 + 2 + 1.5, "Q": 1.5 + 1 + 1.5},
    }
    assert "3 of its 29 problems" in tables["analysis_notes"]["message"].item()


def test_the_u_score_of_the_2025_reports_example(analyse):
    ranks = {"A1": [12, 10, 8, 4], "A2": [11, 9, 6, 3], "A3": [7, 5, 2, 1]}
    runs = {
        name: [steps({100 - rank: 0} if rank > 6 else {1: 90 - rank}) for rank in own]
        for name, own in ranks.items()
    }
    scores = parts(analyse(results_of("cec2025", {1: runs}), "scores"), "cec2024")["score"]
    assert scores == {"A1": 24, "A2": 19, "A3": 5}


def test_the_2026_score_of_an_example_with_ties(analyse):
    runs = {
        "P": [steps({10: 5, 50: 1e-9}, 200), steps({20: 5}, 200)],
        "Q": [steps({20: 4, 40: 0}, 200), steps({5: 7}, 200)],
    }
    # pair    higher final   reached at   accuracy   speed
    # P1 P2   5              10, 20       P1         P1
    # P1 Q1   0              50, 40       tie        Q1
    # P1 Q2   7              10, 5        P1         Q2
    # P2 Q1   5              20, 20       Q1         tie
    # P2 Q2   7              20, 5        P2         Q2
    # Q1 Q2   7              20, 5        Q1         Q2
    assert parts(analyse(results_of("cec2026", {1: runs}), "scores"), "cec2026") == {
        "score": {"P": 5, "Q": 7},
        "accuracy": {"P": 3.5, "Q": 2.5},
        "speed": {"P": 1.5, "Q": 4.5},
    }


@pytest.mark.parametrize(
    ("initial", "speed"), [(200, {"P": 1, "Q": 0}), (None, {"P": 0.5, "Q": 0.5})]
)
def test_the_initial_row_counts_in_2026_only_if_all_have_one(analyse, initial, speed):
    runs = {"P": [steps({}, 100)], "Q": [steps({}, initial)]}
    assert parts(analyse(results_of("cec2026", {1: runs}), "scores"), "cec2026")["speed"] == speed


@pytest.mark.parametrize("seed", range(5))
def test_2026_points_equal_those_of_each_pair_and_add_up(seed):
    rng = np.random.default_rng(seed)
    errors = rng.choice([0, 1, 2, 3, 5, 8, 8, 8, 9, np.inf], (17, 6))
    errors[:12] = np.minimum.accumulate(errors[:12], axis=1)  # The other runs also get worse.
    expected = np.zeros((2, 17))
    for i, j in combinations(range(17), 2):
        finals = errors[i, -1], errors[j, -1]
        arrivals = [np.flatnonzero(errors[run] <= max(finals))[0] for run in (i, j)]
        for points, (own, other) in zip(expected, (finals, arrivals), strict=True):
            share = 0.5 if own == other else float(own < other)
            points[[i, j]] += share, 1 - share
    found = np.array([accuracy_points(errors), speed_points(errors)])
    assert found.tolist() == expected.tolist()
    assert found.sum() == 17 * 16


@pytest.mark.parametrize("scheme", ["cec2024", "cec2026"])
def test_runs_that_cannot_be_compared_row_by_row_get_no_score(analyse, scheme):
    short = results_of(scheme, {1: {"P": [steps({})], "Q": [steps({})[:14]]}})
    shifted = results_of(scheme, {1: {"P": [steps({})], "Q": [steps({})]}})
    step = pl.col("algorithm").replace_strict({"P": 300, "Q": 100})
    shifted.checkpoints = shifted.checkpoints.with_columns(evaluations=step * pl.col("checkpoint"))
    for results, cause in ((short, "Not 1,000 checkpoints"), (shifted, "different evaluations")):
        tables = analyse(results, "scores")
        assert set(tables["scores"]["scheme"]) == {"mean_rank"}
        assert cause in tables["analysis_notes"].filter(kind="withheld")["message"].item()


# Each entrant's file for a function, and the rows that are its 1,000 checkpoints.
FIELD_2024 = {
    "L-SRTDE": ("L-SRTDE/L-SRTDE_F{new}_D30.txt", slice(1000)),
    "RDE": ("RDE/RDE_F{new}_Min_EV.mat", slice(None)),
    "BlockEA": ("BlockEA/BlockEA_F{new}_Min_EV.mat", slice(None)),
    "mLSHADE_LR": ("mLSHADE_LR/mLSAHDE_LR_F#{old}_D#30.dat", slice(None)),
    "jSOa": ("jSOa/jSOa_D30_S{old}.txt", slice(None)),
    "IEACOP": ("IEACOP/#1570992402_F{new}_Min_EV.mat", slice(None)),
}


def entrants_runs(archive, algorithm, function, as_organisers=False):
    name, rows = FIELD_2024[algorithm]
    old = function + (function > 1 and not (as_organisers and algorithm == "mLSHADE_LR"))
    if as_organisers:
        rows = slice(1, 1001) if algorithm == "BlockEA" else slice(1000)
    data = archive.read("BC-SOPs/" + name.format(new=function, old=old))
    if name.endswith(".mat"):
        matrix = max(loadmat(io.BytesIO(data)).values(), key=np.size)
    else:
        matrix = np.loadtxt(io.BytesIO(data.replace(b",", b" ")))
    return (matrix.T if len(matrix) == 25 else matrix)[rows].T.astype(float)


@pytest.mark.slow
def test_the_2024_field_gets_its_scores_once_its_functions_are_aligned(shared, analyse):
    with zipfile.ZipFile(shared / "results/cec2024-official/cec2024-official.zip") as archive:
        functions = {
            function: {name: entrants_runs(archive, name, function) for name in FIELD_2024}
            for function in range(1, 30)
        }
    tables = analyse(results_of("cec2024", functions), "ranks", "scores")
    found = parts(tables, "cec2024")
    assert [found["score"][name] for name in FIELD_2024] == [
        *(67876.5, 62532.5, 40623, 42210, 33902.5, 24730.5)
    ]
    assert [found["rank_sum"][name] for name in FIELD_2024] == [62, 67, 110, 105, 128, 137]
    assert ranking_order(tables)[0] == "cec2024"
    by_2026 = parts(analyse(results_of("cec2026", {5: functions[5]}), "scores"), "cec2026")
    assert sum(by_2026["score"].values()) == 150 * 149


@pytest.mark.slow
def test_the_organisers_reading_of_2024_gives_the_six_published_scores(shared):
    published = {"BlockEA": 45173, "IEACOP": 30262, "RDE": 56875, "mLSHADE_LR": 43218}
    published |= {"L-SRTDE": 61689, "jSOa": 34658}
    scores = np.zeros(6)
    with zipfile.ZipFile(shared / "results/cec2024-official/cec2024-official.zip") as archive:
        for function in range(1, 30):
            runs = np.concatenate([entrants_runs(archive, a, function, True) for a in published])
            points = u_points(np.where(runs < 1e-8, 0, runs))
            # Their script sorts the runs, so a tie goes to the entrant that is listed first.
            in_order = 150 - np.argsort(np.argsort(-points, kind="stable"))
            scores += in_order.reshape(6, 25).sum(axis=1) - 25 * 26 / 2
    assert scores.tolist() == list(published.values())
