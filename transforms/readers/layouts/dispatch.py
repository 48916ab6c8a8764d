"""Read each sheet of a file, and decide whether a fault skips the file or fails the ingest."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ..conventions import Conventions
from ..files.numbers import number
from ..files.sheets import Sheet, read_sheets
from ..files.sources import GRID_SUFFIXES, Source
from ..labels import parse_label
from ..results import Result
from .blocks import are_counts
from .grids import NotResultsError, read_table
from .logs import read_info, read_ioh
from .surroundings import Surroundings
from .table import Table, find_table, holds_number
from .titles import title_role

LOG_READERS = {".json": read_ioh, ".info": read_info}
# Unlike a .txt file, these are never notes, so one that cannot be opened fails the ingest.
_TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".mat"}


def read_source(source: Source, suite: Conventions, sources: Mapping[str, Source]) -> list[Result]:
    """The results in one file. If there are none, `source.skipped` says why.

    Raises:
        InputError: If the file is named like a result, or is laid out like one, and is faulty.
    """
    if source.suffix in LOG_READERS:
        results = LOG_READERS[source.suffix](source, suite, sources)
    else:
        results = _read_grid(Surroundings(source, suite)) if source.suffix in GRID_SUFFIXES else []
    if not results and not source.skipped:
        others = [note for note in source.notes if note.startswith("rows of the suite")]
        source.skipped = (
            f"{others[0]}; --suite would load them" if others else "it holds no results"
        )
        source.is_doubtful = bool(others)
    return results


def _read_grid(where: Surroundings) -> list[Result]:
    source = where.source
    is_promised = where.names_problem and not where.names_other_measure
    try:
        sheets = read_sheets(source)
    except InputError as error:
        if is_promised or source.suffix in _TABLE_SUFFIXES:
            raise
        source.skipped = _cause(error, source)
        return []
    if is_promised and not sheets:
        raise source.error("it is empty. Copy it again, or leave it out with --exclude.", 1)
    results, faults = _read_sheets(sheets, where)
    if results:
        for sheet, fault in faults:
            source.note(f"the sheet {sheet.name} is left out ({_cause(fault, source)})")
        return results
    if not faults:
        return []
    sheet, fault = max(faults, key=lambda failed: sum(map(len, failed[0].rows)))
    if is_promised:
        raise (
            fault
            if isinstance(fault, InputError)
            else source.error(
                f"it is named like a result, but {fault}. Correct it, or give --exclude.",
                sheet.lines[0],
            )
        )
    source.skipped = _cause(fault, source)
    has_functions = sum(parse_label(row[0]).function is not None for row in sheet.rows[:9]) > 1
    looks_like_results = has_functions or _share_of_numbers(sheet) > 0.5
    source.is_doubtful = looks_like_results and "ranks" not in source.skipped
    return []


def _cause(fault: Exception, source: Source) -> str:
    return str(fault).removeprefix(source.label).lstrip(",: ").removesuffix(".")


def _share_of_numbers(sheet: Sheet) -> float:
    cells = [cell for row in sheet.rows[-50:] for cell in row if cell]
    return sum(map(holds_number, cells)) / len(cells)


def _read_sheets(
    sheets: list[Sheet], where: Surroundings
) -> tuple[list[Result], list[tuple[Sheet, Exception]]]:
    """The results of all sheets, and why the other sheets give none."""
    results, faults = [], []
    counts = sheets.pop() if _is_fe_term_sheet(sheets) else None
    for sheet, own in zip(sheets, _surroundings(sheets, where), strict=True):
        try:
            table = _table(sheet, where.source)
            read = read_table(table, own, counts is not None)
        except (NotResultsError, InputError) as fault:
            if isinstance(fault, InputError) and _is_evidently_results(sheet, own, len(sheets)):
                raise
            faults.append((sheet, fault))
            continue
        for result in read:
            result.function = own.position if result.function is None else result.function
            result.sheet, result.caption = sheet.name, table.captions.get(0, "")
        results += [_as_statistic(result, own) for result in read]
    if counts and results and all(result.layout == "final errors" for result in results):
        _add_fe_term(results, counts, where)
    elif counts:
        faults.append(
            (counts, NotResultsError("it holds whole numbers, such as evaluation counts"))
        )
    return results, faults


def _table(sheet: Sheet, source: Source) -> Table:
    if table := find_table(sheet, source):
        return table
    is_header = sum(title_role(title) is not None for title in sheet.rows[-1]) > 1
    raise NotResultsError(
        "it has a header and no rows" if is_header else "it holds no table of numbers"
    )


def _is_evidently_results(sheet: Sheet, where: Surroundings, sheets: int) -> bool:
    """Whether a fault in a sheet fails the ingest, since the sheet is not a note or a parameter."""
    if where.source.options.layout or where.position or where.labels[0].function is not None:
        return True
    for row in sheet.rows[:4]:
        roles = [title_role(title) for title in row]
        functions = sum(parse_label(title).function is not None for title in row)
        is_header = bool({"function", "problem"} & set(roles)) and (
            any(roles[:2]) or "numbers" in roles
        )
        fits = 2 * sum(len(other) <= len(row) + 1 for other in sheet.rows) > len(sheet.rows)
        if (
            (is_header or functions > max(1, len(row) / 2))
            and fits
            and _share_of_numbers(sheet) > 0.2
        ):
            return not where.names_other_measure or "numbers" in roles
    if where.names_function:
        return sheets == 1 and not where.names_other_measure
    return bool(where.dimensions & set(where.suite.dimensions)) and _share_of_numbers(sheet) > 0.98


def _surroundings(sheets: list[Sheet], where: Surroundings) -> list[Surroundings]:
    """Each sheet's own. Numbered sheets are the functions, if there is one for each."""
    own = [replace(where, sheet=sheet.name) if sheet.name else where for sheet in sheets]
    if len(sheets) < 2 or where.source.suffix != ".xlsx" or where.names_function:
        return own
    if all(sheet.name.isdecimal() for sheet in sheets):
        numbers = [int(sheet.name) for sheet in sheets]
        if set(numbers) <= set(where.suite.dimensions):
            return [replace(where, sheet=f"D{number}") for number in numbers]
    elif any(parse_label(sheet.name).values("plain") != [""] for sheet in sheets):
        return own
    elif where.suite.covers(len(sheets)):
        numbers = [int("".join(filter(str.isdigit, sheet.name)) or 0) for sheet in sheets]
    else:
        return own
    where.source.note("the sheets' numbers are the functions")
    return [replace(each, position=number) for each, number in zip(own, numbers, strict=True)]


