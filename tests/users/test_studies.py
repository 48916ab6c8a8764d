"""Users' optimisers in studies: edits, labels, cautions and failures."""

import shutil
from functools import partial
from pathlib import Path

import pytest

from cecatlas.models.upsert import upsert
from cecatlas.orchestration.atlas import Atlas
from cecatlas.orchestration.defs.graph import all_assets
from cecatlas.orchestration.runtime.refresh import refresh
from cecatlas.orchestration.runtime.session import Session
from cecatlas.orchestration.runtime.step import Step
from cecatlas.orchestration.runtime.workers import Workers
from cecatlas.orchestration.study import load_study
from cecatlas.transforms.errors import InputError
from cecatlas.transforms.suites import problem_info, problem_row

INPUTS = Path(__file__).with_name("inputs")


@pytest.fixture
def example(tmp_path):
    """Copy a folder of inputs, and return the copy."""
    return lambda name: Path(shutil.copytree(INPUTS / name, tmp_path / name))


@pytest.fixture
def run(home, warehouse):
    """Make a study's runs, without the analyses, and return the notes."""
    row = problem_row(problem_info("cec2022_f1_d10"))
    warehouse.write(upsert(warehouse, "problems", [row]))

    def make_runs(given):
        study = load_study(given, home)
        session = Session(home, study.name, study, Workers(1))
        refresh(all_assets()["runs"](Step(session)))
        return session.notes

    return make_runs


def study_of(**section):
    return {"name": "s", "algorithms": {"problems": ["cec2022_f1_d10"], "budget": 60} | section}


def test_an_edit_of_an_imported_file_recomputes_the_runs(run, example, warehouse):
    folder, query = example("edited-import"), "SELECT avg(error) FROM runs"
    run(folder / "ed.toml")
    assert warehouse.read(query).item() == pytest.approx(56187.9, abs=0.05)
    (folder / "operators.py").write_text("WIDTH = 5.0\n")
    run(folder / "ed.toml")
    assert warehouse.read(query).item() == pytest.approx(5235.2, abs=0.05)


def test_a_file_imports_its_neighbour(run, example, warehouse):
    run(example("sibling-import") / "mine.toml")
    assert warehouse.read("SELECT evaluations FROM runs").rows() == [(500,)] * 3


@pytest.mark.slow
def test_a_file_imports_its_neighbour_in_workers_too(run_study, example, home, warehouse):
    folder = example("sibling-import")
    shutil.copytree(folder / "algos", home.root.parent / "algos")
    run_study(home, (folder / "mine.toml").read_text(), "runs", workers=2)
    assert warehouse.read("SELECT evaluations FROM runs").rows() == [(500,)] * 3


@pytest.mark.slow
def test_an_edit_during_the_study_stores_nothing(run, tmp_path, warehouse):
    path = tmp_path / "mine.py"
    path.write_text(
        "def search(f, bounds, budget, rng):\n    f(bounds[:, 0])\n"
        "    with open(__file__, 'a') as file: file.write('#')\n"
    )
    with pytest.raises(InputError, match="has changed since the study started"):
        run(study_of(algorithms=[f"{path}:search"]))
    assert warehouse.read("FROM runs").is_empty()


def test_cautions_follow_the_runs_into_compare(run, example, home):
    run(example("broken-optimiser-unflagged") / "odd.toml")
    text = repr(Atlas(home.root).compare("odd"))
    assert "mine.py:diverges: 1,500 of 1,500 points held NaN" in text
    assert "mine.py:same_seed: 3 of 3 unsolved runs are identical" in text
    assert "mine.py:stops_early: 3 of 3 unsolved runs stopped early" in text
    assert "they spent 10 of 500 evaluations" in text


@pytest.mark.slow
def test_cautions_reach_the_summary_and_the_report(cli, example, home):
    summary = " ".join(cli("run", example("broken-optimiser-unflagged") / "odd.toml").split())
    pages = "".join(page.read_text() for page in home.report.rglob("index.html"))
    for words in ("points held NaN", "runs are identical", "spent 10 of 500"):
        assert words in summary
        assert words in pages


FAILURES = {
    "exits": r"mine.py:exits failed on cec2022_f1_d10.*sys.exit.*mine.py at line 8\.",
    "raises": r"mine.py:raises failed on cec2022_f1_d10 with LinAlgError.*mine.py at line 13\.",
    "swallows": r"mine.py:swallows failed on cec2022_f1_d10.*line 19\. A bare `except:`",
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_names_the_users_line(run, example, name):
    with pytest.raises(InputError, match=FAILURES[name]):
        run(example("optimiser-failure-report") / f"{name}.toml")


@pytest.mark.slow
def test_sys_exit_in_a_worker_fails_the_command(cli, example):
    study = example("optimiser-failure-report") / "exits.toml"
    assert "mine.py at line 8" in " ".join(cli.refusal("run", study, "--workers", 2).split())


@pytest.mark.slow
def test_a_label_that_is_given_to_another_optimiser_gets_new_runs(run, tmp_path, warehouse):
    path = tmp_path / "mine.py"
    path.write_text(
        "def one(f, bounds, budget, rng): f(bounds.T[:1])\n"
        "def two(f, bounds, budget, rng): f(bounds.T)\n"
    )
    for name, points in (("one", 1), ("two", 2)):
        run(study_of(variants={"A": {"algorithm": f"{path}:{name}"}}, runs=1))
        assert warehouse.read("SELECT algorithm, evaluations FROM runs").rows() == [("A", points)]


@pytest.mark.slow
def test_a_grid_of_a_function_from_python_is_read_and_runs_silently(run, warehouse, capsys):
    def corners(func, lb, ub, count, side):
        print("searching")
        func([lb if side == "low" else ub] * count)

    variant = {"algorithm": partial(corners, side="low"), "grid": {"count": [2, 3]}}
    note, _ = run(study_of(variants={"C": variant}, runs=1))
    assert note.startswith("On cec2022_f1_d10, C(count=2) is called with func = the function, lb")
    assert capsys.readouterr().out == ""
    stored = warehouse.read("SELECT algorithm, evaluations FROM runs ORDER BY ALL").rows()
    assert stored == [("C(count=2)", 2), ("C(count=3)", 3)]


def test_a_function_is_refused_as_a_parameters_value(run):
    with pytest.raises(InputError, match=r"`population` of DE cannot be stored"):
        run(study_of(algorithms=["DE"], parameters={"DE": {"population": len}}))
