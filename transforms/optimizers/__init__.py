"""Box-constrained optimisers behind one function, `minimize`."""

from .minimization import minimize
from .record import Algorithm
from .registry import ALGORITHMS, MISIR_ALGORITHMS, algorithm, check_options
from .solving import solve

__all__ = [
    "ALGORITHMS",
    "MISIR_ALGORITHMS",
    "Algorithm",
    "algorithm",
    "check_options",
    "minimize",
    "solve",
]
