"""The one compiled function, which runs any program (see `layout`) on a batch of points."""

from numba import types

from ..kernel_cache import cached_cfunc
from ..kernels.lanes import (
    WIDTH,
    Doubles,
    Lanes,
    Rows,
    advance,
    gather,
    inlined,
    lane,
    spread,
    sqrt,
    square,
    stack_rows,
    where,
)
from . import formulas, layout
from .elementary import exp
from .layout import Formula
from .linear import apply_map, multiply

_reserve_rows = stack_rows(2 * layout.column_length(layout.MAX_DIMENSION))


@inlined
def _apply(formula: int, z: Rows, n: int) -> Lanes:
    if formula == Formula.SPHERE:
        return formulas.sphere(z, n)
    if formula == Formula.RASTRIGIN:
        return formulas.rastrigin(z, n)
    if formula == Formula.SCHWEFEL:
        return formulas.schwefel(z, n)
    if formula == Formula.ROSENBROCK:
        return formulas.rosenbrock(z, n)
    if formula == Formula.ACKLEY:
        return formulas.ackley(z, n)
    if formula == Formula.DIFFERENT_POWERS:
        return formulas.different_powers(z, n)
    if formula == Formula.EXPANDED_SCHAFFER_F6:
        return formulas.expanded_schaffer_f6(z, n)
    if formula == Formula.GRIEWANK:
        return formulas.griewank(z, n)
    if formula == Formula.GRIEWANK_ROSENBROCK:
        return formulas.griewank_rosenbrock(z, n)
    if formula == Formula.HAPPY_CAT:
        return formulas.happy_cat(z, n)
    if formula == Formula.HGBAT:
        return formulas.hgbat(z, n)
    if formula == Formula.KATSUURA:
        return formulas.katsuura(z, n)
    if formula == Formula.LEVY:
        return formulas.levy(z, n, 0.0)
    if formula == Formula.UNCENTRED_LEVY:
        return formulas.levy(z, n, 1.0)
    if formula == Formula.LUNACEK_FUNNELS:
        return formulas.lunacek_funnels(z, n)
    if formula == Formula.LUNACEK_RIPPLES:
        return formulas.ripples(z, n)
    if formula == Formula.SCHAFFER_F7:
        return formulas.schaffer_f7(z, n)
    if formula == Formula.WEIERSTRASS:
        return formulas.weierstrass(z, n)
    return formulas.zakharov(z, n)


@inlined
def _component(component: Doubles, x: Rows, d: int, z: Rows, lone: bool) -> tuple[Lanes, Lanes]:
    """Return a component's value, and the squared distance from its shift."""
    count = int(component[layout.PARTS])
    shift = advance(component, layout.COMPONENT_HEADER)
    scales, parts = advance(shift, d), advance(shift, 2 * d)
    distance = spread(0.0)
    for i in range(d):
        difference = x[i] - shift[i]
        distance += square(difference)
        z[i] = scales[i] * difference
    if component[layout.ROTATED]:
        multiply(advance(parts, count * layout.PART_LENGTH), z, d, advance(z, d), lone)
    total = spread(0.0)
    for i in range(count):
        part = advance(parts, i * layout.PART_LENGTH)
        coordinates = advance(z, int(part[layout.START]))
        total += _apply(int(part[layout.FORMULA]), coordinates, int(part[layout.SIZE]))
    return component[layout.LAMBDA] * total + component[layout.LOCAL_BIAS], distance


@inlined
def _blend(program: Doubles, x: Rows, d: int, z: Rows, lone: bool) -> Lanes:
    """Return the components' weighted mean, or their plain mean where every weight underflows."""
    count = int(program[layout.COMPONENTS])
    component = advance(program, layout.PROGRAM_HEADER)
    plain = weighted = weights = spread(0.0)
    for _ in range(count):
        value, distance = _component(component, x, d, z, lone)
        if count == 1:
            return value
        weight = exp(component[layout.DECAY] * distance) / sqrt(distance)
        # A common power of two changes no ratio, and spares tiny weights a second rounding.
        weight = where(distance == 0.0, 1e99, weight) * 2.0**64
        plain += value
        weighted += weight * value
        weights += weight
        component = advance(component, int(component[layout.LENGTH]))
    vanished = weights == 0.0
    return where(vanished, plain, weighted) / where(vanished, count, weights)


_DOUBLES = types.CPointer(types.float64)


@cached_cfunc(
    types.int64(_DOUBLES, types.int64, types.int64, _DOUBLES, _DOUBLES),
    error_model="numpy",
)
def evaluate(points: Doubles, n: int, d: int, values: Doubles, program: Doubles) -> int:
    """A `BatchFunction`. It returns 1, and computes nothing, if d is not the program's."""
    if d != program[layout.DIMENSION]:
        return 1
    x, z = _reserve_rows(), _reserve_rows()
    for first in range(0, n, WIDTH):
        count = min(WIDTH, n - first)
        lone = count == 1
        for i in range(d):
            x[i] = gather(advance(points, first * d + i), d, count)
        if program[layout.MAP]:
            apply_map(advance(program, int(program[layout.MAP])), x, d, z, lone)
        value = _blend(program, x, d, z, lone) + program[layout.BIAS]
        value = program[layout.Y_SCALE] * value + program[layout.Y_OFFSET]
        for i in range(count):
            values[first + i] = lane(value, i)
    return 0
