"""The tables of results that CEC papers print, one for each suite and dimension."""

import re
from collections.abc import Iterator

import polars as pl

from ..captioned import CaptionedTable, scientific
from .analysis import Tables
from .overview import Labels
from .results import STATISTICS, problem_set

_MARKS = {"win": "+", "tie": "=", "loss": "−"}
_TOTALS = {"win": "wins (+)", "tie": "ties (=)", "loss": "losses (−)"}


def paper_tables(
    tables: Tables,
    problems: pl.DataFrame,
    labels: Labels,
    focus: str,
    alpha: float,
    one_tally: bool = False,
) -> list[CaptionedTable]:
    """On the focus algorithm's problems: everyone's mean ± std with marks, then its own statistics.

    Args:
        tables: At least `ranks` and `run_statistics`, and `problem_tests` if there is a rival.
        problems: `Results.problems`.
        labels: Each algorithm's label, in the order of the columns.
        focus: The algorithm that the marks are about. It comes first.
        alpha: The level at which the tests were made.
        one_tally: Whether wins, ties and losses share one row.
    """
    own = tables["run_statistics"].filter(algorithm=focus)
    cells = _cells(tables, focus)
    means, statistics = [], []
    for title, rows in _sets(problems.join(own, on="problem", maintain_order="left")):
        name = re.sub(r"\W", "_", title)
        measure = "errors" if (rows["measure"] == "error").all() else "values"
        legend = (
            f"Marks: {labels[focus]} is better (+), not significantly different (=) or worse (−), "
            f"by Mann-Whitney at {alpha:g} with Holm's correction. No mark: no runs to test."
        )
        ordered = {focus: labels[focus], **labels}
        means.append(
            CaptionedTable(
                f"means_{name}",
                f"Mean ± standard deviation of the final {measure} on {title}",
                _means(rows, cells, ordered, one_tally),
                [legend + " The lowest mean is in bold." * one_tally] if len(labels) > 1 else [],
                bold=_lowest(tables["ranks"], rows["problem"].to_list(), list(ordered)),
            )
        )
        caption = f"Final {measure} of {labels[focus]} on {title}"
        own_rows = rows.select(pl.col("row").alias("problem"), *STATISTICS)
        statistics.append(CaptionedTable(f"statistics_{name}", caption, own_rows))
    return means + statistics


def _sets(problems: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each set's title, and its problems with a `row` heading such as F4."""
    title = pl.concat_str(problem_set(), "variant", separator="_", ignore_nulls=True)
    for rows in problems.with_columns(title=title).partition_by("title"):
        numbered = rows["function"].drop_nulls().n_unique() == len(rows)
        heading = pl.format("F{}", "function") if numbered else pl.col("problem")
        yield rows["title"][0], rows.with_columns(row=heading)


def _cells(tables: Tables, focus: str) -> dict[tuple[str, str], tuple[str, str | None]]:
    """The text and the test's outcome of each algorithm and problem."""
    outcomes = {}
    if "problem_tests" in tables:
        tests = tables["problem_tests"].filter(algorithm=focus)["rival", "problem", "outcome"]
        outcomes = {(rival, problem): outcome for rival, problem, outcome in tests.iter_rows()}
    cells = {}
    statistics = tables["run_statistics"]["algorithm", "problem", "mean", "std"]
    for algorithm, problem, mean, std in statistics.iter_rows():
        outcome = outcomes.get((algorithm, problem))
        text = f"{scientific(mean)} ± {scientific(std)}"
        cells[algorithm, problem] = f"{text} {_MARKS[outcome]}" if outcome else text, outcome
    return cells


def _lowest(
    ranks: pl.DataFrame, problems: list[str], algorithms: list[str]
) -> frozenset[tuple[int, int]]:
    """The cells of each problem's lowest rank, if there is a rival."""
    best = ranks.filter(
        (pl.col("rank") == pl.min("rank")).over("problem"), pl.col("problem").is_in(problems)
    )
    places = best.select("problem", "algorithm").rows() if len(algorithms) > 1 else []
    return frozenset((problems.index(key), 1 + algorithms.index(name)) for key, name in places)


def _means(
    rows: pl.DataFrame,
    cells: dict[tuple[str, str], tuple[str, str | None]],
    labels: Labels,
    one_tally: bool,
) -> pl.DataFrame:
    heading = "problem" if "problem" not in labels.values() else "problem "
    tally = ["/".join(_MARKS.values())] if one_tally else _TOTALS.values()
    columns: dict[str, list[str | None]] = {heading: [*rows["row"], *tally]}
    for algorithm, label in labels.items():
        found = (cells.get((algorithm, problem), ("n/a", None)) for problem in rows["problem"])
        texts, outcomes = zip(*found, strict=True)
        counts = [str(outcomes.count(outcome)) for outcome in _TOTALS]
        totals = ["/".join(counts)] if one_tally else counts
        columns[label] = [*texts, *(total if any(outcomes) else None for total in totals)]
    table = pl.DataFrame(columns)
    return table if len(labels) > 1 else table.head(len(rows))
