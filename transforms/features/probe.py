"""Features of short probing runs: how optimisers fare on a function, not what it looks like."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..objective import FloatArray
from ..sample import BoxProblem, on_unit_box
from .feature_set import FeatureSet, FeatureValues

_SMALLEST_SHARE = 1e-12
_PERCENTS = (25, 50, 75)


@dataclass(frozen=True)
class Probe(FeatureSet):
    """Runs each of some optimisers briefly, and describes its progress.

    Shifting or scaling y changes no feature, as long as the runs stay the same.

    Attributes:
        methods: The optimisers' names.
        per_dimension: The evaluations that each one gets, per dimension.
        seed: Of every run.
    """

    name = "probe"
    methods: Sequence[str] = ("L-BFGS", "CMA-ES")
    per_dimension: int = 25
    seed: int = 0

    def features(self, X: FloatArray, y: FloatArray) -> dict[str, float | None]:
        """Describe one run from its points in the unit box and their values, in their order."""
        X, y = X[np.isfinite(y)], y[np.isfinite(y)]
        if not len(y):
            return dict.fromkeys(self.features(np.zeros((1, 1)), np.zeros(1)))
        best, count = np.minimum.accumulate(y), len(y)
        distances = np.sqrt(np.square(X - X[y.argmin()]).mean(axis=1))
        left = {percent: best[(count - 1) * percent // 100] - best[-1] for percent in _PERCENTS}
        return {
            **{f"left_at_{p}": _log_share(left[p], y[0] - best[-1]) for p in _PERCENTS},
            "improvements": np.count_nonzero(np.diff(best)) / count,
            "last_improvement": (int(y.argmin()) + 1) / count,
            "travel": float(distances[0]),
            "final_spread": _log_share(float(distances[count * 3 // 4 :].mean()), 1),
        }

    def on_design(self, X: FloatArray) -> Callable[[FloatArray], FeatureValues]:
        raise InputError("A probe chooses its own points. Give it to `select` as its features.")

    def on_problems(self, problems: Sequence[BoxProblem]) -> tuple[FeatureValues, int]:
        budget = self.per_dimension * len(problems[0].bounds)
        described = [self._describe(problem, budget) for problem in problems]
        return self._stacked(described), budget * len(self.methods)

    def _describe(self, problem: BoxProblem, budget: int) -> dict[str, float | None]:
        runs = {method: self._run(problem, method, budget) for method in self.methods}
        seen = np.concatenate([y[np.isfinite(y)] for _, y in runs.values()])
        lowest, usual = np.quantile(seen, [0, 0.5]) if len(seen) else (np.nan, np.nan)
        described = {}
        for method, (X, y) in runs.items():
            behind = _log_share(y[np.isfinite(y)].min(initial=np.inf) - lowest, usual - lowest)
            own = self.features(X, y) | {"behind": behind}
            described |= {f"{method}.{name}": value for name, value in own.items()}
        return described

    def _run(self, problem: BoxProblem, method: str, budget: int) -> tuple[FloatArray, FloatArray]:
        from ..optimizers import minimize

        points, values = [], []

        def recorded(unit: FloatArray) -> FloatArray:
            points.append(unit.copy())
            values.append(on_unit_box(problem, unit))
            return values[-1]

        minimize(recorded, [(0, 1)] * len(problem.bounds), method, budget, self.seed)
        return np.vstack(points), np.concatenate(values)


def _log_share(part: float, whole: float) -> float | None:
    return float(np.log10(max(part / whole, _SMALLEST_SHARE))) if whole > 0 else None
