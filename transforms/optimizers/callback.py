"""Lets compiled code call into Python, and carries the exceptions raised there back out."""

import ctypes
import dataclasses
import functools
import threading
from collections.abc import Callable, Generator
from typing import Any

import numpy as np

from ..errors import InputError
from ..kernel_cache import cached_cfunc
from ..objective import CompiledObjective, FloatArray
from .run import call_address

_Resume = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
# The slots of a mailbox, which is the `data` of the two `BatchFunction`s below.
_RESUME, _POINTS, _VALUES, _FUNCTION, _DATA, _UNCHECKED, _SLOTS = range(7)
_POINTS_BETWEEN_CHECKS = 50_000
# What a function of one point raises when it is given a batch.
_SHAPE_ERRORS = (TypeError, ValueError, IndexError, AssertionError)


def _post(points: int, n: int, _d: int, values: int, mailbox: Any) -> int:
    mailbox[_POINTS] = points
    mailbox[_VALUES] = values
    return call_address(mailbox[_RESUME], (n,))


def _forward(points: int, n: int, d: int, values: int, mailbox: Any) -> int:
    mailbox[_UNCHECKED] += n
    if mailbox[_UNCHECKED] >= _POINTS_BETWEEN_CHECKS:
        mailbox[_UNCHECKED] = 0
        if call_address(mailbox[_RESUME], (n,)):
            return 1
    return call_address(mailbox[_FUNCTION], (points, n, d, values, mailbox[_DATA]))


@functools.cache
def _compile(function: Callable[..., int]) -> Any:
    return cached_cfunc("int64(int64, int64, int64, int64, CPointer(int64))")(function)


def _view(address: int, size: int) -> FloatArray:
    return np.ctypeslib.as_array((ctypes.c_double * size).from_address(address))


def checked_values(result: Any, n: int, d: int) -> FloatArray:
    if type(result) is np.ndarray and result.dtype == np.float64 and result.shape == (n,):
        return result
    if isinstance(result, np.ma.MaskedArray):
        result = np.ma.filled(result.astype(np.float64), np.nan)
    wanted = f"Given points of shape ({n}, {d}), the function must return real numbers of shape"
    try:
        values = np.asarray(result)
        if values.dtype == object and result is not None:  # such as Fractions or huge integers
            values = values.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{wanted} ({n},), but it returned something else: {error}.") from error
    if result is None or values.dtype.kind not in "fiub":
        found = "None" if result is None else f"values of type {values.dtype}"
        raise InputError(f"{wanted} ({n},), but it returned {found}.")
    if values.shape != (n,):
        raise InputError(
            f"{wanted} ({n},), but it returned shape {values.shape}. Return one value per row."
        )
    return values


def checked_value(value: Any) -> float:
    if isinstance(value, float):
        return float(value)
    try:
        return float(checked_values(value if value is None else np.ravel(value), 1, 1)[0])
    except ValueError:
        raise InputError(
            f"Given one point, the function must return one real number, not {value!r}."
        ) from None


class Batches:
    """Evaluates batches with a function of batches or of one point, whichever it proves to be.

    Given d points of d coordinates, a function of one point may well return d numbers. So such a
    batch is handed over in two parts, until n values for n other than 1 and d have settled the
    matter. A function of batches is never called for a check.
    """

    def __init__(self, f: Callable[[FloatArray], Any]) -> None:
        self._f = f
        package = (getattr(f, "__module__", None) or "").partition(".")[0]
        is_ours = package == __name__.partition(".")[0]
        # Our problems take batches, and a study has tried any function of the user's inside them.
        self._takes_batches = is_ours and hasattr(f, "bounds")
        # Our other wrappers must not call the user's function again after an error.
        self._may_take_points = not is_ours
        self._takes_points = False

    def __call__(self, points: FloatArray) -> FloatArray:
        n, d = points.shape
        if self._takes_batches:
            return checked_values(self._f(points.copy()), n, d)
        if self._takes_points:
            return np.array([self._one(point) for point in points])
        if n == d > 1:
            return np.concatenate([np.array(self(part)) for part in np.array_split(points, 2)])
        try:
            values = checked_values(self._f(points.copy()), n, d)
        except _SHAPE_ERRORS:
            if (first := self._try_as_point(points[0])) is None:
                raise
        else:
            self._takes_batches = n > 1
            # Had it been misread, these values would be wrong. In one dimension they are the same.
            self._may_take_points &= d == 1
            return values
        self._takes_points = True
        return np.array([first, *map(self._one, points[1:])])

    def _try_as_point(self, point: FloatArray) -> float | None:
        try:
            return self._one(point) if self._may_take_points else None
        except _SHAPE_ERRORS:
            return None

    def _one(self, point: FloatArray) -> float:
        return checked_value(self._f(point.copy()))


def _serve(step: Callable[[int], None], failures: list[BaseException]) -> Generator[int, int, None]:
    # ctypes discards whatever a callback raises. A Ctrl-C that arrives during compiled code is
    # raised on entering the callback, before a function could open a try block; a generator
    # resumes inside one.
    stepping = False
    try:
        while True:
            n = yield 0
            stepping = True
            step(n)
            stepping = False
    except BaseException as error:
        if isinstance(error, GeneratorExit) and not stepping:
            raise
        failures.append(error)
    yield 1


def _connect(
    function: Callable[..., int],
    mailbox: Any,
    step: Callable[[int], None],
    failures: list[BaseException],
) -> CompiledObjective:
    server = _serve(step, failures)
    next(server)
    resume = _Resume(server.send)
    mailbox[_RESUME] = ctypes.cast(resume, ctypes.c_void_p).value
    compiled = _compile(function)
    owner = (compiled, mailbox, resume)
    return CompiledObjective(compiled.ctypes, ctypes.addressof(mailbox), owner)


def python_objective(
    f: Callable[[FloatArray], Any], d: int, failures: list[BaseException]
) -> CompiledObjective:
    """Wrap `f`, which gets its own copy of each batch. What it raises is added to `failures`."""
    mailbox, evaluate = (ctypes.c_int64 * _SLOTS)(), Batches(f)

    # Optimisers that evaluate one point at a time reuse a few addresses, and making a view costs
    # more than a cheap function does.
    @functools.lru_cache(maxsize=1024)
    def views(points: int, values: int, n: int) -> tuple[FloatArray, FloatArray]:
        return _view(points, n * d).reshape(n, d), _view(values, n)

    def answer(n: int) -> None:
        points, values = views(mailbox[_POINTS], mailbox[_VALUES], n)
        values[:] = evaluate(points)

    return _connect(_post, mailbox, answer, failures)


def interruptible(objective: CompiledObjective, failures: list[BaseException]) -> CompiledObjective:
    """The same function, which enters Python now and then so that a Ctrl-C can end the run."""
    if threading.current_thread() is not threading.main_thread():
        return objective  # no other thread receives signals
    mailbox = (ctypes.c_int64 * _SLOTS)()
    mailbox[_FUNCTION] = ctypes.cast(objective.function, ctypes.c_void_p).value
    mailbox[_DATA] = objective.data
    wrapped = _connect(_forward, mailbox, lambda _: None, failures)
    return dataclasses.replace(wrapped, owner=(wrapped.owner, objective), lanes=objective.lanes)
