"""What `solve` promises for costly functions."""

import json
import math
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import cecatlas
from cecatlas import InputError, solve

BOX = [(-2.0, 2.0)] * 3


def valley(x):
    return float((100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum())


def fragile(seen, last=math.inf, error=KeyboardInterrupt):
    def cost(x):
        if len(seen) >= last:
            raise error
        seen.append(tuple(x))
        return math.nan if x[0] < -1.5 else valley(x)

    return cost


def command(folder, *arguments):
    words = [Path(sys.executable).with_name("cecatlas"), "solve", *arguments]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)


def test_it_finds_the_known_minimum_and_says_what_it_ran():
    seen = []
    result = solve(fragile(seen), BOX, budget=3000, seed=1)
    assert result.x == pytest.approx([1, 1, 1], abs=1e-3)
    assert result.nfev == len(seen) == len(set(seen)) <= 3000
    assert sum(stage.evaluations for stage in result.stages) == 3000
    assert result.fun == min(stage.best for stage in result.stages)
    assert {"L-BFGS", "CMA-ES"} < {stage.method for stage in result.stages}


def test_sides_may_differ_by_orders_of_magnitude():
    best = np.array([3e-7, 0.3, 3e8])
    box = [(0, 1e-6), (0, 1), (0, 1e9)]
    result = solve(lambda x: ((x / best - 1) ** 2).sum(), box, budget=300)
    assert result.x == pytest.approx(best, rel=1e-4)


def test_x0_is_evaluated_first_and_leads_to_a_narrow_well():
    seen, well = [], np.array([1.5, -1.5, 1.5])

    def cost(x):
        seen.append(x)
        return min(1 + x @ x, 1e3 * ((x - well) ** 2).sum())

    assert solve(cost, BOX, 300, x0=well + 0.01).fun < 1e-6
    assert seen[0].tolist() == (well + 0.01).tolist()


@pytest.mark.parametrize("budget, step", [(60, 1), (1500, 97)])
def test_a_run_stopped_anywhere_resumes_to_the_same_result_and_pays_once(tmp_path, budget, step):
    whole_run = []
    unbroken = solve(fragile(whole_run), BOX, budget)
    for last in range(0, len(whole_run), step):
        seen, log = [], tmp_path / f"{last}.csv"
        with pytest.raises(KeyboardInterrupt):
            solve(fragile(seen, last), BOX, budget, log=log)
        resumed = solve(fragile(seen), BOX, budget, log=log)
        if last:  # The log's best point is checked.
            assert seen.pop(last) in seen[:last]
        assert (seen, resumed.from_log) == (whole_run, last)
        assert (resumed.fun, resumed.x.tolist()) == (unbroken.fun, unbroken.x.tolist())


def test_a_log_cut_at_any_byte_is_mended(tmp_path):
    log = tmp_path / "log.csv"
    solve(valley, BOX, 20, log=log)
    whole = log.read_bytes()
    assert whole.startswith(b"x1,x2,x3,value of valley\n")
    for size in range(200):
        log.write_bytes(whole[:size])
        solve(valley, BOX, 20, log=log)
        assert log.read_bytes() == whole


@pytest.mark.parametrize(
    "change", [{"seed": 5}, {"budget": 30}, {"bounds": [(-1, 1)] * 3}, {"bounds": BOX[:2]}], ids=str
)
def test_the_log_of_another_run_is_refused_and_kept(tmp_path, change):
    log, seen, settings = tmp_path / "log.csv", [], {"bounds": BOX, "budget": 200}
    solve(fragile([]), log=log, **settings)
    before = log.read_bytes()
    with pytest.raises(InputError, match=r"another run|not a log of cost"):
        solve(fragile(seen), log=log, **settings | change)
    assert (log.read_bytes(), seen) == (before, [])


@pytest.mark.parametrize("text", ["my notes", "a,b\n1,2\n", "x1,x2,x3,value of other\n"])
def test_a_file_that_is_no_log_of_this_function_is_left_alone(tmp_path, text):
    (log := tmp_path / "notes.csv").write_text(text)
    with pytest.raises(InputError, match="not a log of valley"):
        solve(valley, BOX, 20, log=log)
    assert log.read_text() == text


def test_an_exception_carries_the_best_point():
    seen, error = [], ZeroDivisionError("mine")
    with pytest.raises(ZeroDivisionError) as caught:
        solve(fragile(seen, 7, error), BOX, 500)
    best = min((x for x in seen if x[0] >= -1.5), key=lambda x: valley(np.array(x)))
    assert caught.value is error
    assert (tuple(error.result.x), error.result.nfev) == (best, 7)


def test_batches_give_the_same_run():
    batched = solve(lambda points: [valley(x) for x in points], BOX, 200, batch=True)
    assert batched.x.tolist() == solve(valley, BOX, 200).x.tolist()


@pytest.mark.slow
def test_workers_give_the_same_run_in_other_processes():
    parent = os.getpid()

    def elsewhere(x):
        assert os.getpid() != parent
        return float(x @ x)

    alone = solve(lambda x: float(x @ x), BOX, 100)
    assert solve(elsewhere, BOX, 100, workers=2).x.tolist() == alone.x.tolist()


@pytest.mark.parametrize("value", [2, np.float32(2), [2.0], np.array([[2]]), Fraction(2)], ids=repr)
def test_a_number_may_come_in_any_wrapping(value):
    assert solve(lambda x: value, BOX, 5).fun == 2


@pytest.mark.parametrize("value", [None, "2", (1, 2), 1j], ids=repr)
def test_what_is_no_number_is_refused(value):
    with pytest.raises(InputError, match="must return one real number"):
        solve(lambda x: value, BOX, 5)


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"x0": [0, 0]}, "x0 must be 3 numbers"),
        ({"x0": [0, 3, 0]}, r"x0\[1\] is 3.0, outside"),
        ({"workers": 0}, "workers must be"),
        ({"budget": 0}, "budget must be"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        solve(valley, BOX, **settings)


def test_a_problem_of_a_suite_is_solved_as_by_minimize():
    f = cecatlas.problem("cec2022", 1, 10)
    assert solve(f, f.bounds, 500).fun == cecatlas.minimize(f, f.bounds, "auto", 500).fun


@pytest.mark.slow
def test_the_command_survives_a_real_kill_and_names_a_failing_line(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os\n"
        "calls = []\n"
        "def cost(x):\n"
        "    calls.append(x)\n"
        "    if len(calls) == 200: os.kill(os.getpid(), 9)\n"
        "    return sum((x - 0.5) ** 2)\n"
        "def broken(x):\n"
        "    calls.append(x)\n"
        "    return 1 / (3 - len(calls))\n"
    )
    box = ["--bounds", "-1", "1", "--dimension", "3", "--budget", "300"]
    words = ["mine.py:cost", *box, "--log", "run.csv", "--format", "json"]
    assert command(tmp_path, *words).returncode == -9
    assert len((tmp_path / "run.csv").read_text().splitlines()) == 200
    unbroken = solve(lambda x: sum((x - 0.5) ** 2), [(-1, 1)] * 3, 300)
    assert json.loads(command(tmp_path, *words).stdout)["x"] == unbroken.x.tolist()

    failed = command(tmp_path, "mine.py:broken", *box)
    assert failed.returncode == 1
    assert "Best value: 0.5\n" in failed.stdout
    assert "ZeroDivisionError" in failed.stderr
    assert "mine.py at line 9" in failed.stderr
