"""The table in a sheet, apart from the captions and notes around it."""

import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...errors import InputError
from ..files.numbers import MEAN_STD, number
from ..files.sheets import Sheet, is_comment
from ..files.sources import Source
from ..labels import parse_label, whole_number
from .titles import KEY_ROLES, stacked, title_role

MISSING = {"", "-", "--", "–", "—", "na", "n/a", "#n/a", "null", "none"}
_UNIT = re.compile(r"\W*|[(\[].{0,5}[)\]]")
_SAMPLED_ROWS, _MEASURED_ROWS = 5, 100


@dataclass(frozen=True)
class Table:
    """Rows of equal width under their titles.

    Attributes:
        titles: One for each column; empty where there is none.
        rows: The cells. A row that is too short is not yet padded.
        lines: Each row's line in the file.
        numeric: For each column, whether it holds numbers.
        captions: The lines of text above the table and within it, by the row that follows.
    """

    source: Source
    sheet: Sheet
    titles: list[str]
    rows: list[list[str]]
    lines: list[int]
    numeric: list[bool]
    captions: dict[int, str]

    @cached_property
    def cells(self) -> np.ndarray:
        """Shape (rows, columns), padded with empty cells."""
        width = len(self.titles)
        padded = [row + [""] * (width - len(row)) if len(row) < width else row for row in self.rows]
        return np.array(padded, dtype=object).reshape(len(padded), width)

    def column(self, index: int) -> list[str]:
        return self.cells[:, index].tolist()

    def without(self, dropped: set[int]) -> "Table":
        """The table without some of its rows."""
        kept = [row for row in range(len(self.rows)) if row not in dropped]
        captions = {sum(row < at for row in kept): text for at, text in self.captions.items()}
        rows, lines = [self.rows[row] for row in kept], [self.lines[row] for row in kept]
        return replace(self, rows=rows, lines=lines, captions=captions)

    def numbers(self, index: int, cells: list[str] | None = None) -> np.ndarray:
        """A column's numbers, or those of other `cells` in its place. A missing one is NaN."""
        cells = self.column(index) if cells is None else cells
        if "_" not in "".join(cells):
            with suppress(ValueError):
                return np.array(cells, dtype=object).astype(float)
        parsed = [math.nan if cell.casefold() in MISSING else number(cell) for cell in cells]
        if None in parsed:
            row = parsed.index(None)
            raise self.error(f"{cells[row][:40]!r} is not a number. Correct it.", row, index)
        return np.array(parsed, dtype=float)

    def error(self, text: str, row: int, column: int) -> InputError:
        """An error that names a line of text, or a workbook's cell."""
        return cell_error(self.source, self.sheet, text, self.lines[row], column)


def cell_error(source: Source, sheet: Sheet, text: str, line: int, column: int) -> InputError:
    if source.suffix != ".xlsx":
        return source.error(text, line)
    return InputError(f"{source.label}, sheet {sheet.name}, {_cell(sheet, line, column)}: {text}")


def _cell(sheet: Sheet, line: int, column: int) -> str:
    from openpyxl.utils import get_column_letter

    return f"cell {get_column_letter(min(sheet.columns[column] + 1, 18278))}{line}"


def holds_number(cell: str) -> bool:
    return number(cell) is not None or MEAN_STD.fullmatch(cell) is not None


def is_counter(numbers: np.ndarray, least: int = 3) -> bool:
    """Whether these are 0, 1, 2, ... or 1, 2, 3, ...."""
    return len(numbers) >= least and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def find_table(sheet: Sheet, source: Source) -> Table | None:
    """The sheet's table, or None if no column holds numbers.

    Raises:
        InputError: If a row has numbers beyond the others' last column.
    """
    sheet = _without_side_notes(sheet, source)
    width = len(sheet.rows[0])
    is_even = all(len(row) == width and row[0][:1] not in "#%" for row in sheet.rows)
    if is_even and _are_numbers(sheet.rows[0] + sheet.rows[-1]):
        return Table(source, sheet, [""] * width, sheet.rows, sheet.lines, [True] * width, {})
    numeric = _numeric_columns(sheet.rows)
    if not any(numeric):
        return None
    start = next((i for i, row in enumerate(sheet.rows) if _is_data(row, numeric)), None)
    if start is None:
        return None
    # A first row with a faulty cell is still no title.
    while start > 1 and _is_faulty_data(sheet.rows[start - 1], numeric):
        start -= 1
    start += _is_numbered_header(sheet.rows[start:])
    titles, header = _titles(sheet.rows[:start], sheet.rows[start:], numeric)
    above = [" ".join(row) for row in sheet.rows[:start] if row not in header]
    numeric += [True] * (len(titles) - len(numeric))
    table = Table(source, sheet, titles, [], [], numeric, {0: " ".join(above)} if above else {})
    for row, line in zip(sheet.rows[start:], sheet.lines[start:], strict=True):
        if row in header or _is_note(row, numeric):
            if row not in header:
                table.captions[len(table.rows)] = " ".join(row)
        else:
            table.rows.append(row if len(row) <= len(titles) else _cut(table, row, line))
            table.lines.append(line)
    if table.captions:
        source.note("lines of text around the numbers are captions")
    return table if table.rows else None


