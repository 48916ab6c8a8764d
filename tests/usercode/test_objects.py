"""What runs is what the caller has now: classes from `exec`, changed settings and closures."""

import importlib
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from cecatlas import InputError
from cecatlas.transforms.usercode.jobs import Limits, Setting
from cecatlas.transforms.usercode.processes import in_child
from cecatlas.transforms.usercode.references import freeze, freeze_object, load_function

CELL = """
SCALE = {scale}
class Scaler:
    kinds = {{"a", "b", "c"}}
    def apply(self, n): return SCALE if n == 0 else Scaler().apply(n - 1)
def width(): return Scaler().apply(2)
"""
# In each, `width()` gives the setting, which is 1 in the file and 7 after the statement.
SETTINGS = {
    "a variable": ("W = 1\ndef width(): return W", "mine.W = 7"),
    "of another module": ("import ops\ndef width(): return ops.W", "mine.ops.W = 7"),
    "of a module imported late": (
        "def width():\n    from ops import W\n    return W",
        "import ops; ops.W = 7",
    ),
    "that a function of it sets": (
        "import ops\ndef width():\n    ops.double()\n    return ops.W",
        "mine.ops.W = 3.5",
    ),
    "of a class": ("class A: W = 1\ndef width(): return A().W", "mine.A.W = 7"),
    "of a dataclass": (
        "import dataclasses\n@dataclasses.dataclass\nclass A: w: int = 1\n"
        "a = A()\ndef width(): return dataclasses.asdict(a)['w']",
        "mine.a.w = 7",
    ),
    "a replaced function": ("def w(): return 1\ndef width(): return w()", "mine.w = lambda: 7"),
    "a default": ("def width(w=1): return w", "mine.width.__defaults__ = (7,)"),
    "looked up by text": ("W = 1\ndef width(): return globals()['W']", "mine.W = 7"),
    "behind a cache": (
        "import functools\nW = 1\n@functools.cache\ndef w(): return W\ndef width(): return w()",
        "mine.W = 7",
    ),
    "in compiled code": (
        "import numba\nW = 1\n@numba.njit\ndef w(): return W\ndef width(): return w()",
        "mine.W = 7",
    ),
    "beside a lock": (
        "import threading\nW, L = 1, threading.Lock()\ndef width():\n    with L: return W",
        "mine.W = 7",
    ),
    "beside a marker": (
        "W, NONE = 1, object()\ndef width(w=NONE): return W if w is NONE else 0",
        "mine.W = 7",
    ),
}


def call(frozen):
    function, modules = load_function(frozen)
    with modules:
        return function()


def in_another_process(frozen):
    work = partial(lambda copy: load_function(copy)[0](frozen), freeze_object(call))
    return in_child(work, Setting(frozen.snapshot.token), Limits())


def run_cell(scale, blank_lines=0, **names):
    exec("\n" * blank_lines + CELL.format(scale=scale), names)
    return freeze_object(names["width"])


@pytest.mark.parametrize("names", [{}, {"__name__": "__main__"}], ids=["exec", "notebook"])
def test_code_without_a_file_is_hashed_by_all_that_it_uses(names):
    first, moved, other = (run_cell(*each, **names) for each in [(3,), (3, 2), (4,)])
    assert first == moved != other
    assert [in_another_process(each) for each in (first, other)] == [3, 4]


@pytest.mark.parametrize(("text", "statement"), SETTINGS.values(), ids=SETTINGS)
def test_a_changed_setting_changes_the_version_and_reaches_a_child(text, statement, tmp_path):
    Path("mine.py").write_text(text)
    Path("ops.py").write_text("W = 1\ndef double():\n    global W\n    W *= 2")
    sys.path.insert(0, str(tmp_path))
    mine = importlib.import_module("mine")
    before = freeze_object(mine.width)
    exec(statement, {"mine": mine})
    after = freeze_object(mine.width)
    assert before != after == freeze_object(mine.width)
    assert in_another_process(after) == call(after) == 7


def test_a_copy_in_this_process_leaves_the_callers_class_alone():
    class Counter:
        calls = 0

        def __call__(self):
            type(self).calls += 1
            return type(self).calls

    assert (call(freeze_object(Counter())), Counter.calls) == (1, 0)


