"""F10: amplitudes and phases of a circle of 12 antennas, for a narrow beam with low side lobes.

Opposite antennas have the same amplitude a and opposite phases β, so their imaginary parts cancel.
The field in each direction is then linear in the six a cos β and the six a sin β.
"""

import math

import numpy as np

from ...kernels.lanes import WIDTH, Doubles, advance, fabs, gather, inlined, lane, spread
from ...kernels.vectors import load_at, padded, stack_doubles, store_at
from ..elementary import cos, sin
from .batch import Table, batch_function, for_each_point, new_table, table_type

# The organisers' rounded π decides which of 0° and 360° counts as a lobe.
_PI = 3.141592654
_PAIRS, _SPACING = 6, 0.5
_SAMPLES = 300
_LAST = _SAMPLES - 1
_STEP = 360 / _LAST
_NULLS = (50.0, 120.0)  # The organisers' code takes these as radians.
_AIM, _AIM_TOLERANCE, _WIDEST_BEAM = 180.0, 5.0, 80.0
_DIRECTIONS = padded(_SAMPLES + len(_NULLS))
_TABLE = table_type(in_phase=(_PAIRS, _DIRECTIONS), quadrature=(_PAIRS, _DIRECTIONS))
_reserve_gains = stack_doubles(_DIRECTIONS)


def build_table(function: int, dimension: int) -> Table:
    """Compute each pair's field in the sampled directions, and then in those of the nulls."""
    directions = np.append(_STEP * np.arange(_SAMPLES) * _PI / 180, _NULLS)
    places = 2 * _PI * np.arange(dimension)[:, None] / dimension
    delays = np.cos(directions - places) - np.cos(_AIM * _PI / 180 - places)
    near, far = np.split(delays * dimension * _SPACING, 2)
    return new_table(
        _TABLE,
        dimension=dimension,
        in_phase=np.cos(near) + np.cos(far),
        quadrature=np.sin(far) - np.sin(near),
    )


@inlined
def _fill_gains(x: Doubles, table: Table, gains: Doubles) -> None:
    amplitudes, phases = gather(x, 1, _PAIRS), gather(advance(x, _PAIRS), 1, _PAIRS) * (_PI / 180)
    in_phase, quadrature = amplitudes * cos(phases), amplitudes * sin(phases)
    for first in range(0, _DIRECTIONS, WIDTH):
        field = spread(0.0)
        for pair in range(_PAIRS):
            index = pair * _DIRECTIONS + first
            field += lane(in_phase, pair) * load_at(table.in_phase, index)
            field += lane(quadrature, pair) * load_at(table.quadrature, index)
        store_at(gains, first, fabs(field))


@inlined
def _summed_gain(x: Doubles, degrees: float) -> float:
    """The gain in one direction, added up antenna by antenna and rounded as in minionpy."""
    real = imaginary = 0.0
    for antenna in range(2 * _PAIRS):
        place, pair = 2.0 * _PI * antenna / (2 * _PAIRS), antenna % _PAIRS
        delay = math.cos(degrees * _PI / 180 - place) - math.cos(_AIM * _PI / 180 - place)
        phase = x[_PAIRS + pair] * _PI / 180
        angle = delay * (2 * _PAIRS) * _SPACING + (phase if antenna < _PAIRS else -phase)
        real += x[pair] * math.cos(angle)
        imaginary += x[pair] * math.sin(angle)
    return math.sqrt(real * real + imaginary * imaginary)


@inlined
def _settle_ties(x: Doubles, gains: Doubles) -> None:
    """Compute again the gains of neighbours so close that rounding decides which is higher.

    The cost jumps where a lobe or a dip appears, and optimisers settle on just those edges.
    """
    for i in range(_SAMPLES):
        after = i + 1 if i < _LAST else 0
        if abs(gains[i] - gains[after]) < 1e-12:
            for tied in (i, after):
                gains[tied] = _summed_gain(x, _STEP * tied)


@inlined
def _find_beam(gains: Doubles) -> int:
    """The first sample with the highest gain."""
    beam, highest = 0, gains[0]
    for i in range(1, _SAMPLES):
        if gains[i] > highest:
            beam, highest = i, gains[i]
    return beam


@inlined
def _second_lobe(gains: Doubles) -> float:
    """The second highest gain among the samples that exceed both neighbours, or -1."""
    first = second = -1.0
    before = gains[_LAST]
    for i in range(_SAMPLES):
        gain, after = gains[i], gains[i + 1 if i < _LAST else 0]
        if gain > second and gain > before and gain > after:
            first, second = max(first, gain), min(first, gain)
        before = gain
    return second


@inlined
def _half_width(gains: Doubles, beam: int, side: int) -> float:
    """Degrees from the beam to the first dip on one side, or 180 if the search meets none."""
    for steps in range(1, _SAMPLES // 2):
        i = beam + side * steps
        if not 0 < i < _LAST:
            break
        if gains[i] < gains[i - 1] and gains[i] < gains[i + 1]:
            return steps * _STEP
    return 180.0


@inlined
def _cost(x: Doubles, table: Table) -> float:
    gains = _reserve_gains()
    _fill_gains(x, table, gains)
    _settle_ties(x, gains)
    beam, lobe = _find_beam(gains), _second_lobe(gains)
    peak = max(gains[beam], 1e-12)
    side_lobe_level = 20.0 * math.log10(max(lobe, 1e-12) / peak) if lobe >= 0.0 else 0.0
    width = _half_width(gains, beam, -1) + _half_width(gains, beam, 1)
    nulls = (gains[_SAMPLES] + gains[_SAMPLES + 1]) / peak
    miss = abs(beam * _STEP - _AIM)
    aim_penalty = miss if miss >= _AIM_TOLERANCE else 0.0
    return side_lobe_level + max(width - _WIDEST_BEAM, 0.0) + nulls + aim_penalty


_each_point = for_each_point(_cost, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
