"""What turns a model's function of one point into a `BatchFunction`."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numba import types
from numba.np.numpy_support import carray
from numpy.typing import ArrayLike

from ...kernel_cache import cached_cfunc
from ...kernels.lanes import WIDTH, Doubles, advance, inlined, spread
from ...kernels.vectors import lane_sum, load_at

#: A NumPy record of one problem's numbers. Compiled code reads its fields as attributes.
Table: TypeAlias = Any

_DOUBLES = types.CPointer(types.float64)
_REGISTER_BYTES = 8 * WIDTH

#: Compiles a `BatchFunction`, or loads it from the disk.
batch_function = cached_cfunc(
    types.int64(_DOUBLES, types.int64, types.int64, _DOUBLES, types.voidptr), error_model="numpy"
)


def table_type(**shapes: int | tuple[int, ...]) -> np.dtype:
    """Declare a table: fields of doubles with these shapes, and then the problem's dimension."""
    return np.dtype([*((name, "f8", shape) for name, shape in shapes.items()), ("dimension", "i8")])


def new_table(kind: np.dtype, **fields: ArrayLike) -> Table:
    """Fill a table, padding with zeros. It starts where registers load from fastest."""
    memory = np.zeros(kind.itemsize + _REGISTER_BYTES, np.uint8)
    start = -memory.ctypes.data % _REGISTER_BYTES
    table = memory[start : start + kind.itemsize].view(kind)
    for name, numbers in fields.items():
        table[name][(0, *map(slice, np.shape(numbers)))] = numbers
    return table


def for_each_point(value: Callable[[Doubles, Table], float], kind: np.dtype) -> Any:
    """Make the body of a `BatchFunction` from ``value(point, table)``.

    It returns 1, and computes nothing, if d is not the table's. A point that is not finite gets
    NaN without reaching `value`, which may therefore compute indices from its coordinates.
    """

    @inlined
    def evaluate(points: Doubles, n: int, d: int, values: Doubles, address: Any) -> int:
        table = carray(address, 1, kind)[0]
        if d != table.dimension:
            return 1
        for i in range(n):
            x = advance(points, i * d)
            values[i] = value(x, table) if _is_finite(x, d) else np.nan
        return 0

    return evaluate


@inlined
def _is_finite(x: Doubles, d: int) -> bool:
    """Zero times a number is zero, unless the number is infinite or NaN."""
    whole = d - d % WIDTH
    zeros = spread(0.0)
    for i in range(0, whole, WIDTH):
        zeros += 0.0 * load_at(x, i)
    zero = lane_sum(zeros)
    for i in range(whole, d):
        zero += 0.0 * x[i]
    return zero == 0.0
