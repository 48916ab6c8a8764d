"""How a collection's algorithms rank: statistics, ranks, scores, the Oracle and curves."""

from .base import BIGINT, RANKED_PROBLEM, TEXTS, Table, column, key


class RunStatistic(Table, table=True):
    """One row per algorithm and problem, ranked or not: its final errors, after the threshold."""

    __tablename__ = "run_statistics"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    problem: str = key(RANKED_PROBLEM, references="problems")
    measure: str = column("`error`, or `value` on a problem without a known optimum.")
    runs: int | None = column("The number of runs; null where only a summary was published.")
    best: float | None = column("The least result.")
    worst: float | None = column("The greatest result.")
    median: float | None = column("The median result.")
    mean: float = column("The mean result, summed exactly.")
    std: float | None = column("The standard deviation with n - 1; null for one or infinite runs.")


class Rank(Table, table=True):
    """One row per algorithm of a collection's field, and problem that all of the field have."""

    __tablename__ = "ranks"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    problem: str = key(RANKED_PROBLEM, references="problems")
    measure: str = column("`error`, or `value` on a problem without a known optimum.")
    mean_error: float = column("The mean of `measure`, after the threshold and any rounding.")
    rank: float = column(
        "1 for the lowest mean. Means within the threshold tie, and share their mean rank."
    )


class Score(Table, table=True):
    """One row per algorithm and scheme. `analysis_notes` says why a scheme is withheld."""

    __tablename__ = "scores"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    scheme: str = key("`mean_rank`, or an official scheme such as `cec2017` or `cec2026`.")
    score: float | None = column(
        "Lower is better for `mean_rank`, higher for the others. Null for an entrant that lacks "
        "some of the field's problems, and is listed apart."
    )
    place: int | None = column("1 for the best score; equal scores share the better place.")
    low: float | None = column("The lower end of the mean rank's bootstrap interval over runs.")
    high: float | None = column("The upper end of that interval.")
    problems: int | None = column("How many of the field's problems the algorithm has.")
    field_problems: int | None = column("How many problems the scheme covers.")
    partial_mean_rank: float | None = column(
        "For an entrant that is listed apart: its mean rank in the field, on its own problems."
    )


class ScorePart(Table, table=True):
    """One row per algorithm and term of an official score."""

    __tablename__ = "score_parts"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    scheme: str = key("The scoring scheme.")
    part: str = key(
        "`score1`, `score2`, `se`, `sne` or `sr`; for CEC 2022, `d10` or `d20`; for CEC 2024, "
        "`rank_sum`; for CEC 2026, `accuracy` or `speed`."
    )
    value: float = column("The term's value.")


class AnalysisNote(Table, table=True):
    """One row per thing that a collection's analysis left out, withheld, repaired or warns of."""

    __tablename__ = "analysis_notes"

    # No reference: each asset drops a removed collection's notes only when its own turn comes.
    collection: str = key("The collection.")
    asset: str = key("The asset that wrote the note.")
    note: int = key("Its number among that asset's notes, from 1.")
    topic: str = column(
        "`runs`, `ranks`, `tests`, `curves`, `anytime`, `split_oracle`, `selection` or a scoring "
        "scheme."
    )
    kind: str = column("`left_out`, `withheld`, `repaired` or `caution`.")
    algorithm: str | None = column("The algorithm concerned, if there is just one.")
    message: str = column("What happened and why.")


class OracleChoice(Table, table=True):
    """One row per ranked problem: the algorithm that the Oracle picks."""

    __tablename__ = "oracle"

    collection: str = key("The collection.", references="collections")
    problem: str = key(RANKED_PROBLEM, references="problems")
    algorithm: str = column("Of the winners, the one with the best mean rank over all problems.")
    rank: float = column("The lowest rank on the problem, which a tie raises above 1.")
    tied: int = column("How many algorithms have that rank.")
    winners: list[str] | None = column("All of them, in the order of their mean ranks.", TEXTS)


class OraclePick(Table, table=True):
    """One row per algorithm: how often the Oracle picks it."""

    __tablename__ = "oracle_picks"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    picks: int = column("Its rows in `oracle`, where a tie goes to the better mean rank.")
    shared_picks: float = column("Its picks with each tie split equally.")
    sole_picks: int = column("The problems on which it alone is best.")
    picks_by_name: int | None = column("Its picks if a tie goes to the first name, as in Mısır.")


class OracleMargin(Table, table=True):
    """One row per ranked collection: the single best solver beside the Oracle."""

    __tablename__ = "oracle_margins"

    collection: str = key("The collection.", references="collections")
    problems: int = column("The number of ranked problems.")
    algorithms: int = column("The number of algorithms.")
    single_best: str = column("The algorithm of lowest mean rank; on a tie, the first by name.")
    single_best_rank: float = column("Its mean rank.")
    oracle_rank: float = column("The Oracle's mean rank.")
    split_single_best_rank: float | None = column(
        "The mean rank of a single best solver chosen on half the runs and ranked on the rest."
    )
    split_oracle_rank: float | None = column(
        "The same for the Oracle. Both are null unless everyone has two runs on every problem."
    )


class FixedBudgetPoint(Table, table=True):
    """One row per algorithm, problem and budget: its runs' errors by then, after the threshold.

    A problem without a known optimum has values instead.
    """

    __tablename__ = "fixed_budget_curves"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    problem: str = key(RANKED_PROBLEM, references="problems")
    evaluations: int = key("The budget.", BIGINT)
    mean: float = column("The mean over the runs.")
    lower_quartile: float = column("Their lower quartile.")
    median: float = column("Their median.")
    upper_quartile: float = column("Their upper quartile.")


class EcdfPoint(Table, table=True):
    """One row per algorithm, problem set and budget: how many error targets it has reached."""

    __tablename__ = "ecdf_curves"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    problem_set: str = key("A suite in one dimension, such as `cec2017_d10`.")
    evaluations: int = key("The budget.", BIGINT)
    problems: int = column("The set's problems on which all its algorithms have checkpoints.")
    proportion: float = column(
        "The share of runs and 51 targets from 1e2 to 1e-8 reached, averaged over those problems."
    )
