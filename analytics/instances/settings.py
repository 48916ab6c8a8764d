"""The `[landscapes.safe_instances]` and `[landscapes.rank_shifts]` tables of a study file."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

#: The `instance_set` of what `cecatlas instances` finds. A study's instances go under its name.
REQUESTED = "requested"
_PROBLEMS = "Patterns that choose among the study's problems from suites. By default, all of them."


class SearchSettings(BaseModel):
    """A search for instances whose features stay near the official problem's."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    problems: list[str] = Field(default=["*"], min_length=1, description=_PROBLEMS)
    count: int = Field(default=10, ge=1, le=1000, description="Instances wanted of each problem.")
    max_shift: float = Field(
        default=1.0, gt=0, description="The largest effect size allowed in any feature."
    )
    designs: int = Field(
        default=100, ge=5, le=2000, description="Designs for the search, and as many to confirm it."
    )
    normalize: Literal["none", "minmax", "rank"] = Field(
        default="none", description="Applied to y before the features are computed."
    )
    mirror: bool = Field(
        default=True, description="Also swap and mirror axes, which spreads optima at no cost."
    )


class RankShiftSettings(BaseModel):
    """Runs of optimisers on every instance of the study."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    problems: list[str] = Field(default=["*"], min_length=1, description=_PROBLEMS)
    algorithms: list[str] = Field(
        default=["DE", "SADE", "L-SHADE-cnEpSin", "HARD-DE", "PSO", "CLPSO", "HCLPSO", "PSO-sono"],
        min_length=2,
        description="The optimisers to rank.",
    )
    runs: int = Field(default=7, ge=1, le=1000, description="Runs of each on each instance.")
    budget: int = Field(default=20_000, ge=1, le=10**9, description="Evaluations per run.")
    seed_sets: int = Field(
        default=5,
        ge=1,
        le=100,
        description="Further sets of runs on the recentred function, to measure rank noise.",
    )
    feature_set: str = Field(
        default="ela", description="The features whose shifts are set beside those of the ranks."
    )
