"""Time `cecatlas ingest`, ranks and scores included, beside merely parsing the files with NumPy.

    python benchmarks/ingest.py [ZIP] [--scales 1 10]

ZIP holds CEC 2017 results. Without one, a field of the published size is made up: 12 algorithms,
120 problems and 51 runs, which each scale multiplies by adding algorithms.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from itertools import product
from pathlib import Path

import numpy as np


def make_field(path: Path, algorithms: int, seed: int = 1) -> Path:
    rng = np.random.default_rng(seed)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number, function, dimension in product(
            range(algorithms), range(1, 31), (10, 30, 50, 100)
        ):
            text = io.StringIO()
            np.savetxt(text, -np.sort(-rng.lognormal(3, 2, (14, 51)), axis=0), "%.7e")
            archive.writestr(f"A{number}/A{number}_{function}_{dimension}.txt", text.getvalue())
    return path


def parse_with_numpy(path: Path) -> float:
    start = time.perf_counter()
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                np.genfromtxt(archive.open(member), invalid_raise=False)
    return time.perf_counter() - start


def measure(label: str, path: Path, home: Path) -> None:
    command = [Path(sys.executable).with_name("cecatlas"), "ingest", path, "--suite", "cec2017"]
    start = time.perf_counter()
    process = subprocess.Popen([*command, "--home", home], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    if status:
        sys.exit(f"The ingest of {path} failed.")
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    print(f"| {label} | {wall:.1f} | {cpu:.1f} | {gigabytes:.2f} | {parse_with_numpy(path):.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zip", nargs="?", type=Path)
    parser.add_argument("--scales", nargs="+", type=int, default=[1])
    arguments = parser.parse_args()
    print("| results | wall s | CPU s | peak GB | `numpy.genfromtxt` s |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.zip:
            measure(arguments.zip.name, arguments.zip, folder / "home")
            return
        for scale in arguments.scales:
            field = make_field(folder / f"{scale}.zip", 12 * scale)
            measure(f"{73_440 * scale:,} runs", field, folder / f"home{scale}")


if __name__ == "__main__":
    main()
