"""The summary in the cells of one algorithm and problem."""

import math

import numpy as np

from ..files.numbers import printed_digits
from ..results import Result, refuse_negative_errors
from .columns import Column
from .measurements import Measurements, are_errors
from .series import RowOrder
from .surroundings import Surroundings


class SummaryReader:
    """Reads summaries from one table. A statistic is named by its row, column, sheet or file."""

    def __init__(self, order: RowOrder, cells: Measurements, where: Surroundings) -> None:
        self.order, self.cells, self.where = order, cells, where
        self.lines = order.table.lines
        # Without optima, values are stored as they are, and a negative one would rank as zero.
        self.has_optima = bool(where.suite.functions) and not where.suite.knows_no_optima

    def fill(self, result: Result, rows: list[int], columns: list[Column]) -> None:
        """Set a result's statistics."""
        rows, printed = self._at_last_step(rows), []
        has_mean = any(column.statistic == "mean" for column in columns)
        for column in (column for column in columns if column.statistic or not has_mean):
            for row in rows:
                statistics = self._statistics(row, column)
                if repeated := statistics.keys() & result.statistics.keys():
                    raise self.order.table.error(
                        f"it repeats the {min(repeated)} of line {self.lines[rows[0]]}. "
                        "Remove one, or add a column that tells them apart (algorithm, dimension).",
                        row,
                        column.index,
                    )
                result.statistics |= statistics
                printed.append(self.cells.printed[row, column.index])
        result.are_values, result.digits = (
            not are_errors(columns, self.where),
            printed_digits(printed),
        )
        negative = [number for number in result.statistics.values() if number < 0]
        if negative and not (result.are_values and self.has_optima):
            lines = np.full(len(negative), self.lines[rows[0]])
            refuse_negative_errors(np.array(negative), lines, result.source)

    def _statistics(self, row: int, column: Column) -> dict[str, float]:
        at, deviations = (row, column.index), self.cells.deviations
        number = self.cells.numbers.item(at)
        if deviations is not None and not math.isnan(deviations.item(at)):
            return {"mean": number, "std": deviations.item(at)}
        name = self.order.rows.statistics[row] or column.statistic
        if name is None:
            name = (deviations is None and self.where.statistic) or "mean"
            self.where.source.note(f"cells that name no statistic hold the {name}")
        # A mean of NaN comes from a run that failed.
        has_failed = math.isnan(number) and name == "mean" and not self.cells.blank[at]
        return {name: math.inf if has_failed else number}

    def _at_last_step(self, rows: list[int]) -> list[int]:
        """Of statistics at several checkpoints, those at the last."""
        if len(rows) == 1 or self.order.steps is None:
            return rows
        final = max(self.order.order[row] for row in rows)
        last = [row for row in rows if self.order.order[row] == final]
        if len(last) < len(rows):
            self.where.source.note("the statistics are those at the last checkpoint")
        return last
