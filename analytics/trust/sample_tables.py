"""The tables that `cecatlas features` prints."""

import polars as pl

from ...transforms.instances.grid import TRANSFORMATIONS
from ...transforms.sample import Sample
from ..captioned import CaptionedTable
from .known import ORIGIN, known_sensitivities
from .nearest import Nearest

_SCALINGS = {
    "none": "X and y as they are",
    "minmax": "X on the unit box, y min-max scaled",
    "rank": "X on the unit box, y replaced by its ranks",
}
# These depend on where X's box lies or on how large it is beside y, and the study uses the CEC box.
_BOX_DEPENDENT = (
    "ela_meta.lin_simple.intercept",
    "pca.expl_var.cov_init",
    "pca.expl_var_PC1.cov_init",
)


def features_table(
    sample: Sample, features: pl.DataFrame, normalize: str, halves: int
) -> CaptionedTable:
    """Set the known sensitivities beside the rows of `describe_sample`."""
    known = known_sensitivities(normalize).select("feature", "stable", *TRANSFORMATIONS)
    if normalize != "none":
        known = known.filter(~pl.col("feature").is_in(_BOX_DEPENDENT))
    rows = features.join(known, on="feature", how="left", maintain_order="left")
    return CaptionedTable(
        "features",
        f"Features of {len(sample.y):,} points in dimension {sample.dimension}: "
        f"{_SCALINGS[normalize]}",
        rows.select(pl.exclude("reason"), "reason").with_columns(pl.col(TRANSFORMATIONS).round(2)),
        [
            f"spread: the standard deviation over {halves} random halves of these points.",
            "x_translation to y_scaling: the share of such transformations that moved the feature "
            "by more than its spread between designs.",
            f"Those shares and the stable subset come from {ORIGIN}, not from this sample.",
        ],
        scientific=False,
    )


def nearest_table(sample: Sample, nearest: Nearest, count: int) -> CaptionedTable:
    """List the nearest problems, and say how to read their distances."""
    remarks = [
        "distance: the mean gap between features, in standard deviations among these problems.",
        "own_distance: that of a problem's own samples. Far above it, nearest does not mean alike.",
        "instance: original is the problem as published.",
    ]
    if nearest.dimension != sample.dimension:
        remarks.append(
            f"No problem has dimension {sample.dimension}. Many features change with the "
            "dimension, so this comparison is rough."
        )
    return CaptionedTable(
        "nearest",
        f"Nearest of {nearest.problems.height} problems of dimension {nearest.dimension}: "
        f"{_SCALINGS['minmax']}, {nearest.points_per_dimension} points per dimension",
        nearest.problems.head(count).with_columns(pl.col("distance", "own_distance").round(4)),
        remarks,
        scientific=False,
    )
