"""`Lanes` over consecutive numbers: a sample's values, or one point's hours, units or angles.

CEC 2011's models are large enough to fill the registers that way, so that an optimiser that asks
for one point at a time loses nothing.
"""

from typing import Any

from llvmlite import ir
from numba import types

from .lanes import WIDTH, Doubles, Lanes, advance, inlined, intrinsic, load, where

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


def padded(count: int) -> int:
    """Round a count up to whole `Lanes`."""
    return -(-count // WIDTH) * WIDTH


def stack_doubles(count: int) -> Any:
    """Make a function that reserves doubles on its caller's stack, which no other thread shares."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            rows = builder.alloca(_VECTOR, size=padded(count) // WIDTH)
        return builder.bitcast(rows, ir.DoubleType().as_pointer())

    return intrinsic(lambda context: (types.CPointer(types.float64)(), generate))


@intrinsic
def address(context: Any, numbers: Any) -> Any:
    """A pointer to doubles, given as one or as a C-ordered array that the caller keeps alive."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(numbers, types.CPointer):
            return args[0]
        return context.make_array(numbers)(context, builder, args[0]).data

    if numbers.dtype == types.float64 and getattr(numbers, "layout", "C") == "C":
        return types.CPointer(types.float64)(numbers), generate
    return None


@inlined
def load_at(numbers: Any, index: int) -> Lanes:
    """Load the doubles from `index` on, counting through a matrix row after row."""
    return load(advance(address(numbers), index))


@intrinsic
def store_at(context: Any, pointer: Doubles, index: Any, x: Any) -> Any:
    """Store `Lanes` from `index` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.bitcast(builder.gep(args[0], [args[1]]), _VECTOR.as_pointer())
        builder.store(args[2], place, align=8)
        return context.get_dummy_value()

    return types.void(pointer, types.int64, x), generate


@intrinsic
def rounded_square(context: Any, x: Any) -> Any:
    """x², never fused with an addition, so that a sum of them is the same on every processor."""
    return x(x), lambda context, builder, signature, args: builder.fmul(args[0], args[0])


@intrinsic
def lane_sum(context: Any, x: Any) -> Any:
    """The sum of the eight numbers, by adding one half to the other three times."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        x = args[0]
        while half := x.type.count // 2:
            picks = ir.VectorType(ir.IntType(32), half)
            halves = (picks(list(range(first, first + half))) for first in (0, half))
            x = builder.fadd(*(builder.shuffle_vector(x, x, each) for each in halves))
        return builder.extract_element(x, ir.IntType(32)(0))

    return types.float64(x), generate


@inlined
def at_least(x: Lanes, low: Lanes | float) -> Lanes:
    """The larger of the two. NaN in x stays NaN."""
    return where(x < low, low, x)


@inlined
def at_most(x: Lanes, high: Lanes | float) -> Lanes:
    """The smaller of the two. NaN in x stays NaN."""
    return where(x > high, high, x)
