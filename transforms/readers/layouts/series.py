"""Which rows of a table are runs, and which are the checkpoints of one run."""

import re
from collections import defaultdict
from itertools import pairwise

import numpy as np

from ..checks import SOLVED
from .columns import Columns
from .rows import Rows
from .table import Table
from .trend import Trend

_LAST_NUMBER = re.compile(r"(\d[\d.]*(?:e[-+]?\d+)?)\D*$", re.I)


def in_label(cell: str) -> str:
    """The last number in a label such as `FEs = 1000` or `10%`."""
    found = _LAST_NUMBER.search(cell)
    return found[1] if found else cell


def _step_role(table: Table, keys: dict[str, int]) -> str | None:
    """Evaluations order the rows, unless they count one generation's only."""
    roles = [role for role in ("evaluations", "checkpoint") if role in keys]
    if len(roles) == 2 and all(table.numeric[keys[role]] for role in roles):
        spent, steps = (np.diff(table.numbers(keys[role])) for role in roles)
        return "checkpoint" if (spent[steps > 0] <= 0).any() else "evaluations"
    return next(iter(roles), None)


class RowOrder:
    """Sorts a table's rows into runs, by evidence from all of the table.

    Attributes:
        role: `evaluations` or `checkpoint`, if a column gives each row's step.
        steps: That column's numbers, and `order` the same with zero for those that are absent.
        follows_steps: Whether the rows are checkpoints, though no column numbers the runs.
    """

    def __init__(self, table: Table, columns: Columns, rows: Rows) -> None:
        self.table, self.rows = table, rows
        self.role = _step_role(table, columns.keys)
        self.index = columns.keys.get(self.role or "", 0)
        self.steps = None
        if self.role and columns.results[0].step is None:
            cells = table.column(self.index)
            cells = cells if table.numeric[self.index] else list(map(in_label, cells))
            self.steps = table.numbers(self.index, cells)
        known = np.zeros(len(table.rows)) if self.steps is None else np.nan_to_num(self.steps)
        self.order: list[float] = known.tolist()
        self.rows_per_run = table.source.options.checkpoints
        are_runs = columns.results[0].run is not None
        self.is_one_run = are_runs and rows.ids is None and self.steps is None
        self.follows_steps = False

    def judge(self, numbers: list[np.ndarray]) -> None:
        """Decide what the rows are, from the columns of results, unless labels or options say.

        Raises:
            InputError: If they may be runs as well as checkpoints.
        """
        if self.rows.ids is not None or self.table.source.options.runs_in == "rows":
            return
        if self.steps is not None:
            self.follows_steps = self._follow_steps(numbers)
        elif not self.rows_per_run:
            self._check_trend(numbers)

    def runs(self, rows: list[int]) -> list[list[int]]:
        """The rows of each run, in the order of its checkpoints."""
        note = self.table.source.note
        if self.rows.ids is not None:
            return self._by_id(rows, self.rows.ids)
        if self.follows_steps:
            note("rows are checkpoints, and a run starts where they start again")
            return self._by_step(rows)
        if self.is_one_run:
            return [rows]
        if self.rows_per_run and self.steps is None:
            return self._in_turns(rows, self.rows_per_run)
        note("no column numbers the runs, so each row is a run")
        return [[row] for row in rows]

    def refuse_rises(self, run: np.ndarray, row: np.ndarray, numbers: np.ndarray) -> None:
        """Rows of one run that get worse are more likely runs that nothing tells apart."""
        with np.errstate(invalid="ignore"):
            rises = np.flatnonzero((np.diff(numbers) > SOLVED) & (np.diff(run) == 0))
        if len(rises) and self.rows_per_run is None and self.rows.ids is not None:
            raise self.table.error(
                f"it has the run of line {self.table.lines[row[rises[0]]]}, later and worse. Name "
                "the column that tells the two apart with --column ROLE=TITLE, or give "
                "--checkpoints N if they are checkpoints of one run.",
                int(row[rises[0] + 1]),
                self.index,
            )

    def _follow_steps(self, numbers: list[np.ndarray]) -> bool:
        """Whether errors fall as the steps grow. Otherwise a step is what a whole run spent."""
        runs = [run for rows in self.rows.groups.values() for run in self._by_step(rows)]
        changes = np.concatenate(
            [np.diff(column[run]) for column in numbers for run in runs] + [[]]
        )
        trend = Trend(int((changes < 0).sum()), int((changes > 0).sum()))
        shortest, is_titled = min(map(len, runs)), self.role == "checkpoint"
        if self.rows_per_run or (is_titled and not trend.rises):
            return True
        if (
            not trend.falls
            or trend.is_scatter
            or (trend.rises and not trend.is_progress and (shortest == 1 or not is_titled))
        ):
            return False
        if not trend.rises and (shortest > 2 or (shortest == 2 and len(runs) > 1)):
            return True
        raise self.table.source.error(
            f"no column numbers its runs, and {self.table.titles[self.index]!r} may order the "
            "checkpoints of a run or say what each run spent. Give --checkpoints N for the first, "
            "or --runs-in rows for the second."
        )

    def _check_trend(self, numbers: list[np.ndarray]) -> None:
        groups = self.rows.groups.values()
        trend = Trend.of(column[rows] for column in numbers for rows in groups)
        if self.is_one_run and trend.is_scatter:
            raise self.table.source.error(
                "its columns are runs, but its rows neither name their problems nor fall as "
                "checkpoints do. Add a column of functions, or give --checkpoints N."
            )
        if not self.is_one_run and trend.is_progress:
            raise self.table.source.error(
                "its numbers fall from row to row, so the rows may be checkpoints or sorted runs. "
                "Give --checkpoints N, the rows of one run, or --runs-in rows."
            )

    def _by_id(self, rows: list[int], ids: list[tuple]) -> list[list[int]]:
        runs: dict[tuple, dict[float, int]] = defaultdict(dict)
        for count, row in enumerate(rows):
            step = count if self.steps is None and self.rows_per_run else self.order[row]
            earlier = runs[ids[row]].setdefault(step, row)
            if earlier == row:
                continue
            if self.table.rows[earlier] != self.table.rows[row]:
                raise self.table.error(
                    f"it gives other numbers for the run of line {self.table.lines[earlier]}. "
                    "Remove one of the two, name the column that tells them apart with --column "
                    "ROLE=TITLE, or give --checkpoints N if they are checkpoints of one run.",
                    row,
                    0,
                )
            self.table.source.note("rows that repeat another count once")
        return [[run[step] for step in sorted(run)] for _, run in sorted(runs.items())]

    def _by_step(self, rows: list[int]) -> list[list[int]]:
        """Runs follow one another, or else each checkpoint lists all runs before the next."""
        steps = [self.order[row] for row in rows]
        by_step = defaultdict(list)
        for row, step in zip(rows, steps, strict=True):
            by_step[step].append(row)
        if len(set(map(len, by_step.values()))) == 1:
            return [
                list(run) for run in zip(*(by_step[step] for step in sorted(by_step)), strict=True)
            ]
        starts = [0, *(i + 1 for i, (a, b) in enumerate(pairwise(steps)) if b <= a), len(rows)]
        return [rows[start:stop] for start, stop in pairwise(starts)]

    def _in_turns(self, rows: list[int], count: int) -> list[list[int]]:
        if len(rows) % count:
            raise self.table.error(
                f"its {len(rows)} rows on one problem are not whole runs of {count} checkpoints.",
                rows[-1],
                0,
            )
        return [rows[start : start + count] for start in range(0, len(rows), count)]
