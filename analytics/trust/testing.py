"""The study's test of a shift, applied to features that are held in arrays."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ...transforms.ela import FEATURE_NAMES
from ...transforms.objective import FloatArray
from ..landscapes.distances import benjamini_hochberg, compare_samples

_VALUES_AT_ONCE = 1_000_000


def compare_arrays(
    before: FloatArray, after: FloatArray, names: Sequence[str] = FEATURE_NAMES
) -> pl.DataFrame:
    """Compare two (instances, designs, features) arrays over their designs.

    Returns:
        For each `instance`, by its index, and `feature`: `p_value`, `q_value` and `effect_size`.
    """
    before, after = before.transpose(0, 2, 1), after.transpose(0, 2, 1)
    step = max(1, _VALUES_AT_ONCE // after[0].size)
    chunks = (slice(start, start + step) for start in range(0, len(after), step))
    instance, feature = np.indices(after.shape[:2], np.uint32).reshape(2, -1)
    shifts = (
        pl.concat(compare_samples(before[chunk], after[chunk]) for chunk in chunks)
        .with_columns(instance=instance, feature=feature)
        .sort("p_value", descending=True)
    )
    # Each feature set is corrected apart, and a user's features are named after their set.
    family = pl.Series(["ela" if n in FEATURE_NAMES else n.partition(".")[0] for n in names])
    return shifts.with_columns(family=family.gather(shifts["feature"])).select(
        "instance",
        "p_value",
        "effect_size",
        feature=pl.Series(names).gather(shifts["feature"]),
        q_value=benjamini_hochberg(pl.col("p_value")).over("instance", "family"),
    )
