"""The rank matrix: the field's ranks on its problems, and the notes that go with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from ...models.memory import evaluate
from ...transforms.suites.optimum import LOWEST_ERROR
from ...transforms.wording import span
from .arithmetic import Floats
from .notes import Note, some_problems
from .results import PAIR, Results, final_results, in_order
from .settings import OFFICIAL_THRESHOLD, AnalysisSettings


@dataclass(frozen=True)
class RankMatrix:
    """Mean results and their ranks, both of shape (problems, algorithms).

    Algorithms are in order of name. `measures` says of each problem whether its results are errors.
    """

    problems: list[str]
    algorithms: list[str]
    means: Floats
    ranks: Floats
    measures: Sequence[str] = ()

    @classmethod
    def of(cls, ranks: pl.DataFrame) -> Self:
        """Take rows like those of the table `ranks`. The problems keep their order."""
        rows = in_order(ranks, ranks)
        problems = rows.unique("problem", keep="first", maintain_order=True)
        names = sorted(rows["algorithm"].unique())
        means, numbers = (
            rows[column].to_numpy().reshape(problems.height, len(names))
            for column in ("mean_error", "rank")
        )
        return cls(problems["problem"].to_list(), names, means, numbers, [*problems["measure"]])

    @property
    def mean_ranks(self) -> Floats:
        """Each algorithm's mean rank. Sums of halves are exact, so equal ones are equal."""
        return self.ranks.mean(axis=0)


def rank_rows(finals: pl.DataFrame) -> pl.DataFrame:
    """Rank rows of `final_results` by the macro `field_ranks`. The problems keep their order."""
    return in_order(evaluate("FROM field_ranks(finals)", finals=finals.drop("sample")), finals)


def rank_matrix(finals: pl.DataFrame) -> RankMatrix:
    """Rank rows of `final_results`, as a matrix."""
    return RankMatrix.of(rank_rows(finals))


def rank_subset(
    results: Results, algorithms: Sequence[str], settings: AnalysisSettings
) -> RankMatrix:
    """Rank only these algorithms, or all if none is given."""
    chosen = results.filtered(pl.col("algorithm").is_in(algorithms)) if algorithms else results
    return rank_matrix(final_results(chosen, settings))


def missing_problems(
    finals: pl.DataFrame, algorithms: list[str], problems: list[str]
) -> dict[str, list[str]]:
    """The problems on which each algorithm has no result, for those that lack any."""
    present = set(finals.select(PAIR).iter_rows())
    gaps = {name: [key for key in problems if (name, key) not in present] for name in algorithms}
    return {name: missing for name, missing in gaps.items() if missing}


def ranking_notes(results: Results, finals: pl.DataFrame, matrix: RankMatrix) -> list[Note]:
    """Say which entrants and problems the ranks leave out, and what makes them doubtful."""
    names = matrix.algorithms or results.algorithms
    own = finals.filter(pl.col("algorithm").is_in(names))["problem"].unique(maintain_order=True)
    notes = [
        Note("ranks", "left_out", f"No result on {some_problems(missing)}, left out for all.", name)
        for name, missing in missing_problems(finals, names, own.to_list()).items()
    ]
    others = [name for name in results.algorithms if name not in names]
    for name, missing in missing_problems(finals, others, matrix.problems).items():
        held = f"{len(matrix.problems) - len(missing):,} of {len(matrix.problems):,} problems"
        message = f"It has {held}, so it is listed apart. No result on {some_problems(missing)}."
        notes.append(Note("ranks", "left_out", message, name))
    if beyond := sorted(set(finals["problem"]) - set(own)):
        message = f"Only entrants that are listed apart have {some_problems(beyond)}."
        notes.append(Note("ranks", "left_out", message))
    if not matrix.problems:
        message = "No problem has a result from every algorithm, so nothing is ranked."
        return [*notes, Note("ranks", "withheld", message)]
    ranked = results.runs.filter(
        pl.col("problem").is_in(matrix.problems), pl.col("algorithm").is_in(names)
    )
    if uneven := disagreements(ranked, "budget"):
        message = f"Budgets differ on {some_problems(list(uneven))}, which favours the larger."
        notes.append(Note("ranks", "caution", message))
    notes += _unstated_budgets(ranked) + _lost_runs(ranked)
    if unequal := _unequal_lengths(ranked):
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
