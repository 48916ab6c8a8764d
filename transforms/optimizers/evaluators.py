"""Where `solve` has a function evaluated: in this process, or in child processes."""

import inspect
import random
from collections.abc import Callable, Iterator
from concurrent.futures import as_completed
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..objective import FloatArray
from ..usercode.jobs import Limits, Setting
from ..usercode.names import shown
from ..usercode.processes import Killed, WaitingThreads, in_child, start_supervisors
from ..usercode.references import Frozen, load_function, state_of
from .callback import checked_value, checked_values
from .evaluation_log import is_same_value
from .jit import IntArray

Function = Callable[..., Any]
#: Evaluates points with their numbers, and yields each point with its value once that is known.
Evaluate = Callable[[FloatArray, IntArray], Iterator[tuple[FloatArray, float]]]
#: A function with a parameter of this name is told the number of each evaluation.
NUMBER = "evaluation"

_NO_LIMITS = Limits(timeout=float("inf"), memory=float("inf"))
_USE_THE_NUMBER = (
    f"Give the function a parameter `{NUMBER}`, and name its folders and seed its noise by that "
    "number; or use one worker."
)
_last_state: dict[str, str] = {}


def in_this_process(f: Function, batch: bool) -> Evaluate:
    wants_number = False
    with suppress(TypeError, ValueError):  # It has no signature.
        wants_number = NUMBER in list(inspect.signature(f).parameters)[1:]

    def call(points: FloatArray, numbers: Any) -> Any:
        return f(points.copy(), **{NUMBER: numbers}) if wants_number else f(points.copy())

    def evaluate(points: FloatArray, numbers: IntArray) -> Iterator[tuple[FloatArray, float]]:
        if batch:
            values = checked_values(call(points, numbers.copy()), *points.shape)
            return zip(points, values.astype(np.float64).tolist(), strict=True)
        return (
            (x, checked_value(call(x, k))) for x, k in zip(points, numbers.tolist(), strict=True)
        )

    return evaluate


class _Answer(NamedTuple):
    """A worker's values, and what else the function did there.

    Attributes:
        changed_state: Whether its variables are other than before the call.
        is_first: Whether this was its first call in that process, in which it may load things.
        drew_numbers: Whether it moved a global random generator.
    """

    values: list[float]
    changed_state: bool
    is_first: bool
    drew_numbers: bool


@dataclass
class InChildren:
    """An `Evaluate` that gives the values of one process, or refuses a function that would not.

    Each worker has a copy of the function. So the first point is evaluated alone, and if that
    changes the function's variables the second is too: a refusal then loses and spoils nothing.
    """

    function: Frozen
    batch: bool
    workers: int
    noisy: bool
    threads: WaitingThreads

    def __post_init__(self) -> None:
        self._setting = Setting(self.function.snapshot.token)
        self._is_trusted, self._repeats = False, self.noisy

    def __call__(self, points: FloatArray, numbers: IntArray) -> Iterator[tuple[FloatArray, float]]:
        while not self._is_trusted and len(points):
            answer = self._ask(points[:1], numbers[:1])
            self._check_noise(answer, points[:1], numbers[:1])
            yield points[0], answer.values[0]
            self._check_state(answer)
            points, numbers, self._is_trusted = points[1:], numbers[1:], not answer.changed_state
            if self._is_trusted:
                start_supervisors(self.workers, int)
        count = min(self.workers, len(points)) if self.batch else len(points)
        parts = np.array_split(np.arange(len(points)), count) if count else []
        asked = {self.threads.submit(self._ask, points[p], numbers[p]): p for p in parts}
        errors = []
        for future in as_completed(asked):
            if future.cancelled():
                continue
            if error := future.exception():  # The evaluations under way are paid for already.
                errors.append(error)
                for each in asked:
                    each.cancel()
                continue
            answer, part = future.result(), asked[future]
            self._check_state(answer)
            self._check_noise(answer, points[part], numbers[part])
            yield from zip(points[part], answer.values, strict=True)
        if errors:
            raise errors[0]

    def _ask(self, points: FloatArray, numbers: IntArray) -> _Answer:
        work = partial(_answer, self.function, self.batch, points, numbers)
        try:
            return in_child(work, self._setting, _NO_LIMITS)
        except Killed as error:
            raise InputError(f"{shown(self.function)} failed. {error}") from None

    def _check_state(self, answer: _Answer) -> None:
        if answer.changed_state and not answer.is_first:
            raise InputError(
                f"{shown(self.function)} changes a variable from call to call, such as a counter "
                "or a generator. Each worker would have a copy of it, and the run would not be "
                "that of one process. If it is only a work array or a model that is fitted anew, "
                f"make that inside the function. {_USE_THE_NUMBER}"
            )

    def _check_noise(self, answer: _Answer, points: FloatArray, numbers: IntArray) -> None:
        """It may seed the global generator itself, which one repetition shows."""
        if answer.drew_numbers and not self._repeats:
            if not is_same_value(answer.values[0], self._ask(points[:1], numbers[:1]).values[0]):
                raise InputError(
                    f"{shown(self.function)} draws noise from a global generator, so the run would "
                    f"not be that of one process. {_USE_THE_NUMBER} If any noise will do, say that "
                    "the function is noisy, with noisy=True or --noisy."
                )
            self._repeats = True


def _answer(function: Frozen, batch: bool, points: FloatArray, numbers: IntArray) -> _Answer:
    (f, modules), token = load_function(function), function.snapshot.token
    is_first, generators = token not in _last_state, _global_generators()
    before = state_of(function) if is_first else _last_state[token]
    with modules:
        values = [value for _, value in in_this_process(f, batch)(points, numbers)]
    _last_state[token] = after = state_of(function)
    return _Answer(values, after != before, is_first, generators != _global_generators())


def _global_generators() -> object:
    state: Any = np.random.get_state()  # noqa: NPY002
    return random.getstate(), state[1].tobytes(), state[2:]
