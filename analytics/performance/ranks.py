"""The rank matrix: every algorithm's rank on every problem that all of them have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...transforms.suites.optimum import LOWEST_ERROR
from ...transforms.wording import span
from .arithmetic import Floats, average_ranks, round_significant
from .notes import Note, some_problems
from .results import PAIR, Results
from .settings import OFFICIAL_THRESHOLD


@dataclass(frozen=True)
class RankMatrix:
    """Mean results and their ranks, both of shape (problems, algorithms).

    Rank 1 is the lowest mean, and ties are averaged. Algorithms are in order of name.
    """

    problems: list[str]
    algorithms: list[str]
    means: Floats
    ranks: Floats

    @property
    def mean_ranks(self) -> Floats:
        """Each algorithm's mean rank. Sums of halves are exact, so equal ones are equal."""
        return self.ranks.mean(axis=0)

    def table(self) -> pl.DataFrame:
        """One row per problem and algorithm, with `mean_error` and `rank`."""
        return pl.DataFrame(
            {
                "algorithm": self.algorithms * len(self.problems),
                "problem": [problem for problem in self.problems for _ in self.algorithms],
                "mean_error": self.means.ravel(),
                "rank": self.ranks.ravel(),
            },
            schema_overrides=dict.fromkeys(PAIR, pl.String),
        )


def rank_matrix(
    finals: pl.DataFrame, digits: int | None = None, algorithms: Sequence[str] | None = None
) -> RankMatrix:
    """Rank mean results on the problems that every algorithm has, in their order of appearance.

    Args:
        finals: One row per `algorithm` and `problem`, with a `mean`: see `final_results`.
        digits: Significant digits to which the means are rounded first.
        algorithms: The algorithms to compare; by default all of `finals`.
    """
    names = sorted(finals["algorithm"].unique() if algorithms is None else algorithms)
    complete = (
        finals.filter(pl.col("algorithm").is_in(names))
        .group_by("problem", maintain_order=True)
        .agg(pl.col("mean").sort_by("algorithm"))
        .filter(pl.col("mean").list.len() == len(names))
    )
    means = np.array(complete["mean"].to_list(), dtype=float).reshape(len(complete), len(names))
    means = round_significant(means, digits)
    return RankMatrix(complete["problem"].to_list(), names, means, average_ranks(means))


def missing_problems(
    finals: pl.DataFrame, algorithms: list[str], problems: list[str]
) -> dict[str, list[str]]:
    """The problems on which each algorithm has no result, for those that lack any."""
    present = set(finals.select(PAIR).iter_rows())
    gaps = {name: [key for key in problems if (name, key) not in present] for name in algorithms}
    return {name: missing for name, missing in gaps.items() if missing}


def ranking_notes(results: Results, finals: pl.DataFrame, matrix: RankMatrix) -> list[Note]:
    """Say which problems the ranks leave out, and what makes them doubtful."""
    gaps = missing_problems(finals, matrix.algorithms, results.problems["problem"].to_list())
    notes = [
        Note("ranks", "left_out", f"No result on {some_problems(missing)}, left out for all.", name)
        for name, missing in gaps.items()
    ]
    if not matrix.problems:
        message = "No problem has a result from every algorithm, so nothing is ranked."
        return [*notes, Note("ranks", "withheld", message)]
    ranked = pl.col("problem").is_in(matrix.problems)
    uneven = disagreements(results.runs.filter(ranked), "budget")
    if uneven:
        message = f"Budgets differ on {some_problems(list(uneven))}, which favours the larger."
        notes.append(Note("ranks", "caution", message))
    notes += _unstated_budgets(results.runs.filter(ranked)) + _lost_runs(
        results.runs.filter(ranked)
    )
    if unequal := _unequal_lengths(results.runs.filter(ranked)):
        message = (
            f"Unsolved runs differ in length by more than twice on {some_problems(unequal)}, which "
            "favours the longer. `budget_ranks` compares them at equal budgets."
        )
        notes.append(Note("ranks", "caution", message))
    below = finals.filter(pl.col("measure") == "error", pl.col("best") < LOWEST_ERROR)
    if not below.is_empty():
        where = some_problems(below["problem"].unique(maintain_order=True).to_list())
        message = (
            f"Errors as low as {below['best'].min():g} on {where}, so optimum_value is wrong. They "
            "are ranked as they are, and runs that stopped there as solved cannot be compared."
        )
        notes.append(Note("ranks", "caution", message))
    return notes


def _lost_runs(runs: pl.DataFrame) -> list[Note]:
    """Name the algorithms with runs that failed, or whose numbers are missing from the series."""
    held = runs.group_by(PAIR).agg(
        failed=(pl.coalesce("error", "value") == np.inf).any(),
        missing=pl.len() < pl.max("run") - pl.min("run").clip(upper_bound=1) + 1,
    )
    messages = {
        "failed": "Some runs ended in NaN or infinity on {}, and count as the worst.",
        "missing": "Some runs have no result on {}. They are left out, which may help its rank.",
    }
    return [
        Note("ranks", "caution", message.format(some_problems(problems)), algorithm)
        for kind, message in messages.items()
        for algorithm, problems in held.filter(kind)
        .sort(PAIR)
        .group_by("algorithm", maintain_order=True)
        .agg("problem")
        .rows()
    ]


def _unstated_budgets(runs: pl.DataFrame) -> list[Note]:
    """Name the algorithms whose runs say nothing of their length, beside others with a budget."""
    silent = runs.with_columns(others=pl.max("budget").over("problem")).filter(
        pl.col("budget").is_null(), pl.col("evaluations").is_null(), pl.col("others").is_not_null()
    )
    budgets = silent.group_by("algorithm").agg(least=pl.min("others"), most=pl.max("others"))
    return [
        Note(
            "ranks",
            "caution",
            f"Its runs state no budget, and the others had {span(least, most)} evaluations. The "
            "comparison is fair only if it had the same; `ingest --budget` states it.",
            algorithm,
        )
        for algorithm, least, most in budgets.sort("algorithm").iter_rows()
    ]


def _unequal_lengths(runs: pl.DataFrame) -> list[str]:
    """The problems whose runs, like those of logs, state no budget but seem to differ in it."""
    unsolved = runs.filter(
        pl.col("budget").has_nulls().over("problem"), pl.col("error") > OFFICIAL_THRESHOLD
    )
    longest = unsolved.group_by(PAIR).agg(pl.col("evaluations").max())
    spent = pl.col("evaluations")
    unequal = longest.filter((spent.max() > 2 * spent.min()).over("problem"))
    return unequal["problem"].unique().sort().to_list()


def disagreements(rows: pl.DataFrame, column: str) -> dict[str, list[int]]:
    """The distinct known values of a column, for each problem that has several."""
    values = rows.group_by("problem").agg(pl.col(column).drop_nulls().unique().sort())
    return dict(values.filter(pl.col(column).list.len() > 1).sort("problem").iter_rows())
