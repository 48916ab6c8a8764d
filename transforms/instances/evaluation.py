"""Apply instances to problems."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..custom import HALF_WIDTH
from ..errors import InputError
from ..objective import CompiledObjective, FloatArray
from ..suites.problems import Problem, as_points
from .grid import RECENTRED, Instance


class TransformedProblem:
    """An instance of a problem, called with (n, d) points for their n values.

    Levels are given for the CEC box. On a suite's problem with another box they keep their
    proportion to it, and the recentred instance's optimum lies at its centre.

    Attributes:
        bounds: The problem's own box. Transformed points that leave it are never clipped.
        optimum_value: The lowest value, or None where it is unknown.
    """

    def __init__(self, problem: Any, instance: Instance) -> None:
        self.problem = problem
        self.instance = instance
        self.bounds: list[tuple[float, float]] = problem.bounds
        self._matrix, self._offset = _x_map(problem, instance, len(self.bounds))
        self._y_scale, self._y_offset = _y_map(instance)
        lowest = getattr(problem, "optimum_value", None)
        self.optimum_value = None if lowest is None else self._y_scale * lowest + self._y_offset
        self._program = None
        if isinstance(problem, Problem) and problem.program:
            self._program = problem.program
            if not instance.is_published:
                maps = self._matrix, self._offset, self._y_scale, self._y_offset
                self._program = problem.program.mapped(*maps)

    @property
    def optimum(self) -> FloatArray | None:
        """Where the lowest value lies, possibly outside the box; None where it is unknown."""
        location = getattr(self.problem, "optimum", None)
        if location is None:
            return None
        return np.linalg.solve(self._matrix, location - self._offset)

    def __call__(self, X: ArrayLike) -> FloatArray:
        points = as_points(X, len(self.bounds), f"The instance {self.instance.name}")
        if self._program:
            return self._program(points)
        values = np.asarray(self.problem(points @ self._matrix.T + self._offset), dtype=np.float64)
        if values.shape != (len(points),):
            raise InputError(
                f"{_describe(self.problem)} returned shape {values.shape} for {len(points)} "
                "points. It must return one value per row."
            )
        return self._y_scale * values + self._y_offset

    def compiled(self) -> CompiledObjective | None:
        """Return the function in the form that compiled optimisers call, if it has one."""
        return self._program.compiled() if self._program else None


def instantiate(problem: Any, instance: Instance) -> TransformedProblem:
    """Apply an instance to a problem.

    Args:
        problem: A `Problem`, or any callable from (n, d) to (n,) that has `bounds` and `shift`.
            Its `optimum` and `optimum_value`, if it has them, are transformed too.
        instance: One from `make_instances` in the problem's dimension, or `OFFICIAL`.
    """
    return TransformedProblem(problem, instance)


class InstanceSet:
    """Several instances of a problem, prepared for evaluation on any number of designs.

    The recentred function is evaluated once for all the instances that change only y.
    """

    def __init__(self, problem: Any, instances: Sequence[Instance]) -> None:
        self._problem = problem
        self._count = len(instances)
        self._y_maps = {
            row: _y_map(instance)
            for row, instance in enumerate(instances)
            if instance.transformation in ("recentred", "y_translation", "y_scaling")
        }
        self._recentred = instantiate(problem, RECENTRED) if self._y_maps else None
        self._others = {
            row: instantiate(problem, instance)
            for row, instance in enumerate(instances)
            if row not in self._y_maps
        }

    def __call__(self, X: ArrayLike) -> FloatArray:
        """Return the (m, n) values of the m instances at the same (n, d) points."""
        points = as_points(X, len(self._problem.bounds), _describe(self._problem))
        values = np.empty((self._count, len(points)))
        if self._recentred:
            recentred = self._recentred(points)
            for row, (scale, offset) in self._y_maps.items():
                values[row] = scale * recentred + offset
        for row, function in self._others.items():
            values[row] = function(points)
        return values

    def on_cec_box(self, points: FloatArray) -> FloatArray:
        """Return the values on a design in the CEC box, which stands for the problem's own."""
        return self(from_cec_box(points, self._problem.bounds))


def evaluate_instances(problem: Any, instances: Sequence[Instance], X: ArrayLike) -> FloatArray:
    """Return the (m, n) values of m instances at the same (n, d) points."""
    return InstanceSet(problem, instances)(X)


def from_cec_box(points: FloatArray, bounds: ArrayLike) -> FloatArray:
    """Map (n, d) points from [-100, 100] in each coordinate to another box."""
    centre, scale = _centre_and_scale(bounds)
    return centre + scale * points


def _centre_and_scale(bounds: ArrayLike) -> tuple[FloatArray, FloatArray]:
    lower, upper = np.asarray(bounds, dtype=np.float64).T
    return (lower + upper) / 2, (upper - lower) / (2 * HALF_WIDTH)


def _x_map(problem: Any, instance: Instance, dimension: int) -> tuple[FloatArray, FloatArray]:
    """Return A and b such that the instance evaluates the problem at Ax + b."""
    identity = np.eye(dimension)
    if instance.is_published:
        return identity, np.zeros(dimension)
    if getattr(problem, "shift", None) is None:
        raise InputError(
            f"{_describe(problem)} has no shift vector, so it cannot be centred or transformed. "
            "Use its official instance, or a problem of a suite with shifts, such as cec2022."
        )
    shift = np.asarray(problem.shift, dtype=np.float64)
    for name, array, shape in (
        ("shift", shift, (dimension,)),
        ("offset", instance.offset, (dimension,)),
        ("matrix", instance.matrix, (dimension, dimension)),
    ):
        if array is not None and np.shape(array) != shape:
            raise InputError(
                f"{_describe(problem)} has {dimension} dimensions, but the {name} for "
                f"{instance.name} has shape {np.shape(array)}. Make it in {dimension} dimensions."
            )
    matrix = identity if instance.matrix is None else instance.matrix
    matrix = 2.0 ** _level(instance, "x_scaling") * matrix
    offset = np.zeros(dimension) if instance.offset is None else instance.offset
    if isinstance(problem, Problem):
        # Go to the CEC box, transform there, and scale back. A fixed variable has the scale 0.
        centre, scale = _centre_and_scale(np.array([problem.lower, problem.upper]).T)
        matrix = scale[:, None] * matrix / np.where(scale > 0, scale, 1)
        offset = scale * offset - matrix @ centre
    return matrix, shift + offset


def _y_map(instance: Instance) -> tuple[float, float]:
    """Return the factor on the problem's values, and the offset added to them."""
    return 2.0 ** _level(instance, "y_scaling"), _level(instance, "y_translation")


def _level(instance: Instance, transformation: str) -> float:
    """Return the instance's level of a transformation: 0, which changes nothing, for another."""
    return (instance.level or 0.0) if instance.transformation == transformation else 0.0


def _describe(problem: Any) -> str:
    return problem.info.key if isinstance(problem, Problem) else "The problem"
