"""Instances, and the grids of levels from which they are drawn."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real

import numpy as np

from ..errors import InputError
from ..objective import FloatArray
from ..sampling import derive_seed
from .rotations import draw_rotation, trace_range

TRANSFORMATIONS = ("x_translation", "x_scaling", "x_rotation", "y_translation", "y_scaling")

_EXPONENTS = tuple(k / 10 for k in range(-30, 31) if k != 0)

#: Yin et al.'s grid, section 3.3. The rotation levels are the centres of their 20 trace bins.
PAPER_LEVELS: Mapping[str, tuple[float, ...]] = {
    "x_translation": tuple(float(bound) for bound in range(1, 101)),
    "x_scaling": _EXPONENTS,
    "x_rotation": tuple(k / 10 for k in range(-19, 20, 2) for _ in range(5)),
    "y_translation": tuple(float(offset) for offset in range(50, 1001, 50)),
    "y_scaling": _EXPONENTS,
}

_RANDOM_TRANSFORMATIONS = ("x_translation", "x_rotation")
_LARGEST_EXPONENT = 64


@dataclass(frozen=True)
class Instance:
    """One transformation at one level, shared by all problems of a dimension.

    The original is the problem f as published, and so is the official instance. With o its first
    shift vector, the recentred instance is g(x) = f(x + o). The transformed ones are g(x + t),
    g(kx), g(Rx), g(x) + d and k g(x).

    Attributes:
        name: The transformation and the level asked for, such as ``x_translation_10``. Repeats of
            a level end in ``_r2``, ``_r3``, ...
        transformation: ``original``, ``official``, ``recentred`` or one of `TRANSFORMATIONS`.
        level: The bound on t, log2 k, the real trace of R, or d; None for an instance that is
            not one of `TRANSFORMATIONS`.
        offset: The (d,) vector t of an x-translation.
        matrix: The (d, d) matrix R of an x-rotation.
    """

    name: str
    transformation: str
    level: float | None = None
    offset: FloatArray | None = field(default=None, repr=False, hash=False)
    matrix: FloatArray | None = field(default=None, repr=False, hash=False)

    @property
    def is_published(self) -> bool:
        """Whether it is the problem as published."""
        return self.transformation in ("original", "official")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instance) and all(
            np.array_equal(value, vars(other)[name]) for name, value in vars(self).items()
        )


ORIGINAL = Instance("original", "original")
OFFICIAL = Instance("official", "official")
RECENTRED = Instance("recentred", "recentred")


def make_instances(
    dimension: int, seed: int, levels: Mapping[str, Sequence[float]] | None = None
) -> list[Instance]:
    """Return the recentred instance and one for each level, in the order of `TRANSFORMATIONS`.

    A draw depends on the seed, dimension, transformation, level and repeat, and on no other level.

    Args:
        dimension: The dimension of the problems to be transformed.
        seed: The study's seed.
        levels: The levels of each transformation wanted; None for the paper's 341 instances.
            Listing a translation or rotation level again gives another draw.
    """
    levels = _paper_levels(dimension) if levels is None else levels
    check_levels(dimension, levels)
    instances = [RECENTRED]
    for kind in TRANSFORMATIONS:
        repeats: Counter[float] = Counter()
        for level in levels.get(kind, ()):
            repeats[level] += 1
            # Adding 0 turns -0.0 into 0.0, so that one level has one name.
            instances.append(_draw(dimension, seed, kind, float(level) + 0.0, repeats[level]))
    return instances


def check_levels(dimension: int, levels: Mapping[str, Sequence[float]] | None) -> None:
    """Refuse unknown transformations and impossible levels, without drawing anything."""
    if dimension < 1:
        raise InputError(f"Instances need a dimension of at least 1, not {dimension}.")
    for kind, values in (_paper_levels(dimension) if levels is None else levels).items():
        if kind not in TRANSFORMATIONS:
            raise InputError(
                f"Unknown transformation {kind!r}. Choose from {', '.join(TRANSFORMATIONS)}."
            )
        if isinstance(values, str) or not isinstance(values, Sequence | np.ndarray):
            raise InputError(f"The levels of {kind} must be a list of numbers, not {values!r}.")
        for level in values:
            _check_level(dimension, kind, level)
        repeated = [level for level, count in Counter(values).items() if count > 1]
        if repeated and kind not in _RANDOM_TRANSFORMATIONS:
            raise InputError(
                f"{kind} lists the level {repeated[0]:g} more than once, which would only repeat "
                "the same instance. List it once."
            )


def _check_level(dimension: int, kind: str, level: float) -> None:
    if isinstance(level, bool) or not isinstance(level, Real) or not math.isfinite(level):
        raise InputError(f"The levels of {kind} must be finite numbers, not {level!r}.")
    if kind == "x_translation" and level < 0:
        raise InputError(
            f"The x_translation level {level:g} is negative. A level d draws offsets between -d "
            "and d, so give 0 or more."
        )
    if kind in ("x_scaling", "y_scaling") and abs(level) > _LARGEST_EXPONENT:
        raise InputError(
            f"The {kind} level {level:g} is outside ±{_LARGEST_EXPONENT}. A level is log2 of the "
            "factor: 3 multiplies by 8."
        )
    lowest, highest = trace_range(dimension)
    if kind == "x_rotation" and dimension == 1:
        raise InputError("Nothing can be rotated in 1 dimension. Leave out x_rotation.")
    if kind == "x_rotation" and not lowest <= level <= highest:
        raise InputError(
            f"No rotation in {dimension} dimensions has the trace {level}. "
            f"Give x_rotation levels from {lowest} to {highest}."
        )


def _paper_levels(dimension: int) -> Mapping[str, Sequence[float]]:
    if dimension != 3:
        return PAPER_LEVELS
    # No trace lies below -1 here, so the bins are squeezed from [-2, 2] into [-1, 2].
    traces = [round(0.5 + 0.75 * trace, 3) for trace in PAPER_LEVELS["x_rotation"]]
    return {**PAPER_LEVELS, "x_rotation": traces}


def _draw(dimension: int, seed: int, kind: str, level: float, repeat: int) -> Instance:
    name = f"{kind}_{repr(level).removesuffix('.0')}" + (f"_r{repeat}" if repeat > 1 else "")
    if kind not in _RANDOM_TRANSFORMATIONS:
        return Instance(name, kind, level)
    rng = np.random.default_rng(derive_seed("instance", seed, dimension, kind, level, repeat))
    if kind == "x_translation":
        return Instance(name, kind, level, offset=level * rng.uniform(-1, 1, dimension))
    matrix = draw_rotation(dimension, level, rng)
    return Instance(name, kind, float(np.trace(matrix)), matrix=matrix)
