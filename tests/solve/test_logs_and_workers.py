"""`solve` takes no other function's log, and its workers give the run of one process."""

# ruff: noqa: NPY002

import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from cecatlas import InputError, solve

BOX = [(-5, 5)] * 2


class Diverged(Exception):
    pass


def misfit(x, centre):
    return float(((x - centre) ** 2).sum())


def values_in(log):
    return sorted(np.loadtxt(log, delimiter=",", skiprows=1, ndmin=2)[:, -1])


@pytest.fixture
def log(tmp_path):
    return tmp_path / "fit.csv"


@pytest.mark.parametrize("rows", [None, 20], ids=["whole", "cut short"])
def test_the_log_of_another_function_is_refused_and_kept(log, rows):
    solve(partial(misfit, centre=1), BOX, 300, log=log)
    log.write_text(before := "".join(log.read_text().splitlines(keepends=True)[:rows]))
    with pytest.raises(InputError, match="log of another function") as caught:
        solve(partial(misfit, centre=-3), BOX, 300, log=log)
    assert (caught.value.result.x, log.read_text()) == (None, before)


def test_a_noisy_function_resumes_when_it_is_said_to_be_so(log):
    def noise(x):
        return np.random.normal()

    first = solve(noise, BOX, 40, log=log)
    with pytest.raises(InputError, match="noisy=True"):
        solve(noise, BOX, 40, log=log)
    again = solve(noise, BOX, 40, log=log, noisy=True)
    assert (again.fun, again.from_log, first.from_log) == (first.fun, first.nfev, 0)


def test_a_log_in_use_is_refused_under_any_of_its_names(log):
    (link := log.with_name("link.csv")).symlink_to(log)

    def cost(x):
        with pytest.raises(InputError, match="in use by another run"):
            solve(cost, BOX, 5, log=link)
        return 1.0

    assert solve(cost, BOX, 5, log=log).nfev == len(values_in(log)) > 1


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("workers", [1, 2])
def test_a_function_learns_the_number_of_its_evaluation(log, workers, batch):
    def case(x, evaluation):
        return evaluation * 1.0

    count = solve(case, BOX, 30, log=log, workers=workers, batch=batch).nfev
    assert values_in(log) == list(range(1, count + 1))
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:2]))
    assert solve(case, BOX, 30, log=log, workers=workers, batch=batch).from_log == 1
    assert values_in(log) == list(range(1, count + 1))


def test_a_function_with_state_is_refused_before_any_value_is_spoiled(log):
    rng = np.random.default_rng(0)
    with pytest.raises(InputError, match="changes a variable from call to call"):
        solve(lambda x: rng.normal(), BOX, 60, workers=2, log=log)
    assert values_in(log) == sorted(np.random.default_rng(0).normal(size=2))


def test_noise_from_a_global_generator_needs_a_seed_or_a_word(log):
    def seeded(x, evaluation):
        np.random.seed(evaluation)
        return np.random.normal()

    assert solve(seeded, BOX, 30, workers=2).fun == solve(seeded, BOX, 30).fun
    with pytest.raises(InputError, match="draws noise from a global generator"):
        solve(lambda x: np.random.normal(), BOX, 30, workers=2)
    result = solve(lambda x: np.random.normal(), BOX, 30, workers=2, noisy=True, log=log)
    assert len(set(values_in(log))) == result.nfev


def test_a_function_may_load_something_on_its_first_call():
    model = {}

    def cost(x):
        return misfit(x, model.setdefault("centre", 2))

    assert solve(cost, BOX, 100, workers=2).x == pytest.approx([2, 2], abs=1e-4)


def test_a_workers_exception_reaches_the_caller_with_the_best_point():
    def cost(x, evaluation):
        if evaluation == 5:
            raise Diverged("mine")
        return -evaluation

    with pytest.raises(Diverged, match="mine") as caught:
        solve(cost, BOX, 100, workers=2)
    assert caught.value.result.fun <= -4


@pytest.mark.slow
def test_the_command_keeps_prints_out_of_its_result_and_counts_the_log(cli, tmp_path):
    Path(tmp_path, "mine.py").write_text(
        "import os\ndef cost(x):\n    os.system('echo C'); print('Python'); return x @ x"
    )
    words = "solve", "mine.py:cost", "--bounds", -1, 1, "--dimension", 2, "--budget", 9
    assert json.loads(cli(*words, "--log", "run.csv", "--format", "json"))["from_log"] == 0
    assert "of their values came from the log" in cli(*words, "--log", "run.csv")
