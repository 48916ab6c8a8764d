"""The data behind the table of results and the views of one problem, which the browser draws."""

from dataclasses import dataclass

import altair as alt
import polars as pl

from . import diagrams, specs
from .names import set_title, short_problem
from .page import Page
from .style import CONFIG, EVALUATIONS, STEP, by_algorithm, chart

#: Each algorithm's final results on each problem.
RESULTS = """
SELECT label AS algorithm, problem, rank, runs, mean, std, best, median, worst
FROM run_statistics LEFT JOIN ranks USING (collection, algorithm, problem)
    JOIN entrants USING (collection, algorithm)
WHERE collection = $name ORDER BY problem, rank, label
"""
#: Without a known optimum, errors are counted from the best run of any algorithm.
FLOORS = """floors AS (
    SELECT problem, any_value(measure) AS measure,
        if(any_value(measure) = 'value', min(best), 0) AS floor
    FROM run_statistics WHERE collection = $name GROUP BY problem
)"""
_BOXES = f"""
WITH {FLOORS}, errors AS (
    SELECT floors.problem, algorithm, if(measure = 'value', value, error) - floor AS error
    FROM runs JOIN problems USING (problem)
        JOIN floors ON floors.problem = coalesce(pooled_problem, runs.problem)
    WHERE collection = $name
), quantiles AS (
    SELECT problem, algorithm,
        quantile_cont(log10(greatest(error, 1e-8)), [0, 0.25, 0.5, 0.75, 1]) AS q
    FROM errors WHERE isfinite(error) GROUP BY ALL
)
SELECT problem, label AS algorithm, round(q[1], 3) AS best, round(q[2], 3) AS lower,
    round(q[3], 3) AS median, round(q[4], 3) AS upper, round(q[5], 3) AS worst
FROM quantiles JOIN (FROM entrants WHERE collection = $name) USING (algorithm) ORDER BY ALL
"""
_CURVES = f"""
WITH {FLOORS}
SELECT problem, label AS algorithm, evaluations,
    round(log10(greatest(median - floor, 1e-8)), 3) AS log_error
FROM fixed_budget_curves JOIN entrants USING (collection, algorithm) JOIN floors USING (problem)
WHERE collection = $name AND evaluations > 0 ORDER BY ALL
"""


@dataclass(frozen=True)
class Explorer:
    """What a page embeds, and the files that it loads when a problem is chosen.

    Attributes:
        table: The results as JSON.
        charts: The specifications of `boxes` and `curves` as JSON, without rows.
        files: A script for each problem, which hands its rows to the page.
    """

    table: str
    charts: dict[str, str]
    files: dict[str, bytes]


def explorer_of(page: Page) -> Explorer | None:
    if page.kind != "collection" or page.problems.is_empty():
        return None
    labels = page.entrants["label"].to_list()
    parts = {"boxes": page.read(_BOXES), "curves": page.read(_CURVES)}
    by_problem = {
        k: specs.finite(r).partition_by("problem", as_dict=True) for k, r in parts.items()
    }
    files = {}
    for number, problem in enumerate(page.problems["problem"]):
        rows = {
            kind: own[problem,].drop("problem").to_dict(as_series=False)
            for kind, own in by_problem.items()
            if (problem,) in own
        }
        files[f"problem-{number}.js"] = (
            f"problemLoaded({number}, {specs.for_script(rows)});".encode()
        )
    curves = (
        chart(width=720, height=380)
        .mark_line(strokeWidth=1.5)
        .encode(
            x=EVALUATIONS,
            y=alt.Y("log_error:Q", title="log10 of the median error", scale=alt.Scale(zero=False)),
            **by_algorithm(page, labels),
        )
    )
    drawings = {"boxes": diagrams.box_plots(labels, 600, STEP + 2), "curves": curves}
    charts = {
        kind: specs.for_page(each.to_dict(validate=False) | {"config": CONFIG}, pl.DataFrame())
        for kind, each in drawings.items()
    }
    return Explorer(specs.for_script(_table(page)), charts, files)


def _table(page: Page) -> dict[str, object]:
    """The results by the places of their algorithm and problem. Infinity is written as text."""
    places = [
        page.entrants.select(algorithm="label").with_row_index("row"),
        page.problems.select("problem").with_row_index("column"),
    ]
    rows = page.read(RESULTS).join(places[0], on="algorithm").join(places[1], on="problem")
    cells = rows.select(
        "row",
        "column",
        "rank",
        pl.col("mean", "median", "best", "std").round_sig_figs(6).cast(pl.String),
    ).sort("row", "column")
    return {
        "meanRanks": page.entrants["mean_rank"].to_list(),
        "problems": [
            {"key": key, "short": short_problem(key), "set": set_title(own or "problems")}
            for key, own in page.problems.select("problem", "problem_set").rows()
        ],
        "cells": cells.to_dict(as_series=False),
    }
