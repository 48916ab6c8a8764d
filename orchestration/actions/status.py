"""What a home holds, what in it is stale, and what failed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress

import polars as pl

from ...analytics.tables import render
from ...models.definitions import left_out
from ...models.replaced import ReplacedRows
from ...models.units import waiting
from ...models.warehouse import Warehouse
from ...transforms.wording import counted, listing, size_text
from ..defs.ingest.storing import refusals
from ..defs.state import Staleness, reading_session, staleness, subjects
from ..home import Home
from ..result import Result
from .summary import wrapped

_STUDIES = """
SELECT study, count(DISTINCT problem) AS problems, count(instance) AS instances,
    (SELECT count(*) FROM features WHERE features.study = studies.study) AS feature_values
FROM studies LEFT JOIN instances USING (study) GROUP BY study ORDER BY study
"""

_COLLECTIONS = """
SELECT collection, origin, count(DISTINCT algorithm) AS algorithms,
    count(DISTINCT problem) AS problems, count(run) AS runs
FROM collections LEFT JOIN (
    SELECT collection, algorithm, problem, run FROM runs
    UNION ALL SELECT collection, algorithm, problem, NULL FROM summaries
) USING (collection) GROUP BY ALL ORDER BY collection
"""


def status_result(home: Home) -> Result:
    """Describe the home, with the frames `studies`, `collections` and `stale`. It only reads."""
    if not home.database.exists():
        advice = "Start with `cecatlas run` or `cecatlas ingest`."
        return Result(f"{home.root} holds no warehouse yet. {advice}")
    warehouse = home.open_existing()
    with warehouse.reading() as connection:
        held = {"studies": warehouse.read(_STUDIES), "collections": warehouse.read(_COLLECTIONS)}
        states = {
            name: staleness(reading_session(home, warehouse, name))
            for name in subjects(home, warehouse)
        }
        remarks = _remarks(home, warehouse, left_out(connection))
    blocks = [_sizes(home)]
    for name, table in held.items():
        rows = f"\n{render(table).rstrip()}" if table.height else ": none"
        blocks.append(name.capitalize() + rows)
    stale = [line for name, state in states.items() for line in _stale(name, state)]
    runs = _unfinished_runs(home)
    if running := [name for name, is_going in runs if is_going]:
        blocks.append("\n  ".join(["Running", *running]))
    failed = [line for line, is_going in runs if not is_going] + _failures(warehouse)
    for title, lines in {"Stale": stale, "Failed": failed}.items():
        blocks.append("\n  ".join([title, *lines]) if lines else f"{title}: nothing")
    rows = [(name, asset) for name, state in states.items() for asset in state.stale]
    frame = pl.DataFrame(rows, {"partition": pl.String, "asset": pl.String}, orient="row")
    return Result("\n\n".join([*blocks, *remarks]), frames=held | {"stale": frame})


def _sizes(home: Home) -> str:
    lines = [f"{home.database} ({home.database.stat().st_size / 1e6:,.0f} MB)"]
    if kept := sum(folder.size for folder in ReplacedRows.all_of(home.database)):
        lines.append(f"Replaced results take {size_text(kept)} beside it: see `cecatlas changes`.")
    return "\n".join(lines)


def _stale(subject: str, state: Staleness) -> Iterator[str]:
    if state.fault:
        yield f"{subject} cannot be checked. {state.fault}"
        return
    yield from (f"{subject}: {state.stale[name]}." for name in state.causes)
    if followers := [f"`{name}`" for name in state.stale if name not in state.causes]:
        yield f"{subject}: so is what depends on that: {listing(followers, most=40)}."


def _remarks(home: Home, warehouse: Warehouse, absent: list[str]) -> list[str]:
    remarks = []
    if analyses := waiting(warehouse):
        collections = counted(len({collection for collection, _, _ in analyses}), "collection")
        remarks.append(
            f"Some analyses of {collections} wait until a query or the report needs them. The view "
            "`waiting_analyses` lists them."
        )
    if (home.report / "index.html").exists():
        from ...analytics.report.build import stale_pages

        if pages := stale_pages(warehouse, home.report):
            remarks.append(
                f"The report waits for `cecatlas report` to update {counted(len(pages), 'page')}."
            )
    if absent:
        remarks.append(
            f"The warehouse lacks our {listing(absent)}, because a table, view or macro of yours "
            "has such a name. Rename yours to get ours."
        )
    return [wrapped(line, indent=0) for line in remarks]


def _unfinished_runs(home: Home) -> list[tuple[str, bool]]:
    if not home.dagster.exists() or _all_runs_succeeded(home):
        return []
    from ..runtime.failures import failed_runs

    return list(failed_runs(home))


def _failures(warehouse: Warehouse) -> list[str]:
    """Describe refused inbox drops, and results that wait for the file."""
    lines = [f"{source}: {detail}" for source, detail in refusals(warehouse).iter_rows()]
    if warehouse.pending():
        lines.append("Some results met another writer and wait beside the file for the next run.")
    return lines


def _all_runs_succeeded(home: Home) -> bool:
    """Look into Dagster's own table of runs, since importing Dagster takes a second."""
    address = f"{(home.dagster / 'history' / 'runs.db').as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as runs:
        return not runs.execute("SELECT 1 FROM runs WHERE status <> 'SUCCESS'").fetchone()
    return False
