import numpy as np
import polars as pl
import pytest
from scipy import stats

from cecatlas.analytics.instances.rank_shifts import COMPARISON_BASED, link, rank_shifts
from cecatlas.transforms.optimizers import minimize
from cecatlas.transforms.suites import problem

STUDY = """
[landscapes]
problems = ["cec2022_f[49]_d2"]
samples = 5
[landscapes.levels]
x_translation = [80]
y_scaling = [-2, 3]
[landscapes.rank_shifts]
algorithms = ["DE", "PSO", "CLPSO"]
runs = 2
budget = 600
seed_sets = 2
"""


def test_rank_shift_and_noise_by_hand():
    errors = {
        ("recentred", 0): (1, 2, 3),
        ("recentred", 1): (2, 1, 3),  # Two change by 1.
        ("recentred", 2): (1, 2, 3),
        ("reversed", 0): (3, 2, 1),  # Two change by 2.
        ("solved", 0): (1e-9, 0, 5),  # Two tie, and change by a half.
    }
    rows = [
        ("p", *key, a, float(e))
        for key, row in errors.items()
        for a, e in zip("ABC", row, strict=True)
    ]
    runs = pl.DataFrame(
        rows, ["problem", "instance", "seed_set", "algorithm", "error"], orient="row"
    )
    found = rank_shifts(runs).sort("instance")
    assert found["rank_shift"].to_list() == pytest.approx([4 / 3, 1 / 3])
    assert found["rank_noise"].to_list() == pytest.approx([1 / 3, 1 / 3])


def test_the_link_is_spearmans_and_one_problem_gets_no_interval():
    rng = np.random.default_rng(0)
    moved = rng.integers(0, 9, 60) / 8
    shift = moved + rng.random(60)
    columns = {
        "problem": np.repeat(list("abcdef"), 10),
        "feature_shift": moved,
        "rank_shift": shift,
    }
    shifts = pl.DataFrame(columns | {"rank_noise": 0.5})
    row = link(shifts, rng)
    assert row["correlation"] == pytest.approx(stats.spearmanr(moved, shift).statistic)
    assert 0 < row["excess_low"] < row["excess"] == pytest.approx(shift.mean() - 0.5)
    assert np.isnan(link(shifts.head(10), rng)["excess_low"])


@pytest.mark.parametrize("method", COMPARISON_BASED)
def test_the_control_optimisers_ignore_an_increasing_map_of_y(method):
    f = problem("cec2022", 4, 10)
    plain, cubed = (minimize(g, f.bounds, method, 6000, 1) for g in (f, lambda X: f(X) ** 3))
    assert plain.x.tolist() == cubed.x.tolist()


def test_scaling_y_moves_no_rank_of_the_control(home, run_study):
    run_study(home, STUDY, "rank_shifts")
    read = home.open().read
    assert read("SELECT count(*) FROM instance_runs").item() == 2 * (4 + 2) * 3 * 2
    assert read("SELECT DISTINCT runs, identical_runs FROM rank_shift_controls").rows() == [(8, 8)]
    links = read("FROM rank_shift_links").rows_by_key("transformation", named=True, unique=True)
    assert links["y_scaling"]["rank_shift"] == 0 < links["y_scaling"]["feature_shift"]
    run_study(home, STUDY.partition("[landscapes.rank_shifts]")[0], "rank_shifts")
    assert read("FROM instance_runs").is_empty() and read("FROM rank_shifts").is_empty()
