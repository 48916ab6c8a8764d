"""Finding the partitions whose state may have changed, without opening the warehouse in vain."""

import time
from pathlib import Path

import dagster as dg
from pydantic import BaseModel

from ....models.units import fingerprint
from ....transforms.errors import InputError
from ....transforms.usercode.jobs import Limits
from ....transforms.usercode.names import is_users
from ....transforms.usercode.references import freeze
from ...home import Home
from ...runtime.dagster_asset import PARTITION_TAG
from ...runtime.failures import own_runs
from ...runtime.session import Session
from ..graph import all_assets
from ..ingest.drops import collection_of, find_drops
from ..mirror import mirror
from ..state import reading_session, subjects

#: A sensor that takes a minute is stopped, so the rest waits for its next turn.
_TURN_SECONDS = 20

_CONTENTS = """
SELECT scope, sum(row_hash)::TEXT FROM (
    SELECT scope, hash(units) AS row_hash FROM units
    UNION ALL SELECT collection, hash(changes) FROM changes
    UNION ALL SELECT collection, hash(collections) FROM collections
    UNION ALL SELECT study, hash(studies) FROM studies
) GROUP BY ALL
"""


class Watched(BaseModel):
    """What the sensor remembers from one turn to the next.

    Attributes:
        database: The state of the warehouse's file when `contents` were read.
        contents: A hash of each partition's records in the warehouse.
        sources: Each study's file and the code that it names.
        checked: A hash of all that each partition depends on, as it was at its last check.
    """

    database: str = ""
    contents: dict[str, str | None] = {}
    sources: dict[str, list[str]] = {}
    checked: dict[str, str] = {}


def check_partitions(instance: dg.DagsterInstance, home: Home, known: Watched) -> list[str]:
    """Mirror each partition that has changed and has no run going, and name those."""
    if not home.database.exists():
        return []
    deadline, drops = time.monotonic() + _TURN_SECONDS, find_drops(home.inbox)
    if (database := _file_state(home.database)) != known.database:
        known.database, known.contents = database, _contents(home)
    runs = [record.dagster_run for record in own_runs(instance)]
    busy = {run.tags[PARTITION_TAG] for run in runs if not run.is_finished}
    last_run = {run.tags[PARTITION_TAG]: run.run_id for run in reversed(runs)}
    release, checked = [asset.code_version() for asset in all_assets().values()], []
    for name in sorted({*known.contents, *(collection_of(d.folder) for d in drops)} - busy):
        own = [(d.state, d.is_settled()) for d in drops if collection_of(d.folder) == name]
        code = list(map(_source_state, known.sources.get(name, [])))
        now = fingerprint(known.contents.get(name), last_run.get(name), own, code, release)
        if known.checked.get(name) != now and time.monotonic() < deadline:
            session = reading_session(home, home.open(), name)
            mirror(instance, session)
            known.checked[name] = now
            known.sources[name] = _sources(session, known.sources.get(name, []))
            checked.append(name)
    return checked


def _contents(home: Home) -> dict[str, str | None]:
    """A collection that was removed is still a partition."""
    warehouse = home.open()
    with warehouse.reading():
        hashes = dict(warehouse.read(_CONTENTS).rows())
        names = {*subjects(home, warehouse), *warehouse.read("FROM changes")["collection"]}
    return {name: hashes.get(name) for name in names}


def _sources(session: Session, before: list[str]) -> list[str]:
    """List a stored study's file and code. If it cannot be read, its folder is watched as well."""
    query = "SELECT file FROM studies WHERE study = ? AND file IS NOT NULL"
    files = session.warehouse.read(query, [session.subject])["file"].to_list()
    try:
        study = session.study if files else None
    except InputError:
        return sorted({*before, *files, *(str(Path(file).parent) for file in files)})
    return sorted([*files, *map(str, study.own_code())]) if study else files


def _source_state(source: str) -> str:
    if not is_users(source) or (Path(source).exists() and not source.endswith(".m")):
        return _file_state(Path(source))
    try:
        return freeze(source, Limits()).snapshot.digest
    except InputError as error:
        return str(error)


def _file_state(path: Path) -> str:
    stat = path.stat() if path.exists() else None
    return f"{stat.st_ino} {stat.st_size} {stat.st_ctime_ns}" if stat else ""