def _as_statistic(result: Result, where: Surroundings) -> Result:
    """A single series in a file that is named after a statistic is that statistic, not a run."""
    if result.runs is None or len(result.runs.finals) > 1 or result.runs.ids or where.names_run:
        return result
    statistic = next(filter(None, (label.statistic for label in where.closing_words)), "best")
    if statistic == "best":
        return result
    where.source.note(f"its numbers are the {statistic}, as its name says")
    statistics = {statistic: float(result.runs.finals[0])}
    are_values = not result.runs.are_errors
    return replace(
        result, layout="summary", runs=None, statistics=statistics, are_values=are_values
    )


def _is_fe_term_sheet(sheets: list[Sheet]) -> bool:
    """Whether a second sheet has the first one's shape and whole numbers, as in CEC 2022."""
    if len(sheets) != 2 or [*map(len, sheets[0].rows)] != [*map(len, sheets[1].rows)]:
        return False
    name = parse_label(sheets[1].name)
    if (
        name.name
        or name.statistic
        or name.measure
        or not all(t.kind in {"plain", "key"} for t in name.tokens)
    ):
        return False
    numbers = [n for row in sheets[1].rows for cell in row if (n := number(cell)) is not None]
    return are_counts(np.array(numbers))


def _add_fe_term(results: list[Result], sheet: Sheet, where: Surroundings) -> None:
    where.source.note("the second sheet is FEterm")
    counts = read_table(_table(sheet, where.source), where, has_fe_term=True)
    for result, count in zip(results, counts, strict=True):
        assert result.runs
        assert count.runs
        result.runs.fe_term, result.runs.official = count.runs.finals, True
