"""Text files, workbooks and MATLAB files as sheets of text cells."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise

import numpy as np

from ...errors import InputError
from . import limits
from .decimals import with_decimal_points
from .numbers import numbers_in_cell
from .sources import Source, open_zip

_SEPARATORS = ("\t", ";", "|", ",", " ")
_SAMPLED_LINES = 7
# Digits that no program prints as a number of their own: 05, or 25e+03.
_FRACTION = re.compile(r"0\d+(e[-+]?\d+)?|\d\d+e[-+]?\d+", re.I)
_COMMA_NUMBER = re.compile(r"[-+]?\d+(,[-+]?\d+)?(e[-+]?\d+)?", re.I)
# Words with any comma followed by a space, unlike a header of comma-separated columns.
_TITLE = re.compile(r"[^-+\d]([^,]|, )*")
_SPLIT_DECIMALS = (
    "in {} the comma seems to mark decimals, but it also separates columns. Save the file with "
    "semicolons, or give --decimal point if the numbers are whole."
)


@dataclass(frozen=True)
class Sheet:
    """Rows of stripped cells with decimal points; blank rows and blank columns are gone.

    Attributes:
        name: The worksheet's or the variable's name; empty for a text file.
        lines: Each row's line in the file, from 1.
        columns: Each column's place in the file, from 0, if blank ones are gone.
    """

    name: str
    rows: list[list[str]]
    lines: list[int]
    columns: Sequence[int] = range(limits.CELLS)


def is_comment(row: list[str]) -> bool:
    """Whether a row opens with # or %, other than in a spreadsheet's error such as #DIV/0!."""
    return row[0].startswith(("#", "%")) and not re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", row[0])


def read_sheets(source: Source) -> list[Sheet]:
    """The sheets of a file that hold anything."""
    if not source.data:
        return []
    # MATLAB's `save -ascii` writes text under any name. Its binary files all hold a zero byte.
    if source.suffix != ".xlsx" and (source.suffix != ".mat" or b"\0" not in source.data):
        return [sheet for sheet in [_text_sheet(source)] if sheet.rows]
    try:
        with warnings.catch_warnings(action="ignore"):
            sheets = list((_worksheets if source.suffix == ".xlsx" else _variables)(source))
    except InputError:
        raise
    except Exception as error:  # Both libraries let any error of their parsers through.
        how = ", from MATLAB with -v7" if source.suffix == ".mat" else ""
        raise source.error(f"it cannot be opened ({error}). Save it again{how}.") from None
    return [sheet for sheet in sheets if sheet.rows]


def _sheet(name: str, numbered: Iterable[tuple[int, list[str]]], source: Source) -> Sheet:
    rows, lines, cells, used = [], [], 0, range(limits.CELLS)
    for line, row in numbered:
        cells += len(row) + 1
        limits.check_cells(source.label, cells)
        while row and not row[-1]:
            row.pop()
        if row:
            rows.append(row)
            lines.append(line)
    if rows and all("" in row for row in rows if len(row) > 1):
        width = max(map(len, rows))
        limits.check_cells(source.label, width * len(rows))
        used = [c for c in range(width) if any(c < len(row) and row[c] for row in rows)]
        source.has_gaps |= used[-1] - used[0] >= len(used)
        rows = [[row[c] for c in used if c < len(row)] for row in rows]
    source.has_gaps |= any(later - line > 1 for line, later in pairwise(lines[1:]))
    joined = "".join(map("".join, rows))
    if source.options.decimal or "," in joined or "'" in joined or not joined.isascii():
        rows = with_decimal_points(rows, lines, source)
    return Sheet(name, rows, lines, used)


def _text_sheet(source: Source) -> Sheet:
    text = source.text().replace("\N{MINUS SIGN}", "-")
    if "\0" in text:
        raise source.error("it is not UTF-8 text. Save it as UTF-8.")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    try:
        separator = _separator([line for line in lines if line.strip()], source)
        sheet = _sheet("", _split(lines, separator), source)
    except csv.Error as error:
        raise source.error(f"its quotes do not pair up ({error}).") from None
    if separator == "," and "." not in text and '"' not in text:
        _refuse_split_decimals(sheet, source)
    return sheet


