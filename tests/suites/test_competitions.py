"""CEC 2024 to 2026, from the problems to the files that are handed in."""

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from scipy.io import loadmat

from cecatlas.transforms.complexity import timings
from cecatlas.transforms.optimizers.apart import Contender
from cecatlas.transforms.readers import Options, frames, read_results
from cecatlas.transforms.submission import result_files
from cecatlas.transforms.suites import find_suite, problem
from cecatlas.transforms.timing_loop import timing_loop


@pytest.mark.parametrize("suite", ["cec2024", "cec2025", "cec2026"])
@pytest.mark.parametrize(("number", "in_2017"), [(1, 1), (2, 3), (29, 30)])
def test_the_functions_are_those_of_2017_without_f2(suite, number, in_2017):
    ours, original = problem(suite, number, 30), problem("cec2017", in_2017, 30)
    X = np.random.default_rng(0).uniform(-100, 100, (3, 30))
    assert_array_equal(ours(X), original(X))
    assert ours.optimum_value == 100 * in_2017
    assert ours.info.function_group == original.info.function_group
    assert (ours.info.budget, find_suite(suite).rules.runs) == (300_000, 25)


def test_runs_are_recorded_every_ten_d_evaluations():
    every = tuple(range(300, 300_001, 300))
    assert find_suite("cec2024").rules.checkpoints(30, 300_000) == every
    assert find_suite("cec2026").rules.checkpoints(30, 300_000) == (1, *every)


def recorded(functions, rows):
    """Three runs on each function, whose errors fall to 1e-9, 2e-9 and 3e-9."""
    grid = np.meshgrid(functions, [1, 2, 3], np.arange(1, rows + 1), indexing="ij")
    points = pl.DataFrame(np.reshape(grid, (3, -1)).T, ["function", "run", "checkpoint"])
    error = (rows - pl.col("checkpoint")) * pl.col("function") + pl.col("run") * 1e-9
    return points.with_columns(dimension=30, variant=None, budget=300_000, error=error)


@pytest.mark.parametrize(
    ("suite", "rows", "name", "last"),
    [
        ("cec2024", 1000, "My-DE_F3_Min_EV.mat", [1e-9, 2e-9, 3e-9]),
        ("cec2025", 1001, "My-DE_F3_Min_EV.mat", [1e-9, 2e-9, 3e-9]),
        ("cec2026", 1001, "My-DE_CEC26_SOP_F3.txt", [0, 0, 0]),
    ],
)
def test_each_years_files_have_its_form_and_read_back(tmp_path, suite, rows, name, last):
    for path, content in result_files("My-DE", suite, recorded([1, 3], rows)).items():
        (tmp_path / path).write_bytes(content)
    file = tmp_path / name
    matrix = loadmat(file)["Min_EV"] if name.endswith(".mat") else np.loadtxt(file)
    assert matrix.shape == (rows, 3)
    assert matrix[-1] == pytest.approx(last, rel=1e-15, abs=0)

    reading = read_results([tmp_path], suite, Options())
    back = frames.checkpoints_frame(reading.results, reading.suite)
    back = back.filter(algorithm="My-DE", problem=f"{suite}_f3_d30", run=2)
    assert back["error"].to_list() == matrix[:, 1].tolist()
    initial = [None] * (rows - 1000)
    assert back["evaluations"].to_list() == [*initial, *range(300, 300_001, 300)]


def test_the_complexity_since_2024_is_relative_to_the_evaluations(tmp_path):
    # Python's own writes are thrown away in a timed run.
    (tmp_path / "counting.py").write_text(
        "import os, numpy as np\n"
        "def search(f, bounds, budget, rng):\n"
        "    os.system(f'echo {budget} >> {__file__}.log')\n"
        "    f(np.zeros((100, len(bounds))))\n"
    )
    row = timings(Contender("mine", f"{tmp_path}/counting.py:search", {}), "cec2026", 30)
    assert list(row) == ["dimension", "T1", "T2", "(T2-T1)/T1"]
    # The first run warms up.
    assert (tmp_path / "counting.py.log").read_text().split() == ["10000"] * (1 + 29)
    assert row["(T2-T1)/T1"] == pytest.approx(row["T2"] / row["T1"] - 1)


def test_only_the_loop_of_2014_starts_anew_in_each_turn():
    # A turn takes x to x / (x + 2).
    assert timing_loop(2, True) == pytest.approx(1.55 / 3.55 + 2.55 / 4.55)
    assert timing_loop(2, False) == pytest.approx(0.55 / 2.55 + 0.55 / 5.65)
    years = ("cec2014", "cec2017", "cec2020", "cec2022")
    assert [year for year in years if find_suite(year).rules.timing.loop_restarts] == ["cec2014"]
