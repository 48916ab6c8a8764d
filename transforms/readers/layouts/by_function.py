"""Untitled numbers that cover many functions: a summary, or the final errors of the runs."""

import numpy as np

from ..files.numbers import printed_digits
from ..labels import parse_label, whole_number
from ..results import STATISTICS, Result, Runs, refuse_negative_errors
from .blocks import Block
from .matrix import has_official_shape
from .surroundings import Surroundings
from .table import is_counter

# A few unlabelled numbers for each function are more likely statistics than runs.
_FEWEST_RUNS = 10


def labelled_functions(labels: list[str]) -> list[int] | None:
    """The functions in labels such as `F3` or `3`, if each row has one of its own."""
    found = [parse_label(label).function or whole_number(label) for label in labels]
    functions = [function for function in found if function is not None]
    return functions if labels and len(set(functions)) == len(labels) else None


def read_summary(block: Block, where: Surroundings) -> list[Result]:
    """Rows of best, worst, median, mean and std; nothing if the numbers cannot be those."""
    source, suite = where.source, where.suite
    if block.numbers.shape[1] == len(STATISTICS) + 1 and not block.labels:
        block = block.with_first_column_as_labels()
    rows, columns = block.numbers.shape
    if columns != len(STATISTICS) or not _are_statistics(block.numbers):
        return []
    functions = labelled_functions(block.labels)
    if functions is None:
        if block.labels or not suite.covers(rows):
            return []
        functions = suite.by_position(rows, source)
    refuse_negative_errors(block.numbers[:, 0], block.lines[:, 0], source)
    source.note(f"the columns are {', '.join(STATISTICS)}")
    form, digits = "tagged" if block.labels else "key", printed_digits(block.cells.flat)
    return [
        Result(
            *(source, "summary", None, function),
            form=form,
            digits=digits,
            statistics=dict(zip(STATISTICS, row, strict=True)),
            are_values=source.options.numbers == "values",
        )
        for function, row in zip(functions, block.numbers.tolist(), strict=True)
    ]


def _are_statistics(numbers: np.ndarray) -> bool:
    best, worst, median, mean, std = numbers.T
    # Rounding can put a mean of equal numbers just outside their range.
    slack = 1e-3 * np.abs(worst) + 1e-8
    inside = [(best - slack <= middle) & (middle <= worst + slack) for middle in (median, mean)]
    return bool(np.all(inside) and ((std >= 0) & (std <= worst - best + slack)).all())


def read_finals(block: Block, where: Surroundings, are_functions: bool) -> list[Result]:
    """A column of final errors for each function, or a row; nothing if neither fits.

    Args:
        are_functions: Whether the rows are labelled `F1`, `F2`, ....
    """
    source, suite = where.source, where.suite
    way = "columns" if are_functions else _runs_in(block, where)
    if way is None:
        return []
    errors = _trimmed(block if way == "rows" else block.transposed(), where)
    errors = errors.transposed().without_own_statistics().transposed()
    titled = labelled_functions(errors.header) if are_functions else None
    if are_functions and not titled:
        raise source.error(
            "it has several rows for one function, and no titles. Title its columns."
        )
    functions = titled or suite.by_position(errors.numbers.shape[1], source)
    source.note(f"final errors, with runs in {way}")
    form, digits = "tagged" if titled else "key", printed_digits(errors.cells.flat)
    results = []
    for column, function in enumerate(functions):
        runs = Runs(errors.numbers[:, column], suite.reports_errors(source.options))
        if runs.are_errors:
            refuse_negative_errors(runs.finals, errors.lines[:, column], source)
        results.append(
            Result(source, "final errors", None, function, None, None, form, digits, runs)
        )
    return results


def _trimmed(block: Block, where: Surroundings) -> Block:
    """Drop a column of run numbers and a row of function numbers."""
    if is_counter(block.numbers[:, 0]) and not where.suite.covers(block.numbers.shape[1]):
        block = block.with_first_column_as_labels()
    numbered = len(block.numbers) > 1 and block.numbers[0, 0] == 1 and is_counter(block.numbers[0])
    return block.take(slice(1, None)) if numbered else block


def _runs_in(block: Block, where: Surroundings) -> str | None:
    options, suite = where.source.options, where.suite
    forced = options.layout == "finals"
    if forced and (options.runs_in or not suite.functions):
        return options.runs_in or "rows"
    if not forced and (
        not where.dimensions & set(suite.dimensions) or has_official_shape(block, where)
    ):
        return None
    readings = {"rows": block, "columns": block.transposed()}
    fitting = [
        way
        for way, reading in readings.items()
        if options.runs_in in (None, way)
        and suite.covers(_trimmed(reading, where).numbers.shape[1])
    ]
    if len(fitting) > 1:
        raise where.source.error(
            "either its rows or its columns may be the functions. "
            "Say where the runs are with --runs-in rows or --runs-in columns."
        )
    few = fitting and len(readings[fitting[0]].numbers) < _FEWEST_RUNS and not forced
    return fitting[0] if fitting and not few else None
