"""The choices that decide how a collection's runs are compared."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

#: The competitions count an error at or below this as zero.
OFFICIAL_THRESHOLD = 1e-8


class AnalysisSettings(BaseModel):
    """How to rank, test and cluster one collection.

    Official scores keep their own threshold and ties, and never round, whatever is set here.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    threshold: float = Field(
        default=OFFICIAL_THRESHOLD,
        ge=0,
        description="Errors at or below this count as 0; 0 keeps every error as read, and "
        "implies `exact_ties`.",
    )
    exact_ties: bool = Field(
        default=False,
        description="Only equal results tie. Otherwise so do errors within the threshold (at most "
        "1e-8) of each other, and results that differ by rounding.",
    )
    digits: int | None = Field(
        default=None,
        ge=1,
        le=17,
        description="Significant digits to which means are rounded before they are ranked.",
    )
    alpha: float = Field(default=0.05, gt=0, lt=1, description="Significance level of the tests.")
    resamples: int = Field(
        default=1000, ge=100, le=100_000, description="Bootstrap resamples of the runs."
    )
    fe_term_base: Literal["10", "D"] = Field(
        default="10",
        description="Base of the checkpoint formula that repairs a faulty CEC 2022 FEterm row: "
        "10 as the organisers had it, or the dimension as their report has it.",
    )
    svd_rank: int = Field(
        default=10,
        ge=1,
        description="Latent features to keep, at most half the rank matrix's smaller side.",
    )
    svd_scaling: bool = Field(
        default=False, description="Multiply each latent feature by its singular value."
    )
    clusters: int | None = Field(
        default=None,
        ge=1,
        description="k of k-means; by default the number of problem sets, and at least 2.",
    )
    aocc_budget: int | None = Field(
        default=None,
        ge=1,
        le=10**12,
        description="Evaluations per dimension that AOCC covers; by default the smallest budget.",
    )
    aocc_upper: float = Field(
        default=100.0, gt=OFFICIAL_THRESHOLD, description="The error at which AOCC starts to count."
    )
    seed: int = Field(
        default=0, ge=0, lt=2**32, description="Seed of the resampling, k-means and t-SNE."
    )

    def tolerance(self, measure: str) -> float | None:
        """By how much two results may differ and still tie, as `field_statistics` has it."""
        if self.exact_ties or not self.threshold:
            return None
        return min(self.threshold, OFFICIAL_THRESHOLD) if measure == "error" else 0.0


#: The rules by which the competitions compare results.
OFFICIAL = AnalysisSettings(exact_ties=True)
