"""The scale of AOCC, the area over the convergence curve (van Stein et al., arXiv:2402.09800)."""

import numpy as np

from .objective import FloatArray

#: The errors between which progress counts, unless another upper one is given.
LOWEST, UPPER = 1e-8, 100.0


def heights(errors: FloatArray, upper: float) -> FloatArray:
    """How far the logarithm of each error has come from `upper` to 1e-8, from 0 to 1.

    A run's AOCC is the mean of this over its evaluations, for the best error so far.
    """
    low, high = np.log10([LOWEST, upper])
    return (high - np.log10(errors.clip(LOWEST, upper))) / (high - low)
