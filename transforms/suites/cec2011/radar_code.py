"""F7: the highest side lobe of a radar's polyphase code.

With S(j) the sum of the first j variables, lobe m is the sum of cos(S(j) - S(|m - j|)) over all
j > m / 2, plus 1/2 if m is even. Written as cos a cos b + sin a sin b, the 400 terms need only the
sines and cosines of the 21 sums.
"""

import numpy as np

from ...kernels.lanes import WIDTH, Doubles, advance, inlined, lane, spread, where
from ...kernels.vectors import at_least, load_at, padded, stack_doubles, store_at
from ..elementary import cos, sin
from .batch import Table, batch_function, for_each_point, new_table, table_type

_PHASES = 20
_LOBES = 2 * _PHASES
_SUMS = padded(_PHASES + 1)
_TABLE = table_type(lobe_numbers=_LOBES, offsets=_LOBES)
_reserve_mirrored = stack_doubles(_SUMS + _LOBES)


def build_table(function: int, dimension: int) -> Table:
    """Number the lobes."""
    lobes = np.arange(1, _LOBES + 1)
    return new_table(_TABLE, dimension=dimension, lobe_numbers=lobes, offsets=(lobes % 2 == 0) / 2)


@inlined
def _fill_waves(x: Doubles, cosines: Doubles, sines: Doubles) -> None:
    """Put cos S(j) and sin S(j) at both j and -j."""
    for j in range(_LOBES):
        cosines[j] = sines[j] = 0.0
    for j in range(_PHASES):
        sines[j + 1] = sines[j] + x[j]
    for j in range(0, _SUMS, WIDTH):
        sums = load_at(sines, j)
        store_at(cosines, j, cos(sums))
        store_at(sines, j, sin(sums))
    for j in range(1, _PHASES + 1):
        cosines[-j], sines[-j] = cosines[j], sines[j]


@inlined
def _highest_lobe(x: Doubles, table: Table) -> float:
    cosines, sines = advance(_reserve_mirrored(), _SUMS), advance(_reserve_mirrored(), _SUMS)
    _fill_waves(x, cosines, sines)
    highest = spread(0.0)
    for first in range(0, _LOBES, WIDTH):
        m, lobes = load_at(table.lobe_numbers, first), load_at(table.offsets, first)
        for j in range(first // 2 + 1, _PHASES + 1):
            other = first + 1 - j
            terms = cosines[j] * load_at(cosines, other) + sines[j] * load_at(sines, other)
            lobes += where(m < 2 * j, terms, 0.0)
        highest = at_least(lobes, highest)
    value = 0.0
    for i in range(WIDTH):
        value = max(value, lane(highest, i))
    return value


_each_point = for_each_point(_highest_lobe, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
