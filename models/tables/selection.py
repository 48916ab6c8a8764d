"""What selecting among a collection's algorithms gains, and which problems are enough."""

from .base import RANKED_PROBLEM, TEXTS, Table, column, key

_SELECTOR = "The model and its features, such as `forest_ela`."
_PROTOCOL = "`leave_group_out` or `leave_suite_out`."
_SCOPE = "`all` problems that have ELA features, or just the `encoded` ones that have DoE2Vec too."


class ProblemFeature(Table, table=True):
    """One row per feature of a ranked problem as published, on the unit box with min-max y.

    A problem that pools instances has the features of its first instance.
    """

    __tablename__ = "problem_features"

    problem: str = key(RANKED_PROBLEM, references="problems")
    feature: str = key("The feature.")
    feature_set: str = column("`ela`, `doe2vec`, or a study's own.")
    value: float | None = column("The feature's value; null where it is undefined.")
    points: int = column("The evaluations that it took.")
    weights: str | None = column("The name of the DoE2Vec encoder.")
    owner: str | None = key("The study that brought the feature set or the function; else empty.")


class SelectorScore(Table, table=True):
    """One row per selector, protocol and set of problems: how it does on problems it never saw."""

    __tablename__ = "selector_scores"

    collection: str = key("The collection.", references="collections")
    selector: str = key(_SELECTOR)
    protocol: str = key(_PROTOCOL)
    scope: str = key(f"{_SCOPE} Compare selectors within one scope.")
    model: str = column("`knn`, `forest` or `alors`.")
    feature_set: str = column(
        "`ela`, `ela_stable`, `doe2vec`, the study's own, or `dimension` with the budget."
    )
    problems: int = column("The problems scored.")
    function_groups: int = column("The function groups that they form.")
    mean_rank: float = column("The mean rank of the selector's choices.")
    single_best_rank: float = column("That of each fold's best algorithm on its training problems.")
    hindsight_rank: float = column("That of the algorithm that is best on the scored problems.")
    oracle_rank: float = column("That of the Oracle.")
    gap_closed: float | None = column(
        "(single best - selector) / (single best - Oracle); null if there is no gap."
    )
    low: float | None = column("The lower end of its bootstrap interval over function groups.")
    high: float | None = column("The upper end.")


class SelectorChoice(Table, table=True):
    """One row per score and problem: what the selector chose when that problem was held out."""

    __tablename__ = "selector_choices"

    collection: str = key("The collection.")
    selector: str = key(_SELECTOR, references="selector_scores")
    protocol: str = key(_PROTOCOL)
    scope: str = key(_SCOPE)
    problem: str = key(RANKED_PROBLEM, references="problems")
    fold: str = column("The function group or suite that was held out.")
    algorithm: str = column("The algorithm chosen.")
    rank: float = column("Its rank on the problem.")
    single_best: str = column("The best algorithm on the fold's training problems.")
    single_best_rank: float = column("Its rank on the problem.")


class Portfolio(Table, table=True):
    """One row per size: the algorithms among which an Oracle would do best, with hindsight."""

    __tablename__ = "portfolios"

    collection: str = key("The collection.", references="collections")
    size: int = key("The number of algorithms.")
    algorithms: list[str] = column("Their names. Other sets may tie with them.", TEXTS)
    mean_rank: float = column("The mean over the problems of their lowest rank.")
    gap_closed: float | None = column("The share of the way from the single best to the Oracle.")
    proven: bool = column("Whether the solver proved that no set of this size is better.")


class Contribution(Table, table=True):
    """One row per algorithm: what it adds to the Oracle, in mean rank."""

    __tablename__ = "contributions"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    marginal: float = column("What the Oracle would lose without it.")
    shapley: float = column(
        "Its mean gain over all orders of joining, an empty portfolio having the last rank."
    )


class ReducedSuite(Table, table=True):
    """One row per ranked problem. The first k places are the reduced suite of size k."""

    __tablename__ = "reduced_suites"

    collection: str = key("The collection.", references="collections")
    place: int = key("When it was picked, from 1.")
    problem: str = column("The problem.", references="problems")


class ReductionPoint(Table, table=True):
    """One row per size: Kendall's tau-b between the rankings on that many problems and on all.

    The held-out measures are null where there are too few algorithms to leave some out.
    """

    __tablename__ = "reduction_curves"

    collection: str = key("The collection.", references="collections")
    size: int = key("The number of problems.")
    fitted_tau: float = column("For the algorithms that guided the choice, which flatters it.")
    tau: float | None = column("For algorithms left out of the choice, averaged over the splits.")
    random_tau: float | None = column("The same for random subsets, on average.")
    random_low: float | None = column("Their 5th percentile.")
    random_high: float | None = column("Their 95th percentile.")
    held_out: str | None = column("How algorithms were left out.")
