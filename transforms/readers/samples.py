"""A table of points and their objective values, with one row for each point."""

import re
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl

from ..errors import InputError
from ..objective import FloatArray
from ..sample import Sample
from .bounds import Interval, parse_bounds
from .options import Options
from .sample_columns import MISSING, Columns, frame_columns, read_columns

MAX_VARIABLES = 100
MIN_ROWS = 30
MIN_ROWS_PER_VARIABLE = 10

_VALUE_TITLE = re.compile(r"y|f|f\(?x\)?|fval|value|obj(ective)?([ _]?value)?|fitness", re.I)
LABEL_TITLE = re.compile(r"|#|id|index|row|no\.?|unnamed: \d+|__index_level_\d+__", re.I)
# Files hold rounded numbers, so a point on the edge may be printed just beyond it.
_EDGE_TOLERANCE = 1e-6


def read_sample(
    sample: Any,
    *,
    y: Any = None,
    bounds: Any = None,
    ignore: str | Sequence[str] = (),
    sheet: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    maximize: bool = False,
) -> Sample:
    """Read a CSV (or other text), Parquet or xlsx file, a frame or an array.

    Args:
        sample: The table. Every column but `y`, those ignored and row labels is a variable.
        y: The values' column, by title or by number from 1. By default the one with a title such
            as `y`, `f` or `fitness`, else the last. With a frame or an array, it may also
            be the values themselves.
        bounds: The box, as pairs or as `parse_bounds` takes it. By default each variable's range.
        ignore: Columns to leave out, by title or number.
        sheet: The worksheet, where several hold tables.
        decimal: The decimal mark, where the file leaves it open.
        maximize: Whether higher values are better. They are then negated.

    Raises:
        InputError: Naming the cell, column or limit that stands in the way.
    """
    are_values = not (y is None or isinstance(y, str | Integral))
    if not isinstance(sample, str | Path):
        table = frame_columns(sample, y if are_values else None)
    elif are_values:
        raise InputError(f"{sample} is a file, so y must be the title or number of a column.")
    else:
        table = read_columns(Path(sample), sheet, Options(decimal=decimal))
    if are_values:
        y = len(table.cells)
    if not (bounds is None or isinstance(bounds, str)):
        bounds = " ".join(map(str, np.array(bounds, dtype=object).flat))
    ignored = [ignore] if isinstance(ignore, str) else ignore
    variables, value = _roles(table, None if y is None else str(y), ignored)
    _check_shape(table, len(variables))
    *coordinates, values = (_numbers(table, column) for column in (*variables, value))
    points, names = np.column_stack(coordinates), [_name(table, c) for c in variables]
    box = _box(table, points, names, bounds)
    notes = tuple(f"{note[0].upper()}{note[1:]}." for note in table.source.notes)
    return Sample(points, -values if maximize else values, box, notes)


def _name(table: Columns, column: int) -> str:
    return table.titles[column] or str(column + 1)


def _find(table: Columns, given: str, option: str) -> int:
    names = [_name(table, column) for column in range(len(table.titles))]
    numbers = [str(column + 1) for column in range(len(names))]
    folded = [name.casefold() for name in names]
    for candidates, wanted in ((names, given), (folded, given.casefold()), (numbers, given)):
        if wanted.strip() in candidates:
            return candidates.index(wanted.strip())
    raise table.error(f"it has no column {given!r} for {option}. Choose from {', '.join(names)}.")


def _roles(table: Columns, y: str | None, ignore: Sequence[str]) -> tuple[list[int], int]:
    """Return the columns of the variables, and that of the values."""
    for title in filter(None, table.titles):
        if table.titles.count(title) > 1:
            raise table.error(f"two columns are titled {title!r}. Rename one.")
    listed = [
        part for item in ignore for part in ([item] if item in table.titles else item.split(","))
    ]
    ignored = {_find(table, name, "--ignore") for name in listed}
    value = None if y is None else _find(table, y, "--y")
    columns = [c for c in range(len(table.titles)) if c not in ignored and c != value]
    for column in list(columns):
        if len(columns) + (value is not None) > 2 and _labels_rows(table, column):
            table.source.note(f"column {_name(table, column)} labels the rows and is left out")
            columns.remove(column)
    if len(columns) + (value is not None) < 2:
        raise table.error("it needs a column for each variable, and one for the values.")
    if value is None:
        value = _value_column(table, columns)
        table.source.note(f"the values are column {_name(table, value)}; --y chooses another")
    return [column for column in columns if column != value], value


