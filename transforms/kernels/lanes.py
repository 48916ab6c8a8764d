"""A numba type that holds one number for each of eight points, in SIMD registers.

Formulas written with it read like scalar code and always vectorise across points. Every point
goes through the same instructions, so its value cannot depend on its batch. LLVM splits the vector
on processors whose registers are narrower.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as _intrinsic
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 8

#: One double for each point.
Lanes: TypeAlias = Any
#: A pointer to `Lanes`, indexed by coordinate.
Rows: TypeAlias = Any
#: A pointer to doubles.
Doubles: TypeAlias = Any


class _Compiled(Protocol):
    """A function as compiled code calls it: an intrinsic's callers do not pass its `context`."""

    def __call__(self, *args: Any) -> Any: ...


# Only compiled code calls these functions, and leaving out their wrappers saves compile time.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}
inlined: Callable[[Any], _Compiled] = numba.njit(forceinline=True, **_OPTIONS)
intrinsic = cast(Callable[[Any], _Compiled], _intrinsic)

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
# Allows fused multiply-adds and nothing else: NaN and infinity keep their meaning.
_FUSE = ("contract",)


class _LanesType(types.Type):
    """The numba type of `Lanes`."""


class _MaskType(types.Type):
    """The numba type of a comparison of `Lanes`."""


_lanes, _mask = _LanesType("Lanes"), _MaskType("LaneMask")


@register_model(_LanesType)
@register_model(_MaskType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        vector = _VECTOR if numba_type == _lanes else ir.VectorType(ir.IntType(1), WIDTH)
        super().__init__(manager, numba_type, vector)


def _vectors(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    """Return the arguments, with each plain number copied into every lane."""
    vectors = []
    for value, kind in zip(args, signature.args, strict=True):
        if isinstance(kind, types.Number):
            number = context.cast(builder, value, kind, types.float64)
            first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
            value = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))
        vectors.append(value)
    return vectors


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Adapt ``emit(builder, *vectors)`` to numba's code generators."""
    return lambda context, builder, signature, args: emit(
        builder, *_vectors(context, builder, signature, args)
    )


def _define_operator(symbol: Any, result: Any, emit: Callable[..., Any]) -> None:
    def typer(a: Any, b: Any) -> Any:
        operands_fit = all(isinstance(x, _LanesType | types.Number) for x in (a, b))
        return result if operands_fit and _lanes in (a, b) else None

    type_callable(symbol)(lambda context: typer)
    for pair in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
        lower_builtin(symbol, *pair)(_lowering(emit))


for _symbol in (operator.add, operator.iadd):
    _define_operator(_symbol, _lanes, lambda builder, a, b: builder.fadd(a, b, flags=_FUSE))
for _symbol in (operator.mul, operator.imul):
    _define_operator(_symbol, _lanes, lambda builder, a, b: builder.fmul(a, b, flags=_FUSE))
_define_operator(operator.sub, _lanes, lambda builder, a, b: builder.fsub(a, b, flags=_FUSE))
_define_operator(operator.truediv, _lanes, lambda builder, a, b: builder.fdiv(a, b))
_define_operator(operator.lt, _mask, lambda builder, a, b: builder.fcmp_ordered("<", a, b))
_define_operator(operator.gt, _mask, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_define_operator(operator.eq, _mask, lambda builder, a, b: builder.fcmp_ordered("==", a, b))


def _call(builder: Any, name: str, *args: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(args))
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
    return builder.call(function, args)


def _unary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda context, x: (_lanes(x), _lowering(emit)))


def _power_of_two(builder: Any, k: Any) -> Any:
    # Adding 2**52 leaves the biased exponent in the lowest bits.
    biased = builder.fadd(k, _VECTOR([2.0**52 + 1023] * WIDTH))
    return builder.bitcast(
        builder.shl(builder.bitcast(biased, _BITS), _BITS([52] * WIDTH)), _VECTOR
    )


def _binary_exponent(builder: Any, x: Any) -> Any:
    biased = builder.lshr(builder.bitcast(x, _BITS), _BITS([52] * WIDTH))
    return builder.fsub(builder.sitofp(biased, _VECTOR), _VECTOR([1023.0] * WIDTH))


#: The same number in every lane.
spread = _unary(lambda builder, x: x)
square = _unary(lambda builder, x: builder.fmul(x, x, flags=_FUSE))
fabs = _unary(lambda builder, x: _call(builder, "fabs", x))
floor = _unary(lambda builder, x: _call(builder, "floor", x))
rint = _unary(lambda builder, x: _call(builder, "rint", x))
sqrt = _unary(lambda builder, x: _call(builder, "sqrt", x))
#: 2**k for whole k from -1022 to 1023.
power_of_two = _unary(_power_of_two)
#: floor(log2(x)) for positive, normal x.
binary_exponent = _unary(_binary_exponent)


@intrinsic
def copysign(context: Any, size: Any, sign: Any) -> Any:
    """The first argument's size with the second's sign."""
    return _lanes(size, sign), _lowering(lambda builder, *args: _call(builder, "copysign", *args))


@intrinsic
def where(context: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """Choose lane by lane, as `numpy.where` does."""
    return _lanes(mask, chosen, other), _lowering(lambda builder, *args: builder.select(*args))


@intrinsic
def lane(context: Any, x: Any, index: Any) -> Any:
    """One point's number."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.extract_element(*args)

    return types.float64(x, types.int64), generate


@intrinsic
def gather(context: Any, pointer: Any, stride: Any, count: Any) -> Any:
    """Load `count` doubles that lie `stride` apart; the spare lanes repeat the last."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer, stride, count = args
        last = builder.sub(count, count.type(1))
        vector = _VECTOR(ir.Undefined)
        for index in map(count.type, range(WIDTH)):
            row = builder.select(builder.icmp_signed("<", index, count), index, last)
            number = builder.load(builder.gep(pointer, [builder.mul(row, stride)]))
            vector = builder.insert_element(vector, number, index)
        return vector

    return _lanes(pointer, types.int64, types.int64), generate


@intrinsic
def load(context: Any, pointer: Any) -> Any:
    """Load consecutive doubles, one for each lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(builder.bitcast(args[0], _VECTOR.as_pointer()), align=8, typ=_VECTOR)

    return _lanes(pointer), generate


@intrinsic
def advance(context: Any, pointer: Any, count: Any) -> Any:
    """The pointer `count` items further on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.gep(args[0], [args[1]])

    return pointer(pointer, types.int64), generate


def stack_rows(count: int) -> Any:
    """Make a function that reserves `Rows` on its caller's stack, which no other thread shares."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            return builder.alloca(_VECTOR, size=count)

    return intrinsic(lambda context: (types.CPointer(_lanes)(), generate))
