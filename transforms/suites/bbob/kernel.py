"""The compiled function that runs any BBOB program (see `layout`) on a batch of points."""

from numba import types

from ...kernel_cache import cached_cfunc
from ...kernels.lanes import (
    WIDTH,
    Doubles,
    Lanes,
    Rows,
    advance,
    gather,
    inlined,
    lane,
    stack_rows,
    where,
)
from .. import formulas as shared
from ..layout import BIAS, DIMENSION, MAP, Y_OFFSET, Y_SCALE, column_length
from ..linear import apply_map, multiply
from . import formulas, layout
from .layout import Formula, Step

_column_length = inlined(column_length)
_reserve_rows = stack_rows(3 * column_length(layout.MAX_DIMENSION))


@inlined
def _take_step(kind: int, constants: Doubles, z: Rows, d: int, out: Rows, lone: bool) -> None:
    if kind == Step.MULTIPLY:
        multiply(constants, z, d, out, lone)
    elif kind == Step.SCALE:
        for i in range(d):
            out[i] = constants[i] * z[i]
    elif kind == Step.SCALE_BY_SIGN:
        for i in range(d):
            out[i] = where(z[i] > 0.0, constants[i], constants[d + i]) * z[i]
    elif kind == Step.OSCILLATE:
        for i in range(d):
            out[i] = formulas.oscillate(z[i])
    elif kind == Step.SKEW:
        for i in range(d):
            out[i] = formulas.skew(z[i], constants[i])
    else:
        for i in range(d):
            out[i] = formulas.round_to_step(z[i])


@inlined
def _apply(formula: int, constants: Doubles, z: Rows, x: Rows, d: int) -> Lanes:
    if formula == Formula.SPHERE:
        return shared.sphere(z, d)
    if formula == Formula.RASTRIGIN:
        return shared.rastrigin(z, d)
    if formula == Formula.ROSENBROCK:
        return shared.rosenbrock(z, d)
    if formula == Formula.SCHAFFER_F7:
        return shared.schaffer_f7(z, d)
    if formula == Formula.KATSUURA:
        return shared.katsuura(z, d)
    if formula == Formula.ATTRACTIVE_SECTOR:
        return formulas.attractive_sector(z, d)
    if formula == Formula.DIFFERENT_POWERS:
        return formulas.different_powers(z, d, constants)
    if formula == Formula.GALLAGHER:
        return formulas.gallagher(z, d, constants)
    if formula == Formula.GRIEWANK_ROSENBROCK:
        return formulas.griewank_rosenbrock(z, d)
    if formula == Formula.LUNACEK:
        return formulas.lunacek(z, x, d, constants)
    if formula == Formula.SCHWEFEL:
        return formulas.schwefel(z, d, constants)
    if formula == Formula.SHARP_RIDGE:
        return formulas.sharp_ridge(z, d)
    if formula == Formula.SLOPE:
        return formulas.slope(z, d)
    if formula == Formula.STEP_ELLIPSOID:
        return formulas.step_ellipsoid(z, x, d, constants)
    return formulas.weierstrass(z, d)


@inlined
def _error(program: Doubles, x: Rows, d: int, out: Rows, spare: Rows, lone: bool) -> Lanes:
    """Return the function's value above its lowest. The steps write to two buffers in turn."""
    penalty = program[layout.PENALTY] * formulas.penalty(x, d if program[layout.PENALTY] else 0)
    optimum = advance(program, layout.OPTIMUM)
    for i in range(d):
        x[i] = x[i] - optimum[i]
    z, step = x, advance(optimum, d)
    for _ in range(int(program[layout.STEPS])):
        _take_step(int(step[layout.KIND]), advance(step, layout.STEP_HEADER), z, d, out, lone)
        z, out, spare = out, spare, out
        step = advance(step, int(step[layout.LENGTH]))
    return _apply(int(program[layout.FORMULA]), step, z, x, d) + penalty


_DOUBLES = types.CPointer(types.float64)


@cached_cfunc(
    types.int64(_DOUBLES, types.int64, types.int64, _DOUBLES, _DOUBLES),
    error_model="numpy",
)
def evaluate(points: Doubles, n: int, d: int, values: Doubles, program: Doubles) -> int:
    """A `BatchFunction`. It returns 1, and computes nothing, if d is not the program's."""
    if d != program[DIMENSION]:
        return 1
    x = _reserve_rows()
    out, spare = advance(x, _column_length(d)), advance(x, 2 * _column_length(d))
    for first in range(0, n, WIDTH):
        count = min(WIDTH, n - first)
        lone = count == 1
        for i in range(d):
            x[i] = gather(advance(points, first * d + i), d, count)
        if program[MAP]:
            apply_map(advance(program, int(program[MAP])), x, d, out, lone)
        value = _error(program, x, d, out, spare, lone) + program[BIAS]
        value = program[Y_SCALE] * value + program[Y_OFFSET]
        for i in range(count):
            values[first + i] = lane(value, i)
    return 0
