"""F2: the Lennard-Jones energy of a cluster of ten atoms."""

from ...kernels.lanes import Doubles, inlined
from .atoms import ATOMS, squared_distance
from .batch import Table, batch_function, for_each_point, new_table, table_type

_TABLE = table_type()


def build_table(function: int, dimension: int) -> Table:
    """The potential has no parameters."""
    return new_table(_TABLE, dimension=dimension)


@inlined
def _energy(x: Doubles, table: Table) -> float:
    energy = 0.0
    for i in range(ATOMS):
        for j in range(i + 1, ATOMS):
            squared = squared_distance(x, i, j)
            if squared > 0.0:  # As in minionpy, two atoms in one place add nothing.
                attraction = 1.0 / (squared * squared * squared)
                energy += attraction * (attraction - 2.0)
    return energy


_each_point = for_each_point(_energy, _TABLE)


@batch_function
def evaluate(points: Doubles, n: int, d: int, values: Doubles, table: Table) -> int:
    """The model's `BatchFunction`."""
    return _each_point(points, n, d, values, table)
