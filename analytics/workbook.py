"""Captioned tables as an Excel workbook in which text is never a formula."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from .captioned import CaptionedTable

_LONGEST_TITLE = 31
_NUMBER_WIDTH = 12


def write_workbook(tables: Sequence[CaptionedTable], path: Path) -> None:
    """Write a sheet per table: its header and rows, then its caption and footnotes."""
    workbook = Workbook(write_only=True)
    for table in tables:
        sheet = workbook.create_sheet(table.name[:_LONGEST_TITLE])
        sheet.freeze_panes = "B2"
        for number, column in enumerate(table.rows, start=1):
            widths = [len(text) for text in (column.name, *column) if isinstance(text, str)]
            width = max(_NUMBER_WIDTH, *widths) + 2
            sheet.column_dimensions[get_column_letter(number)].width = width
        below = [[], *([text] for text in (table.caption, *table.footnotes))]
        for number, row in enumerate((table.rows.columns, *table.rows.iter_rows(), *below), -1):
            cells = [_cell(sheet, value) for value in row]
            for cell in (cell for at, cell in enumerate(cells) if (number, at) in table.bold):
                cell.font = Font(bold=True)
            sheet.append(cells)
    workbook.save(path)


def _cell(sheet: Any, value: Any) -> Cell:
    if isinstance(value, float) and not math.isfinite(value):
        value = str(value)
    if not isinstance(value, str):
        return WriteOnlyCell(sheet, value)
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
    # openpyxl takes text that starts with = for a formula, and #N/A for an error.
    cell.data_type = "s"
    return cell
