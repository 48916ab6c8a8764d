"""Time the commands that a user gives first: a query, `baselines`, `status`, `compare`, `ingest`.

    python benchmarks/warehouse.py [--peer PATH] [--repeats 5]

The peer is the `cecatlas` program of another installation, such as the last release. The two take
turns, each in a home of its own. A row gives the median of the seconds, of the CPU seconds and of
the peak memory.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

QUERY = "SELECT algorithm, avg(error) FROM reference.results WHERE budget_label = '100D' GROUP BY 1"
RESULTS = "algorithm,function,dimension,run,error\n" + "".join(
    f"{name},{function},10,{run},{(place * function + run) % 7}.5\n"
    for place, name in enumerate("ABC")
    for function in range(1, 13)
    for run in range(1, 6)
)


def measure(program: Path, home: Path, *arguments: str) -> tuple[float, float, float]:
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([program, *arguments, "--home", home], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {program} {' '.join(arguments)}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6


def cells(measures: list[tuple[float, float, float]]) -> str:
    seconds, cpu, gigabytes = map(statistics.median, zip(*measures, strict=True))
    return f"{seconds:.1f} | {cpu:.1f} | {gigabytes:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    own, turns = Path(sys.executable).with_name("cecatlas"), range(options.repeats)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        homes = {own: folder / "0"} | ({options.peer: folder / "peer"} if options.peer else {})
        (folder / "small.csv").write_text(RESULTS)
        print(f"| a query | {cells([measure(own, folder / 'new', 'sql', QUERY) for _ in turns])} |")
        loads = [[measure(own, folder / str(turn), "baselines") for turn in turns]]
        if options.peer:
            loads.append([measure(options.peer, homes[options.peer], "baselines")])
        print(f"| baselines | {' | '.join(map(cells, loads))} |", flush=True)
        ingest = ["ingest", str(folder / "small.csv"), "--suite", "cec2022", "--collection", "c{}"]
        for words in (["status"], ["compare", "baselines-cec2017"], ingest):
            rounds = [
                [measure(*place, *(word.format(turn) for word in words)) for place in homes.items()]
                for turn in turns
            ]
            found = " | ".join(cells(list(each)) for each in zip(*rounds, strict=True))
            print(f"| {words[0]} | {found} |", flush=True)


if __name__ == "__main__":
    main()