def _split(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator == " ":
        lines = [re.sub(r"\s*±\s*", "±", line) if "±" in line else line for line in lines]
        if not any('"' in line for line in lines):
            yield from enumerate(map(str.split, lines), 1)
            return
    reader = csv.reader((f"{s}\n" for s in lines), delimiter=separator, skipinitialspace=True)
    for row in reader:
        yield reader.line_num, [cell.strip() for cell in row]


def _separator(lines: list[str], source: Source) -> str:
    """The separator that leaves the most digits in cells that are numbers; the earlier on a tie."""
    sample = lines[:: -max(1, len(lines) // _SAMPLED_LINES)][:_SAMPLED_LINES]
    present = [mark for mark in _SEPARATORS if any(mark in line.strip() for line in sample)]
    if "," in present and _one_column_or_two(lines):
        if source.options.decimal is None:
            raise source.error(
                "its commas may separate columns or mark decimals. "
                "Say which with --decimal point or --decimal comma."
            )
        return "," if source.options.decimal == "point" else " "
    if len(present) <= 1:
        return present[0] if present else " "

    def score(separator: str) -> float:
        cells = (cell for _, row in _split(sample, separator) for cell in row)
        numbers = (text for cell in cells for text in numbers_in_cell(cell))
        # Spaces also free the numbers inside labels, so they must do clearly better.
        return sum(len(text) - text.count(",") for text in numbers) * (1 - 0.3 * (separator == " "))

    return max(present, key=score)


def _one_column_or_two(lines: list[str]) -> bool:
    """Whether these could be a column with decimal commas as well as two of whole numbers."""
    body = list(dropwhile(_TITLE.fullmatch, map(str.strip, lines)))
    return all(map(_COMMA_NUMBER.fullmatch, body)) and any("," in line for line in body)


def _refuse_split_decimals(sheet: Sheet, source: Source) -> None:
    """Refuse `1,05e+03,2,5`, where commas are both separators and decimal marks."""
    if source.options.decimal == "point":
        return
    for row, line in zip(sheet.rows, sheet.lines, strict=True):
        for whole, fraction in pairwise(row):
            if whole.lstrip("+-").isdigit() and _FRACTION.fullmatch(fraction):
                raise source.error(_SPLIT_DECIMALS.format(f"{whole},{fraction}"), line)
    # Errors are hardly ever all whole numbers.
    tail = sheet.rows[-_SAMPLED_LINES:]
    whole = all(len(row) > 1 and "".join(row).isdigit() for row in tail)
    # A header of the same width shows that no number was split, and so do zeros alone.
    titled = any(len(row) == len(tail[-1]) and row[-1][0].isalpha() for row in sheet.rows[:3])
    if whole and not titled and any(cell.strip("0") for row in tail for cell in row[1::2]):
        raise source.error(_SPLIT_DECIMALS.format(",".join(tail[-1][:2])), sheet.lines[-1])


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return "" if cell is None else str(cell).strip().replace("\N{MINUS SIGN}", "-")


def _worksheets(source: Source) -> Iterator[Sheet]:
    import openpyxl

    data = source.data or b""
    unpacked = sum(member.file_size for member in open_zip(data, source).infolist())
    limits.check_size(f"{source.label}, unpacked,", unpacked, limits.ARCHIVE_BYTES)
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for worksheet in book.worksheets:
        # Some writers declare a wrong extent, which would cut rows off.
        worksheet.reset_dimensions()  # pyright: ignore[reportAttributeAccessIssue]
        rows = ([_cell_text(cell) for cell in row] for row in worksheet.values)
        yield _sheet(worksheet.title, enumerate(rows, 1), source)


def _variables(source: Source) -> Iterator[Sheet]:
    from scipy.io import loadmat, whosmat

    file = io.BytesIO(source.data or b"")
    shapes = {
        name: shape
        for name, shape, kind in whosmat(file)
        if len(shape) == 2 and re.fullmatch(r"double|single|u?int\d+", kind)
    }
    limits.check_cells(source.label, sum(rows * columns for rows, columns in shapes.values()))
    variables = loadmat(file, variable_names=list(shapes))
    for name in shapes:
        if np.isrealobj(matrix := variables[name]):
            rows = [[_cell_text(cell) for cell in row] for row in matrix.tolist()]
            yield Sheet(name, rows, list(range(1, len(rows) + 1)))
