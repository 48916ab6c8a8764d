"""A user's Python function as a problem."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Self

import numpy as np

from .errors import InputError
from .objective import FloatArray
from .usercode.failures import checked_call
from .usercode.references import freeze, load_function, source_hash

#: Landscapes are sampled in the CEC box, [-100, 100] in each coordinate.
HALF_WIDTH = 100.0


def trial_points(bounds: Sequence[Sequence[float]]) -> FloatArray:
    """Two points inside a box; three in two dimensions, to tell rows from columns.

    They avoid its diagonal and its centre, where different functions often agree.
    """
    lower, upper = np.array(bounds).T
    shares = np.random.default_rng(0).uniform(0.1, 0.9, (3 if len(lower) == 2 else 2, len(lower)))
    return lower + shares * (upper - lower)


@dataclass(frozen=True)
class CustomProblem:
    """A function on a box. It holds the function's frozen reference, so it can be sent."""

    suite: ClassVar[str] = "custom"
    budget: ClassVar[None] = None

    name: str
    reference: str
    bounds: tuple[tuple[float, float], ...]
    optimum_value: float | None

    @classmethod
    def create(
        cls, name: str, reference: str, bounds: Sequence[Sequence[float]], optimum: float | None
    ) -> Self:
        """Check a name and a box, and make the problem."""
        if not re.fullmatch(r"(?!cec\d|bbob)\w[\w-]*", name):
            raise InputError(
                f"{name!r} cannot name a function. Use letters, digits, - and _, and do not start "
                "with a suite's name."
            )
        for number, (low, high) in enumerate(bounds, start=1):
            if not low < high:
                raise InputError(
                    f"variable {number} of {name} has bounds [{low}, {high}]. Give the lower one "
                    "first, and leave a fixed variable out."
                )
        return cls(name, freeze(reference), tuple((low, high) for low, high in bounds), optimum)

    @property
    def dimension(self) -> int:
        return len(self.bounds)

    @property
    def key(self) -> str:
        return f"{self.name}_d{self.dimension}"

    @property
    def definition(self) -> tuple[object, ...]:
        """What its values depend on: the function's source files and name, and the box."""
        function = self.reference.rpartition(":")[2]
        return source_hash(self.reference), function, self.bounds, self.optimum_value

    def __call__(self, points: FloatArray) -> FloatArray:
        """Map (n, d) points to n values."""
        return checked_call(f"The function {self.name}", *load_function(self.reference), points)

    @property
    def trial_points(self) -> FloatArray:
        return trial_points(self.bounds)

    def check(self) -> None:
        """Try the function once, so that a wrong shape is refused early."""
        self.trial_values()

    def trial_values(self) -> FloatArray:
        """Return the values at the `trial_points`. Each load of the code is asked only once."""
        return _trial_values(self, freeze(self.reference).snapshot.token)


@lru_cache(maxsize=256)
def _trial_values(problem: CustomProblem, _token: str) -> FloatArray:
    return problem(problem.trial_points)


@dataclass(frozen=True)
class OnCecBox:
    """A user's problem with its box mapped onto the CEC box, so that units do not matter."""

    problem: CustomProblem

    @property
    def bounds(self) -> list[tuple[float, float]]:
        return [(-HALF_WIDTH, HALF_WIDTH)] * self.problem.dimension

    @property
    def shift(self) -> FloatArray:
        return np.zeros(self.problem.dimension)

    def __call__(self, points: FloatArray) -> FloatArray:
        lower, upper = np.array(self.problem.bounds).T
        share = (points + HALF_WIDTH) / (2 * HALF_WIDTH)
        # The clip only undoes rounding at the edges: no instance of such a problem leaves the box.
        return self.problem(np.clip(lower + share * (upper - lower), lower, upper))
