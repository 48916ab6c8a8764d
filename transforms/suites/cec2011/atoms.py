"""A cluster of atoms, given as x, y and z of one atom after another."""

from ...kernels.lanes import Doubles, inlined

ATOMS = 10


@inlined
def squared_distance(x: Doubles, i: int, j: int) -> float:
    """The squared distance between atoms i and j."""
    dx, dy, dz = x[3 * i] - x[3 * j], x[3 * i + 1] - x[3 * j + 1], x[3 * i + 2] - x[3 * j + 2]
    return dx * dx + dy * dy + dz * dz
