"""Which features can be trusted, and how often the test of a shift is wrong."""

from .base import Table, column, key

_NORMALIZATION = "What was applied to y before the features: `none`, `minmax` or `rank`."


class NormalizedSensitivity(Table, table=True):
    """One row per problem, normalisation of y, kind of transformation and feature.

    It holds the study's own normalisation, and those that `[landscapes.trust]` lists.
    """

    __tablename__ = "normalized_sensitivity"

    study: str = key("The study.", references="studies")
    problem: str = key("The problem.", references="problems")
    normalization: str = key(_NORMALIZATION)
    transformation: str = key("The kind of transformation.")
    feature: str = key("The feature.")
    sensitivity: float | None = column("The share of tested instances on which KS rejects.")
    moved: float | None = column("The share of instances whose absolute effect size exceeds 1.")
    instances: int = column("How many instances could be tested.")


class FeatureSpread(Table, table=True):
    """One row per feature of a problem's base instance, under one normalisation of y."""

    __tablename__ = "feature_spreads"

    study: str = key("The study.", references="studies")
    problem: str = key("The problem.", references="problems")
    normalization: str = key(_NORMALIZATION)
    feature: str = key("The feature.")
    mean: float | None = column("Its mean over the designs.")
    spread: float | None = column("Its standard deviation over the designs.")
    defined: float = column("The share of the designs on which it is defined.")


class FeatureTrust(Table, table=True):
    """One row per normalisation of y and feature that depends on y: stability against power.

    A feature qualifies if its power is at least 0.5 and it is defined on at least 95% of the
    bases' designs. The stable subset is those that move no more than the median qualifier.
    """

    __tablename__ = "feature_trust"

    study: str = key("The study.", references="studies")
    normalization: str = key(_NORMALIZATION)
    feature: str = key("The feature.")
    moved: float | None = column(
        "The share of instances that move it by an effect size above 1. Problems count equally, "
        "and so do kinds of transformation."
    )
    power: float | None = column(
        "The share of pairs of problems, of one dimension, that it tells apart by an effect size "
        "above 1; null without such a pair."
    )
    defined: float = column("The share of the bases' designs on which it is defined.")
    rank: int | None = column("Its place by power minus moved, from 1; ties share the best.")
    stable: bool = column("Whether it is in the stable subset.")


class FalseRejection(Table, table=True):
    """One row per problem, kind of designs and correction: KS tests whose null hypothesis is true.

    The recentred problem is compared with copies whose axes are permuted and mirrored. That changes
    the distribution of neither a Latin hypercube nor any feature, so each rejection is false.
    """

    __tablename__ = "false_rejections"

    study: str = key("The study.", references="studies")
    problem: str = key("The problem.", references="problems")
    designs: str = key("Whether the two sides' designs are `shared` or `independent`.")
    correction: str = key("`none`, or `benjamini-hochberg` over the features of one copy.")
    samples: int = column("The designs on each side of a test.")
    tests: int = column("The features tested, over all copies.")
    rejected_tests: int = column("How many of them were rejected at the study's alpha.")
    instances: int = column("The copies.")
    rejected_instances: int = column("How many of them had any feature rejected.")


class InstanceDifference(Table, table=True):
    """One row per function, normalisation of y and ELA feature: a suite's own instances compared.

    Every pair of the instances, as published, is compared on the same designs.
    """

    __tablename__ = "instance_differences"

    study: str = key("The study.", references="studies")
    problem: str = key(
        "The study's first instance of the function and dimension.", references="problems"
    )
    normalization: str = key(_NORMALIZATION)
    feature: str = key("The feature.")
    pairs: int = column("How many pairs of instances could be tested.")
    rejected: float | None = column("The share of them on which KS rejects, with no correction.")
    moved: float | None = column("The share of pairs whose absolute effect size exceeds 1.")
    recommended: bool = column("Whether it is in the stable subset that ships with cecatlas.")
