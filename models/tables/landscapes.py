"""Instances, samples, features and how far the features move (Yin et al.)."""

from .base import BIGINT, MATRIX, VECTOR, Table, column, key


class Instance(Table, table=True):
    """One row per version of a problem in a study.

    The `original` is the problem f as published, or as the user wrote it. With o the first shift
    vector of a suite's problem, `recentred` is g(x) = f(x + o); only a study with transformations
    has it. The transformed instances are g(x + offset), g(kx), g(matrix x), g(x) + level and
    k g(x), where k = 2^level. For a user's function, g is f. The view `base_instances` names g.
    """

    __tablename__ = "instances"

    study: str = key("The study.", references="studies")
    problem: str = key("The problem.", references="problems")
    instance: str = key("The instance's name, such as `original` or `x_translation_10`.")
    transformation: str = column(
        "`original`, `recentred`, `x_translation`, `x_scaling`, `x_rotation`, `y_translation`, "
        "`y_scaling`, or `official` for a copy of the original that is tested for shifts."
    )
    level: float | None = column("The translation's bound, log2 k, the trace or the y offset.")
    x_offset: list[float] | None = column("The vector added to x by a translation.", VECTOR)
    matrix: list[list[float]] | None = column("The rotation matrix, by rows.", MATRIX)


class Sample(Table, table=True):
    """One row per Latin hypercube design. A study's problems of one dimension share them."""

    __tablename__ = "samples"

    study: str = key("The study.", references="studies")
    dimension: int = key("The number of variables.")
    sample: int = key("The design's number, from 1.")
    seed: int = column("The seed that it was drawn from.", BIGINT)
    points: list[list[float]] = column("The points in [-100, 100]^dimension, by rows.", MATRIX)


class SampleValues(Table, table=True):
    """One row per instance and design whose objective values the study's `store_values` keeps."""

    __tablename__ = "sample_values"

    study: str = key("The study.")
    problem: str = key("The problem.")
    instance: str = key("The instance.", references="instances")
    sample: int = key("The design's number.")
    y: list[float] = column("The value at each of the design's points, unnormalised.", VECTOR)


class Feature(Table, table=True):
    """One row per feature of an instance on one design."""

    __tablename__ = "features"

    study: str = key("The study.")
    problem: str = key("The problem.")
    instance: str = key("The instance.", references="instances")
    sample: int = key("The design's number; 0 for DoE2Vec, whose design is fixed.")
    feature: str = key("pflacco's name, or else the set's name, a dot and the feature's.")
    feature_set: str = column("`ela`, a name that starts with `doe2vec`, or a user's own.")
    value: float | None = column("The feature's value; null where it is undefined.")
    reason: str | None = column("Why it is undefined.")


class FeatureShift(Table, table=True):
    """One row per feature of a transformed instance, compared with its base over designs.

    Values are rounded to 12 significant digits first, and undefined ones are left out. Where either
    side has no value left, the measures are null.
    """

    __tablename__ = "feature_shifts"

    study: str = key("The study.")
    problem: str = key("The problem.")
    instance: str = key("The transformed instance.", references="instances")
    feature: str = key("The feature.")
    ks_statistic: float | None = column("The two-sample Kolmogorov-Smirnov statistic.")
    p_value: float | None = column("Its exact two-sided p-value.")
    q_value: float | None = column("The p-value after Benjamini-Hochberg over the instance.")
    rejected: bool | None = column("Whether the p-value (or q-value, if asked) is below alpha.")
    emd: float | None = column("Earth mover's distance, both sides min-max scaled together.")
    effect_size: float | None = column(
        "The mean paired shift over the pooled standard deviation between designs; infinite "
        "where the feature shifts and neither side varies."
    )
    original_values: int = column("How many of the base instance's values are defined.")
    instance_values: int = column("How many of the instance's values are defined.")
    undefined_values: int = column("How many values of the two were left out as undefined.")
    feature_set: str | None = column("`ela`, or a user's own. Each is corrected apart.")


class Sensitivity(Table, table=True):
    """One row per problem, kind of transformation and feature."""

    __tablename__ = "sensitivity"

    study: str = key("The study.", references="studies")
    problem: str = key("The problem.", references="problems")
    transformation: str = key("The kind of transformation.")
    feature: str = key("The feature.")
    sensitivity: float | None = column("The share of tested instances on which KS rejects.")
    effect_size: float | None = column("The lower median of their absolute effect sizes.")
    instances: int = column("How many instances could be tested.")
    feature_set: str | None = column("`ela`, or a user's own.")
