"""A user's Python function as a problem."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from .errors import InputError
from .objective import FloatArray
from .references import checked_call, import_scope, load_function, source_hash

#: Landscapes are sampled in the CEC box, [-100, 100] in each coordinate.
HALF_WIDTH = 100.0


@dataclass(frozen=True)
class CustomProblem:
    """A function on a box. It holds the function's name only, so it can be sent to a worker."""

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
        return cls(name, reference, tuple((low, high) for low, high in bounds), optimum)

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
        function, scope = load_function(self.reference), import_scope(self.reference)
        return checked_call(f"The function {self.name}", function, scope, points)

    @property
    def trial_points(self) -> FloatArray:
        """Two points inside the box; three in two dimensions, to tell rows from columns."""
        lower, upper = np.array(self.bounds).T
        return np.linspace(lower, upper, 5 if self.dimension == 2 else 4)[1:-1]

    def check(self) -> None:
        """Try the function once, so that a wrong shape is refused early."""
        self(self.trial_points)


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
