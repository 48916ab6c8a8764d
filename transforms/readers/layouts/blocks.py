"""The numbers of a table whose titles say nothing, so that its shape must."""

from dataclasses import dataclass

import numpy as np

from ..files.numbers import number, printed_digits
from ..results import STATISTICS
from .columns import Columns
from .table import Table
from .titles import is_statistic_label

# Fewer runs could hold the mean of the others by chance.
_FEWEST_RUNS_BESIDE_A_MEAN = 10
_ROUNDING = 1e-4


@dataclass(frozen=True)
class Block:
    """A rectangle of numbers.

    Attributes:
        numbers: Shape (rows, columns).
        cells: The same shape: each number as it is printed.
        lines: The same shape: each number's line in the file.
        header: A title for each column, or nothing.
        labels: The text before each row, or nothing.
    """

    numbers: np.ndarray
    cells: np.ndarray
    lines: np.ndarray
    header: list[str]
    labels: list[str]

    def take(self, rows: slice = slice(None), columns: slice = slice(None)) -> "Block":
        numbers, cells, lines = (a[rows, columns] for a in (self.numbers, self.cells, self.lines))
        return Block(numbers, cells, lines, self.header[columns], self.labels[rows])

    def transposed(self) -> "Block":
        return Block(self.numbers.T, self.cells.T, self.lines.T, self.labels, self.header)

    def with_first_column_as_labels(self) -> "Block":
        rest = self.take(columns=slice(1, None))
        return Block(rest.numbers, rest.cells, rest.lines, rest.header, self.cells[:, 0].tolist())

    def without_own_statistics(self) -> "Block":
        """Drop untitled last columns if one of them is the mean of those before, in every row."""
        first = self.numbers[0].tolist()
        for runs in range(
            max(len(first) - len(STATISTICS), _FEWEST_RUNS_BESIDE_A_MEAN), len(first)
        ):
            mean = sum(first[:runs]) / runs
            if any(abs(x - mean) <= _ROUNDING * abs(mean) for x in first[runs:]) and _holds_mean(
                self.numbers, runs
            ):
                return self.take(columns=slice(runs))
        return self

    def digits(self) -> int:
        """The printed precision, judged by the first and the last row."""
        return printed_digits([*self.cells[0], *self.cells[-1]])


def _holds_mean(numbers: np.ndarray, runs: int) -> bool:
    """Only rows whose runs differ widely are evidence: in the others every run is near the mean."""
    with np.errstate(invalid="ignore", over="ignore"):
        means = numbers[:, :runs].mean(1, keepdims=True)
        telling = means[numbers[:, :runs].std(1) > 0.05 * np.abs(means[:, 0])]
        is_mean = (np.abs(numbers[:, runs:] - means) <= _ROUNDING * np.abs(means)).all(0)
    return len(np.unique(telling)) > 2 and bool(is_mean.any())


def find_block(table: Table, columns: Columns) -> Block:
    """The columns of results, with the other columns before them as labels.

    Raises:
        InputError: By line, if the rows are ragged or a cell among them is not a number.
    """
    indices = [column.index for column in columns.results]
    if any(0 < row < len(table.rows) for row in table.captions):
        row = min(row for row in table.captions if row)
        raise table.error(
            "text stands before it, among the numbers. Remove that, or keep one matrix in a file.",
            row,
            0,
        )
    if indices[0] and (
        statistics := {r for r, row in enumerate(table.rows) if is_statistic_label(row[0])}
    ):
        table.source.note("statistics beside the runs are ignored")
        table = table.without(statistics)
    for row, cells in enumerate(table.rows):
        if len(cells) <= indices[-1]:
            text = f"it has {len(cells)} cells where the other rows have {len(table.titles)}."
            raise table.error(f"{text} Complete the row.", row, len(cells) - 1)
    cells = table.cells if len(indices) == len(table.titles) else table.cells[:, indices]
    labels = [" ".join(row[: indices[0]]) for row in table.rows] if indices[0] else []
    header = [table.titles[index] for index in indices] if any(table.titles) else []
    lines = np.broadcast_to(np.array(table.lines)[:, None], cells.shape)
    return Block(_parse(table, cells, indices), cells, lines, header, labels)


def _parse(table: Table, cells: np.ndarray, indices: list[int]) -> np.ndarray:
    try:
        return cells.astype(np.float64)
    except ValueError:
        row, column = next(at for at, cell in np.ndenumerate(cells) if number(cell) is None)
        what = repr(cells[row, column][:40]) if cells[row, column] else "an empty cell"
        raise table.error(f"{what} is not a number. Correct it.", row, indices[column]) from None


def are_counts(numbers: np.ndarray) -> bool:
    """Whether all are whole numbers, some of them above zero and none below."""
    whole = np.isfinite(numbers) & (numbers == np.round(numbers)) & (numbers >= 0)
    return bool(whole.all() and numbers.any())


def rising_share(matrix: np.ndarray) -> float:
    """The share of steps down the columns at which the number grows."""
    return float((matrix[1:] > matrix[:-1]).mean()) if len(matrix) > 1 else 0.0
