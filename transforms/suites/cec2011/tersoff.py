"""F5 and F6: Tersoff's energy of a cluster of ten silicon atoms, in his models Si(B) and Si(C).

What belongs to a pair of atoms (i, j) is kept at ``ATOMS * i + j`` in a row of doubles.
"""

import math

import numpy as np

from ...kernels.lanes import WIDTH, Doubles, Lanes, advance, inlined, spread, sqrt, square, where
from ...kernels.vectors import at_least, at_most, lane_sum, load_at, padded, stack_doubles, store_at
from ..elementary import exp, log, sin
from .atoms import ATOMS, squared_distance
from .batch import Table, batch_function, for_each_point, new_table, table_type

# Tersoff's symbols, with their values in F5 and in F6. λ3 equals λ2 in both.
_PARAMETERS = {
    "R": (3.0, 2.85),
    "D": (0.2, 0.15),
    "A": (3264.7, 1830.8),
    "B": (95.373, 471.18),
    "lambda1": (3.2394, 2.4799),
    "lambda2": (1.3258, 1.7322),
    "c": (4.8381, 100390.0),
    "d": (2.0417, 16.218),
    "h": (0.0, -0.59826),
    "n": (22.956, 0.78734),
    "gamma": (0.33675, 1.0999e-6),
}
_TABLE = table_type(lane_numbers=WIDTH, **dict.fromkeys(_PARAMETERS, ()))
_PAIRS = padded(ATOMS * ATOMS)
_FAR = 10.0  # Beyond the cutoff: the distance in the padding, and from an atom to itself.
_reserve_pairs = stack_doubles(_PAIRS)


def build_table(function: int, dimension: int) -> Table:
    """Choose the model's parameters."""
    parameters = {name: values[function - 5] for name, values in _PARAMETERS.items()}
    return new_table(_TABLE, dimension=dimension, lane_numbers=np.arange(WIDTH), **parameters)


@inlined
def _power(base: Lanes, exponent: float) -> Lanes:
    """The power, kept within about 1e±300."""
    logarithm = exponent * log(at_least(base, 1e-300))
    return exp(at_most(at_least(logarithm, -690.0), 690.0))


@inlined
def _measure(x: Doubles, table: Table, distances: Doubles, cutoffs: Doubles) -> None:
    """Fill in each pair's distance, and the factor that fades its bond out from R - D to R + D."""
    for pair in range(_PAIRS):
        distances[pair] = _FAR * _FAR
    for i in range(ATOMS):
        for j in range(i):
            distances[ATOMS * i + j] = distances[ATOMS * j + i] = squared_distance(x, i, j)
    for pair in range(0, _PAIRS, WIDTH):
        r = sqrt(load_at(distances, pair))
        fade = (r - table.R) * (1.0 / table.D)
        cutoff = where(fade < -1.0, 1.0, 0.5 - 0.5 * sin(0.5 * math.pi * fade))
        store_at(distances, pair, r)
        store_at(cutoffs, pair, where(fade > 1.0, 0.0, cutoff))


@inlined
def _third_atoms(pairs: Doubles, i: int, j: int, table: Table) -> Lanes:
    """The numbers of the eight pairs (i, k) in which k is neither i nor j."""
    row, k = advance(pairs, ATOMS * i), load_at(table.lane_numbers, 0)
    later = where(k < max(i, j) - 1, load_at(row, 1), load_at(row, 2))
    return where(k < min(i, j), load_at(row, 0), later)


@inlined
def _crowding(i: int, j: int, table: Table, distances: Doubles, cutoffs: Doubles) -> float:
    """ζ, the sum over third atoms by which the bond from i to j is weakened."""
    ij = distances[ATOMS * i + j]
    ik, jk = _third_atoms(distances, i, j, table), _third_atoms(distances, j, i, table)
    # The cosine is over / under. The organisers' code cubes jk, which the law of cosines squares.
    over, under = square(ik) + ij * ij - jk * square(jk), 2.0 * ij * ik
    offset = square(table.h * under - over)
    share = offset / (square(table.d * under) + offset)
    angular = 1.0 + (table.c / table.d) ** 2 * share
    longer = table.lambda2 * (ij - ik)
    radial = exp(at_least(longer * square(longer), -500.0))  # Tinier numbers are slow.
    terms = _third_atoms(cutoffs, i, j, table) * angular * radial
    return lane_sum(where(under == 0.0, 0.0, terms))  # As in minionpy: no angle, no term.


@inlined
def _energy(x: Doubles, table: Table) -> float:
    distances, cutoffs, crowding = _reserve_pairs(), _reserve_pairs(), _reserve_pairs()
    _measure(x, table, distances, cutoffs)
    for pair in range(_PAIRS):
        crowding[pair] = 0.0
    for i in range(ATOMS):
        for j in range(ATOMS):
            if cutoffs[ATOMS * i + j] > 0.0:
                crowding[ATOMS * i + j] = _crowding(i, j, table, distances, cutoffs)
    energy = spread(0.0)
    for pair in range(0, _PAIRS, WIDTH):
        r, zeta = at_most(load_at(distances, pair), _FAR), load_at(crowding, pair)
        bond_order = _power(1.0 + _power(table.gamma * zeta, table.n), -0.5 / table.n)
        repulsion, attraction = table.A * exp(-table.lambda1 * r), table.B * exp(-table.lambda2 * r)
        energy += load_at(cutoffs, pair) * (repulsion - bond_order * attraction)
    return 0.5 * lane_sum(energy)


_each_point = for_each_point(_energy, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
