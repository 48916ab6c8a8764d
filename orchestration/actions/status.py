"""What a home holds, what in it is stale, and what failed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from ...analytics.tables import render
from ...models import reference
from ...models.definitions import left_out
from ...models.units import WAITING, waiting
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ...transforms.wording import counted, listing
from ..defs.graph import ANALYSES, all_assets, assets_with, outdated
from ..defs.ingest.storing import refusals
from ..defs.rankings.assets import RANKING
from ..home import Home
from ..result import Result
from ..runtime.asset import StudyAsset
from ..runtime.session import Session
from .summary import wrapped

# Studies share the two catalogues, and the report is built when it is asked for.
_NOT_REPORTED = {"problems", "algorithms", "report"}
_ALWAYS = {each.name for each in RANKING}
_COMPUTED = (
    f"SELECT DISTINCT stage FROM units WHERE scope = ? AND fingerprint NOT LIKE '{WAITING}%'"
)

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
    """Describe the home, with the frames `studies` and `collections`. It only reads."""
    if not home.database.exists():
        advice = "Start with `cecatlas run` or `cecatlas ingest`."
        return Result(f"{home.root} holds no warehouse yet. {advice}")
    warehouse = home.open_existing()
    with warehouse.reading() as connection:
        held = {"studies": warehouse.read(_STUDIES), "collections": warehouse.read(_COLLECTIONS)}
        subjects = sorted({*held["studies"]["study"], *held["collections"]["collection"]})
        files = warehouse.read("SELECT study, file FROM studies").rows()
        studies = {name for name, file in files if _has_study(name, file)}
        stale = [line for n in subjects for line in _stale(home, warehouse, n, n in studies)]
        remarks = _remarks(waiting(warehouse), left_out(connection))
    blocks = [f"{home.database} ({home.database.stat().st_size / 1e6:,.0f} MB)"]
    for name, table in held.items():
        rows = f"\n{render(table).rstrip()}" if table.height else ": none"
        blocks.append(name.capitalize() + rows)
    for title, lines in {"Stale": stale, "Failed": _failures(home, warehouse)}.items():
        blocks.append("\n  ".join([title, *lines]) if lines else f"{title}: nothing")
    return Result("\n\n".join([*blocks, *remarks]), frames=held)


def _stale(home: Home, warehouse: Warehouse, subject: str, has_study: bool) -> Iterator[str]:
    """Ask each asset whether it has work to do, with the study's file as it stands now.

    An analysis that was never computed is not stale: it waits until it is asked for.
    """
    session = Session(home, subject)
    session.warehouse = warehouse  # Its own would store what is pending.
    known = all_assets() if has_study else assets_with()
    computed = warehouse.read(_COMPUTED, [subject])["stage"].to_list()
    names = {
        name
        for name, asset in known.items()
        if name not in _NOT_REPORTED
        and (has_study or not issubclass(asset, StudyAsset))
        and (name in computed or name in _ALWAYS or asset.group not in ANALYSES)
    }
    try:
        for name, work in outdated(session, names):
            units = f" in {counted(len(work.stale), 'unit')}" if len(work.stale) > 1 else ""
            yield f"{subject}: `{name}` is out of date{units}, and so is what depends on it."
    except InputError as error:
        yield f"{subject} cannot be checked. {error}"


def _has_study(name: str, file: str | None) -> bool:
    """A shipped collection was copied without its study, unless that has been run since."""
    return not name.startswith(reference.PREFIX) or (file is not None and Path(file).exists())


def _remarks(analyses: list[tuple[str, str, list[str]]], absent: list[str]) -> list[str]:
    remarks = []
    if analyses:
        collections = counted(len({collection for collection, _, _ in analyses}), "collection")
        remarks.append(
            f"Some analyses of {collections} wait until a query or the report needs them. The view "
            "`waiting_analyses` lists them."
        )
    if absent:
        remarks.append(
            f"The warehouse lacks our {listing(absent)}, because a table, view or macro of yours "
            "has such a name. Rename yours to get ours."
        )
    return [wrapped(line, indent=0) for line in remarks]


def _failures(home: Home, warehouse: Warehouse) -> list[str]:
    """Describe unfinished runs, refused inbox drops and results that wait for the file."""
    lines = []
    if home.dagster.exists() and not _all_runs_succeeded(home):
        from ..runtime.failures import failed_runs

        lines += failed_runs(home)
    lines += [f"{source}: {detail}" for source, detail in refusals(warehouse).iter_rows()]
    if warehouse.pending():
        lines.append("Some results met another writer and wait beside the file for the next run.")
    return lines


def _all_runs_succeeded(home: Home) -> bool:
    """Look into Dagster's own table of runs, since importing Dagster takes a second."""
    address = f"{(home.dagster / 'history' / 'runs.db').as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as runs:
        return not runs.execute("SELECT 1 FROM runs WHERE status <> 'SUCCESS'").fetchone()
    return False
