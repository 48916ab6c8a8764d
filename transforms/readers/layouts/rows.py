"""What the key columns of a table say of each row: whose it is, and on which problem."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ..files.numbers import number
from ..labels import Label, is_total_label, parse_label, tidy, whole_number
from .columns import Columns
from .surroundings import Surroundings
from .table import Table
from .titles import beside_statistics, is_statistic_label, statistic_of

_KEY = re.compile(r"(?P<suite>.+)_f(?P<f>\d{1,9})_d(?P<d>\d{1,9})(?:_(?P<variant>[01]{3}))?", re.I)
_PLACING = ("algorithm", "function", "dimension", "variant", "suite")


class Place(NamedTuple):
    """The first fields of a `Result`. What a row does not say is None."""

    algorithm: str | None
    function: int | str | None
    dimension: int | None
    variant: str | None
    form: str


@dataclass(frozen=True)
class Rows:
    """The rows of a table, grouped.

    Attributes:
        groups: The rows of each place.
        statistics: Each row's statistic, if it has one.
        ids: For each row, a key that its run sorts by; None if no column tells runs apart.
    """

    groups: dict[Place, list[int]]
    statistics: list[str | None]
    ids: list[tuple] | None


def without_totals(table: Table, columns: Columns) -> Table:
    """Drop the rows that sum up the others, such as `Mean rank` under the functions."""
    keys = columns.keys
    watched = {0, keys.get("function", 0), keys.get("problem", 0)}
    watched -= {keys.get("algorithm"), keys.get("statistic"), keys.get("run")}
    totals = set()
    for cells in map(table.column, watched):
        found = set(filter(_is_total, set(cells)))
        totals |= {row for row, cell in enumerate(cells) if cell in found}
    if table.rows[-1][0].casefold() in {"total", "totals"}:
        totals.add(len(table.rows) - 1)
    labels = table.column(keys.get("statistic", keys.get("run", 0)))
    others = beside_statistics(labels)
    others |= set(filter(_is_other_measure, set(labels))) if "statistic" in keys else set()
    for row in (row for row, cell in enumerate(labels) if cell in others):
        totals.add(row)
        _hand_down(table.rows[row : row + 2], keys.get("statistic", 0))
    totals |= {
        row for row, section in enumerate(_sections(table)) if section and section.values("other")
    }
    if totals:
        table.source.note("rows of totals, ranks or times are ignored")
    return table.without(totals) if totals else table


def _hand_down(rows: list[list[str]], width: int) -> None:
    """Give the merged labels of a row that is dropped to the row below it."""
    for column in range(min(width, len(rows[-1]))):
        rows[-1][column] = rows[-1][column] or rows[0][column]


def _is_total(cell: str) -> bool:
    return cell[:1] not in "0123456789" and (is_total_label(cell) or is_statistic_label(cell))


def _is_other_measure(cell: str) -> bool:
    return bool(parse_label(cell).values("other")) or (
        is_total_label(cell) and not is_statistic_label(cell)
    )


def read_rows(table: Table, columns: Columns, where: Surroundings) -> Rows:
    """Group the rows by their place. Rows of another suite are left out."""
    keys = columns.keys
    roles = {role: keys.get(role) for role in _PLACING}
    roles["function"] = keys.get("function", keys.get("problem"))
    may_merge = len(keys) > 1 or "function" not in keys
    cells = [_key_cells(table, role, index, may_merge) for role, index in roles.items()]
    sections = _sections(table)
    if (
        "algorithm" not in keys
        and not columns.results[0].algorithm
        and all(s and not s.is_sentence and s.name for s in sections)
    ):
        cells[0] = [(section and section.proper_name) or "" for section in sections]
    by_cells = defaultdict(list)
    for row, key in enumerate(zip(*cells, sections, strict=True)):
        by_cells[key].append(row)
    spelling = {tidy(name).casefold(): tidy(name) for name in sorted(set(cells[0]))}
    groups = defaultdict(list)
    for (algorithm, function, size, variant, suite, section), rows in by_cells.items():
        name = spelling[tidy(algorithm).casefold()] or None
        if place := _place(
            name, function, size, variant, suite, section, table, rows[0], roles, where
        ):
            groups[place] = sorted(groups[place] + rows)
    in_captions = (None if columns.results[0].statistic else s and s.statistic for s in sections)
    statistics = [
        own or said for own, said in zip(_statistics(table, keys), in_captions, strict=True)
    ]
    return Rows(groups, statistics, _run_ids(table, keys))


def _key_cells(table: Table, role: str, index: int | None, may_merge: bool = True) -> list[str]:
    """A key column's cells. Merged cells, which repeat no label, are filled in.

    Args:
        may_merge: Whether another column tells apart the rows of one label.
    """
    if index is None:
        return [""] * len(table.rows)
    cells = table.column(index)
    if "" not in cells or role in {"variant", "suite"}:
        return cells
    if not (may_merge and cells[0]) or any(
        above == below != "" for above, below in pairwise(cells)
    ):
        raise table.error(f"the {role} is empty. Fill it in.", cells.index(""), index)
    table.source.note(f"an empty {role} repeats the one above it")
    for row in range(1, len(cells)):
        cells[row] = cells[row] or cells[row - 1]
    return cells


def _sections(table: Table) -> list[Label | None]:
    """Each row's caption, where captions such as `D = 30`, `Std` or `Kite` divide the table."""
    labels = {row: parse_label(text) for row, text in table.captions.items()}
    # Without a first caption, words within a table are remarks.
    labels = {row: s for row, s in labels.items() if 0 in labels or s.dimension or s.function}
    if not any(0 < row < len(table.rows) for row in labels):
        return [None] * len(table.rows)
    sections: list[Label | None] = [None]
    for row in range(len(table.rows)):
        sections.append(labels.get(row, sections[-1]))
    return sections[1:]


