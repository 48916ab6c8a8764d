import shutil
import sys
from pathlib import Path

import pytest

import cecatlas


@pytest.fixture(autouse=True)
def forget_imports(tmp_path, monkeypatch):
    """Keep one test's folders and modules from the next."""
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.chdir(tmp_path)
    yield
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def example(tmp_path):
    """Copy a folder of inputs into the working folder."""
    inputs = Path(__file__).with_name("inputs")
    return lambda name: shutil.copytree(inputs / name, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def benchmark(home, warehouse):
    """Make a short benchmark from Python."""

    def run(optimizers, workers=2, **settings):
        usual = {
            "dimension": 10,
            "runs": 2,
            "budget": "100D",
            "against": "DE",
            "centre_bias": False,
        }
        atlas = cecatlas.open(home.root, workers=workers)
        return atlas.benchmark(optimizers, "cec2022", **usual | settings)

    return run


@pytest.fixture
def make_runs(home, warehouse):
    """Make a study's runs without the analyses, and return the notes as one text."""
    from cecatlas.orchestration.defs.graph import all_assets
    from cecatlas.orchestration.defs.probes import probe_own_code
    from cecatlas.orchestration.runtime.refresh import refresh
    from cecatlas.orchestration.runtime.session import Session
    from cecatlas.orchestration.runtime.step import Step
    from cecatlas.orchestration.runtime.workers import Workers
    from cecatlas.orchestration.study import load_study

    def run(algorithms, workers=1, study=(), **section):
        usual = {"problems": ["cec2022_f4_d10"], "budget": 100, "runs": 3, "algorithms": algorithms}
        loaded = load_study({"name": "s", "algorithms": usual | section, **dict(study)}, home)
        session = Session(home, loaded.name, loaded, Workers(workers))
        probe_own_code(Step(session), loaded)
        for name in ("problems", "runs"):
            refresh(all_assets()[name](Step(session)))
        return " ".join(session.notes)

    return run
