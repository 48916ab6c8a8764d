"""Time the refresh of ranks, scores, tests and clusters on random fields of CEC 2017's size and up.

Each refresh runs in a new process, imports included. The peer is SciPy on the per-problem tests.
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import polars as pl
from scipy import stats

from cecatlas.analytics.performance.loading import load_results
from cecatlas.analytics.performance.results import final_results
from cecatlas.analytics.performance.significance import problem_tests
from cecatlas.models.change import Change
from cecatlas.orchestration.home import Home

REFRESH = """
import sys, cecatlas
cecatlas.Atlas(sys.argv[1]).refresh(["field"], groups=["performance"])
"""


def fill(home: Home, runs_each: int) -> None:
    """Store 12 algorithms on 120 problems, with 14 checkpoints to a run."""
    problems = pl.DataFrame({"function": range(1, 31), "suite": "cec2017"})
    problems = problems.join(pl.DataFrame({"dimension": [10, 30, 50, 100]}), how="cross")
    problems = problems.with_columns(problem=pl.format("cec2017_f{}_d{}", "function", "dimension"))
    points = problems.select("problem", collection=pl.lit("field"))
    axes = {"algorithm": list("ABCDEFGHIJKL"), "run": range(1, runs_each + 1)}
    for name, values in (axes | {"checkpoint": range(1, 15)}).items():
        points = points.join(pl.DataFrame({name: values}), how="cross")
    errors = pl.Series(np.random.default_rng(0).lognormal(size=len(points)))
    points = points.with_columns(error=errors, evaluations=pl.col("checkpoint") * 1000)
    change = Change().insert("problems", problems).insert("checkpoints", points)
    change.insert("runs", points.filter(checkpoint=14).drop("checkpoint"))
    change.insert("collections", pl.DataFrame({"collection": ["field"], "origin": "ingest"}))
    home.open().write(change)


def time_refresh(home: Home) -> str:
    before = os.times()
    subprocess.run([sys.executable, "-c", REFRESH, home.root], check=True)
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    return f"{after.elapsed - before.elapsed:.1f} s ({cpu:.1f} s of CPU)"


def time_tests(home: Home) -> str:
    finals = final_results(load_results(home.open(), "field"))
    start = time.process_time()
    problem_tests(finals, 0.05)
    middle = time.process_time()
    for rows in finals.partition_by("problem"):
        for pair in itertools.combinations(rows["sample"].to_numpy(), 2):
            stats.mannwhitneyu(*pair)
    return f"{middle - start:.2f} s of CPU, and SciPy {time.process_time() - middle:.2f} s"


def main() -> None:
    for runs_each in (51, 204):
        with tempfile.TemporaryDirectory() as folder:
            home = Home.locate(folder)
            fill(home, runs_each)
            print(f"{1440 * runs_each:,} runs: refresh {time_refresh(home)}")
            print(f"  with nothing changed: {time_refresh(home)}")
            print(f"  Mann-Whitney tests alone: {time_tests(home)}")


if __name__ == "__main__":
    main()
