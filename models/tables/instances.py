"""Instances that keep a function's character, and optimisers' ranks on transformed instances."""

from .base import BIGINT, MATRIX, VECTOR, Table, column, key

_SET = "The study that asked for it, or `requested` for `cecatlas instances`."
_LARGEST = "The largest absolute effect size of any feature, against the official problem."


class InstanceSearch(Table, table=True):
    """One row per search for instances of a problem: its settings, and the optima's spread."""

    __tablename__ = "instance_searches"

    instance_set: str = key(_SET)
    problem: str = key("The problem.", references="problems")
    requested: int = column("The instances wanted.")
    found: int = column("The instances that were confirmed.")
    max_shift: float = column("The largest effect size allowed.")
    designs: int = column("The designs of the search, and of each confirmation.")
    points: int = column("The size of each design.")
    normalize: str = column("What was applied to y: `none`, `minmax` or `rank`.")
    seed: int = column("The seed of its targets, turns and designs.", BIGINT)
    symmetry: str = column("What was done to the axes: `swaps and mirrors`, one of them or `none`.")
    coverage: float | None = column("The optima's range over 160, averaged over the coordinates.")
    least_coverage: float | None = column("The same in the narrowest coordinate.")
    spread: float | None = column("Their mean standard deviation; 1 if uniform in the inner 80%.")
    centre_distance: float | None = column("Their RMS distance from the centre; 1 for uniform.")


class SafeInstance(Table, table=True):
    """One row per confirmed instance: f(o + rotation (x - optimum)), o being f's own optimum."""

    __tablename__ = "safe_instances"

    instance_set: str = key(_SET)
    problem: str = key("The problem.", references="instance_searches")
    instance: int = key("Its number, from 1.")
    optimum: list[float] = column("Where its lowest value lies.", VECTOR)
    rotation: list[list[float]] = column("The whole rotation, symmetry included, by rows.", MATRIX)
    mirrored: bool = column("Whether a symmetry of the box is part of it.")
    angle: float = column("The degrees by which it is turned beyond that symmetry.")
    distance: float = column("How far it is translated beyond that symmetry.")
    effect_size: float = column(f"{_LARGEST} Measured on designs that the search did not use.")
    feature: str = column("The feature that has it.")


class InstanceFreedom(Table, table=True):
    """One row per problem, size and random direction of a rigid move of the official problem."""

    __tablename__ = "instance_freedom"

    instance_set: str = key(_SET)
    problem: str = key("The problem.", references="instance_searches")
    transformation: str = key("`x_translation`, or `x_rotation` about the optimum.")
    level: float = key("The bound on each coordinate of the offset, or the angle in degrees.")
    draw: int = key("The direction's number, from 1.")
    effect_size: float = column(_LARGEST)
    feature: str = column("The feature that has it.")


class InstanceRun(Table, table=True):
    """One row per run of an optimiser on one of a study's instances."""

    __tablename__ = "instance_runs"

    study: str = key("The study.")
    problem: str = key("The problem.")
    instance: str = key("The instance.", references="instances")
    algorithm: str = key("The optimiser.", references="algorithms")
    seed_set: int = key("0 for the seeds that all instances share; above 0 on `recentred` only.")
    run: int = key("The run's number in its seed set, from 1.")
    error: float = column("Its final error, in the problem's own units of y.")


class RankShift(Table, table=True):
    """One row per transformed instance on which optimisers were run."""

    __tablename__ = "rank_shifts"

    study: str = key("The study.")
    problem: str = key("The problem.")
    instance: str = key("The instance.", references="instances")
    feature_shift: float | None = column(
        "The share of the features that depend on y which move by an effect size above 1."
    )
    rank_shift: float = column("The places by which an optimiser's rank changes, on average.")
    rank_noise: float = column("The same when only the seeds change, on the recentred problem.")


class RankShiftLink(Table, table=True):
    """One row per kind of transformation: do moved features mean moved rankings?

    The 95% intervals come from resampling whole problems, and are null for one problem.
    """

    __tablename__ = "rank_shift_links"

    study: str = key("The study.", references="studies")
    transformation: str = key("The kind of transformation.")
    instances: int = column("Its instances, over all problems.")
    feature_shift: float = column("Their mean `feature_shift`.")
    rank_shift: float = column("Their mean `rank_shift`.")
    rank_noise: float = column("Their mean `rank_noise`.")
    excess: float = column("The rank shift less the noise.")
    excess_low: float | None = column("The lower end of its interval.")
    excess_high: float | None = column("The upper end.")
    correlation: float | None = column("Spearman's, of an instance's feature shift and excess.")
    correlation_low: float | None = column("The lower end of its interval.")
    correlation_high: float | None = column("The upper end.")


class RankShiftControl(Table, table=True):
    """One row per optimiser and kind of factor: whether scaling y changes its seeded runs."""

    __tablename__ = "rank_shift_controls"

    study: str = key("The study.", references="studies")
    algorithm: str = key("The optimiser.", references="algorithms")
    exact: bool = key("True for powers of two. Other factors round, and can merge two values.")
    comparison_based: bool = column("True if it is known to compare values and nothing more.")
    runs: int = column("Its runs on instances that scale y.")
    identical_runs: int = column("Those that end with exactly the error on `recentred`.")
