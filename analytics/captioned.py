"""Tables with a caption and footnotes, as text and as files."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

import polars as pl

from ..transforms.errors import InputError
from .tables import cell_text, escape_latex, escape_markdown, render

RECONSTRUCTION_NOTE = "† Our reconstruction from an incomplete description, not its authors' code."

_FORMATS = {".tex": "latex", ".md": "markdown", ".csv": "csv", ".xlsx": "xlsx"}
_LATEX_TABLE = r"""% Needs \usepackage{{graphicx}}.
\begin{{table*}}
\centering
\caption{{{caption}}}
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
{tabular}}}
{footnotes}\end{{table*}}
"""


@dataclass(frozen=True)
class CaptionedTable:
    """A table for people to read.

    Attributes:
        name: A short name of letters, digits and underscores, for its file or sheet.
        caption: What it shows.
        rows: Its cells. The first column is text.
        remarks: What a reader must know to use it.
        scientific: Print reals as CEC papers do, not with six plain digits.
        bold: The row and column of each cell that a paper and a workbook print in bold.
    """

    name: str
    caption: str
    rows: pl.DataFrame
    remarks: Sequence[str] = ()
    scientific: bool = True
    bold: frozenset[tuple[int, int]] = frozenset()

    @property
    def footnotes(self) -> list[str]:
        """The remarks, and the dagger's meaning if one appears anywhere."""
        return with_footnote(self.remarks, self.caption + self.rows.write_json())


def with_footnote(lines: Sequence[str], above: str = "") -> list[str]:
    """The lines, then the dagger's meaning if they or the text above them have one."""
    return [*lines, RECONSTRUCTION_NOTE] if "†" in above + "".join(lines) else list(lines)


def scientific(value: float | None) -> str:
    """Print a number with four significant digits, as CEC papers do."""
    return "n/a" if value is None else f"{value:.3e}"


def fixed(numbers: pl.Series, places: int) -> pl.Series:
    """Keep a number a number, but one that every format prints with these decimal places."""
    return numbers.round(places).cast(pl.Decimal(scale=places))


def printed_rows(table: CaptionedTable) -> pl.DataFrame:
    """The rows, with reals as text if they are to be scientific."""
    return pl.DataFrame(
        [
            pl.Series(column.name, map(scientific, column), pl.String)
            if table.scientific and column.dtype.is_float()
            else column
            for column in table.rows
        ]
    )


def as_text(table: CaptionedTable, format: str) -> str:
    """Render a table in a format of `render`, or as HTML.

    CSV and JSON keep every digit and hold only rows, and the dagger's footnote as a last one.
    """
    if format in ("csv", "json"):
        last = with_footnote([], table.rows.write_json())
        footnote = pl.DataFrame({table.rows.columns[0]: last}, schema_overrides=table.rows.schema)
        return render(pl.concat([table.rows, footnote], how="diagonal"), format)
    printed = printed_rows(table)
    if format == "html":
        return _html(table, printed)
    body = render(printed, format)
    if format == "latex":
        notes = "".join(rf"\par{{\footnotesize {escape_latex(n)}}}" "\n" for n in table.footnotes)
        caption = escape_latex(table.caption)
        return _LATEX_TABLE.format(caption=caption, tabular=body.rstrip(), footnotes=notes)
    if format == "markdown":
        notes = "".join(f"\n{escape_markdown(note)}\n" for note in table.footnotes)
        return f"**{escape_markdown(table.caption)}**\n\n{body}{notes}"
    return f"{table.caption}\n{body}" + "".join(f"{note}\n" for note in table.footnotes)


def _html(table: CaptionedTable, printed: pl.DataFrame) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell_text(c))}</{tag}>" for c in cells) + "</tr>"

    rows = row("th", printed.columns) + "".join(row("td", cells) for cells in printed.iter_rows())
    notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in table.footnotes)
    return f"<p><b>{escape(table.caption)}</b></p><table>{rows}</table>{notes}"


def file_format(path: Path) -> str:
    """The format that a file's ending asks for."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"The format of {path} is unknown. End its name in {', '.join(_FORMATS)}.")
    return _FORMATS[path.suffix.lower()]
