"""The mean ranks of the shipped runs, by suite, dimension and budget."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from ....analytics.captioned import CaptionedTable
from ....analytics.performance.overview import fixed
from ....analytics.performance.pooling import pool_instances
from ....analytics.performance.ranks import rank_matrix
from ....analytics.performance.results import final_results, problem_set
from ....transforms.optimizers import ALGORITHMS
from ....transforms.wording import counted, listing
from ...result import Result
from ...study import load_study
from .shards import RANKS
from .shipped import all_shards, outdated_lines, shipped_results, suite_of

_LEADERS_NAMED = 3
_REMARK = (
    "Each column ranks the mean errors on each problem, and averages those ranks. Lower is better."
)


def leaderboard(studies: Mapping[str, Path]) -> Result:
    """Give a table for each suite, and all the numbers in the frame `leaderboard`."""
    ranks = pl.read_parquet(RANKS).filter(pl.col("collection").is_in(list(studies)))
    outdated = [shard for shard in all_shards() if shard.study in studies and shard.is_outdated]
    changed = {shard.algorithm for shard in outdated}
    labels = {name: each.label + "*" * (name in changed) for name, each in ALGORITHMS.items()}
    reconstructed = [name for name, each in ALGORITHMS.items() if each.reconstruction]
    remarks = [_REMARK, *(f"* {line}" for line in outdated_lines(outdated))]
    ranks = ranks.with_columns(label=pl.col("algorithm").replace_strict(labels))
    place = "suite", "collection", "budget", "dimension", "problem_set"
    mean_ranks = (
        ranks.group_by(*place, "algorithm", maintain_order=True)
        .agg(mean_rank=pl.mean("rank"), reconstruction=pl.first("algorithm").is_in(reconstructed))
        .with_columns(place=pl.col("mean_rank").rank("min").over(place))
    )
    return Result(
        "\n".join(map(_leaders, ranks.partition_by("collection"))),
        [_table(rows, remarks) for rows in ranks.partition_by("suite")],
        frames={"leaderboard": mean_ranks},
    )


def shipped_ranks(studies: Mapping[str, Path]) -> pl.DataFrame:
    """Compute the rows of `RANKS` from the shards."""
    ranks = pl.concat(map(_ranks, studies.values())).drop("mean_error")
    return ranks.sort("suite", "order", "problem_suite", "dimension", "problem", "algorithm")


def _ranks(file: Path) -> pl.DataFrame:
    """Rank a study's optimisers on each problem."""
    study = load_study(file)
    assert study.algorithms
    shards = [shard for shard in all_shards() if shard.study == study.name]
    results = pool_instances(shipped_results(shards))
    sets = results.problems.select(
        "problem",
        pl.when(~pl.col("own_dimension")).then("dimension"),
        problem_set(),
        problem_suite="suite",
    )
    return (
        rank_matrix(final_results(results))
        .table()
        .join(sets, on="problem", maintain_order="left")
        .with_columns(
            suite=pl.lit(suite_of(study.name)),
            collection=pl.lit(study.name),
            budget=pl.lit(study.algorithms.budget),
            order=pl.lit(results.runs["budget"].min(), pl.Int64),
        )
    )


def _by_mean_rank(ranks: pl.DataFrame) -> pl.DataFrame:
    return ranks.group_by("label").agg(pl.mean("rank")).sort("rank", "label")


def _leaders(ranks: pl.DataFrame) -> str:
    suite, budget = ranks.select("suite", "budget").row(0)
    spent = "the official budget" if budget == "official" else f"{budget} evaluations"
    leaders = _by_mean_rank(ranks).head(_LEADERS_NAMED).iter_rows()
    best, *others = (f"{label} ({rank:.2f})" for label, rank in leaders)
    problems = counted(ranks["problem"].n_unique(), "problem")
    return f"On {problems} of {suite} with {spent}, {best} leads, before {listing(others)}."


def _table(ranks: pl.DataFrame, remarks: list[str]) -> CaptionedTable:
    """A column for each budget and problem set. The largest budget sets the order of the rows."""
    order = _by_mean_rank(ranks.filter(pl.col("order") == pl.max("order"))).select("label")
    if ranks["problem_suite"].n_unique() > 1:
        column, split = pl.col("problem_set"), "problem set"
    else:
        column, split = pl.format("{} D{}", "budget", "dimension"), "budget and dimension"
    wide = ranks.with_columns(column=column).pivot(
        "column", index="label", values="rank", aggregate_function="mean"
    )
    names, *numbers = order.join(wide, on="label", maintain_order="left")
    rows = pl.DataFrame([names.alias("algorithm"), *(fixed(each, 2) for each in numbers)])
    suite = ranks["suite"][0]
    caption = f"Mean ranks of the reference runs on {suite}, by {split}"
    return CaptionedTable(suite, caption, rows, remarks)
