"""CEC run matrices: one function, a row for each checkpoint and a column for each run."""

import numpy as np

from ..results import Result, Runs, Trace, refuse_negative_errors
from .blocks import Block, are_counts, rising_share
from .series import in_label
from .surroundings import Surroundings
from .table import is_counter
from .titles import cells_role, is_series
from .trend import Trend

_SCATTER = 0.3


def read_matrix(block: Block, where: Surroundings) -> Result:
    """Read a run matrix, or a single column of final errors.

    Raises:
        InputError: If its shape fits the suite neither way round, or it ends below zero.
    """
    source, suite = where.source, where.suite
    result = Result(source, "run matrix")
    block = _without_pandas_header(block, where)
    numbered = block.numbers.shape[1] == 2 and is_counter(block.numbers[:, 0])
    if numbered and _is_list_of_runs(block.take(columns=slice(1, None)), where):
        block = block.take(columns=slice(1, None))
    if _is_list_of_runs(block, where):
        source.note("its numbers are the final errors of the runs")
        block = block if len(block.numbers) == 1 else block.transposed()
        count, official = 1, False
    else:
        block = _oriented(block, where)
        count = _checkpoint_count(block, where)
        official = source.options.checkpoints is None or count in suite.checkpoint_counts
    errors, extra = block.take(slice(count)), list(range(count, len(block.numbers)))
    runs = Runs(errors.numbers[-1], suite.reports_errors(source.options), official=official)
    runs.trace = Trace.of_matrix(errors.numbers, _labelled_evaluations(errors.labels))
    if runs.are_errors:
        refuse_negative_errors(runs.finals, errors.lines[-1], source)
    if extra and suite.fe_term != "absent":
        counts = [row for row in extra if are_counts(block.numbers[row])]
        row = (counts or extra)[0]
        runs.fe_term = block.numbers[row]
        extra.remove(row)
        source.note(f"row {row + 1} is FEterm and row {count} the final error")
    for row in extra:
        source.note(f"row {row + 1} is surplus and ignored; row {count} is the final error")
        detail = f"row {row + 1} of {len(block.numbers)} is ignored"
        result.failed_checks.append(("surplus_row", detail))
    result.runs, result.digits = runs, errors.digits()
    return result


def allowed_rows(where: Surroundings) -> list[int]:
    """Numbers of rows that a run matrix may have: checkpoints, FEterm and one surplus row."""
    given = where.source.options.checkpoints
    counts = [given] if given else where.suite.checkpoint_counts
    spare = 2 if where.suite.fe_term == "required" else 1
    return sorted({count + extra for count in counts for extra in range(spare + 1)})


def has_official_shape(block: Block, where: Surroundings) -> bool:
    """Whether it has the rows of the suite's run matrix, and they fall."""
    return len(block.numbers) in allowed_rows(where) and rising_share(block.numbers[:-1]) < 0.1


def _without_pandas_header(block: Block, where: Surroundings) -> Block:
    """Drop the titles 0, 1, ... of a few columns. A lone 0 may also be a solved run."""
    first, rest = block.cells[0].tolist(), block.take(slice(1, None))
    if block.header or block.labels or len(first) > 2 or first != ["0", "1"][: len(first)]:
        return block
    if not rest.numbers.size or any(cell.isdecimal() for cell in rest.cells.flat):
        return block
    runs = where.suite.rules.runs if where.suite.rules else None
    is_scatter = len(first) == 1 and _is_list_of_runs(rest, where)
    if is_scatter and (len(block.numbers) == runs or where.source.options.runs_in):
        return block
    if is_scatter and len(rest.numbers) != runs and rest.numbers.all():
        raise where.source.error(
            "its first 0 may be a solved run, or the title that pandas writes. Give --runs-in rows "
            "for the first, or remove the line.",
            int(block.lines[0, 0]),
        )
    where.source.note("the first line holds the titles that pandas writes")
    return rest


def _is_list_of_runs(block: Block, where: Surroundings) -> bool:
    """Whether it is one column that no run could have made, or one whose rows are titled runs."""
    options = where.source.options
    if block.numbers.shape[1] > 1 or options.checkpoints or options.runs_in == "columns":
        return False
    if block.numbers.size == 1 and where.names_run:
        return True
    if options.runs_in == "rows" or (block.labels and cells_role(block.labels) == "run"):
        return True
    column = block.numbers[:, 0]
    return Trend.of([column]).is_scatter or (
        1 < len(column) < 4 and bool((np.diff(column) > 0).any()) and not allowed_rows(where)
    )


def _oriented(block: Block, where: Surroundings) -> Block:
    source, allowed = where.source, allowed_rows(where)
    readings = {"columns": block, "rows": block.transposed()}
    stated = source.options.runs_in or _stated_way(block)
    trimmed = {
        way: _without_indices(readings[way], allowed) for way in ([stated] if stated else readings)
    }
    fitting = [
        way for way, reading in trimmed.items() if not allowed or len(reading.numbers) in allowed
    ]
    if not stated and "rows" in fitting:
        fitting = _by_trend(trimmed, fitting, where)
    if not fitting:
        raise _wrong_shape(block, where)
    way = fitting[0]
    matrix = trimmed[way].without_own_statistics()
    if matrix.numbers.shape != readings[way].numbers.shape:
        source.note("a row or column of counters or statistics holds no errors")
    source.note(f"runs are in {way}")
    return matrix


