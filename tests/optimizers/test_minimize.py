"""The registry, and what `minimize` makes of its arguments."""

import dataclasses
import gc
import signal
import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import OptimizeResult

from cecatlas.transforms.errors import InputError
from cecatlas.transforms.optimizers import (
    ALGORITHMS,
    MISIR_ALGORITHMS,
    algorithm,
    check_options,
    minimize,
)
from cecatlas.transforms.suites import problem

BOX = [(-1, 1)] * 2


def sphere(x):
    return (x**2).sum(axis=1)


def test_the_registry_holds_table_one_in_order_and_fourteen_of_minionpy():
    assert " ".join(MISIR_ALGORITHMS) == (
        "DE SADE APTS-DE IDE MPADE HMJCDE L-SHADE-cnEpSin HARD-DE CIJADE N-L-SHADE "
        "PSO CLPSO ALC-PSO HCLPSO IILPSO GLPSO EPSO DEPSO TAPSO PSO-sono"
    )
    assert " ".join(a.name for a in ALGORITHMS.values() if a.implementation == "minionpy") == (
        "JADE minionpy:L-SHADE minionpy:jSO j2020 NL-SHADE-RSP minionpy:L-SRTDE AGSK IMODE RDEx "
        "ARRDE SPSO2011 DMS-PSO ABC BIPOP-aCMA-ES"
    )
    assert [ALGORITHMS[name].family for name in MISIR_ALGORITHMS] == ["DE"] * 10 + ["PSO"] * 10


def test_a_record_cannot_be_changed():
    with pytest.raises(dataclasses.FrozenInstanceError):
        algorithm("DE").version = 2
    algorithm("DE").parameters["f"] = 9
    assert algorithm("DE").parameters["f"] == 0.5


def test_listing_and_checking_compile_nothing_and_leave_minionpy_alone():
    code = """
import sys
from cecatlas.transforms.optimizers import ALGORITHMS, MISIR_ALGORITHMS, check_options
for name, record in ALGORITHMS.items():
    check_options(name, record.parameters)
assert not any(ALGORITHMS[name].search.signatures for name in MISIR_ALGORITHMS)
assert not {"minionpy", "scipy.optimize"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_defaults_are_hard_de_with_ten_thousand_evaluations_per_dimension():
    result = minimize(sphere, BOX)
    assert isinstance(result, OptimizeResult)
    assert result.nfev == 20_000
    assert result.fun == minimize(sphere, BOX, "HARD-DE", 2e4, 0).fun


def test_a_vast_budget_costs_nothing_when_the_target_comes_first():
    for name in ("L-SHADE-cnEpSin", "minionpy:jSO"):
        assert minimize(sphere, BOX, name, 10**15, target=1e-3).nfev < 10_000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "hardde"}, "Did you mean HARD-DE"),
        ({"method": None}, "Unknown algorithm None"),
        ({"bounds": []}, r"shape \(0,\)"),
        ({"bounds": (0, 1)}, r"list of \(low, high\)"),
        ({"bounds": [(0, 1), (2,)]}, r"list of \(low, high\)"),
        ({"bounds": [(0, 1), (3, 2)]}, r"bounds\[1\] is \(3.0, 2.0\)"),
        ({"bounds": [(0, np.inf)]}, "finite"),
        ({"bounds": [(0, None)]}, "finite"),
        ({"budget": 0}, "budget"),
        ({"budget": 10.5}, "budget"),
        ({"seed": -1}, "seed"),
        ({"seed": True}, "seed"),
        ({"checkpoints": [0]}, "checkpoint"),
        ({"checkpoints": 10}, "checkpoints"),
        ({"target": np.nan}, "target"),
        ({"options": ["p"]}, "options must map"),
        ({"options": {"populaton": 9}}, "Did you mean population"),
        ({"options": {"population": 3}}, "from 4 to"),
        ({"options": {"population": 50.0}}, "whole number"),
        ({"options": {"p": True}}, "number from 0 to 1"),
        ({"options": {"p": np.nan}}, "number from 0 to 1"),
        ({"options": {"p": "0.1"}}, "number from 0 to 1"),
        ({"options": {"bound_rule": "clip"}}, "one of 'midpoint'"),
        ({"method": "MPADE", "options": {"superior_share": 0.6}}, "sum to at most 1"),
        ({"f": 3}, "callable"),
        ({"f": problem("cec2022", 1, 10)}, "dimension 2"),
        ({"f": problem("cec2022", 1, 10), "method": "minionpy:jSO"}, "dimension 2"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        minimize(**{"f": sphere, "bounds": BOX, "budget": 100} | arguments)


@pytest.mark.parametrize("method", ["DE", "minionpy:jSO"])
@pytest.mark.parametrize(
    ("f", "found"),
    [
        (lambda x: x[:, 0].sum(), r"shape \(\)"),
        (lambda x: x[:, :1], r"shape \(10, 1\)"),
        (lambda x: x[:, :2].sum(axis=0), r"shape \(2,\)"),
        (lambda x: None, "None"),
        (lambda x: x[:, 0] * 1j, "complex128"),
    ],
)
def test_a_wrong_return_value_is_named(method, f, found):
    with pytest.raises(InputError, match=rf"shape \(10,\), but it returned .*{found}"):
        minimize(f, BOX, method, 10)


@pytest.mark.parametrize(
    "form",
    [
        list,
        lambda y: y.astype(np.float32),
        lambda y: y.astype(object),
        lambda y: np.repeat(y, 2)[::2],
    ],
)
def test_values_may_come_in_any_numeric_container(form):
    def steps(x):
        return np.floor(100 * sphere(x))

    plain = minimize(steps, BOX, "DE", 300)
    assert minimize(lambda x: form(steps(x)), BOX, "DE", 300).x.tolist() == plain.x.tolist()


def test_masked_values_count_as_nan():
    result = minimize(lambda x: np.ma.masked_less(x[:, 0], 0.5), BOX, "DE", 300)
    assert result.fun >= 0.5


def test_nan_is_worse_than_infinity():
    result = minimize(lambda x: np.where(x[:, 0] > 0.9, np.inf, np.nan), BOX, "DE", 300)
    assert result.fun == np.inf
    assert result.x[0] > 0.9


def test_numpy_numbers_are_accepted_as_options():
    assert check_options("DE", {"population": np.int32(9), "f": 1})["f"] == 1.0


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize("method", ["N-L-SHADE", "minionpy:L-SHADE"])
@pytest.mark.parametrize("f", [sphere, problem("cec2017", 10, 30)], ids=["Python", "compiled"])
def test_an_interrupt_that_arrives_in_compiled_code_ends_the_run(method, f):
    box = [(-100, 100)] * 30
    minimize(f, box, method, 10)
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    # Python discards an interrupt raised in a finaliser, so other tests' garbage must stay put.
    gc.freeze()
    try:
        for _ in range(5):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
                minimize(f, box, method, 10**9)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
        gc.unfreeze()


def test_using_minionpy_leaves_duckdbs_errors_as_they_are():
    program = """
import duckdb, pytest
from cecatlas.transforms.optimizers import minimize
minimize(lambda X: X.sum(axis=1), [(0, 1)] * 2, "JADE", 50)
pytest.raises(duckdb.CatalogException, duckdb.connect().sql, "FROM nothing")
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
