"""How often the KS test rejects where no feature's distribution has changed.

Permuting and mirroring the axes maps a Latin hypercube of the centred box to an equally likely
one, and no feature notices it being done to X. So the features of g(Px) have exactly the
distribution of those of g(x), though their values on any one design differ.
"""

import numpy as np
import polars as pl

from ...transforms.instances import Instance
from ...transforms.objective import FloatArray
from ...transforms.sampling import derive_seed
from ..landscapes.distances import TESTED_VALUE
from .testing import compare_arrays


def mirrored_instances(dimension: int, count: int, seed: int) -> list[Instance]:
    """Draw copies g(Px) of the recentred function, with P a random signed permutation."""
    rng = np.random.default_rng(derive_seed("mirrored", seed, dimension))
    matrices = (rng.permutation(np.diag(rng.choice([-1.0, 1.0], dimension))) for _ in range(count))
    return [Instance(f"mirrored_{n}", "x_rotation", matrix=P) for n, P in enumerate(matrices, 1)]


def false_rejections(features: FloatArray, alpha: float, seed: int) -> pl.DataFrame:
    """Count rejections with shared and independent designs, under each correction.

    Args:
        features: (1 + copies, 2 samples, 55) values: the recentred function, then its copies.
        alpha: The level of the test.
        seed: Splits the designs in halves, anew for each copy.
    """
    base, copies = features[0], features[1:]
    rng = np.random.default_rng(seed)
    first, second = np.hsplit(np.array([rng.permutation(len(base)) for _ in copies]), 2)
    rows = []
    for designs, half in (("shared", first), ("independent", second)):
        shifts = compare_arrays(base[first], np.take_along_axis(copies, half[..., None], 1))
        for correction, tested in TESTED_VALUE.items():
            rejected = shifts.filter(pl.col(tested) < alpha)
            rows.append(
                {
                    "designs": designs,
                    "correction": correction,
                    "samples": half.shape[1],
                    "tests": shifts[tested].count(),
                    "rejected_tests": rejected.height,
                    "instances": len(copies),
                    "rejected_instances": rejected["instance"].n_unique(),
                }
            )
    return pl.DataFrame(rows)