def _labels_rows(table: Columns, column: int) -> bool:
    """Whether a column counts the rows, or is titled as an index and has no fractions."""
    numbers = _cast(table.cells[column])
    if len(numbers) > 1 and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all():
        return True
    titled = any(table.titles) and LABEL_TITLE.fullmatch(table.titles[column])
    return bool(titled) and not (numbers[np.isfinite(numbers)] % 1).any()


def _value_column(table: Columns, columns: list[int]) -> int:
    titles = {column: table.titles[column] for column in columns}
    named = [column for column, title in titles.items() if _VALUE_TITLE.fullmatch(title)]
    if len(columns) > 2 and "x" in map(str.lower, titles.values()):
        named = [column for column in named if titles[column].lower() != "y"]  # A coordinate.
    if len(named) > 1:
        raise table.error(
            f"the values may be column {' or '.join(titles[column] for column in named)}. "
            "Choose with --y, and leave out what is not a variable with --ignore."
        )
    return named[0] if named else columns[-1]


def _check_shape(table: Columns, variables: int) -> None:
    if variables > MAX_VARIABLES:
        raise table.error(
            f"it has {variables:,} variables, and the limit is {MAX_VARIABLES}. Check that each "
            "row is a point, or leave columns out with --ignore."
        )
    needed = max(MIN_ROWS, MIN_ROWS_PER_VARIABLE * variables)
    if len(table.lines) < needed:
        raise table.error(
            f"too few rows: it has {len(table.lines)}, and dimension {variables} needs at least "
            f"{needed}. Sample more points; 50 or more for each variable is usual."
        )


def _cast(cells: pl.Series) -> FloatArray:
    """Return the cells' numbers, with NaN for anything else. Dates and truth values are none."""
    if not (cells.dtype.is_numeric() or cells.dtype == pl.String):
        return np.full(len(cells), np.nan)
    return cells.cast(pl.Float64, strict=False).to_numpy()


def _numbers(table: Columns, column: int) -> FloatArray:
    cells, name = table.cells[column], _name(table, column)
    numbers = _cast(cells)
    faulty = np.flatnonzero(~np.isfinite(numbers))
    if not faulty.size:
        if numbers.min() == numbers.max():
            raise table.error(
                f"column {name} is {numbers[0]:g} throughout, so it describes no landscape. "
                "Leave it out with --ignore."
            )
        return numbers
    row = int(faulty[0])
    cell = "" if cells[row] is None else str(cells[row])
    if np.isnan(numbers).all():
        is_text = cell and not cells.dtype.is_numeric()
        holds = f"holds text, such as {cell[:40]!r}, not numbers" if is_text else "holds no numbers"
        raise table.error(f"column {name} {holds}. Leave it out with --ignore.")
    fault = "has a missing cell" if cell.lower() in MISSING else f"holds {cell[:40]!r}"
    more = f" ({faulty.size - 1:,} more in it are not finite numbers)" * (faulty.size > 1)
    raise table.error(
        f"column {name} {fault}{more}. Give it a finite number, or delete the row.", row
    )


def _box(table: Columns, points: FloatArray, names: list[str], text: str | None) -> list[Interval]:
    if text is None:
        table.source.note("without --bounds, the box is the range of each variable in the file")
        return list(zip(points.min(axis=0).tolist(), points.max(axis=0).tolist(), strict=True))
    box = parse_bounds(text, names)
    for name, (low, high), values in zip(names, box, points.T, strict=True):
        slack = _EDGE_TOLERANCE * (high - low)
        if (outside := np.flatnonzero((values < low - slack) | (values > high + slack))).size:
            raise table.error(
                f"column {name} is {values[outside[0]]:.10g}, outside its bounds {low:g}:{high:g}. "
                "Widen --bounds, or delete the row.",
                int(outside[0]),
            )
        if 2 * np.ptp(values) < high - low:
            table.source.note(
                f"column {name} covers {np.ptp(values) / (high - low):.0%} of its bounds, so the "
                "sample says little about the whole box"
            )
    return box
