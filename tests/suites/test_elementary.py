import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose

from cecatlas.transforms.kernels.lanes import lane, spread
from cecatlas.transforms.suites import elementary

ANGLES = np.linspace(-30, 30, 4001)


@pytest.mark.parametrize(
    ("name", "reference", "x", "rtol", "atol"),
    [
        ("sin", np.sin, ANGLES, 0, 1e-14),
        ("cos", np.cos, ANGLES, 0, 2e-14),
        ("sin_squared", lambda x: np.sin(x) ** 2, np.geomspace(1e-100, 1.5, 999), 2e-15, 0),
        ("exp", np.exp, np.append(np.linspace(-800, 700, 4001), -np.inf), 2e-13, 5e-324),
        ("log", np.log, np.append(np.geomspace(1e-300, 1e300, 999), 1 + ANGLES / 31), 1e-15, 0),
    ],
)
def test_elementary_functions_match_numpy(name, reference, x, rtol, atol):
    function = getattr(elementary, name)
    scalar = numba.njit(lambda value: lane(function(spread(value)), 3))
    x = np.append(x, np.nan)
    assert_allclose([scalar(value) for value in x], reference(x), rtol=rtol, atol=atol)
