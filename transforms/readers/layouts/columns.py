"""Account for every column: it tells rows apart, holds results, or stands beside them."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter

import numpy as np

from ...errors import InputError
from ...wording import listing
from ..files.numbers import number
from ..labels import is_total_label, parse_label, whole_number
from ..options import pairs
from ..vocabulary import KEYS, MEASURES, STATISTIC_WORDS
from .surroundings import Surroundings
from .table import Table, is_counter
from .titles import ROLES, STACK, cells_role, is_series, plain_title, respelled, title_role
from .trend import Trend

_ANONYMOUS = re.compile(r"(?:v|var|x|c|col|column|field|unnamed)?[\W_]*\d+", re.I)
_INDEX = re.compile(r"(unnamed\W*0|index|idx|id|#|row)?", re.I)
_OPTIMUM = re.compile(r"f\W?(min|opt)|f\W*x?\*\W*|optimum", re.I)
_NUMBERED = ("function", "dimension", "run", "checkpoint", "evaluations")


@dataclass(frozen=True)
class Column:
    """A column of results, and what its title says of them."""

    index: int
    title: str
    algorithm: str | None = None
    function: int | None = None
    dimension: int | None = None
    run: int | None = None
    checkpoint: int | None = None
    evaluations: int | None = None
    statistic: str | None = None
    measure: str | None = None

    @property
    def step(self) -> int | None:
        """Its place within a run, if it is a checkpoint."""
        return self.evaluations if self.checkpoint is None else self.checkpoint


@dataclass
class Columns:
    """A table's columns by what they hold.

    Attributes:
        keys: The column of each role of `KEYS`.
        results: The columns of errors, values or statistics.
        values: A column of objective values beside one of errors.
        unused: Columns whose titles are not understood, beside those of results.
        other: Columns of times, ranks or totals.
    """

    keys: dict[str, int] = field(default_factory=dict)
    results: list[Column] = field(default_factory=list)
    values: int | None = None
    unused: list[int] = field(default_factory=list)
    other: list[int] = field(default_factory=list)

    @cached_property
    def are_anonymous(self) -> bool:
        """Whether nothing says what the columns of results are, or only that they are runs."""
        said = attrgetter(
            "algorithm",
            "function",
            "dimension",
            "checkpoint",
            "evaluations",
            "statistic",
            "measure",
        )
        return all(value is None for column in self.results for value in said(column))


def read_columns(table: Table, where: Surroundings) -> Columns:
    """Give each column its role.

    Raises:
        InputError: If two columns may have one role.
    """
    chosen, columns = _chosen(table), Columns()
    by_role: dict[str | None, list[int]] = {}
    for index in range(len(table.titles)):
        role = chosen.get(index) or _role(table, index, set(chosen.values()))
        by_role.setdefault(role, []).append(index)
    for role in KEYS.keys() & by_role.keys():
        columns.keys[role] = _only_key(table, role, by_role[role])
    known = [_titled(table, index) for index in by_role.get("numbers", [])]
    if picked := [(i, role) for i, role in chosen.items() if role in (*MEASURES, *STATISTIC_WORDS)]:
        known = _with_chosen(table, picked, known)
    unknown = by_role.get(None, [])
    candidates = [index for index in unknown if table.numeric[index]]
    labelled = _labelled(table, candidates, columns.keys, where)
    if len(labelled) > 1 and "algorithm" not in columns.keys and not picked:
        optima = [i for i, title in enumerate(table.titles) if _OPTIMUM.fullmatch(title)]
        known = [column for column in known if column.index not in optima]
        if optima and _lie_above(table, labelled, optima[0]):
            labelled = [replace(column, measure=column.measure or "value") for column in labelled]
    if known and (picked or not _are_totals(known, labelled, columns.keys)):
        _choose_measure(table, known, columns)
    else:
        columns.results = labelled
    columns.unused = [i for i in unknown if all(i != column.index for column in columns.results)]
    columns.other = by_role.get("other", [])
    return columns


def _lie_above(table: Table, columns: list[Column], optimum: int) -> bool:
    """Whether no number is below the optimum in its row, so that they are values."""
    cells = table.cells[:, [optimum, *(column.index for column in columns)]]
    numbers = np.array([[number(cell) for cell in row] for row in cells], float)
    return bool((numbers[:, 0] > 0).any() and not (numbers[:, 1:] < numbers[:, :1]).any())


def _chosen(table: Table) -> dict[int, str]:
    """The roles that `--column` gives."""

    def plain(title: str) -> str:
        return re.sub(r"[\W_]", "", title.casefold())

    chosen = {}
    for item in table.source.options.column:
        ((role, title),) = pairs((item,)).items()
        if role not in ROLES:
            raise table.source.error(f"--column {role} is not one of {', '.join(ROLES)}.")
        chosen |= {
            i: role for i, own in enumerate(table.titles) if own and plain(own) == plain(title)
        }
    return chosen


def _role(table: Table, index: int, taken: set[str]) -> str | None:
    title = table.titles[index]
    role = title_role(title)
    if role in taken or (title and role is None and is_total_label(title)):
        return "other"
    if not table.numeric[index]:
        return _role_of_labels(table, index, role, taken)
    # A column of reals counts nothing, though an algorithm may be called RUN.
    if role in {"run", "runs", "seed", "instance"}:
        numbers = (number(cell) or 0.0 for cell in table.column(index)[:9])
        return None if any(each % 1 > 0 for each in numbers) else role
    is_index = (
        role is None and _INDEX.fullmatch(title) and (title or (index == 0 and any(table.titles)))
    )
    return "label" if is_index else role


def _role_of_labels(table: Table, index: int, role: str | None, taken: set[str]) -> str | None:
    """A column of text has the role that its cells show, where its title leaves that open."""
    title, by_cells = table.titles[index], cells_role(table.column(index))
    if role is None:
        roles = list(map(title_role, table.titles))
        is_first = index == 0 and "algorithm" not in roles
        if is_first and "function" in roles:
            # Text that goes with one function each is its name.
            named = set(zip(table.column(0), table.column(roles.index("function")), strict=True))
            is_first = len({name for name, _ in named}) < len(named)
        is_open = is_first or not title or by_cells == "statistic"
    elif role == "variant" and "algorithm" not in map(title_role, table.titles):
        is_open = by_cells == "algorithm"
    else:
        # A title in the corner may name the columns, as `Run` does above F1, F2, ....
        is_open = index == 0 and role in {"run", "algorithm"} and by_cells == "function"
    if is_open and by_cells and by_cells not in taken:
        return by_cells
    return role if title else "label"


def _only_key(table: Table, role: str, indices: list[int]) -> int:
    """The one column of a role. A function's number goes before its name or a row's number."""
    if role == "function" and len(indices) > 1:
        tagged = [index for index in indices if cells_role(table.column(index)) == "function"]
        indices = tagged[:1] or [index for index in indices if table.numeric[index]] or indices
    if len({tuple(table.column(index)) for index in indices}) > 1:
        raise _two_columns(table, role, indices)
    return indices[0]


def _two_columns(table: Table, role: str, indices: list[int]) -> InputError:
    titles = " and ".join(repr(table.titles[index]) for index in indices[:2])
    if table.titles[indices[0]] == table.titles[indices[1]]:
        return table.source.error(
            f"two columns are titled {table.titles[indices[0]]!r}. Rename one."
        )
    return table.source.error(
        f"both {titles} may hold the {role}. Choose with --column {role}=TITLE."
    )


def _titled(table: Table, index: int) -> Column:
    label = parse_label(plain_title(table.titles[index]))
    return Column(index, table.titles[index], statistic=label.statistic, measure=label.measure)


def _with_chosen(table: Table, picked: list[tuple[int, str]], known: list[Column]) -> list[Column]:
    """The columns that `--column` names, and the other statistics beside a chosen one."""
    chosen = [
        Column(index, table.titles[index], measure=role)
        if role in MEASURES
        else replace(_titled(table, index), statistic=role)
        for index, role in picked
    ]
    if any(column.statistic is None for column in chosen):
        values = [c for c in known if c.measure == "value" and not c.statistic]
        return chosen + values[:1] * all(column.measure == "error" for column in chosen)
    taken = {column.statistic for column in chosen}
    return chosen + [c for c in known if c.statistic and c.statistic not in taken]


def _are_totals(known: list[Column], labelled: list[Column], keys: dict[str, int]) -> bool:
    """Whether columns such as `Mean` only sum up the others, which hold the results."""
    if len(labelled) < 2 or not all(column.statistic for column in known):
        return False
    if not any(column.algorithm for column in labelled):
        return True
    is_lone_mean = [(column.statistic, column.measure) for column in known] == [("mean", None)]
    return "algorithm" not in keys and is_lone_mean and known[0].index > labelled[1].index


def _choose_measure(table: Table, known: list[Column], columns: Columns) -> None:
    """Keep the errors if there are values too, and one column for each statistic."""
    has_errors = any(
        column.measure == "error" and any(table.column(column.index)) for column in known
    )
    values = [column for column in known if column.measure == "value"]
    spare = values if has_errors else [c for c in known if c.measure == "error"] * bool(values)
    columns.results = [column for column in known if column not in spare]
    if has_errors and len(beside := [c for c in values if c.statistic in (None, "best")]) == 1:
        columns.values = beside[0].index
    for statistic in {column.statistic for column in columns.results}:
        same = [column for column in columns.results if column.statistic == statistic]
        if len(same) > 1:
            role = statistic or same[0].measure or "error"
            raise _two_columns(table, role, [column.index for column in same])


def _labelled(
    table: Table, indices: list[int], keys: dict[str, int], where: Surroundings
) -> list[Column]:
    """Columns titled with functions, algorithms, runs or checkpoints.

    A part of the titles counts only if all have it, so `DE_best` beside `DE_rand` is a name.
    """
    titles = [respelled(table.titles[index]) for index in indices]
    has_keys = bool(keys.keys() & {"function", "problem", "algorithm", "statistic"})
    if all(not title or _ANONYMOUS.fullmatch(title) for title in titles):
        return (
            _numbered(table, indices, keys, where)
            if has_keys and titles and all(titles)
            else [Column(index, "") for index in indices]
        )
    labels = [parse_label(title) for title in titles]
    shared = [kind for kind in _NUMBERED if all(_part(title, kind) is not None for title in titles)]
    if (
        not shared
        and not keys.keys() & {"function", "problem"}
        and is_series(titles)
        and where.labels[1].name
    ):
        return [Column(index, "") for index in indices]
    has_statistic = all(label.statistic for label in labels)
    has_measure = has_statistic or all(label.measure for label in labels)
    used = {*shared, *["dated function"] * ("function" in shared), *["suite"] * bool(shared)}
    columns = []
    for index, title in zip(indices, titles, strict=True):
        name, is_stacked, words = title.rpartition(STACK)
        said = parse_label(words)
        kinds = {
            "statistic": has_statistic and not is_stacked,
            "measure": has_measure and not is_stacked,
        }
        columns.append(
            Column(
                index,
                title,
                algorithm=_name(name or title, used | {kind for kind in kinds if kinds[kind]}),
                statistic=said.statistic if has_statistic or is_stacked else None,
                measure=said.measure if has_measure or is_stacked else None,
                **{kind: _part(title, kind) for kind in shared},
            )
        )
    return _without_descriptions(columns, bool(where.labels[1].proper_name))


def _name(title: str, used: set[str]) -> str | None:
    """What is left of a title without the tokens of some kinds."""
    if not used:
        return title
    rest = [token for token in parse_label(title).tokens if token.kind not in {*used, "plain"}]
    return title[rest[0].start : rest[-1].end] if rest else None


def _part(title: str, kind: str) -> int | None:
    label = parse_label(title)
    if kind == "run" and re.match(r"r\d+\W+\w", title, re.I):
        return None  # As in R2-PSO.
    return label.function if kind == "function" else label.number(kind)


def _without_descriptions(columns: list[Column], file_has_name: bool) -> list[Column]:
    """Words that go with one function each, as in `F1: Sphere`, name no algorithm."""
    places = {(column.function, column.algorithm) for column in columns}
    functions, names = ({place[side] for place in places} for side in (0, 1))
    leads = all(
        t.kind.endswith("function") for c in columns for t in parse_label(c.title).tokens[:1]
    )
    if (
        None not in functions
        and len(places) == len(functions)
        and (len(names) > 1 or file_has_name or (leads and len(places) == 1))
    ):
        return [replace(column, algorithm=None) for column in columns]
    return columns


def _numbered(
    table: Table, indices: list[int], keys: dict[str, int], where: Surroundings
) -> list[Column]:
    """Columns titled with bare numbers count whatever the rows do not."""
    numbers = [whole_number(re.sub(r"^\D+", "", table.titles[index])) or 0 for index in indices]
    counts = is_counter(np.array(numbers), least=1)
    if not keys.keys() & {"function", "problem"} and not where.names_function:
        kind = "function" if 0 not in numbers else "run"
    elif not counts and set(numbers) <= set(where.suite.dimensions):
        kind = "dimension"
    elif not counts:
        kind = "evaluations"
    else:
        along = Trend.of(np.array([table.numbers(index) for index in indices]).T)
        is_one_run_a_row = "run" in keys or (
            along.is_progress
            and not keys.keys() & {"checkpoint", "evaluations"}
            and table.source.options.runs_in != "columns"
        )
        kind = "checkpoint" if is_one_run_a_row else "run"
    table.source.note(f"the numbered columns are {kind.removesuffix('s')}s")
    titled = zip(indices, numbers, strict=True)
    return [replace(Column(i, table.titles[i]), **{kind: number}) for i, number in titled]


def named(table: Table, indices: list[int]) -> str:
    """Some columns' titles, for a message."""
    return listing(repr(table.titles[index]) for index in indices)
