"""The built wheel is complete, and works with the lowest versions that it declares."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement
from packaging.version import Version

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
FOLDERS = ["analytics", "data", "migrations", "models", "orchestration", "sql", "transforms"]
# No map: compiling umap-learn would take longer than all the rest.
STUDY = """
name = "tiny"
[landscapes]
problems = ["cec2022_f[1-4]_d2"]
samples = 4
levels = {x_translation = [10], y_scaling = [1]}
map = {enabled = false}
[algorithms]
problems = ["cec2022_f[1-4]_d2"]
algorithms = ["DE", "PSO", "JADE"]
runs = 2
budget = 500
"""


def test_the_wheel_holds_all_the_source_and_its_licence_and_nothing_else(wheel):
    files = [file for folder in FOLDERS for file in (ROOT / folder).rglob("*") if file.is_file()]
    source = {file.relative_to(ROOT).as_posix() for file in files}
    expected = {"__init__.py", "py.typed"} | {n for n in source if "__pycache__" not in n}
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {n for n in names if ".dist-info/" not in n} == {f"cecatlas/{n}" for n in expected}
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)


@pytest.fixture
def lowest(wheel, project, uv, tmp_path):
    """An environment with the wheel, and the lowest allowed version of each dependency."""
    folder = tmp_path / "environment"
    uv("venv", "--python", sys.executable, folder)
    # A wheel's dependencies count as direct only if they are named too.
    wanted = [wheel, *project["dependencies"]]
    uv("pip", "install", "--python", folder, "--resolution", "lowest-direct", *wanted)
    # The checkout's compiled kernels are used where the source and numba's version are the same.
    [package] = folder.glob("lib/*/site-packages/cecatlas")
    for kernel in ROOT.glob("transforms/**/*.nb[ic]"):
        (cache := package / kernel.parent.relative_to(ROOT)).mkdir(parents=True, exist_ok=True)
        shutil.copy(kernel, cache)
    return folder


def test_the_lowest_versions_run_a_study_and_the_main_commands(lowest, project, uv, tmp_path):
    listed = json.loads(uv("pip", "list", "--python", lowest, "--format", "json"))
    installed = {package["name"]: Version(package["version"]) for package in listed}
    floors = {
        wanted.name: Version(bound.version)
        for wanted in map(Requirement, project["dependencies"])
        for bound in wanted.specifier
        if bound.operator == ">="
    }
    assert {name: installed[name] for name in floors} == floors

    def cecatlas(*arguments, status=0):
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(
            [lowest / "bin/cecatlas", *arguments],
            cwd=tmp_path,
            env=variables | {"CECATLAS_HOME": "atlas"},
            capture_output=True,
            encoding="utf-8",
        )
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        return done.stdout

    def sql(query):
        return [tuple(row.values()) for row in json.loads(cecatlas("sql", query, "--format=json"))]

    assert "ingest" in cecatlas("--help")
    cecatlas("run", "--no-such-option", status=2)

    (tmp_path / "tiny.toml").write_text(STUDY)
    cecatlas("run", "tiny.toml", "--workers", "1")
    counts = "SELECT (SELECT count(*) FROM runs), (SELECT count(value) FROM features WHERE "
    assert sql(f"{counts} feature = 'ic.h_max')") == [(4 * 3 * 2, 4 * 4 * 4)]
    assert (tmp_path / "atlas/report/collection-tiny/mean_ranks.pdf").stat().st_size
    assert "tiny" in cecatlas("status")

    (tmp_path / "runs.csv").write_text("algorithm,function,dimension,error\nA,1,10,2\nB,1,10,1\n")
    cecatlas("ingest", "runs.csv", "--suite", "cec2022")
    ranks = "SELECT algorithm, rank FROM ranks WHERE collection = 'cec2022' ORDER BY 1"
    assert sql(ranks) == [("A", 2), ("B", 1)]
    assert "PSO" in cecatlas("compare", "tiny", "--output", "tables.xlsx")
    cecatlas("export", "table", "ranks", "ranks.parquet")
    assert (tmp_path / "ranks.parquet").read_bytes().startswith(b"PAR1")

    X = np.random.default_rng(0).uniform(-5, 5, (100, 2))
    np.savetxt(tmp_path / "sample.csv", np.c_[X, (X**2).sum(axis=1)], delimiter=",")
    assert "ic.h_max" in cecatlas("features", "sample.csv", "--bounds", "-5", "5")
