"""Which differences between a collection's algorithms are significant."""

from .base import RANKED_PROBLEM, Table, column, key


class ProblemTest(Table, table=True):
    """One row per algorithm, rival and problem on which both have runs: a Mann-Whitney test."""

    __tablename__ = "problem_tests"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm in focus.")
    rival: str = key("The algorithm that it is tested against.")
    problem: str = key(RANKED_PROBLEM, references="problems")
    digits: int | None = column("The significant digits to which both samples were rounded.")
    u_statistic: float = column("The pairs of runs that the algorithm wins, a tie being half.")
    effect_size: float = column("Vargha and Delaney's A: U over all pairs. Above 0.5 is better.")
    p_value: float = column("The two-sided p-value.")
    p_holm: float = column("The same, Holm-adjusted over the algorithm's rivals on this problem.")
    outcome: str = column("`win` or `loss` where `p_holm` is at most alpha, else `tie`.")


class SignedRankTest(Table, table=True):
    """One row per algorithm, rival and scope: a Wilcoxon signed-rank test on their mean errors."""

    __tablename__ = "signed_rank_tests"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm in focus.")
    rival: str = key("The algorithm that it is tested against.")
    scope: str = key("`all` ranked problems, or those of one dimension, such as `d10`.")
    dimension: int | None = column("That dimension; null for `all`.")
    better: int = column("The problems on which the algorithm has the lower mean.")
    equal: int = column("The problems with equal means, which the test leaves out.")
    worse: int = column("The problems on which the rival has the lower mean.")
    r_plus: float = column("The sum of the differences' ranks where the algorithm is better.")
    r_minus: float = column("The same where it is worse.")
    p_value: float = column("The two-sided p-value.")
    p_holm: float = column("The same, Holm-adjusted over the algorithm's rivals in this scope.")
    outcome: str = column("`win` or `loss` where `p_holm` is at most alpha, else `tie`.")


class FriedmanTest(Table, table=True):
    """One row per scope: Friedman's test of whether any algorithms differ in mean rank."""

    __tablename__ = "friedman_tests"

    collection: str = key("The collection.", references="collections")
    scope: str = key("`all` ranked problems, or those of one dimension, such as `d10`.")
    dimension: int | None = column("That dimension; null for `all`.")
    problems: int = column("The number of problems.")
    statistic: float = column("The chi-squared statistic, corrected for ties.")
    p_value: float = column("Its p-value.")
    critical_difference: float = column("Nemenyi's least significant difference of mean ranks.")
    alpha: float = column("The significance level, here and in the collection's other tests.")
