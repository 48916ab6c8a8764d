"""The runs in the cells of one algorithm and problem."""

import numpy as np

from ..files.numbers import printed_digits
from ..results import Result, Runs, Trace, refuse_negative_errors
from .columns import Column, Columns
from .measurements import Measurements, are_errors
from .series import RowOrder
from .surroundings import Surroundings

_ANY_BUDGET = 10**6


class RunReader:
    """Reads runs from one table. A run's checkpoints go down a column, or along a row."""

    def __init__(
        self, order: RowOrder, columns: Columns, cells: Measurements, where: Surroundings
    ) -> None:
        self.order, self.cells, self.where = order, cells, where
        table, keys = order.table, columns.keys
        self.lines = np.array(table.lines)
        beside = {
            "budget": keys.get("budget"),
            "fe_term": keys.get("fe_term"),
            "values": columns.values,
        }
        self.beside = {name: table.numbers(at) for name, at in beside.items() if at is not None}
        if order.role == "evaluations" and order.steps is not None:
            self.beside["evaluations"] = order.steps
        self.seeds = list(map(_seed, table.column(keys["seed"]))) if "seed" in keys else None

    def fill(self, result: Result, rows: list[int], columns: list[Column]) -> None:
        """Set a result's runs, and the digits that their final numbers are printed with."""
        source, by_run = result.source, self.order.runs(rows)
        run, row, column = self._cells(by_run, columns)
        ends = np.flatnonzero(np.diff(run, append=-1))
        last = row[ends], column[ends]
        runs = Runs(self.cells.numbers[last], are_errors(columns, self.where))
        runs.blank = self.cells.blank[last]
        if columns[0].measure:
            held = "errors" if runs.are_errors else "objective values"
            source.note(f"the column {columns[0].title.casefold()!r} holds {held}")
        if runs.are_errors:
            refuse_negative_errors(runs.finals, self.lines[last[0]], source)
        for name, numbers in self.beside.items():
            setattr(runs, name, numbers[last[0]])
        runs.seeds = self.seeds and [self.seeds[at] for at in last[0].tolist()]
        runs.ids = self._ids(last[0].tolist(), last[1].tolist(), columns)
        if len(run) > len(ends):
            runs.trace = self._trace(run, row, column, columns)
            runs.official = all(map(self._follows_schedule, by_run))
        result.runs, result.digits = runs, printed_digits(self.cells.printed[last])

    def _cells(self, by_run: list[list[int]], columns: list[Column]) -> np.ndarray:
        """The run, row and column of each checkpoint. A run ends in its last filled cell."""
        if columns[0].step is not None:
            indices = [column.index for column in sorted(columns, key=lambda c: c.step or 0)]
            series = [[(rows[-1], index) for index in indices] for rows in by_run]
        elif len({column.run for column in columns}) == len(columns):
            series = [[(row, c.index) for row in rows] for c in columns for rows in by_run]
        else:
            raise self.where.source.error(
                f"two columns are titled like {columns[0].title!r}. Rename one."
            )
        blank = self.cells.blank
        filled = (s if len(s) == 1 else [at for at in s if not blank[at]] or s[-1:] for s in series)
        return np.array([(run, *at) for run, cells in enumerate(filled) for at in cells]).T

    def _ids(
        self, rows: list[int], indices: list[int], columns: list[Column]
    ) -> list[tuple] | None:
        in_rows, in_columns = self.order.rows.ids, {c.index: (0, c.run or 0, "") for c in columns}
        if in_rows is None and columns[0].run is None:
            return None
        cells = zip(rows, indices, strict=True)
        return [(*(in_rows[row] if in_rows else ()), in_columns[index]) for row, index in cells]

    def _trace(
        self, run: np.ndarray, row: np.ndarray, column: np.ndarray, columns: list[Column]
    ) -> Trace:
        numbers = self.cells.numbers[row, column]
        if columns[0].step is None:
            self.where.source.note("rows of one run are its checkpoints")
            self.order.refuse_rises(run, row, numbers)
            spent = self.beside.get("evaluations")
            return Trace(run, numbers, None if spent is None else spent[row])
        self.where.source.note("the columns are the checkpoints of each row's run")
        spent = {c.index: c.evaluations for c in columns if c.evaluations is not None}
        return Trace(run, numbers, np.array([spent[c] for c in column], float) if spent else None)

    def _follows_schedule(self, rows: list[int]) -> bool:
        """Whether a run's checkpoints are the suite's, as shares or percentages of the budget."""
        if self.order.role != "checkpoint" or self.order.steps is None:
            return False
        steps, schedule = self.order.steps[rows], self.where.suite.schedule(10, _ANY_BUDGET)
        fits = len(steps) == len(schedule) and steps[-1] in (1, 100)
        return fits and np.allclose(steps / steps[-1] * _ANY_BUDGET, schedule)


def _seed(cell: str) -> int | None:
    return int(cell) if cell.isdecimal() and len(cell) < 20 and int(cell) < 2**63 else None
