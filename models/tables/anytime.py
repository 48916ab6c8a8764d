"""How a collection's algorithms progress during their runs. Instances are pooled."""

from .base import BIGINT, RANKED_PROBLEM, Table, column, key


class ExpectedRunningTime(Table, table=True):
    """One row per algorithm, problem and target error: the evaluations that a success costs."""

    __tablename__ = "expected_running_times"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    problem: str = key(RANKED_PROBLEM, references="problems")
    target: float = key("One of 51 errors from 1e2 to 1e-8, five to a decade.")
    runs: int = column("The runs that have checkpoints.")
    successes: int = column("Those that reached the target.")
    ert: float = column(
        "The evaluations of all runs until the target or their end, over the successes; infinite "
        "without any. A target counts as reached at the first checkpoint that shows it."
    )
    ert_low: float = column("The least that the checkpoints allow. For a log it equals `ert`.")


class Aocc(Table, table=True):
    """One row per algorithm and problem: the area over the convergence curve, from 0 to 1."""

    __tablename__ = "aocc"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    problem: str = key(RANKED_PROBLEM, references="problems")
    runs: int = column("The runs that have checkpoints.")
    budget: int = column("The evaluations that the area covers, the same for all.", BIGINT)
    aocc: float = column(
        "The mean over the runs; higher is better. An improvement counts from its checkpoint."
    )
    aocc_high: float = column("The most that the checkpoints allow. For a log it equals `aocc`.")


class BudgetRank(Table, table=True):
    """One row per algorithm, problem set and budget at which all its runs can be compared."""

    __tablename__ = "budget_ranks"

    collection: str = key("The collection.", references="collections")
    algorithm: str = key("The algorithm.")
    problem_set: str = key("A suite in one dimension, such as `bbob_d10`.")
    evaluations: int = key("The budget.", BIGINT)
    problems: int = column("The set's problems on which all its algorithms have checkpoints.")
    mean_rank: float = column("The rank of its mean best result by then, averaged over those.")
    targets_reached: float | None = column(
        "The runtime ECDF: the share of runs and 51 targets reached by then. Null without errors."
    )
