"""Which differences between algorithms are significant, per problem and across problems."""

import math

import numpy as np
import polars as pl

from ...models.memory import evaluate
from ...transforms.wording import counted
from .arithmetic import Floats
from .notes import Note, some_problems


def problem_tests(finals: pl.DataFrame, alpha: float, focus: str | None = None) -> pl.DataFrame:
    """The rows of `problem_tests` for rows of `final_results`: all, or one algorithm's."""
    query = """
        SELECT algorithm, rival, problem, u_statistic, effect_size, p_value, digits, p_holm, outcome
        FROM field_problem_tests(finals, $alpha, $focus::VARCHAR) ORDER BY algorithm, rival, problem
    """
    return evaluate(query, {"alpha": alpha, "focus": focus}, finals=finals)


def signed_rank_tests(scoped: pl.DataFrame, alpha: float, focus: str | None = None) -> pl.DataFrame:
    """The rows of `signed_rank_tests` for rows of `by_scope`: all, or one algorithm's."""
    query = """
        SELECT algorithm, rival, scope, dimension, better, equal, worse, r_plus, r_minus, p_value,
            p_holm, outcome
        FROM field_signed_rank_tests(means, $alpha, $focus::VARCHAR)
        ORDER BY algorithm, rival, scope
    """
    return evaluate(query, {"alpha": alpha, "focus": focus}, means=scoped)


def by_scope(ranks: pl.DataFrame, problems: pl.DataFrame) -> pl.DataFrame:
    """Give ranks with their `scope` and `dimension`: all together, then those of each dimension.

    A suite in which each function has its own dimension, such as CEC 2011, is only in the first.
    """
    scalable = problems.filter(pl.col("own_dimension").ne_missing(True)).drop_nulls("dimension")
    sized = scalable.select("problem", "dimension", scope=pl.format("d{}", "dimension"))
    each = ranks.join(sized, on="problem").sort("dimension")
    return pl.concat([ranks.with_columns(scope=pl.lit("all")), each], how="diagonal")


def problem_test_notes(finals: pl.DataFrame, alpha: float) -> list[Note]:
    """Say who has no run-level test, and when there are too few runs to expect a win."""
    untested = finals.filter(pl.col("runs").is_null()).group_by("algorithm").agg("problem")
    notes = [
        Note(
            "tests",
            "left_out",
            f"Only a summary on {some_problems(problems)}: no test or resampling of runs.",
            algorithm,
        )
        for algorithm, problems in untested.sort("algorithm").iter_rows()
    ]
    tested = finals.drop_nulls("runs")
    runs, rivals = max(tested["runs"], default=0), tested["algorithm"].n_unique() - 1
    # Python compares a whole number of any size with a float, but cannot multiply them.
    if rivals > 0 and math.comb(2 * runs, runs) < 2 * rivals / alpha:
        message = (
            f"With {counted(runs, 'run')} and {counted(rivals, 'rival')}, even fully separated "
            f"samples of distinct results are not significant at {alpha:g}. Add runs."
        )
        notes.append(Note("tests", "caution", message))
    return notes


def friedman_tests(scoped: pl.DataFrame, alpha: float) -> pl.DataFrame:
    """Friedman's test and Nemenyi's critical difference in each scope of `by_scope`."""
    rows = []
    for own in scoped.partition_by("scope"):
        algorithms = own["algorithm"].n_unique()
        ranks = own.sort("problem", "algorithm")["rank"].to_numpy().reshape(-1, algorithms)
        difference = critical_difference(len(ranks), algorithms, alpha)
        rows.append(
            (own["scope"][0], own["dimension"][0], len(ranks), *friedman(ranks), difference)
        )
    schema = {"scope": pl.String, "dimension": pl.Int64, "problems": pl.Int64}
    schema |= dict.fromkeys(["statistic", "p_value", "critical_difference"], pl.Float64)
    return pl.DataFrame(rows, schema=schema, orient="row").with_columns(alpha=alpha)


def friedman(ranks: Floats) -> tuple[float, float]:
    """Friedman's tie-corrected statistic and p for ranks of shape (problems, algorithms).

    SciPy's `friedmanchisquare` refuses two algorithms, and gives NaN when all ranks tie.
    """
    from scipy.special import chdtrc

    centred = ranks - (ranks.shape[1] + 1) / 2
    spread = np.square(centred).sum()
    if not spread:
        return 0.0, 1.0
    freedom = ranks.shape[1] - 1
    statistic = float(freedom * np.square(centred.sum(axis=0)).sum() / spread)
    return statistic, float(chdtrc(freedom, statistic))


def critical_difference(problems: int, algorithms: int, alpha: float) -> float:
    """Nemenyi's least significant difference between two mean ranks.

    It needs a quantile of the range of normal variables, which is found by bisection. SciPy's
    `studentized_range` gives the same, but takes most of a second to import.
    """
    from scipy.special import ndtr

    z, step = np.linspace(-10, 10, 401, retstep=True)
    weights = algorithms * step * np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    low, high = 0.0, 20.0
    for _ in range(50):
        middle = (low + high) / 2
        within = weights @ (ndtr(z) - ndtr(z - middle)) ** (algorithms - 1)
        low, high = (middle, high) if within < 1 - alpha else (low, middle)
    return low * math.sqrt(algorithms * (algorithms + 1) / (12 * problems))
