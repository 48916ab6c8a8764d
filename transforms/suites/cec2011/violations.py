"""How the power problems measure a broken constraint."""

from ...kernels.lanes import Lanes, inlined
from ...kernels.vectors import at_least, at_most


@inlined
def outside(x: Lanes, low: Lanes | float, high: Lanes | float) -> Lanes:
    """Twice the distance to a range, which is what the organisers' ``|d| - d`` comes to."""
    return 2.0 * (at_least(low - x, 0.0) + at_least(x - high, 0.0))


@inlined
def inside(x: Lanes, start: Lanes | float, end: Lanes | float) -> Lanes:
    """The distance to the nearer end of a prohibited zone, or 0 outside it."""
    return at_least(at_most(x - start, end - x), 0.0)
