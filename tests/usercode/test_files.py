"""A user's file imports its neighbours, and its hash covers them."""

import hashlib
import importlib
import pickle
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest

from cecatlas.orchestration.study import load_study
from cecatlas.transforms.custom import CustomProblem
from cecatlas.transforms.errors import InputError
from cecatlas.transforms.optimizers import minimize
from cecatlas.transforms.usercode.references import Frozen, freeze, load_function, source_hash

AT_TOP = "from ops import WIDTH\ndef width(): return WIDTH"
INSIDE = "def width():\n    import ops\n    return ops.WIDTH"
ADD_LIB = "import sys, os\nsys.path.append(os.path.dirname(__file__) + '/lib')\n"
# The entry is mine.py, and the file with None holds WIDTH.
LAYOUTS = {
    "at the top": {"mine.py": AT_TOP, "ops.py": None},
    "inside a function": {"mine.py": INSIDE, "ops.py": None},
    "through another": {"mine.py": AT_TOP, "ops.py": "from deep import *", "deep.py": None},
    "in a circle": {
        "mine.py": AT_TOP,
        "ops.py": "import mate\nWIDTH = mate.deep.WIDTH",
        "mate.py": "import ops, deep",
        "deep.py": None,
    },
    "a package": {
        "mine.py": AT_TOP,
        "ops/__init__.py": "from .deep import WIDTH",
        "ops/deep.py": None,
    },
    "a plain folder": {
        "mine.py": "from ops import deep\ndef width(): return deep.WIDTH",
        "ops/deep.py": None,
    },
    "by a literal name": {
        "mine.py": "import importlib\ndef width(): return importlib.import_module('ops').WIDTH",
        "ops.py": None,
    },
    "by a computed name": {
        "mine.py": "ops = __import__('o' + 'ps')\ndef width(): return ops.WIDTH",
        "ops.py": None,
    },
    "from a folder that it adds": {"mine.py": ADD_LIB + AT_TOP, "lib/ops.py": None},
    "later, from such a folder": {"mine.py": ADD_LIB + INSIDE, "lib/ops.py": None},
    "relative, in its package": {
        "mine.py": AT_TOP.replace("ops", ".ops"),
        "__init__.py": "",
        "ops.py": None,
    },
    "named like a library": {"mine.py": AT_TOP.replace("ops", "yaml"), "yaml.py": None},
}


def lay_out(folder, files, width):
    """Write the files, leaving alone those that are right already."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if text is None or not path.exists():
            path.write_text(f"WIDTH = {width}" if text is None else text)
    return f"{folder}/mine.py:width"


def call(reference):
    function, modules = load_function(reference)
    with modules:
        return function()


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_an_edit_of_the_same_size_changes_the_hash_and_the_value(tmp_path, files):
    reference = lay_out(tmp_path, files, 1)
    before = source_hash(reference)
    assert (call(reference), source_hash(reference)) == (1, before)
    lay_out(tmp_path, files, 2)
    assert call(reference) == 2
    assert source_hash(reference) != before
    lay_out(tmp_path, files, 1)
    assert source_hash(reference) == before


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_two_folders_keep_their_own_neighbours(tmp_path, files):
    path = list(sys.path)
    a, b, moved = (lay_out(tmp_path / f"{k}/algos", files, k % 2) for k in (1, 2, 3))
    assert [call(a), call(b), call(a), call(b)] == [1, 0, 1, 0]
    assert source_hash(b) != source_hash(a) == source_hash(moved)
    assert "ops" not in sys.modules
    assert sys.path == path


def test_a_file_without_local_imports_has_the_hash_of_its_bytes(tmp_path, monkeypatch):
    text = (
        "import random, numpy, cecatlas\ndef width(): return random.Random\n"
        "if __name__ == '__main__':\n    import ops"
    )
    reference = lay_out(tmp_path, {"mine.py": text, "ops.py": None, "random.py": None}, 1)
    monkeypatch.syspath_prepend(tmp_path)
    expected = hashlib.sha256(text.encode()).hexdigest()
    assert source_hash(reference) == source_hash("mine:width") == expected
    assert call(reference).__name__ == "Random"


@pytest.mark.parametrize("layout", ["at the top", "from a folder that it adds"])
def test_the_programs_own_module_is_neither_used_nor_replaced(tmp_path, monkeypatch, layout):
    lay_out(tmp_path / "program", {"ops.py": None}, 7)
    monkeypatch.syspath_prepend(tmp_path / "program")
    own = importlib.import_module("ops")
    assert call(lay_out(tmp_path / "other", LAYOUTS[layout], 1)) == 1
    assert sys.modules["ops"] is own


def test_a_module_that_the_program_imported_before_an_edit_is_run_again(tmp_path, monkeypatch):
    lay_out(tmp_path, LAYOUTS["through another"], 1)
    monkeypatch.syspath_prepend(tmp_path)
    assert importlib.import_module("mine").width() == 1
    lay_out(tmp_path, LAYOUTS["through another"], 2)
    assert call("mine:width") == 2


def test_a_function_and_an_optimiser_each_import_their_own_during_one_run(tmp_path):
    cost = "def cost(x):\n    import ops\n    return x[:, 0] + ops.WIDTH"
    search = (
        "def search(f, bounds, budget, rng):\n    f([[9]])\n    import ops\n    f([[ops.WIDTH]])"
    )
    lay_out(tmp_path / "a", {"mine.py": cost, "ops.py": None}, 100)
    lay_out(tmp_path / "b", {"mine.py": search, "ops.py": None}, 2)
    problem = CustomProblem.create("cost", f"{tmp_path}/a/mine.py:cost", [(0, 9)], None)
    assert minimize(problem, problem.bounds, f"{tmp_path}/b/mine.py:search", 5).fun == 102


def test_two_studies_keep_their_own_modules(tmp_path, home):
    study = '[functions.own]\nfunction = "mine:cost"\nbounds = [[0, 1]]\n'
    study += '[algorithms]\nproblems = ["own"]\nalgorithms = ["DE"]\nbudget = 9'
    cost = "import ops\ndef cost(x): return x[:, 0] + ops.WIDTH"
    for width in (1, 2, 1):
        lay_out(tmp_path / str(width), {"mine.py": cost, "ops.py": None, "s.toml": study}, width)
        loaded = load_study(tmp_path / f"{width}/s.toml", home)
        assert loaded.problems(loaded.algorithms)[0](np.zeros((1, 1))) == [width]


@pytest.mark.parametrize(
    ("text", "message"),
    [("\nimport sys; sys.exit()", "exits when it is imported"), ("\nimport opz", "'opz'")],
)
def test_a_file_that_does_not_load_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"{message}, in .*mine.py at line 2"):
        call(lay_out(tmp_path, {"mine.py": text}, 0))


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_a_frozen_file_runs_as_it_was_where_its_files_are_missing(tmp_path, files):
    sent = pickle.dumps(freeze(lay_out(tmp_path / "there", files, 5)))
    shutil.rmtree(tmp_path / "there")
    arrived = pickle.loads(sent)
    assert call(Frozen(arrived, replace(arrived.snapshot, token=str(tmp_path)), ("width",))) == 5


def test_a_file_may_have_the_name_of_the_library_that_it_imports(tmp_path):
    (tmp_path / "yaml.py").write_text("import yaml\ndef width(): return yaml.safe_load('3')")
    assert call(f"{tmp_path}/yaml.py:width") == 3
