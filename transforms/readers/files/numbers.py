"""Numbers in text cells: decimal marks, thousands separators and printed precision."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .sources import Source

NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)*\.?|[.,]\d+)(?:[eE][-+]?\d+)?"
_MARK = r"\s*\(?[-+=≈~*†‡]+\)?"
# A mean as papers print it: with its deviation, with a test's mark behind it, or with both.
MEAN_STD = re.compile(
    rf"({NUMBER})(?:\s*(?:±|\$?\\pm\$?|\+/?-|\()\s*({NUMBER})\)?(?:{_MARK})?|{_MARK})"
)
_SPELLED = re.compile(NUMBER)
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{decimal}]\d*)?")
    for mark, decimal in (",.", ".,")
}
_SPACED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[\u00a0\u202f'’]\d{3})+(?:[.,]\d*)?")
_SIGNIFICANT = re.compile(r" [-+]?0*(\d*)")
FULL_PRECISION = 16


def number(cell: str) -> float | None:
    """The cell's number, which may be infinite or NaN, or None if it holds no number."""
    try:
        return None if "_" in cell else float(cell)
    except ValueError:
        return None


def numbers_in_cell(cell: str) -> tuple[str, ...]:
    """The number, or the mean and deviation, that a cell holds with either decimal mark."""
    if _SPELLED.fullmatch(cell):
        return (cell,)
    return tuple(filter(None, pair.groups())) if (pair := MEAN_STD.fullmatch(cell)) else ()


def with_decimal_points(
    rows: list[list[str]], lines: list[int], source: "Source"
) -> list[list[str]]:
    """The rows with decimal points and without thousands separators. One mark holds throughout."""
    rows = [
        [re.sub(r"[^-+\d.,]", "", cell) if _SPACED.fullmatch(cell) else cell for cell in row]
        for row in rows
    ]
    spelled = [
        (text, line)
        for row, line in zip(rows, lines, strict=True)
        for cell in row
        if "," in cell or "." in cell
        for text in numbers_in_cell(cell)
    ]
    if source.options.decimal is None and not any("," in text for text, _ in spelled):
        return rows
    if _decimal_mark(spelled, source) == "comma":
        source.note("commas are decimal marks")
        table = str.maketrans(",", ".", ".")
    else:
        table = str.maketrans("", "", ",")
    return [[c.translate(table) if numbers_in_cell(c) else c for c in row] for row in rows]


def _decimal_mark(spelled: list[tuple[str, int]], source: "Source") -> str:
    def against(grouping: str) -> tuple[str, int] | None:
        """The first number in which `grouping` cannot be the thousands separator."""
        fits = _GROUPED[grouping].fullmatch
        return next((s for s in spelled if grouping in s[0] and not fits(s[0])), None)

    faults = {"point": against(","), "comma": against(".")}
    allowed = [source.options.decimal] if source.options.decimal else list(faults)
    fitting = [mark for mark in allowed if faults[mark] is None]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        text, line = next(s for s in spelled if "," in s[0])
        raise source.error(
            f"the comma in {text} may mark decimals or thousands. "
            "Say which with --decimal comma or --decimal point.",
            line,
        )
    text, line = max((f for mark in allowed if (f := faults[mark])), key=lambda fault: fault[1])
    raise source.error(f"{text} has another decimal mark than the rest. Use one throughout.", line)


def printed_digits(cells: Iterable[str]) -> int:
    """The most significant digits that any of the numbers is printed with; 0 if all are zero."""
    return max(map(len, _SIGNIFICANT.findall(f" {' '.join(cells)}".replace(".", ""))), default=0)
