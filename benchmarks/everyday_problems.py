"""Problems that are in no suite: curve fits, clusters of atoms and small designs.

This set was fixed before `auto` was designed. Nothing is tuned on it. Constraints are penalties.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import pdist

from cecatlas.transforms.objective import FloatArray

_NOISE = np.random.default_rng(2024).standard_normal(200)
_TIME = np.linspace(0, 10, 60)


@dataclass(frozen=True)
class Everyday:
    f: Callable[[FloatArray], float]
    bounds: list[tuple[float, float]]


def _fit(
    model: Callable[[FloatArray], FloatArray], truth: list[float], noise: float
) -> Callable[[FloatArray], float]:
    data = model(np.array(truth)) + noise * _NOISE[: len(_TIME)]
    return lambda x: float(np.square(model(x) - data).sum())


def _decays(x: FloatArray) -> FloatArray:
    return x[:3] @ np.exp(-np.outer(x[3:], _TIME))


def _ringing(x: FloatArray) -> FloatArray:
    return x[0] * np.exp(-x[1] * _TIME) * np.sin(x[2] * _TIME + x[3]) + x[4]


def _peaks(x: FloatArray) -> FloatArray:
    return x[:3] @ np.exp(-np.square((_TIME - x[3:6, None]) / x[6:, None]))


def _growth(x: FloatArray) -> FloatArray:
    return x[0] / (1 + np.exp(x[1] - x[2] * _TIME)) ** (1 / x[3])


def _lennard_jones(x: FloatArray) -> float:
    inverse = np.maximum(pdist(x.reshape(-1, 3), "sqeuclidean"), 1e-6) ** -3
    return float(4 * (inverse * inverse - inverse).sum())


def _morse(x: FloatArray) -> float:
    bond = np.exp(6 * (1 - pdist(x.reshape(-1, 3))))
    return float((bond * (bond - 2)).sum())


def _circles(x: FloatArray) -> float:
    return -float(pdist(x.reshape(-1, 2)).min())


def _penalised(cost: float, weight: float, *excesses: float) -> float:
    return float(cost + weight * sum(max(0.0, excess) for excess in excesses))


def _spring(x: FloatArray) -> float:
    wire, coil, turns = x
    shear = (4 * coil**2 - wire * coil) / (12566 * (coil * wire**3 - wire**4) + 1e-12)
    return _penalised(
        (turns + 2) * coil * wire**2,
        10,
        1 - coil**3 * turns / (71785 * wire**4),
        shear + 1 / (5108 * wire**2) - 1,
        1 - 140.45 * wire / (coil**2 * turns),
        (wire + coil) / 1.5 - 1,
    )


def _vessel(x: FloatArray) -> float:
    shell, head, radius, length = x
    cost = 0.6224 * shell * radius * length + 1.7781 * head * radius**2
    cost += 3.1661 * shell**2 * length + 19.84 * shell**2 * radius
    volume = np.pi * radius**2 * (length + 4 / 3 * radius)
    return _penalised(
        cost, 1e5, 0.0193 * radius - shell, 0.00954 * radius - head, 1 - volume / 1_296_000
    )


def _cantilever(x: FloatArray) -> float:
    return _penalised(0.0624 * x.sum(), 10, float(np.array([61, 37, 19, 7, 1]) @ x**-3.0) - 1)


PROBLEMS = {
    "three decays": Everyday(
        _fit(_decays, [5, 2, 0.5, 3, 0.6, 0.05], 0.01), [(0, 20)] * 3 + [(0, 8)] * 3
    ),
    "ringing": Everyday(
        _fit(_ringing, [3, 0.25, 4.3, 1, -0.5], 0.05),
        [(0, 10), (0, 2), (0.1, 12), (0, 6.3), (-5, 5)],
    ),
    "three peaks": Everyday(
        _fit(_peaks, [2, 5, 3, 2, 4.5, 8, 0.4, 1, 0.7], 0.05), [(0, 10)] * 6 + [(0.05, 4)] * 3
    ),
    "growth": Everyday(
        _fit(_growth, [700, 5, 1.1, 1.3], 10), [(1, 5000), (0, 20), (0.001, 5), (0.1, 5)]
    ),
    "Lennard-Jones 6": Everyday(_lennard_jones, [(-1.5, 2)] * 18),
    "Morse 5": Everyday(_morse, [(-1, 1.5)] * 15),
    "seven circles": Everyday(_circles, [(0, 1)] * 14),
    "spring": Everyday(_spring, [(0.05, 2), (0.25, 1.3), (2, 15)]),
    "pressure vessel": Everyday(_vessel, [(0, 99), (0, 99), (10, 200), (10, 200)]),
    "cantilever": Everyday(_cantilever, [(0.01, 100)] * 5),
}
