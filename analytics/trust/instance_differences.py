"""How far features differ between a suite's own instances of one function."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ...transforms.ela import FEATURE_NAMES
from ...transforms.errors import InputError
from ...transforms.objective import FloatArray
from ...transforms.suites import ProblemInfo, find_suite
from ..landscapes.shifts import NOTICEABLE_EFFECT
from .known import stable_subset
from .testing import compare_arrays


def suite_instances(info: ProblemInfo, count: int) -> tuple[ProblemInfo, ...]:
    """Return the instances 1 to `count` of a problem's function, in its dimension."""
    suite, found = find_suite(info.suite), []
    for number in range(1, count + 1):
        instance = suite.info(info.function, info.dimension, number)
        if instance is None:
            raise InputError(
                f"{info.pooled_key} has no instance {number}. Lower `suite_instances`."
            )
        found.append(instance)
    return tuple(found)


def instance_differences(
    features: FloatArray, normalization: str, alpha: float, names: Sequence[str] = FEATURE_NAMES
) -> pl.DataFrame:
    """Compare every pair among (instances, designs, features) values, and sum up by feature."""
    first, second = np.triu_indices(len(features), 1)
    return (
        compare_arrays(features[first], features[second], names)
        .group_by("feature")
        .agg(
            pairs=pl.col("p_value").count(),
            rejected=(pl.col("p_value") < alpha).mean(),
            moved=(pl.col("effect_size").abs() > NOTICEABLE_EFFECT).mean(),
        )
        .with_columns(
            normalization=pl.lit(normalization),
            recommended=pl.col("feature").is_in(stable_subset(normalization)),
        )
        .sort("feature")
    )
