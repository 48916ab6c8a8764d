"""Evaluating one point with little work in Python, since most users' optimisers ask for one."""

import math
from typing import Any

import numba
import numpy as np
from numba import types
from numba.np.numpy_support import carray

from ..jit import doubles_at, intrinsic, kernel
from ..run import Account, count

#: What `count_point` returns.
COUNTED, HELD_NAN, ENDED = range(3)

_RUN = numba.from_dtype(Account.FIELDS)


@intrinsic
def _run_at(_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return _RUN(types.int64), generate


@kernel
def count_point(run: int, point: int, d: int) -> int:
    """Evaluate the d numbers at an address, and put the value after them, infinity for NaN.

    Addresses are several times quicker to pass than a record and two arrays.
    """
    points, values = (
        carray(doubles_at(point), (1, d)),
        carray(doubles_at(point + 8 * d), 1),
    )
    held_nan = False
    for j in range(d):
        held_nan |= math.isnan(points[0, j])
    if not count(_run_at(run), points, values, 1):
        return ENDED
    if math.isnan(values[0]):
        values[0] = np.inf
    return HELD_NAN if held_nan else COUNTED
