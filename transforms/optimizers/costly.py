"""Evaluating a costly function: each point once, and into a log."""

import math
from collections.abc import Mapping

import numpy as np

from ..errors import InputError
from ..objective import FloatArray
from .evaluation_log import EvaluationLog, is_same_value
from .evaluators import Evaluate
from .jit import IntArray


class CostlyFunction:
    """A function of batches that asks `evaluate` only for points whose values it does not know.

    Args:
        noisy: Whether to take the log's values on trust.

    Attributes:
        values: Every value that the run has used, by the bytes of its point.
        from_log: How many of them the log held.
    """

    def __init__(self, evaluate: Evaluate, log: EvaluationLog | None, noisy: bool) -> None:
        self._evaluate, self._log, self.values = evaluate, log, dict[bytes, float]()
        self._unused, self.from_log = dict(log.earlier) if log else {}, 0
        self._numbers: dict[bytes, int] = {}
        self._is_checked = noisy or not self._unused

    def __call__(self, points: FloatArray) -> FloatArray:
        keys, new = [point.tobytes() for point in points], dict[bytes, int]()
        for row, key in enumerate(keys):
            self._numbers.setdefault(key, len(self._numbers) + 1)
            if key in self._unused:
                self.values[key] = self._unused.pop(key)
                self.from_log += 1
            elif key not in self.values:
                new[key] = row
        if new:
            numbers = np.array([self._numbers[key] for key in new])
            self._evaluate_and_log(points[list(new.values())], numbers)
        return np.array([self.values[key] for key in keys])

    def best(self) -> tuple[FloatArray | None, float]:
        """The best point known and its value. A log that has not passed its check gives none."""
        key = _lowest(self.values) if self._is_checked else None
        return (None, math.nan) if key is None else (np.frombuffer(key).copy(), self.values[key])

    def check_log(self) -> None:
        """Refuse the log of another run or another function.

        The same run asks for all of its log's points before any of a later batch, and the same
        function repeats the log's best value.
        """
        if self._log and self._unused:
            self._is_checked = False
            raise InputError(
                f"{self._log.path} was written by another run: one with other bounds, budget, "
                "seed or x0, or on another kind of machine. Repeat that run's settings, or name "
                "a new log and give the best point so far as x0."
            )
        if self._log is None or self._is_checked:
            return
        key = _lowest(self._log.earlier) or next(iter(self._log.earlier))
        point, logged = np.frombuffer(key).copy(), self._log.earlier[key]
        ((_, value),) = self._evaluate(point[None], np.array([self._numbers[key]]))
        if not is_same_value(value, logged):
            raise InputError(
                f"{self._log.path} is the log of another function: it has {logged!r} at "
                f"{point.tolist()}, where this one gives {value!r}. Name a new log. If the "
                "function is the same and noisy, resume with noisy=True or --noisy."
            )
        self._is_checked = True

    def _evaluate_and_log(self, points: FloatArray, numbers: IntArray) -> None:
        self.check_log()
        if self._log:
            self._log.open()
        for point, value in self._evaluate(points, numbers):
            self.values[point.tobytes()] = value
            if self._log:
                self._log.add(point, value)


def _lowest(values: Mapping[bytes, float]) -> bytes | None:
    numbers = (key for key, value in values.items() if not math.isnan(value))
    return min(numbers, key=values.__getitem__, default=None)
