"""`evaluate` gives a candidate's right score or a readable failure, and none spoils another."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import ioh
import numpy as np
import pytest

from cecatlas import InputError, evaluate, problem

HEAD = """\
import numpy as np
class Candidate:
    def __init__(self, budget=10, dim=10):
        self.budget, self.dim = budget, dim
    def __call__(self, func):
"""
SOUND = HEAD + "        for _ in range(self.budget): func(np.random.uniform(-5, 5, self.dim))\n"
quick = partial(evaluate, dimension=2, budget=50, functions=[1, 8], instances=[1], timeout=60)


def by_ioh(function, instance, points, budget):
    """The area by its definition, from the errors that IOHexperimenter gives."""
    f, area = ioh.get_problem(function, instance, len(points[0])), 0
    for k in range(budget):
        if k < len(points):
            f(points[k])
        error = min(max(f.state.current_best.y - f.optimum.y, 1e-8), 100)
        area += (2 - math.log10(error)) / 10
    return area / budget, f.state.current_best.y - f.optimum.y


@pytest.mark.parametrize(("reach", "clip"), [(5, True), (9, False)])
def test_the_score_is_that_of_ioh_for_the_same_points(reach, clip):
    points = np.random.default_rng(0).uniform(-reach, reach, (150, 2))

    def replay(f, bounds, budget, rng):
        f(points[:50])
        for x in points[50:]:
            f(x)

    score = evaluate(replay, "bbob", dimension=2, budget=200, instances=[2, 9], clip=clip)
    expected = {
        f"bbob_f{function}_i{instance}_d2": by_ioh(function, instance, points, 200)
        for function in range(1, 25)
        for instance in (2, 9)
    }
    assert score.aocc == pytest.approx(np.mean([area for area, _ in expected.values()]), abs=1e-9)
    assert score.errors == pytest.approx(
        {k: e for k, (_, e) in expected.items()}, abs=1e-7, rel=1e-9
    )
    assert score.cautions == ["On bbob_f1_i2_d2: It spent 150 of 200 evaluations."]


def test_a_solved_run_keeps_the_full_height():
    optimum = problem("bbob", 1, 2, instance=1).optimum

    def two_steps(f, bounds, budget, rng):
        f([optimum + np.array([0.1, 0]), optimum])

    # The errors are 1e-2 and then 0, so the heights are 0.4, 1, 1 and 1.
    assert quick(two_steps, functions=1, budget=4).aocc == pytest.approx(3.4 / 4)


def test_text_and_its_class_score_alike_with_any_workers_and_in_threads():
    exec(SOUND, names := {})
    forms = [
        SOUND,
        f"```python\n{SOUND}```",
        "\ufeff" + SOUND.replace("\n", "\r\n"),
        names["Candidate"],
    ]
    with ThreadPoolExecutor(2) as threads:
        scores = list(threads.map(partial(quick, workers=1), forms))
    assert scores == [quick(SOUND, workers=2)] * 4
    assert 0 < scores[0].aocc != quick(SOUND, seed=1).aocc


def test_options_names_and_built_in_optimisers():
    text = SOUND + "def corner(f, bounds, budget, rng, side=0): f(bounds[:, side])\n"
    f = problem("bbob", 1, 2, instance=1)
    error = f([[5, 5]]).item() - f.optimum_value
    assert quick(text, name="corner", options={"side": 1}).errors["bbob_f1_i1_d2"] == error
    assert quick(text) == quick(SOUND)
    assert quick("L-BFGS").errors["bbob_f1_i1_d2"] <= 1e-8
    assert list(evaluate(SOUND, "cec2022", dimension=10, functions=4, budget=5).errors) == [
        "cec2022_f4_d10"
    ]


def test_the_outer_of_two_classes_is_the_candidate():
    text = SOUND + (
        "class Outer:\n    def __init__(self, budget, dim): self.inner = Candidate(1, dim)\n"
        "    def __call__(self, func): self.inner(func)"
    )
    assert "It spent 1 of 50" in quick(text).cautions[0]


FAILURES = {
    "        1 / 0": r"ZeroDivisionError.*<candidate> at line 6.*\nLine 6: 1 / 0",
    "        def (": r"SyntaxError.*at line 6",
    "        import absent": r"ModuleNotFoundError.*at line 6",
    "        while True: pass": r"time limit of 1 s.*at line 6",
    "        pass\nwhile True: pass": r"time limit of 1 s.*at line 7",
    "        import ctypes; ctypes.string_at(0)": r"SIGSEGV.*at line 6",
    "        import sys; sys.exit()": r"sys.exit after 0 of 50",
    "        input()": r"EOFError",
    "        self(func)": r"RecursionError",
    "        pass": "evaluated no point",
    "        func([1, 2, 3])": r"It gave shape \(3,\), in <candidate> at line 6",
    "        func(func.optimum.x)": r"no attribute 'optimum'",
    "        while 1:\n            try: func([0, 0])\n            except: pass": "bare `except",
    "        pass\ndel Candidate": "defines no optimiser",
    "        pass\nclass Other(Candidate): pass\nclass Third(Candidate): pass": "Other and Third",
}


@pytest.mark.parametrize("body", FAILURES, ids=range(len(FAILURES)))
def test_a_failure_is_text_for_the_author_and_comes_in_time(body):
    right, start = quick(SOUND), time.monotonic()
    score = quick(HEAD + body, timeout=1)
    assert time.monotonic() - start < 10
    assert (score.aocc, score.errors) == (0, {})
    with pytest.raises(InputError, match=FAILURES[body]):
        raise InputError(score.failure)
    assert quick(SOUND) == right


def test_no_candidate_spoils_the_next_or_the_caller(capfd):
    right = quick(SOUND)
    spoiler = SOUND + (
        "        import os; print('hello'); open('junk.txt', 'w'); os.chdir('/')\n"
        "        np.random.uniform = lambda *_: np.zeros(2); np.seterr(all='raise')"
    )
    assert quick(spoiler).failure is None
    assert quick(SOUND) == right
    assert (capfd.readouterr().out, list(Path().iterdir())) == ("", [])


def test_no_attribute_of_the_function_leads_to_its_optimum():
    f = problem("bbob", 1, 2, instance=1)
    secrets = [f.optimum_value, *f.optimum.tolist()]

    def snoop(func):
        func([0, 0])
        level = [func]
        for _ in range(4):
            names = ((each, name) for each in level for name in getattr(each, "__dict__", ()))
            level = [getattr(each, name) for each, name in names]
            for each in level:
                if isinstance(each, np.ndarray | np.void | float):
                    numbers = np.frombuffer(np.asarray(each).tobytes(), np.float64)
                    assert not np.isclose(numbers[:, None], secrets).any()

    assert quick(snoop, functions=1).failure is None


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"suite": "nope"}, "Unknown suite"),
        ({"suite": "cec2022", "dimension": 10}, "has no instances"),
        ({"suite": "cec2011", "dimension": 6, "functions": 1, "instances": None}, "not known"),
        ({"functions": [25]}, "bbob_f25"),
        ({"instances": []}, "is empty"),
        ({"timeout": 0}, "timeout must be"),
        ({"budget": 0}, "budget must be"),
    ],
)
def test_the_callers_own_mistakes_are_raised(settings, cause):
    with pytest.raises(InputError, match=cause):
        quick(SOUND, **settings)


@pytest.mark.slow
def test_a_series_with_hangs_and_crashes_gets_all_its_right_scores():
    faults = ["        while True: pass", "        import ctypes; ctypes.string_at(0)"]
    for k in range(200):
        x = k / 40 - 2.5
        if k % 10 == 3:
            assert quick(HEAD + faults[k // 10 % 2], timeout=0.3).failure
            continue
        expected = np.mean([by_ioh(function, 1, [[x, x]], 50)[0] for function in (1, 8)])
        assert quick(f"{HEAD}        func([{x}, {x}])").aocc == pytest.approx(expected, abs=1e-9)


def test_a_failure_is_short_enough_for_a_prompt():
    failure = quick(SOUND + "raise ValueError('x' * 10**6)").failure
    assert len(failure) < 4200 and "ValueError" in failure and "at line" in failure


def test_the_state_has_the_best_point_as_in_ioh():
    def search(func):
        assert func.state.current_best.y == np.inf
        points = [np.full(2, each) for each in (1.0, -2.0, 3.0)]
        values = [func(x) for x in points]
        assert func.state.current_best.y == min(values) and not func.state.final_target_found
        assert (func.state.current_best.x == points[np.argmin(values)]).all()

    assert quick(search).failure is None
