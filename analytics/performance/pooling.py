"""Pooling the instances of a function: their runs become the runs of one problem."""

import polars as pl

from .results import RUN, Results


def pool_instances(results: Results) -> Results:
    """Put the runs on ``bbob_f8_i3_d10`` and its other instances on ``bbob_f8_d10``.

    Runs are numbered on through the instances, after any that were stored without an instance.
    Only errors are pooled: the values of two instances have different optima.
    """
    instances = results.problems.drop_nulls("pooled_problem")
    if instances.is_empty():
        return results
    moves = _moves(results)
    if moves.is_empty():
        return results
    pooled_key = dict(moves.select("problem", "pooled").iter_rows())
    offsets = dict(moves.select("problem", "offset").iter_rows())

    def moved(rows: pl.DataFrame) -> pl.DataFrame:
        offset = pl.col("problem").replace_strict(offsets, default=0, return_dtype=pl.Int64)
        return rows.with_columns(pl.col("problem").replace(pooled_key), run=pl.col("run") + offset)

    origins = (
        results.runs.select(RUN)
        .join(results.origins.select(*RUN, "logged"), on=RUN, how="left")
        .join(instances.select("problem", "instance_number"), on="problem", how="left")
    )
    pooled = instances.with_columns(
        problem="pooled_problem", instance_number=None, pooled_problem=None
    )
    problems = pl.concat([results.problems, pooled], how="vertical_relaxed")
    return Results(
        runs=moved(results.runs),
        checkpoints=moved(results.checkpoints),
        summaries=results.summaries,
        run_diagnostics=moved(results.run_diagnostics),
        problems=problems.unique("problem", keep="first"),
        origins=moved(origins),
    )


def _moves(results: Results) -> pl.DataFrame:
    """Each `problem` that is pooled, its `pooled` key, and the `offset` of its runs' numbers."""
    last = pl.col("last")
    has_errors = (pl.col("error").is_not_null() | pl.col("value").is_null()).all()
    return (
        results.runs.group_by("problem")
        .agg(last=pl.col("run").max().fill_null(0), has_errors=has_errors)
        .join(results.problems, on="problem")
        .with_columns(pooled=pl.coalesce("pooled_problem", "problem"))
        .sort("pooled", "instance_number")
        .with_columns(offset=last.cum_sum().over("pooled") - last)
        .filter(pl.col("pooled_problem").is_not_null(), "has_errors")
    )