def test_a_setting_that_cannot_be_copied_is_refused(tmp_path):
    Path("mine.py").write_text(
        "import threading\nS = {'w': 1, 'lock': threading.Lock()}\ndef width(): return S['w']"
    )
    sys.path.insert(0, str(tmp_path))
    mine = importlib.import_module("mine")
    mine.S["w"] = 7
    with pytest.raises(InputError, match=r"mine\.S cannot be copied"):
        in_another_process(freeze_object(mine.width))


def test_a_name_means_the_module_that_the_program_has_imported_and_changed(example):
    example("module-setting-ignored")
    script = (
        "import cecatlas, model\n"
        "from cecatlas.transforms.usercode.references import source_hash\n"
        "print(source_hash('model:cost'))\n"
        "model.TARGET = 1.5\n"
        "for f in (model.cost, 'model:cost', 'model.py:cost'):\n"
        "    for workers in (1, 2):\n"
        "        print(*cecatlas.solve(f, [(-2, 2)] * 2, 100, workers=workers).x.round(4))\n"
    )
    version, *points = subprocess.check_output([sys.executable, "-c", script], text=True).split(
        "\n"
    )
    assert points == ["1.5 1.5"] * 6 + [""]
    assert version == freeze("model.py:cost").snapshot.digest


CANDIDATE = """
import numpy as np
class Algo:
    def __init__(self, budget, dim):
        self.budget, self.dim = budget, dim
    def __call__(self, func):
        x = np.random.uniform(func.bounds.lb, func.bounds.ub); fx = func(x)
        for i in range(self.budget - 1):
            y = x + STEP * np.random.randn(self.dim); fy = func(y)
            if fy < fx: x, fx = y, fy
"""


@pytest.mark.slow
def test_each_class_from_exec_runs_its_own_code(benchmark, warehouse):
    def error(label, step):
        exec(CANDIDATE.replace("STEP", step), names := {})
        benchmark({label: names["Algo"]}, runs=1)
        query = "SELECT error FROM runs WHERE algorithm = ? AND problem = 'cec2022_f3_d10'"
        return warehouse.read(query, [label]).item()

    errors = [error("a", "10.0"), error("a", "0.0"), error("b", "0.0")]
    assert errors == pytest.approx([138.3871, 243.4791, 228.6103], abs=1e-4)
    with pytest.raises(InputError, match=r"c failed on .*ZeroDivisionError.* at line 9"):
        error("c", "(1 / 0)")


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_a_sweep_of_a_modules_setting(example, benchmark, warehouse, workers, tmp_path):
    example("module-setting-ignored")
    sys.path.insert(0, str(tmp_path))
    opt, found = importlib.import_module("opt"), []
    for opt.SHARE in (1.0, 0.3):
        benchmark(opt.search, workers)
        found.append(warehouse.read("SELECT avg(ln(error + 1)) FROM runs").item())
    assert found == pytest.approx([7.099, 7.835], abs=1e-3)


@pytest.mark.slow
def test_objects_and_labels_with_any_characters(example, benchmark, tmp_path):
    class Mine:
        def optimize(self, f, bounds, budget, rng):
            f(rng.uniform(*bounds.T, (budget, len(bounds))))

    example("object-or-label-refused")
    labelled = ["DE/rand/1=opt.py:search", "DE (F=0.5)=opt.py:search", "a:b=PSO"]
    result = benchmark([*labelled, Mine()], out=tmp_path / "paper", timing=False)
    assert set(result.aocc["algorithm"]) == {"DE/rand/1", "DE (F=0.5)", "a:b", "Mine", "DE"}
    assert len(result.write(tmp_path / "tables.csv")) > 1


def test_every_run_starts_from_the_frozen_state(make_runs, warehouse):
    earlier = []

    def remembers(f, bounds, budget, rng):
        earlier.append(1)
        f(np.zeros((len(earlier), len(bounds))))

    make_runs([remembers])
    assert warehouse.read("SELECT evaluations FROM runs").rows() == [(1,)] * 3
    assert earlier == []


@pytest.mark.parametrize("lookup", ["globals().get('W', 1)", "eval('W')", "globals()[2 * 'w']()"])
def test_a_notebooks_variables_are_found_by_text(lookup):
    cell = {"__name__": "__main__", "Out": (each for each in "cannot be copied")}
    exec(f"W = 7\ndef ww(): return W\ndef width(): return {lookup}", cell)
    assert in_another_process(freeze_object(cell["width"])) == 7