def _stated_way(block: Block) -> str | None:
    """Where the runs are, if labels such as `Run 1` say so."""
    if block.labels and cells_role(block.labels[:3]) == "run":
        return "rows"
    return "columns" if block.header and cells_role(block.header[-3:]) == "run" else None


def _by_trend(trimmed: dict[str, Block], fitting: list[str], where: Surroundings) -> list[str]:
    """Errors fall along a run, so that is what speaks for runs in rows."""
    # The last row of either reading may be FEterm.
    both = (trimmed[way].numbers for way in ("columns", "rows"))
    down, across = (numbers[:-1] if are_counts(numbers[-1]) else numbers for numbers in both)
    by_shape = fitting == ["rows"] and rising_share(across) <= min(rising_share(down), 0.25)
    if by_shape or (len(across) > 2 and rising_share(across) == 0 < rising_share(down)):
        return ["rows"]
    falls_in_neither = len(down) > 3 and rising_share(down) > _SCATTER
    falls_in_both = 1 < len(down) < len(across) and rising_share(across) == 0 < rising_share(
        -across
    )
    if not allowed_rows(where) and (falls_in_neither or falls_in_both):
        raise where.source.error(
            "its numbers do not show whether the checkpoints go down the columns or along the "
            "rows. Say where the runs are with --runs-in columns or --runs-in rows."
        )
    return [way for way in fitting if way != "rows"]


def _wrong_shape(block: Block, where: Surroundings) -> Exception:
    rows, columns = block.numbers.shape
    expected = where.source.options.checkpoints or where.suite.rows_of_a_file
    in_rows = rising_share(block.numbers.T) < rising_share(block.numbers)
    remedy = f"--runs-in rows --checkpoints {columns}" if in_rows else f"--checkpoints {rows}"
    return where.source.error(
        f"its {rows} rows of {columns} numbers are neither a run matrix ({expected} rows for "
        f"{where.suite.name}) nor a summary. Complete the file, or check --suite, or give "
        f"{remedy} if the runs were recorded that way.",
        int(block.lines[-1, -1]),
    )


def _without_indices(block: Block, allowed: list[int]) -> Block:
    """Drop a row of run numbers and a column that counts checkpoints."""
    if len(block.numbers) > max(1, min(allowed, default=0)) and is_counter(block.numbers[0]):
        block = block.take(slice(1, None))
    first = block.numbers[:, 0]
    # No run gets worse at every checkpoint. The label of an FEterm row may break the series.
    grows = len(first) > 3 and (first[1:-1] > first[:-2]).all() and first[-1] >= first[-2]
    if block.numbers.shape[1] > 1 and grows:
        block = block.with_first_column_as_labels()
    return block


def _checkpoint_count(block: Block, where: Surroundings) -> int:
    """How many of the rows hold errors."""
    suite, rows = where.suite, len(block.numbers)
    if given := where.source.options.checkpoints:
        return given
    counts = [count for count in suite.checkpoint_counts or (rows - 1, rows) if count <= rows]
    if counts[-1] < rows or not _ends_in_counts(block.numbers, where):
        return counts[-1]
    if rows - 1 in counts:
        return rows - 1
    raise where.source.error(
        f"the last row seems to hold evaluation counts, which leaves {rows - 1} checkpoints where "
        f"{suite.name} has {rows}. Add the missing row, or give --checkpoints {rows - 1} "
        f"(--checkpoints {rows} if the row does hold errors).",
        int(block.lines[-1, -1]),
    )


def _ends_in_counts(numbers: np.ndarray, where: Surroundings) -> bool:
    """Whole numbers above the row before. Unless the rules ask for counts, more must show it."""
    if len(numbers) < 2 or not are_counts(numbers[-1]) or (numbers[-1] > numbers[-2]).mean() <= 0.5:
        return False
    budgets = {where.suite.budget(size) for size in where.suite.dimensions}
    was_solved = bool((numbers[-2] <= 1e-8).any())
    return (
        where.suite.fe_term != "absent"
        or was_solved
        or bool(budgets.intersection(numbers[-1].tolist()))
    )


def _labelled_evaluations(labels: list[str]) -> np.ndarray | None:
    """The evaluation counts in labels such as `FEs = 1000`; None for row numbers or fractions."""
    if not labels or not is_series(labels) or cells_role(labels[:3]) == "checkpoint":
        return None
    try:
        counts = np.array(list(map(in_label, labels)), dtype=float)
    except ValueError:
        return None
    grows = are_counts(counts) and (np.diff(counts) > 0).all()
    # Percentages of the budget end at 100.
    return counts if grows and not is_counter(counts) and counts[-1] > 100 else None
