"""The function that a user's optimiser receives."""

import math
import zlib
from collections.abc import Callable
from contextvars import copy_context
from types import SimpleNamespace
from typing import Any

import numpy as np
from greenlet import getcurrent, greenlet

from ...errors import InputError
from ...objective import FloatArray
from ...references import calling_line
from ..counted import CountedObjective, RunEnded
from ..run import Account

# An optimiser that catches the run's end, but does count its evaluations, ends within this many
# calls plus a budget.
_CALLS_AFTER_END = 10_000
_CUBE_HALF_WIDTH = 100.0
# Collecting one of these would resume it.
_abandoned: list[greenlet] = []


class Bounds(np.ndarray):
    """(d, 2) pairs, which also have the `lb` and `ub` of SciPy's and IOHexperimenter's bounds."""

    lb = lower = property(lambda self: np.array(self[:, 0]))
    ub = upper = property(lambda self: np.array(self[:, 1]))


class UserObjective(CountedObjective):
    """Maps one point to a float, and points (n, d) to values (n,).

    It describes the problem under the attribute names of IOHexperimenter and COCO.

    Attributes:
        nan_points: How many of the evaluated points held NaN.
        points_hash: A checksum of the points. Two runs with the same one are the same run.
        bounds_read: Whether the optimiser was given the bounds, or has looked at them.
        ended: Whether the optimiser has been told that the run is over.
        only_squares: Whether every call so far had d points, as happens when an optimiser
            builds one point from bounds that it takes for numbers.
    """

    def __init__(self, account: Account, failures: list[BaseException]) -> None:
        super().__init__(account, failures)
        self.__name__ = self.name = "f"
        self.dimension = self.dim = self.n_var = self.n_dims = len(account.lower)
        self.budget = int(account.run["budget"])
        self.meta_data = SimpleNamespace(n_variables=self.dimension)
        self.nan_points = self.points_hash = 0
        self.bounds_read = self.ended = self.final_target_hit = False
        self.only_squares = True
        self._search: Any = None
        self._box = np.column_stack([account.lower, account.upper])
        self._rescaled = False
        self._late_calls = 0

    @property
    def bounds(self) -> Bounds:
        self.bounds_read = True
        return self._box.copy().view(Bounds)

    lb = lower = lower_bounds = xl = property(lambda self: self.bounds.lb)
    ub = upper = upper_bounds = xu = property(lambda self: self.bounds.ub)
    state = property(lambda self: SimpleNamespace(evaluations=self.evaluations))

    def show_as_cube(self) -> None:
        """If the box's sides differ, let the optimiser search a cube that is mapped onto it."""
        if (self._box != self._box[0]).any():
            self._box[:] = -_CUBE_HALF_WIDTH, _CUBE_HALF_WIDTH
            self._rescaled = True

    def give_to(self, search: Callable[[], None]) -> None:
        """Run a search as a coroutine, which is left suspended if it catches every exception."""
        self._search = greenlet(search)
        self._search.gr_context = copy_context()
        self._search.switch()

    def __call__(self, points: Any) -> Any:
        try:
            with self._lock:
                values = super().__call__(points)
                return values[0] if self._single else values
        except RunEnded:
            self._note_late_call()
            raise

    evaluate = __call__

    def __deepcopy__(self, _: object) -> "UserObjective":
        return self  # An optimiser may copy the members of its population, which may hold f.

    def _batch(self, points: Any) -> FloatArray:
        batch = self._as_rows(points)
        counted = batch[: self.budget - self.evaluations]
        self.only_squares &= len(batch) == self.dimension
        self.points_hash = zlib.crc32(counted.data, self.points_hash)
        if math.isnan(np.vdot(counted, counted)):  # Quicker than looking at each number.
            self.nan_points += int(np.isnan(counted).any(axis=1).sum())
        if self._rescaled:
            lower, upper = self._account.lower, self._account.upper
            return lower + (batch / (2 * _CUBE_HALF_WIDTH) + 0.5) * (upper - lower)
        return batch

    def _as_rows(self, points: Any) -> FloatArray:
        d = self.dimension
        try:
            array = np.array(points, np.float64, order="C")
        except (TypeError, ValueError) as error:
            found = f"something else ({error})"
        else:
            self._single = array.shape == (d,) or array.shape == ((d, 1) if d > 1 else ())
            if self._single or array.shape[1:] == (d,) or array.shape == (0,):
                return array.reshape(-1, d)
            found = f"shape {array.shape}"
        raise InputError(
            f"The optimiser must call f with one point of {d} numbers, or with points of shape "
            f"(n, {d}). It gave {found}{calling_line()}."
        )

    def _note_late_call(self) -> None:
        self.ended = True
        self._late_calls += 1
        if not self._failures and self._late_calls > self.budget + _CALLS_AFTER_END:
            self._failures.append(
                InputError(
                    f"The optimiser still called f {self._late_calls - 1:,} times after the run "
                    f"had ended{calling_line()}. A bare `except:` hides the end from it. Write "
                    "`except Exception:` there."
                )
            )
        if self._failures and self._late_calls > 1 and getcurrent() is self._search:
            _abandoned.append(self._search)
            self._search.parent.switch()
