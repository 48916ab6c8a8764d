"""L-BFGS and CMA-ES from a given point of the cube."""

import numpy as np

from ...objective import FloatArray
from ..baselines import cma_es, lbfgs
from ..baselines.lbfgs_model import new_model
from ..covariance import Gaussian, new_gaussian
from ..cube import HALF_SIDE, new_cube
from ..differences import BATCH, new_probe
from ..jit import kernel
from ..rng import Rng
from ..run import Run

_MEMORY, _DIFFERENCE_STEP = 20, 1e-7
_F_TOLERANCE, _GRADIENT_TOLERANCE = 1e-13, 0.0


@kernel
def lbfgs_from(run: Run, lower: FloatArray, upper: FloatArray, start: FloatArray) -> None:
    """Descend until nothing is gained."""
    cube, d = new_cube(lower, upper, HALF_SIDE, BATCH), len(start)
    it = lbfgs.Iterate(start, np.empty(d), np.empty(d), np.empty(d), np.empty(d))
    probe, model = new_probe(d, _DIFFERENCE_STEP, 0.0), new_model(d, _MEMORY)
    lbfgs.descend(run, cube, probe, model, it, _F_TOLERANCE, _GRADIENT_TOLERANCE)


@kernel
def gaussian_at(mean: FloatArray) -> Gaussian:
    g = new_gaussian(len(mean))
    for j in range(len(mean)):
        g.mean[j] = mean[j]
    return g


@kernel
def cma_from(
    run: Run, rng: Rng, lower: FloatArray, upper: FloatArray, g: Gaussian, sigma: float, n: int
) -> float:
    """Move g until it stalls or the run ends, and return the step size with which to go on."""
    return cma_es.descend(run, rng, new_cube(lower, upper, HALF_SIDE, n), g, sigma, n)
