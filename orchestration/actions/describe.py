"""`features`: a user's sample described by its ELA features and by the problems nearest to it."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from ...analytics.trust.description import describe_sample
from ...analytics.trust.nearest import catalog_candidates, nearest_problems, stored_candidates
from ...analytics.trust.sample_tables import features_table, nearest_table
from ...transforms.ela.pflacco_engine import EXTRA_SETS
from ...transforms.errors import InputError
from ...transforms.sample import Sample
from ...transforms.suites import select
from ..home import Home
from ..result import Result

# pflacco is started anew for each half.
_HALVES = {"cecatlas": 20, "pflacco": 5}

Names = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class DescriptionSettings(BaseModel):
    """The options of `cecatlas features`, apart from those that say how to read the sample."""

    normalize: Literal["minmax", "rank", "none"] = "minmax"
    engine: Literal["cecatlas", "pflacco"] | None = None
    pflacco_sets: Names = []
    subsamples: int | None = Field(default=None, ge=0, le=1000)
    points: int = Field(default=5_000, ge=30, le=20_000)
    among: Names = []
    nearest: int = Field(default=5, ge=1)
    show: Literal["features", "nearest"] | None = None
    seed: int = 0


def describe(home: Home, sample: Sample, settings: DescriptionSettings) -> Result:
    """Give the tables `features` and `nearest`, with what was assumed or left out as the text."""
    sets, seed, rows = _further_sets(settings), settings.seed, len(sample.y)
    notes, tables, candidates = list(sample.notes), [], []
    if settings.show != "features":
        exists = home.database.exists()
        if settings.among:
            candidates = catalog_candidates(select(settings.among))
        elif exists:
            candidates = stored_candidates(home.open_existing())
        if not candidates:
            lack = "holds no landscapes" if exists else "does not exist"
            notes.append(
                f"There are no stored problems to compare with: {home.database} {lack}. Fill it "
                "with `cecatlas run`, or name problems, as in --among 'cec2022_*'."
            )
            if settings.show == "nearest":
                raise InputError(notes[-1])
    if settings.show != "nearest":
        part, engine = sample, settings.engine or ("pflacco" if sets else "cecatlas")
        if rows > settings.points:
            share = f"{settings.points:,} of the {rows:,} rows"
            notes.append(f"The features are of {share}; --points takes more.")
            [kept] = sample.subsamples(settings.points, 1, seed)
            part = replace(sample, X=sample.X[kept], y=sample.y[kept])
        halves = _HALVES[engine] if settings.subsamples is None else settings.subsamples
        described = describe_sample(part, settings.normalize, halves, seed, engine, sets)
        tables.append(features_table(part, described, settings.normalize, halves))
    if candidates:
        found = nearest_problems(sample, candidates, seed)
        tables.append(nearest_table(sample, found, settings.nearest))
    return Result("\n".join(notes), tables)


def _further_sets(settings: DescriptionSettings) -> list[str]:
    names = " ".join(settings.pflacco_sets).replace(",", " ").split()
    if names and settings.engine == "cecatlas":
        raise InputError("--pflacco-sets needs --engine pflacco.")
    return list(EXTRA_SETS) if "all" in names else names