def _without_side_notes(sheet: Sheet, source: Source) -> Sheet:
    """Cut off what stands beyond a blank column, if it fills only a few of the rows."""
    lengths = set(map(len, sheet.rows))
    if len(lengths) == 1:
        return sheet
    for width in range(2, max(lengths)):
        beside = [row[width:] for row in sheet.rows if len(row) > width]
        is_apart = sheet.columns[width] > sheet.columns[width - 1] + 1 or not any(
            r[0] for r in beside
        )
        are_notes = not any(holds_number(next(filter(None, row))) for row in beside)
        is_few = len(beside) < len(sheet.rows) if are_notes else 2 * len(beside) <= len(sheet.rows)
        if (
            is_apart
            and is_few
            and not any(parse_label(cell).function for row in beside for cell in row)
        ):
            source.note("cells beside the table are notes")
            kept = [
                (row[:width], n)
                for row, n in zip(sheet.rows, sheet.lines, strict=True)
                if any(row[:width])
            ]
            return replace(sheet, rows=[row for row, _ in kept], lines=[line for _, line in kept])
    return sheet


def _are_numbers(cells: list[str]) -> bool:
    try:
        return len(list(map(float, cells))) > 0
    except ValueError:
        return False


def _numeric_columns(rows: list[list[str]]) -> list[bool]:
    """Judge the columns by a few rows that are spread over the sheet, from its end."""
    spread = rows[:: -max(1, len(rows) // _SAMPLED_ROWS)]
    sample = [row for row in spread if not is_comment(row) and any(map(holds_number, row))]
    if not sample:
        return []
    many = rows[:: -max(1, len(rows) // _MEASURED_ROWS)]
    widths = Counter(len(row) for row in many if any(map(holds_number, row[-3:])))
    width = (widths or Counter(map(len, sample))).most_common(1)[0][0]
    sample = [row for row in sample if len(row) == width][:3] or sample
    votes = [0] * width
    for row in sample:
        for column, cell in enumerate(row[:width]):
            votes[column] += 2 if holds_number(cell) else -2 * (cell.casefold() not in MISSING)
    return [vote >= 0 for vote in votes]


def _numbers_and_words(row: list[str], numeric: list[bool]) -> tuple[int, int]:
    """How many cells in the columns of numbers hold one, and how many hold text."""
    cells = [cell for cell, is_numeric in zip(row, numeric, strict=False) if is_numeric]
    numbers = sum(map(holds_number, cells))
    return numbers, sum(cell.casefold() not in MISSING for cell in cells) - numbers


def _is_data(row: list[str], numeric: list[bool]) -> bool:
    numbers, words = _numbers_and_words(row, numeric)
    beyond = sum(not holds_number(cell) for cell in row[len(numeric) :] if cell)
    return not is_comment(row) and numbers > words + max(0, beyond - 1) * (numbers < sum(numeric))


def _is_faulty_data(row: list[str], numeric: list[bool]) -> bool:
    has_real = any("." in cell and holds_number(cell) for cell in row)
    return len(row) == len(numeric) and has_real and not is_comment(row) and not _is_caption(row)


def _is_note(row: list[str], numeric: list[bool]) -> bool:
    if len(row) == len(numeric) and not is_comment(row):
        return False
    numbers, words = _numbers_and_words(row, numeric)
    return is_comment(row) or words > numbers or (len(row) == 1 and not numbers)


def _is_numbered_header(rows: list[list[str]]) -> bool:
    """Whether a first row such as `,0,1,2` or `Function,10,30` holds titles."""
    first = rows[0]
    if len(rows) < 2 or holds_number(first[0]) or first[0] == rows[1][0]:
        return False
    numbers = [whole_number(cell) for cell in first if holds_number(cell)]
    if None in numbers:
        return False
    if not first[0]:
        return is_counter(np.array(numbers), least=1)
    return title_role(first[0]) in KEY_ROLES and bool((np.diff(np.array(numbers)) > 0).all())


def _titles(
    above: list[list[str]], body: list[list[str]], numeric: list[bool]
) -> tuple[list[str], list[list[str]]]:
    """The columns' titles, and the rows that they come from."""
    fitted = [_as_titles(row, body, numeric) for row in above]
    merits = [
        (sum(title_role(title) is not None for title in titles), index)
        for index, titles in enumerate(fitted)
        if titles
    ]
    if not merits:
        return [""] * len(numeric), []
    main = max(merits)[1]
    titles, used = fitted[main] or [], [above[main]]
    # Merged cells and pandas spread titles over several rows.
    for index in (main - 1, main + 1, main - 2):
        is_whole = all(titles) and len(set(titles)) == len(titles)
        if 0 <= index < len(above) and not is_whole and not _is_caption(above[index]):
            if len(above[index]) == 1 and title_role(above[index][0]) not in KEY_ROLES:
                continue
            joined = _joined(titles, above[index], numeric, spreads=index < main)
            if len(set(joined) - {""}) > len(set(titles) - {""}):
                titles, used = joined, [*used, above[index]]
    return titles, used


def _as_titles(row: list[str], body: list[list[str]], numeric: list[bool]) -> list[str] | None:
    row = row[1:] if row[0] in {"#", "%"} and len(row) > len(numeric) else row
    if all(map(_UNIT.fullmatch, row)) or _is_caption(row):
        return None
    if len(row) == len(numeric) - 1:
        # R and pandas leave out the title of the row names.
        first = np.array([whole_number(each[0]) for each in body], dtype=float)
        has_row_names = is_counter(first, least=2) or not numeric[0]
        if has_row_names and title_role(row[0]) not in {"function", "problem"} and len(row) > 1:
            return ["", *row]
        if is_counter(first, least=2) and not numeric[1]:
            return ["", *row]
        if len(row) > 1 and is_counter(np.array([whole_number(each[-1]) for each in body], float)):
            return [*row, "index"]
    has_titles = len(row) == len(numeric) or sum(map(bool, row)) > 1
    if has_titles and (len(row) >= len(numeric) or any(title_role(t) in KEY_ROLES for t in row)):
        return row + [""] * (len(numeric) - len(row))
    return None


def _is_caption(row: list[str]) -> bool:
    sentences = [cell for cell in row if cell == "=" or parse_label(cell).is_sentence]
    is_split_at_spaces = any(cell.isalpha() or cell == "=" for cell in sentences)
    return is_split_at_spaces or (
        bool(sentences) and not any(title_role(cell) in KEY_ROLES for cell in row)
    )


def _joined(titles: list[str], other: list[str], numeric: list[bool], spreads: bool) -> list[str]:
    """Titles with those of another row. One in an upper row spreads over the blanks after it."""
    joined, extra = [], ""
    for column, title in enumerate(titles):
        own = other[column] if column < len(other) and not _UNIT.fullmatch(other[column]) else ""
        is_key = title_role(title or own) in KEY_ROLES or not (numeric[column:] or [True])[0]
        extra = own or (extra if spreads and not is_key else "")
        joined.append((title or extra) if is_key else stacked(extra, title))
        extra = "" if is_key else extra
    return joined


def _cut(table: Table, row: list[str], line: int) -> list[str]:
    """A row without the notes that stand beside the table."""
    width, sheet, source = len(table.titles), table.sheet, table.source
    beyond = [column for column in range(width, len(row)) if row[column]]
    is_apart = sheet.columns[beyond[0]] > sheet.columns[width - 1] + 1
    is_workbook = source.suffix == ".xlsx"
    # A separator inside a name would push a row's last cell out of the table.
    is_shifted = _numbers_and_words(row, table.numeric)[1] and not is_workbook
    if is_shifted or not (is_apart or not any(holds_number(row[column]) for column in beyond)):
        others = "under {} titles" if any(table.titles) else "where the other rows have {}"
        remedy = (
            "Give its column a title, or remove it."
            if is_workbook
            else "Quote the cells that hold the separator, or save the file with semicolons."
        )
        text = f"it has {len(row)} cells {others.format(width)}. {remedy}"
        raise cell_error(source, sheet, text, line, beyond[0])
    source.note("cells beside the table are notes")
    return row[:width]
