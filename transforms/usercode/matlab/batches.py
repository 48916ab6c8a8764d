"""Decides whether the points in a MATLAB matrix are its rows or its columns."""

import re

from ...errors import InputError
from ...objective import FloatArray

_DECLARATION = re.compile(r"%\s*cecatlas: points are (rows|columns)\b")


class BatchLayout:
    """How one optimiser lays out its batches.

    Only a square matrix is ambiguous. The objective for which the optimiser was written could not
    tell either, so it had one convention, and the optimiser's other batches show which. The trials
    in seven dimensions supply those. A single point shows nothing, since `sum(x.^2)` takes both.
    """

    def __init__(self, name: str, text: str) -> None:
        self._name = name
        self._declared = set(_DECLARATION.findall(text))
        self.in_earlier_runs: set[str] = set()

    def of(self, matrix: FloatArray, dimension: int, in_this_run: set[str]) -> str:
        """Return "rows" or "columns", and note in `in_this_run` what the matrix shows."""
        rows, columns = matrix.shape
        if dimension not in matrix.shape and matrix.size:
            raise InputError(
                f"{self._name} must call the function with a point of {dimension} numbers, or with "
                f"a matrix whose rows or columns are such points. It gave a {rows}×{columns} matrix"
            )
        if rows != columns or not rows:
            layout = "rows" if columns == dimension else "columns"
            if min(rows, columns) > 1:
                in_this_run.add(layout)
            return layout
        known = self._declared or in_this_run or self.in_earlier_runs
        if len(known) != 1:
            raise InputError(
                f"It is not known whether the points of {self._name} are rows or columns. Choose a "
                "population size other than the dimension, or add the comment `% cecatlas: points "
                "are rows` or `% cecatlas: points are columns` to the file. It called the function "
                f"with a {rows}×{columns} matrix"
            )
        return next(iter(known))

    def remember(self, in_this_run: set[str]) -> None:
        """Keep what a run showed that did not fail."""
        self.in_earlier_runs |= in_this_run
