"""Evaluating a costly function: each point once, in parallel if asked, and into a log."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..errors import InputError
from ..objective import FloatArray
from ..references import import_scope, load_function
from .callback import checked_values
from .evaluation_log import EvaluationLog

Function = Callable[[FloatArray], Any]
#: Evaluates points, and yields each one with its value as soon as that is known.
Evaluate = Callable[[FloatArray], Iterator[tuple[FloatArray, float]]]


class CostlyFunction:
    """A function of batches that asks `evaluate` only for points whose values it does not know.

    Attributes:
        values: Every value that the run has used, by the bytes of its point.
    """

    def __init__(self, evaluate: Evaluate, log: EvaluationLog | None) -> None:
        self._evaluate, self._log, self.values = evaluate, log, dict[bytes, float]()
        self._unused = log.earlier if log else {}

    def __call__(self, points: FloatArray) -> FloatArray:
        keys, new = [point.tobytes() for point in points], dict[bytes, int]()
        for row, key in enumerate(keys):
            if key in self._unused:
                self.values[key] = self._unused.pop(key)
            elif key not in self.values:
                new[key] = row
        if new:
            self._pay_for(points[list(new.values())])
        return np.array([self.values[key] for key in keys])

    def best(self) -> tuple[FloatArray | None, float]:
        """The best point known, also from the log, and its value."""
        known = self.values | self._unused
        numbers = (key for key, value in known.items() if not math.isnan(value))
        key = min(numbers, key=known.__getitem__, default=None)
        return (None, math.nan) if key is None else (np.frombuffer(key).copy(), known[key])

    def check_log_is_used(self) -> None:
        """The same run asks for all of its log's points before any of a later batch."""
        if self._log and self._unused:
            raise InputError(
                f"{self._log.path} was written by another run: one with other bounds, budget, "
                "seed or x0, or on another kind of machine. Repeat that run's settings, or name "
                "a new log and give the best point so far as x0."
            )

    def _pay_for(self, points: FloatArray) -> None:
        self.check_log_is_used()
        if self._log:
            self._log.open()
        for point, value in self._evaluate(points):
            self.values[point.tobytes()] = value
            if self._log:
                self._log.add(point, value)


def here(f: Function, batch: bool) -> Evaluate:
    """Evaluate in this process."""

    def evaluate(points: FloatArray) -> Iterator[tuple[FloatArray, float]]:
        if batch:
            values = checked_values(f(points.copy()), *points.shape)
            return zip(points, values.astype(np.float64).tolist(), strict=True)
        return ((point, _number(f(point.copy()))) for point in points)

    return evaluate


def on_workers(reference: str, batch: bool, workers: int) -> Evaluate:
    """Evaluate in other processes. Batches are split evenly; otherwise each point is a task."""
    from joblib import Parallel, delayed

    def evaluate(points: FloatArray) -> Iterator[tuple[FloatArray, float]]:
        parts = np.array_split(points, min(workers, len(points)) if batch else len(points))
        parallel = Parallel(workers, batch_size=1, return_as="generator_unordered")  # pyright: ignore[reportArgumentType]
        for pairs in parallel(delayed(_task)(reference, batch, part) for part in parts):
            yield from pairs or ()

    return evaluate


def _task(reference: str, batch: bool, points: FloatArray) -> list[tuple[FloatArray, float]]:
    with import_scope(reference):
        return list(here(load_function(reference), batch)(points))


def _number(value: Any) -> float:
    if isinstance(value, float):
        return float(value)
    try:
        return float(checked_values(value if value is None else np.ravel(value), 1, 1)[0])
    except ValueError:
        raise InputError(
            f"Given one point, the function must return one real number, not {value!r}."
        ) from None
