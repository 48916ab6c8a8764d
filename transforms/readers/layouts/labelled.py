"""Tables whose titles and key columns say what each number is.

A number's algorithm, problem, run, checkpoint and statistic may each come from its row or from its
column, so long and wide tables, and all between them, are one layout.
"""

from collections import Counter, defaultdict
from dataclasses import replace

from ..labels import parse_label
from ..results import Result
from .columns import Column, Columns, named
from .measurements import Measurements
from .rows import Place, Rows, label_year
from .series import RowOrder
from .surroundings import Surroundings
from .table import Table
from .table_runs import RunReader
from .table_statistics import SummaryReader

_YES_OR_NO = {"true", "false", "yes", "no"}


def read_labelled(table: Table, columns: Columns, rows: Rows, where: Surroundings) -> list[Result]:
    """The runs or the summaries in a table. Statistics beside runs are ignored."""
    if not rows.groups:
        return []
    _account_for_unused(table, columns, rows)
    columns = _best_as_runs(columns, rows, where)
    cells, order = Measurements.of(table, columns.results), RowOrder(table, columns, rows)
    runs = None
    if cells.deviations is None and _holds_runs(table, columns, rows, where):
        order.judge([cells.numbers[:, c.index] for c in columns.results if c.statistic is None])
        runs = RunReader(order, columns, cells, where)
    summaries, results = SummaryReader(order, cells, where), []
    for shared in _by_place(columns.results):
        first, plain = shared[0], [column for column in shared if column.statistic is None]
        for place, group in rows.groups.items():
            result = Result(table.source, "summary", *_merged(place, first, where))
            own = [row for row in group if rows.statistics[row] is None] if runs else []
            if runs and plain and own:
                result.layout = "long table" if first.function is None else "final errors"
                runs.fill(result, own, plain)
                if len(plain) < len(shared) or len(own) < len(group):
                    table.source.note("statistics beside the runs are ignored")
            else:
                result.layout = "wide table" if first.algorithm or first.function else "summary"
                summaries.fill(result, group, shared)
            results.append(result)
    return results


def _by_place(columns: list[Column]) -> list[list[Column]]:
    groups = defaultdict(list)
    for column in columns:
        groups[column.algorithm, column.function, column.dimension].append(column)
    return list(groups.values())


def _merged(place: Place, column: Column, where: Surroundings) -> Place:
    """A row's place with what a column adds."""
    place = place._replace(algorithm=column.algorithm or place.algorithm)
    if column.function is not None:
        label, suite = parse_label(column.title), where.suite
        if suite.functions and not suite.is_called(label_year(label) or suite.name):
            raise where.source.error(f"{column.title!r} is not in {suite.name}. Check --suite.")
        form = "1-29" if label.values("dated function") else "tagged"
        place = place._replace(function=column.function, form=form)
    return place._replace(dimension=column.dimension or place.dimension)


def _account_for_unused(table: Table, columns: Columns, rows: Rows) -> None:
    """Refuse a column that divides each problem's rows as algorithms or settings would."""
    for index in columns.unused:
        if _divides(table, index, rows):
            title = table.titles[index]
            raise table.source.error(
                f"its column {title!r} divides the rows of each problem, and its title is not "
                f"understood. Say what it holds, as in --column algorithm={title} or --column "
                f"checkpoint={title}, or give --column ignore={title}."
            )
    if titled := [index for index in columns.unused + columns.other if table.titles[index]]:
        table.source.note(f"nothing is taken from {named(table, titled)}")


def _divides(table: Table, index: int, rows: Rows) -> bool:
    """Whether every problem has the same few labels, equally often, and they number no runs."""
    cells, groups = table.column(index), list(rows.groups.values())
    first = Counter(cells[row] for row in groups[0])
    runs = len({rows.ids[row] for row in groups[0]}) if rows.ids else 0
    if len(first) in (1, runs) or {cell.casefold() for cell in first} <= _YES_OR_NO:
        return False
    if min(first.values()) == 1 and (table.numeric[index] or len(groups) == 1):
        return False
    counts = (Counter(cells[row] for row in group) for group in groups)
    return all(each.keys() == first.keys() and len(set(each.values())) == 1 for each in counts)


def _best_as_runs(columns: Columns, rows: Rows, where: Surroundings) -> Columns:
    """`best` is a run's own result where a row is a run, or a checkpoint of one."""
    statistics, keys = {column.statistic for column in columns.results}, columns.keys.keys()
    if "best" not in statistics or None in statistics or "runs" in keys:
        return columns
    best = [column for column in columns.results if column.statistic == "best"]
    is_repeated = any(len(group) > 1 for group in rows.groups.values())
    has_runs = rows.ids is not None or where.names_run
    if statistics == {"best"}:
        is_a_run = has_runs or is_repeated
    else:
        is_a_run = has_runs and is_repeated and bool(keys & {"checkpoint", "evaluations"})
    if is_a_run:
        return replace(columns, results=list(map(_as_run, best)))
    title = best[0].title
    if is_repeated and (has_runs or "checkpoint" in keys):
        raise where.source.error(
            "its statistics may be those of one run's population, or of many runs. Give --column "
            f"error={title} (or value={title}) for the first, or --column ignore={title}."
        )
    if statistics == {"best"}:
        where.source.note(
            f"{title!r} is the best of many runs; --column error={title} makes it one"
        )
    return columns


def _as_run(best: Column) -> Column:
    """A run's `best`, with no other word, is its objective value."""
    is_bare = not (best.measure or best.algorithm or best.function)
    return replace(best, statistic=None, measure="value" if is_bare else best.measure)


def _holds_runs(table: Table, columns: Columns, rows: Rows, where: Surroundings) -> bool:
    """Whether the cells that no statistic labels are runs, and not means."""
    keys, plain = columns.keys, [column for column in columns.results if column.statistic is None]
    most = max(sum(rows.statistics[row] is None for row in group) for group in rows.groups.values())
    if not plain or not most:
        return False
    if rows.ids is not None or plain[0].run is not None or where.names_run:
        return True
    if where.statistic in {"mean", "median", "std"} and (most == 1 or "checkpoint" in keys):
        return False
    if most > 1 or plain[0].step is not None:
        return True
    counts_runs = "runs" in keys and table.numbers(keys["runs"]).max() > 1
    if counts_runs or len(plain) < len(columns.results) or any(rows.statistics):
        return False
    return not (plain[0].algorithm or plain[0].dimension) and (
        plain[0].function is None or "algorithm" not in keys
    )
