"""Decide what one table holds: by its titles if they say, and else by its shape."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..files.numbers import number
from ..labels import parse_label
from ..results import Result
from .blocks import find_block
from .by_function import labelled_functions, read_finals, read_summary
from .columns import Column, Columns, named, read_columns
from .labelled import read_labelled
from .matrix import allowed_rows, has_official_shape, read_matrix
from .rows import Place, read_rows, without_totals
from .surroundings import Surroundings
from .table import Table, is_counter


class NotResultsError(Exception):
    """A table is not one of results, or not evidently. The argument says why."""


def read_table(table: Table, where: Surroundings, has_fe_term: bool) -> list[Result]:
    """The results in a table.

    Args:
        has_fe_term: Whether a second sheet holds evaluation counts, which shows final errors.

    Raises:
        NotResultsError: If nothing shows that it holds results.
        InputError: If it holds results, and is faulty or has several readings.
    """
    if not any(table.titles) and all(table.numeric):
        columns = _untitled(len(table.titles))
    else:
        columns = read_columns(table, where)
    if where.names_other_measure and not any(column.measure for column in columns.results):
        raise NotResultsError(
            "it is named after ranks, times or the like; --layout or --pattern would load it"
        )
    if not columns.results:
        return _without_results(table, columns, where)
    if _is_bare(table, columns, where):
        return _by_shape(table, columns, where, has_fe_term)
    return _by_titles(without_totals(table, columns), columns, where)


@lru_cache(maxsize=16)
def _untitled(width: int) -> Columns:
    return Columns(results=[Column(index, "") for index in range(width)])


def _has_functions(columns: Columns) -> bool:
    in_rows = bool(columns.keys.keys() & {"function", "problem"})
    return in_rows or any(column.function is not None for column in columns.results)


def _without_results(table: Table, columns: Columns, where: Surroundings) -> list[Result]:
    keys = set(columns.keys.values())
    others = [i for i, is_numeric in enumerate(table.numeric) if is_numeric and i not in keys]
    remedy = f"; --column error={table.titles[others[-1]]} would take that one" if others else ""
    raise NotResultsError(f"none of its columns is titled as errors or values{remedy}")


def _is_bare(table: Table, columns: Columns, where: Surroundings) -> bool:
    """Whether only the shape can tell what the numbers are."""
    keys, results = columns.keys.keys(), columns.results
    is_single = (
        len(results) == 1 and not keys and not results[0].statistic and results[0].function is None
    )
    if is_single:
        return where.names_function and not results[0].measure
    if not columns.are_anonymous or keys - {"function", "run", "checkpoint", "evaluations"}:
        return False
    if "function" in keys:
        return len(keys) == 1 and not any(column.title for column in results)
    steps = columns.keys.get("evaluations", columns.keys.get("checkpoint"))
    if steps is None:
        return True
    is_titled, allowed = bool(table.titles[steps]) and table.numeric[steps], allowed_rows(where)
    return "run" not in keys and not (is_titled and len(table.rows) not in allowed)


def _by_shape(
    table: Table, columns: Columns, where: Surroundings, has_fe_term: bool
) -> list[Result]:
    block, forced = find_block(table, columns), where.source.options.layout == "finals"
    if "run" in columns.keys:
        block = replace(block, labels=[f"run {row}" for row in range(len(block.labels))])
    are_functions = "function" in columns.keys
    # A run matrix of five runs could pass for a summary, but never with a row for each function.
    may_summarise = (
        are_functions or not where.names_function or where.suite.covers(len(block.numbers))
    )
    if may_summarise and not forced and (summary := read_summary(block, where)):
        return summary
    # `A_3_10` could be the final errors of `A_3`, but is likelier a broken run matrix of `A`.
    may_be_finals = forced or are_functions or has_fe_term or not where.names_function
    if may_be_finals and (finals := read_finals(block, where, are_functions)):
        return finals
    if where.names_function or (min(block.numbers.shape) > 1 and has_official_shape(block, where)):
        return [read_matrix(block, where)]
    rows, width = block.numbers.shape
    raise NotResultsError(
        f"neither its name nor titles say which function its {rows} rows of {width} numbers are "
        "for; --pattern or --function would say it, or --layout finals if each column is one"
    )


def _by_titles(table: Table, columns: Columns, where: Surroundings) -> list[Result]:
    source, first = where.source, columns.results[0]
    is_sectioned = any(parse_label(text).function for text in table.captions.values())
    has_functions = _has_functions(columns) or where.names_function or is_sectioned
    is_evident = (
        first.measure or first.statistic or where.statistic or source.options.layout == "wide"
    )
    if not has_functions and not is_evident:
        raise NotResultsError(
            "no column or name says which function its numbers are for; --column function=TITLE, "
            "--function or --pattern would say it, or --layout wide if each row is one"
        )
    caption = parse_label(table.captions.get(0, "") if len(table.captions) == 1 else "")
    if "other" in caption.values("other") and not (
        caption.measure or first.measure or source.options.layout
    ):
        raise NotResultsError(
            "its caption speaks of times or the like; --layout wide would load it"
        )
    if caption.statistic in {"median", "std", "worst"} and not where.statistic:
        where = replace(where, sheet=f"{where.sheet} {caption.statistic}")
    columns = _with_meaning(table, columns, where)
    if not table.rows:
        raise NotResultsError("it holds only totals")
    if source.options.layout is None and _are_ranks(table, columns):
        raise NotResultsError("it holds ranks, not errors; --layout wide would load it")
    rows = read_rows(table, columns, where)
    if not has_functions:
        rows = replace(rows, groups=_by_position(table, columns, where))
    return read_labelled(table, columns, rows, where)


def _with_meaning(table: Table, columns: Columns, where: Surroundings) -> Columns:
    """Check titles that could only be algorithms, or else that mean no more than `result`."""
    results = columns.results
    if untitled := [c for c in results if not c.title and any(other.title for other in results)]:
        raise table.error("its column has no title. Name its algorithm.", 0, untitled[0].index)
    if columns.are_anonymous and not results[0].title:
        is_one_cell = len(results) == 1
        if not is_one_cell and not where.names_function:
            raise NotResultsError(
                "its columns of numbers have no titles; a first line should name them"
            )
        numbered = [
            replace(c, run=None if is_one_cell else run) for run, c in enumerate(results, 1)
        ]
        return replace(columns, results=numbered)
    names = [column for column in results if column.algorithm]
    if numbers := [column for column in names if number(column.title) is not None]:
        text = f"its column is titled {numbers[0].title} among algorithms. Name it, or remove it."
        raise table.error(text, 0, numbers[0].index)
    if len(results) == 1 and names and not parse_label(names[0].title).name:
        return replace(columns, results=[replace(names[0], algorithm=None)])
    is_doubtful = len(names) == 1 and (
        names[0].measure or ("run" in columns.keys and where.labels[1].name)
    )
    if names and ("algorithm" in columns.keys or (is_doubtful and not where.source.options.layout)):
        other = "" if "algorithm" in columns.keys else ", or --layout wide if it names an algorithm"
        raise where.source.error(
            f"no column of errors was recognised among {named(table, [c.index for c in names])}. "
            f"Give --column error={names[-1].title} (or value=, or mean=){other}."
        )
    if names:
        where.source.note("the titles name the algorithms")
    return columns


def _are_ranks(table: Table, columns: Columns) -> bool:
    """Whether every row holds the ranks 1 to n, ties averaged."""
    indices = [column.index for column in columns.results if column.algorithm]
    if len(indices) < 3 or len(table.rows) < 3:
        return False
    rows = (np.array([number(cell) for cell in row], float) for row in table.cells[:, indices])
    return all(
        (row == (row[:, None] > row).sum(1) + ((row[:, None] == row).sum(1) + 1) / 2).all()
        for row in rows
    )


def _by_position(table: Table, columns: Columns, where: Surroundings) -> dict[Place, list[int]]:
    """A function for each row, from an untitled first column or else from the row's place."""
    source, count = where.source, len(table.rows)
    first = columns.results[0]
    is_summary = first.statistic or (first.algorithm and (where.statistic or source.options.layout))
    if (
        columns.keys
        or not is_summary
        or not (where.suite.covers(count) or source.options.layout or first.index)
    ):
        raise NotResultsError(
            "no column or name says which function its numbers are for; --column function=TITLE, "
            "--function or --pattern would say it"
        )
    labels = labelled_functions(table.column(0)) if first.index else None
    if labels and not (labels[0] == 0 and is_counter(np.array(labels), least=1)):
        source.note("the first column numbers the functions")
        return {Place(None, f, None, None, "tagged"): [row] for row, f in enumerate(labels)}
    functions = where.suite.by_position(count, source)
    return {Place(None, f, None, None, "key"): [row] for row, f in enumerate(functions)}
