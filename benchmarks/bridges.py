"""Time what the bridges to MATLAB and to programs add to a call with one point.

    python benchmarks/bridges.py          exits with 1 if a bridge adds more than 100 µs

Each side runs the same loop on the sphere in ten dimensions, once through `minimize` and once with
a function of its own language. The difference includes counting the evaluation and computing the
sphere with NumPy, which the first line shows alone. Start-up is removed by subtracting a run of one
call. Each figure is the median of five.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from cecatlas.transforms.optimizers import minimize
from cecatlas.transforms.usercode.matlab import matlab_optimizer
from cecatlas.transforms.usercode.program import program_optimizer

CALLS = 20_000
LIMIT_MICROSECONDS = 100
MATLAB_LOOP = """\
function loop(fobj, dim, calls, native)
  fobj(rand(1, dim));
  if native
    fobj = @(x) sum(x .^ 2);
  end
  for k = 1:calls
    y = fobj(rand(1, dim));
  end
end
"""
CPP_LOOP = r"""
#include <cstdio>
#include <random>
int main() {
    int d, calls, native;
    double y;
    std::scanf("%d %*d %*d %*d", &d);
    for (int j = 0; j < 2 * d; ++j) std::scanf("%lf", &y);
    std::scanf(" calls %d native %d", &calls, &native);
    std::mt19937_64 rng;
    std::uniform_real_distribution<double> uniform;
    volatile double sum = 0;
    for (int k = 0; k <= calls; ++k) {
        if (native && k) {
            for (int j = 0; j < d; ++j) y = uniform(rng), sum = sum + y * y;
            continue;
        }
        for (int j = 0; j < d; ++j) std::printf("%.17g ", uniform(rng));
        std::puts("");
        std::fflush(stdout);
        std::scanf("%lf", &y);
    }
}
"""


def python_loop(f: Any, bounds: Any, budget: int, rng: Any, calls: int, native: bool) -> None:
    f(rng.random(len(bounds)))
    for _ in range(calls):
        x = rng.random(len(bounds))
        if not native:
            f(x)


def seconds(loop: Callable[..., None], calls: int, native: bool) -> float:
    options = {"calls": calls, "native": native}
    start = time.perf_counter()
    minimize(lambda x: np.square(x).sum(axis=1), [(0, 1)] * 10, loop, CALLS + 2, options=options)
    return time.perf_counter() - start


def microseconds_per_call(loop: Callable[..., None], native: bool) -> float:
    seconds(loop, 0, native)
    times = [seconds(loop, CALLS, native) - seconds(loop, 0, native) for _ in range(5)]
    return statistics.median(times) / CALLS * 1e6


def main(folder: Path) -> int:
    (folder / "loop.m").write_text(MATLAB_LOOP, encoding="ascii")
    (folder / "loop.cpp").write_text(CPP_LOOP, encoding="ascii")
    subprocess.run(["g++", "-O2", "-w", "-o", "loop", "loop.cpp"], cwd=folder, check=True)
    loops = {
        "Python": python_loop,
        "MATLAB file": matlab_optimizer(folder / "loop.m"),
        "C++ program": program_optimizer([str(folder / "loop")]),
    }
    print(f"{'µs per call':<14}{'through f':>10}{'native':>10}{'added':>10}")
    added = []
    for name, loop in loops.items():
        bridged, native = (microseconds_per_call(loop, each) for each in (False, True))
        added.append(bridged - native)
        print(f"{name:<14}{bridged:>10.1f}{native:>10.1f}{added[-1]:>10.1f}")
    return int(max(added) > LIMIT_MICROSECONDS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
