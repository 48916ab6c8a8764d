"""The study files and the logs of `solve` that a release wrote are still read."""

import runpy
import shutil
import sys
import tomllib

import numpy as np
import pytest

import cecatlas
from cecatlas.orchestration.study import load_study


def test_its_study_files_load_with_the_values_that_they_give(release, home, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])  # Loading makes the study's folder importable.
    files = sorted(release.glob("*.toml"))
    assert files
    for file in files:
        loaded = load_study(file, home).model_dump(mode="json", by_alias=True)
        assert_holds(loaded, tomllib.loads(file.read_text()))


def assert_holds(loaded, written):
    for key, value in written.items():
        if isinstance(value, dict):
            assert_holds(loaded[key], value)
        else:
            assert loaded[key] == value, key


@pytest.mark.end_to_end
def test_a_log_of_solve_resumes_and_only_its_best_point_is_evaluated_again(last_release, tmp_path):
    stored = last_release / "valley.csv"
    log, logged = shutil.copy(stored, tmp_path), np.loadtxt(stored, delimiter=",", skiprows=1)
    valley, evaluated = runpy.run_path(last_release / "valley.py")["cost"], []

    def cost(x):
        evaluated.append(tuple(x))
        return valley(x)

    cost.__qualname__ = "cost"
    result = cecatlas.solve(cost, [(-2, 2)] * 3, budget=200, seed=1, log=log)
    assert len(logged) == 120
    assert evaluated.pop(0) == tuple(logged[logged[:, 3].argmin(), :3])
    assert not set(evaluated) & set(map(tuple, logged[:, :3]))
    assert 0 < len(evaluated) <= 80
    assert result.nfev == 120 + len(evaluated)
    assert result.from_log == 120
    assert result.fun <= logged[:, 3].min()
    assert (tmp_path / stored.name).read_bytes().startswith(stored.read_bytes())
