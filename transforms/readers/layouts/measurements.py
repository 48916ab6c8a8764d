"""The numbers in a table's columns of results."""

import re
from dataclasses import dataclass

import numpy as np

from ..files.numbers import MEAN_STD
from .columns import Column
from .surroundings import Surroundings
from .table import MISSING, Table

_NOT_PLAIN = re.compile(r"[±(=≈~*†‡\\]|\d ?[-+]")


@dataclass(frozen=True)
class Measurements:
    """Arrays in the table's shape. Only the columns of results are filled.

    Attributes:
        printed: Each number as it is printed.
        blank: Whether its cell is empty, as against a NaN.
        deviations: The second number of each `mean ± std`, if there is any.
    """

    numbers: np.ndarray
    printed: np.ndarray
    blank: np.ndarray
    deviations: np.ndarray | None

    @staticmethod
    def of(table: Table, columns: list[Column]) -> "Measurements":
        printed, deviations = table.cells.copy(), None
        numbers, blank = np.full(printed.shape, np.nan), np.zeros(printed.shape, bool)
        for index in (column.index for column in columns):
            cells = table.column(index)
            if _NOT_PLAIN.search("\n".join(cells)) and any(map(MEAN_STD.fullmatch, cells)):
                pairs = [MEAN_STD.fullmatch(cell) for cell in cells]
                deviations = np.full(printed.shape, np.nan) if deviations is None else deviations
                deviations[:, index] = table.numbers(index, [(p and p[2]) or "" for p in pairs])
                cells = [p[1] if p else cell for p, cell in zip(pairs, cells, strict=True)]
                printed[:, index] = cells
            numbers[:, index] = table.numbers(index, cells)
            for row in np.flatnonzero(np.isnan(numbers[:, index])):
                blank[row, index] = cells[row].casefold() in MISSING
        return Measurements(numbers, printed, blank, deviations)


def are_errors(columns: list[Column], where: Surroundings) -> bool:
    """By `--numbers`, else by the titles, else by the suite's convention."""
    options, measures = where.source.options, {column.measure for column in columns} - {None}
    if measures and not options.numbers:
        return "error" in measures
    return where.suite.reports_errors(options)
