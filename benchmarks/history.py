"""Measure the share of an ingest's time that its history takes.

    python benchmarks/history.py [--repeats 3]

Whole commands vary by more than that share, so the calls that record, keep and tell the history
are timed inside the command. A row gives the medians. A correction replaces every run.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ingest import make_field
from warehouse import RESULTS


def timed_command(arguments: list[str]) -> None:
    """Run a command, and print the seconds that went to its history."""
    from cecatlas.analytics.history import History
    from cecatlas.models import change, warehouse
    from cecatlas.orchestration import cli

    seconds = [0.0]

    def timed(function: Callable[..., Any], counts: Callable[..., int]) -> Callable[..., Any]:
        def call(*given: Any) -> Any:
            start, result = time.perf_counter(), function(*given)
            seconds[0] += counts(*given) * (time.perf_counter() - start)
            return result

        return call

    def is_the_write_itself(write: change.Change, _: Any) -> bool:
        return all(table != "changed_results" for table, _ in write.insertions)

    warehouse.apply_recorded = timed(warehouse.apply_recorded, lambda *_: 1)
    change.Change.apply = timed(change.Change.apply, lambda *given: -is_the_write_itself(*given))
    History.__init__ = timed(History.__init__, lambda *_: 1)
    cli.build_app()(arguments, standalone_mode=False)
    print(seconds[0])


def measure(file: Path, suite: str, home: Path) -> tuple[float, float]:
    command = [sys.executable, __file__, "ingest", file, "--suite", suite, "--home", home]
    start = time.perf_counter()
    output = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    return time.perf_counter() - start, float(output.split()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    turns = range(parser.parse_args().repeats)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "small.csv").write_text(RESULTS)
        (folder / "fixed.csv").write_text(RESULTS.replace(".5\n", ".25\n"))
        large = [make_field(folder / f"{seed}.zip", 12, seed) for seed in (1, 2)]
        cases = {
            "180 runs": ("cec2022", [folder / "small.csv", folder / "fixed.csv"]),
            "73,440 runs": ("cec2017", large),
        }
        for label, (suite, files) in cases.items():
            rounds = [[measure(f, suite, folder / f"{suite}{n}") for f in files] for n in turns]
            for kind, measures in zip(("new", "corrected"), zip(*rounds, strict=True), strict=True):
                whole, own = map(statistics.median, zip(*measures, strict=True))
                print(f"| {label}, {kind} | {whole:.1f} | {own:.2f} | {own / (whole - own):.1%} |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["ingest"]:
        timed_command(sys.argv[1:])
    else:
        main()