def _place(
    algorithm: str | None,
    function: str,
    size: str,
    variant: str,
    suite: str,
    section: Label | None,
    table: Table,
    row: int,
    roles: dict[str, int | None],
    where: Surroundings,
) -> Place | None:
    form, label = "tagged", parse_label(function)
    if key := _KEY.fullmatch(function):
        suite, function, size, form = key["suite"], key["f"], key["d"], "key"
        variant = key["variant"] or ""
    elif where.suite.functions and (year := label_year(label)):
        suite, form = year, "1-29" if label.values("dated function") else form
    if suite and not where.suite.is_called(suite):
        table.source.note(f"rows of the suite {suite} are left out")
        return None
    dimension = _dimension(size) if size else label.dimension or (section and section.dimension)
    if size and not dimension:
        raise table.error(
            f"{size[:40]!r} is not a dimension. Correct it.", row, roles["dimension"] or 0
        )
    number = (
        _function(function, bool(where.suite.functions))
        if function
        else section and section.function
    )
    if function and number is None and where.suite.functions:
        raise table.error(
            f"{function[:40]!r} is not a function number of {where.suite.name}. Correct it, or "
            "give --suite a name of your own.",
            row,
            roles["function"] or 0,
        )
    # Spreadsheets drop the leading zeros of a variant such as 011.
    variant = variant.zfill(3) if variant.isdigit() else variant
    named = function.casefold() or None if number is None else number
    return Place(algorithm, named, dimension or None, variant or None, form)


def label_year(label: Label) -> str | None:
    """The suite in a function's label, such as `F12017` or `CEC17 F1`."""
    for token in label.tokens:
        if token.kind in {"suite", "dated function"}:
            return f"cec20{label.text[token.end - 2 : token.end]}"
    return None


def _function(cell: str, is_known_suite: bool) -> int | None:
    """A function's number. In a suite of one's own, `F1 shifted` is a name."""
    label = parse_label(cell)
    is_bare = all(token.kind in {"function", "dimension"} for token in label.tokens)
    if (is_known_suite or is_bare) and len(label.values("function", "dated function")) == 1:
        return label.function
    return whole_number(cell)


def _dimension(cell: str) -> int | None:
    label = parse_label(cell)
    return label.dimension if len(label.tokens) == 1 and label.dimension else whole_number(cell)


def _statistics(table: Table, keys: dict[str, int]) -> list[str | None]:
    """The statistics that label rows, in a column of their own or under the runs."""
    index = keys.get("statistic", keys.get("run"))
    if index is None:
        return [None] * len(table.rows)
    cells = table.column(index)
    known = {cell: statistic_of(cell) for cell in set(cells) if is_statistic_label(cell)}
    if "statistic" in keys and len(others := sorted(set(cells) - set(known))) > 1:
        raise table.error(
            f"{others[0]!r} and {others[1]!r} are not statistics. Keep the rows of one of them.",
            cells.index(others[1]),
            index,
        )
    return [known.get(cell) for cell in cells]


def _run_ids(table: Table, keys: dict[str, int]) -> list[tuple] | None:
    present = [
        _key_cells(table, role, keys[role]) if role == "run" else table.column(keys[role])
        for role in ("instance", "run", "seed")
        if role in keys
    ]
    order = {
        # Text such as `run10` sorts after `run9` when the shorter comes first.
        cell: (1, len(cell), cell.lower()) if (plain := number(cell)) is None else (0, plain, "")
        for column in present
        for cell in set(column)
    }
    return [tuple(map(order.get, row)) for row in zip(*present, strict=True)] if present else None
