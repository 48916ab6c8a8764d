"""Text, tables and figures as LaTeX that pdflatex compiles, whatever the names hold."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from ..captioned import CaptionedTable, printed_rows
from ..tables import cell_text, escape_latex

# What fits across two columns and down a page, in \scriptsize.
_CHARACTERS, _ROWS, _LONGEST_TITLE = 142, 56, 24
_ACCENTS = {
    chr(code) for code in (*range(0x300, 0x305), 0x306, 0x307, 0x308, 0x30A, 0x30B, 0x30C, 0x327)
}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "phi chi psi omega"
)
_TABLE = r"""% Needs \usepackage{{booktabs,graphicx}}.
\begin{{table*}}[tp]
\centering\scriptsize\setlength{{\tabcolsep}}{{4pt}}
\caption{{{caption}}}
\label{{tab:{name}}}
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
\begin{{tabular}}{{{columns}}}
\toprule
{header}
\midrule
{rows}
\bottomrule
\end{{tabular}}}}
{notes}\end{{table*}}
"""
_FIGURE = r"""% Needs \usepackage{{graphicx}}.
\begin{{{environment}}}[tp]
\centering
\includegraphics[width=\linewidth,height=0.85\textheight,keepaspectratio]{{{file}}}
\caption{{{caption}}}
\label{{fig:{name}}}
\end{{{environment}}}
"""


def text(words: str) -> str:
    """Escape a text. A character that pdflatex has no glyph for is written as its code point."""
    return "".join(map(_printable, escape_latex(words)))


def _printable(character: str) -> str:
    base, *marks = unicodedata.normalize("NFD", character)
    is_accented = base.isascii() and ord(character) < 0x180 and set(marks) <= _ACCENTS
    if (is_accented and character.isprintable()) or character in "ßøØłŁæÆœŒ–—’“”×":
        return character
    name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "").lower()
    letter = name.removeprefix("greek small letter ").replace("lamda", "lambda")
    return f"$\\{letter}$" if letter in _GREEK.split() else f"(U+{ord(character):04X})"


def table(whole: CaptionedTable, repeated: int = 1) -> str:
    """A table as one or more floats, none wider or longer than a page.

    Args:
        repeated: How many of the first columns stand in each part.
    """
    header, cells = (
        whole.rows.columns,
        [[*map(cell_text, row)] for row in printed_rows(whole).rows()],
    )
    widths = [
        max(min(len(title), _LONGEST_TITLE), *(len(row[at]) for row in cells), 0)
        for at, title in enumerate(header)
    ]
    parts = [
        (columns, rows)
        for columns in _column_groups(widths, repeated)
        for rows in _even_ranges(len(cells), _ROWS)
    ]
    floats = []
    for number, (columns, rows) in enumerate(parts, 1):
        lines = [_line([_cell(cells[r][c], (r, c) in whole.bold) for c in columns]) for r in rows]
        part = f" (part {number} of {len(parts)})" if len(parts) > 1 else ""
        notes = " ".join(map(text, whole.footnotes))
        floats.append(
            _TABLE.format(
                caption=text(whole.caption + part),
                name=whole.name + f"_{number}" * (number > 1),
                columns="".join("r" if whole.rows.dtypes[c].is_numeric() else "l" for c in columns),
                header=_line([_title(header[c]) for c in columns]),
                rows="\n".join(lines),
                notes=rf"\par\smallskip\parbox{{\linewidth}}{{{notes}}}" "\n" if notes else "",
            )
        )
    return "\n".join(floats)


def figure(name: str, file: str, caption: str, columns: int) -> str:
    environment = "figure*" if columns == 2 else "figure"
    return _FIGURE.format(environment=environment, file=file, caption=text(caption), name=name)


def _column_groups(widths: Sequence[int], repeated: int) -> Iterator[list[int]]:
    fixed = list(range(min(repeated, len(widths))))
    group = fixed
    for column in range(len(fixed), len(widths)):
        if group != fixed and sum(widths[at] + 2 for at in [*group, column]) > _CHARACTERS:
            yield group
            group = fixed
        group = [*group, column]
    yield group


def _even_ranges(count: int, most: int) -> list[range]:
    size = -(-count // max(1, -(-count // most))) or 1
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


def _line(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(words: str, is_bold: bool) -> str:
    return rf"\textbf{{{text(words)}}}" if is_bold else text(words)


def _title(title: str) -> str:
    """A long title is broken into lines."""
    lines = re.findall(f".{{1,{_LONGEST_TITLE}}}", title, re.S)
    return (
        text(title) if len(lines) < 2 else r"\shortstack[l]{" + r"\\{}".join(map(text, lines)) + "}"
    )
