"""The mean ranks of the shipped runs, by suite, dimension and budget."""

from collections.abc import Sequence

import polars as pl

from ...models import reference
from ...transforms.wording import counted, listing
from ..captioned import CaptionedTable, fixed

_LEADERS_NAMED = 3
_REMARK = (
    "Each column ranks the mean errors on each problem, and averages those ranks. Lower is better."
)
_LABEL = pl.format(
    "{}{}", "algorithm", pl.when("reconstruction").then(pl.lit("†")).otherwise(pl.lit(""))
)


def leaderboard(collections: Sequence[str]) -> pl.DataFrame:
    """Some collections' rows of `reference.leaderboard`, with the `suite` in their names."""
    rows = reference.read("FROM reference.leaderboard")
    suites = {name: reference.suite_of(name) for name in collections}
    chosen = rows.filter(pl.col("collection").is_in(collections))
    return chosen.with_columns(suite=pl.col("collection").replace(suites))


def leaderboard_tables(board: pl.DataFrame) -> list[CaptionedTable]:
    """A table for each suite, with a column for each budget and problem set."""
    return [_table(rows) for rows in board.partition_by("suite")]


def leader_lines(board: pl.DataFrame) -> list[str]:
    """A sentence for each collection, which names its leaders."""
    lines = []
    for rows in board.partition_by("collection"):
        suite, budget = rows.select("suite", "budget").row(0)
        spent = "the official budget" if budget == "official" else f"{budget} evaluations"
        leaders = _overall(rows).head(_LEADERS_NAMED)
        best, *others = (f"{label} ({rank:.2f})" for label, rank, _ in leaders.iter_rows())
        problems = counted(leaders["problems"][0], "problem")
        lines.append(
            f"On {problems} of {suite} with {spent}, {best} leads, before {listing(others)}."
        )
    return lines


def _overall(rows: pl.DataFrame) -> pl.DataFrame:
    """Each optimiser's mean rank over all problems of one collection, best first."""
    total = (pl.col("mean_rank") * pl.col("problems")).sum()
    means = rows.group_by(_LABEL).agg(total / pl.sum("problems"), pl.sum("problems"))
    return means.sort("mean_rank", "algorithm")


def _table(rows: pl.DataFrame) -> CaptionedTable:
    """The largest budget, which comes last, sets the order of the rows."""
    suite, order = rows["suite"][0], _overall(rows.filter(collection=rows["collection"][-1]))
    if rows["problem_set"].str.starts_with(suite).all():
        column, split = pl.format("{} D{}", "budget", "dimension"), "budget and dimension"
    else:
        column, split = pl.col("problem_set"), "problem set"
    cells = rows.select(_LABEL, fixed(rows["mean_rank"], 2), column=column)
    wide = cells.pivot("column", index="algorithm")
    return CaptionedTable(
        suite,
        f"Mean ranks of the reference runs on {suite}, by {split}",
        order.select("algorithm").join(wide, on="algorithm", maintain_order="left"),
        [_REMARK],
    )
