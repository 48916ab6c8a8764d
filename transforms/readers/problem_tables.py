"""A user's table with a row for each problem, such as features or folds: a frame or a file."""

from pathlib import Path
from typing import Any

import polars as pl

from ..errors import InputError
from .options import Options
from .sample_columns import MISSING, read_columns
from .samples import LABEL_TITLE

_KEY_TITLES = ("problem", "instance_id")


def read_problem_table(given: Any, what: str) -> pl.DataFrame:
    """Return `problem` and the other columns, less any that only numbers the rows.

    Args:
        given: A CSV, Parquet or xlsx file, or a polars, pandas or Arrow table. The problems' keys
            are in a column `problem`, or else in the first column or the pandas index.
        what: Names the table in messages.
    """
    titles, cells = _columns(given, what)
    for title in {title for title in titles if title and titles.count(title) > 1}:
        raise InputError(f"Two columns of the {what} are titled {title!r}. Rename one.")
    named = (place for place, title in enumerate(titles) if title.lower() in _KEY_TITLES)
    key = next(named, 0)
    if not cells or cells[key].dtype.is_numeric() or not any(cells[key].cast(pl.String)):
        raise InputError(f"The {what} need a column `problem`, with keys like cec2022_f4_d10.")
    for place in range(1, len(titles)):
        if not titles[place] and any(cells[place].cast(pl.String)):
            raise InputError(f"Column {place + 1} of the {what} has no title. Give it one.")
    keys = cells[key].cast(pl.String).str.strip_chars().fill_null("")
    if len(twice := keys.filter(keys.is_duplicated() & (keys != ""))):
        raise InputError(
            f"The {what} have several rows for {twice[0]!r}. Give one row for each problem."
        )
    others = {
        title: column
        for place, (title, column) in enumerate(zip(titles, cells, strict=True))
        if place != key and not LABEL_TITLE.fullmatch(title)
    }
    if not others:
        raise InputError(f"The {what} have no titled column beside the problems' keys.")
    return pl.DataFrame({"problem": keys, **others}).filter(keys != "")


def as_numbers(table: pl.DataFrame, what: str) -> pl.DataFrame:
    """Turn all but `problem` into reals. What is missing or infinite becomes null."""
    columns = [table["problem"]]
    for cells in table.drop("problem"):
        is_plain = cells.dtype.is_numeric() or cells.dtype in (pl.Boolean, pl.Null)
        text = pl.Series(map(str, cells.to_list())).str.strip_chars().str.to_lowercase()
        numbers = (cells if is_plain else text).cast(pl.Float64, strict=False)
        if len(faulty := (numbers.is_null() & ~text.is_in(MISSING)).arg_true()):
            raise InputError(
                f"Column {cells.name!r} of the {what} holds {cells[faulty[0]]!r} for "
                f"{table['problem'][faulty[0]]}. Give numbers, or leave the column out."
            )
        columns.append(numbers.set(~numbers.is_finite().fill_null(True), None).alias(cells.name))
    return pl.DataFrame(columns)


def _columns(given: Any, what: str) -> tuple[list[str], list[pl.Series]]:
    if isinstance(given, str | Path):
        table = read_columns(Path(given).expanduser(), None, Options())
        return table.titles, table.cells
    if hasattr(given, "reset_index"):
        flat = given.reset_index(allow_duplicates=True)
        cells = [pl.Series(list(column), strict=False) for _, column in flat.items()]
        titled = [(str(title), column) for title, column in zip(flat.columns, cells, strict=True)]
        # An index of numbers is no feature, whatever its name.
        titled = titled[1:] if cells[0].dtype.is_numeric() else titled
        return [title for title, _ in titled], [column for _, column in titled]
    try:
        frame = given.collect() if isinstance(given, pl.LazyFrame) else pl.DataFrame(given)
    except (TypeError, ValueError, pl.exceptions.PolarsError):
        raise InputError(f"The {what} must be a frame or a file, not {given!r:.80}.") from None
    return frame.columns, frame.get_columns()
