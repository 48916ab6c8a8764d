"""`import cecatlas`, as a notebook or a script uses it."""

import subprocess
import sys
import tomllib
from pathlib import Path

import duckdb
import polars as pl
import pytest

import cecatlas
from cecatlas import InputError

ODD = "<b>A</b>"
ERRORS = pl.DataFrame(
    [
        (name, function, 10, run, base * function + run / 10)
        for name, base in {ODD: 1, "B": 2}.items()
        for function in (1, 2, 3)
        for run in (1, 2)
    ],
    ["algorithm", "function", "dimension", "run", "error"],
    orient="row",
)
COUNTED = """
import pathlib
HERE = pathlib.Path(__file__).parent

def bowl(X):
    with (HERE / "calls.log").open("a") as log:
        print(len(X), file=log)
    return (X**2).sum(axis=1) + float((HERE / "floor.txt").read_text()) * (len(X) != 2)
"""
SCRIPT = """
import cecatlas
algorithms = {"problems": ["cec2022_f1_d10"], "algorithms": ["DE", "PSO"], "runs": 2, "budget": 200}
atlas = cecatlas.open(workers=2)
atlas.run({"name": "plain", "algorithms": algorithms})
print(atlas.sql("SELECT count(*) FROM runs").item())
"""


@pytest.fixture
def atlas(home, warehouse):
    return cecatlas.open(home.root, workers=1)


@pytest.fixture
def counted(tmp_path):
    """A study of a function that logs its calls, and reads a file that its probe does not show."""
    (tmp_path / "own.py").write_text(COUNTED)
    (tmp_path / "floor.txt").write_text("0")
    return {
        "name": "mine",
        "functions": {"bowl": {"function": f"{tmp_path}/own.py:bowl", "bounds": [(-1, 1)] * 4}},
        "algorithms": {"problems": ["bowl"], "algorithms": ("DE", "PSO"), "runs": 3, "budget": 300},
    }


def test_importing_it_imports_no_library_and_every_public_name_resolves():
    script = (
        "import sys, cecatlas; print({'numpy', 'polars', 'duckdb', 'dagster'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
    assert all(getattr(cecatlas, name) for name in cecatlas.__all__)


def test_the_version_is_the_projects(cli):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert cecatlas.__version__ == project["version"]
    assert cli("--version") == f"cecatlas {project['version']}\n"


def test_a_frame_goes_in_and_frames_come_out(atlas):
    stored = atlas.ingest(ERRORS, suite="cec2022")
    assert stored.ranking.rows() == [(ODD, 1, 3), ("B", 2, 3)]
    weights = pl.DataFrame({"problem": ["cec2022_f3_d10"], "weight": [10]})
    query = "SELECT mean_error * weight FROM ranks JOIN mine USING (problem) WHERE algorithm = ?"
    assert atlas.sql(query, ["B"], mine=weights).item() == pytest.approx(61.5)
    comparison = atlas.compare("cec2022", focus="B")
    assert comparison["ranking"][:, 0].to_list() == [ODD, "B"]
    assert comparison.ranks.height == 6
    assert "&lt;b&gt;A&lt;/b&gt;" in comparison._repr_html_()
    assert ODD not in comparison._repr_html_()
    assert ODD in repr(comparison)
    with pytest.raises(InputError, match="no setting 'alpah'"):
        atlas.compare("cec2022", alpah=0.1)


def test_a_pandas_frame_with_an_index_is_read_alike_and_corrects_no_other(atlas):
    first, second = ERRORS.partition_by("function")[:2]
    atlas.ingest(first, suite="cec2022")
    atlas.ingest(second.to_pandas().set_index("algorithm"), suite="cec2022")
    errors = atlas.sql("SELECT error FROM runs ORDER BY ALL")["error"]
    assert errors.to_list() == sorted([*first["error"], *second["error"]])


@pytest.mark.parametrize("writer", ["this process", "another process"])
def test_new_rows_are_seen_beside_an_older_connection_that_keeps_its_own(
    atlas, cli, tmp_path, writer
):
    count = "SELECT count(*) FROM runs"
    with duckdb.connect(atlas.home.database, read_only=True) as older:
        assert atlas.sql(count).item() == 0
        if writer == "this process":
            atlas.ingest(ERRORS, suite="cec2022")
        else:
            ERRORS.write_csv(tmp_path / "errors.csv")
            cli("ingest", "errors.csv", "--suite", "cec2022")
        assert atlas.sql(count).item() == 12
        assert older.sql(count).fetchall() == [(0,)]
    with duckdb.connect(atlas.home.database, read_only=True) as newer:
        assert newer.sql(count).fetchall() == [(12,)]


def test_a_plan_makes_a_few_calls_and_says_how_many(atlas, counted, tmp_path):
    counted["landscapes"] = {"problems": ["bowl"], "samples": 2, "levels": {"y_scaling": [1]}}
    plan = atlas.plan(counted).text
    assert (tmp_path / "calls.log").read_text().split() == ["2", "2"]
    # 2 x 3 runs of 300 evaluations, and 2 instances on 2 designs of 400 points.
    assert "made 2 calls of bowl, with 4 points in all" in plan
    assert "up to 3,400 more" in plan


@pytest.mark.slow
def test_force_computes_again_what_no_fingerprint_can_see(atlas, counted, tmp_path):
    query = "SELECT min(value) FROM runs UNION ALL SELECT min(mean_error) FROM ranks"
    atlas.run(counted)
    (tmp_path / "floor.txt").write_text("100")
    atlas.run(counted)
    assert atlas.sql(query)[:, 0].max() < 4
    atlas.run(counted, force=True)
    assert atlas.sql(query)[:, 0].min() >= 100
    assert atlas.status().text.endswith("Stale: nothing\n\nFailed: nothing")


@pytest.mark.slow
def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True) == "4\n"
