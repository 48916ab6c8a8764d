"""Bringing one asset up to date, and checking what it has stored."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from ...models.change import Change
from ...models.errors import CheckError, WarehouseError
from ...models.integrity import count_rows, find_faults
from ...transforms.errors import InputError
from ...transforms.usercode.names import shown
from ...transforms.usercode.references import Frozen
from ...transforms.wording import counted
from .asset import ASSETS, Asset, StudyAsset, Work
from .locks import only_writer_of
from .progress import announce
from .session import Session
from .step import Step

_FLUSH_SECONDS = 3.0
_FLUSH_ROWS = 500_000


@dataclass(frozen=True)
class State:
    """An asset's rows in one study or collection.

    Attributes:
        counts: Their number, by table.
        faults: What the checks found.
        data_version: A hash of all that they were computed from.
        metadata: What else the asset says of them.
    """

    counts: dict[str, int]
    faults: list[str]
    data_version: str
    metadata: dict[str, str]


def refresh(asset: Asset) -> State:
    """Compute and store the asset's stale units, and remove those that are no longer wanted."""
    with only_writer_of(asset.name, asset.warehouse, asset.step.log.info):
        asset.verify()
        # Opening the file is what an idle asset costs, so that takes one connection.
        with asset.warehouse.reading():
            if not (work := asset.plan()):
                asset.step.note(*asset.remarks())
                return inspect_rows(asset)
            _require_sound_inputs(asset)
        try:
            _store(asset, work)
        except BaseException:
            with suppress(WarehouseError):
                announce(*asset.outcome())
            raise
        asset.clean_up()
        asset.step.note(*asset.outcome(), *asset.remarks())
        return inspect_rows(asset)


def inspect_rows(asset: Asset) -> State:
    """Count the asset's rows, and check their keys, their references and its own rule."""
    warehouse, faults = asset.warehouse, []
    with warehouse.reading():
        where, counts = asset.where(), row_counts(asset)
        for table, count in counts.items():
            faults += find_faults(warehouse, table, where, count)
        faults += asset.check()
        state = State(counts, faults, asset.data_version(), asset.metadata())
    if not faults:
        asset.step.session.checked.add(asset.name)
    return state


def row_counts(asset: Asset) -> dict[str, int]:
    """Count the asset's rows in its study or collection, by table."""
    where = asset.where()
    return {table: count_rows(asset.warehouse, table, where) for table in asset.tables}


def _require_sound_inputs(asset: Asset) -> None:
    """Check the inputs that this run has not, since an earlier run may have ended at that check."""
    session = asset.step.session
    for name in sorted((set(asset.deps) & ASSETS.keys()) - session.checked):
        if faults := inspect_rows(ASSETS[name](Step(session))).faults:
            raise CheckError(name, faults[0])


def _store(asset: Asset, work: Work) -> None:
    session = asset.step.session
    session.load_own_suites()
    study = session.study if isinstance(asset, StudyAsset) else None
    sources = study.own_code() if study else []
    asset.write(work.change, *map(asset.remove, work.unwanted))
    asset.step.log.info(f"Computing {counted(len(work.stale), 'unit')}.")
    with _writer(asset, len(work.stale)) as write:
        for key, rows in asset.compute(list(work.stale)):
            _require_unedited(sources)
            write(asset.replace(key, work.stale[key], rows))


def _require_unedited(sources: Iterable[Frozen]) -> None:
    """Refuse to store rows that other code than the planned may have made."""
    for reference in set(sources):
        if reference.snapshot.is_edited():
            raise InputError(
                f"{shown(reference)}, or a file that it imports, has changed since the study "
                "started. Run the study again."
            )


@contextmanager
def _writer(asset: Asset, total: int) -> Iterator[Callable[[Change], None]]:
    """Yield a function that stores units every few seconds, and at the end even after an error."""
    held: list[Change] = []
    stored, rows, flushed = 0, 0, time.monotonic()

    def flush() -> None:
        nonlocal held, stored, rows, flushed
        changes, held, rows = held, [], 0
        asset.write(*changes)
        stored, flushed = stored + len(changes), time.monotonic()
        if changes:
            asset.step.log.info(f"Stored {stored:,} of {counted(total, 'unit')}.")

    def write(change: Change) -> None:
        nonlocal rows
        held.append(change)
        rows += sum(frame.height for _, frame in change.insertions)
        if rows >= _FLUSH_ROWS or time.monotonic() - flushed >= _FLUSH_SECONDS:
            flush()

    try:
        yield write
    finally:
        flush()


@contextmanager
def in_one_connection(session: Session, names: Iterable[str]) -> Iterator[None]:
    """Keep the file open for assets that have little to do, since opening it would take longer.

    Their locks come first, or a run that holds one would wait for the file while this waits for it.
    """
    with ExitStack() as held:
        for name in sorted(names):
            held.enter_context(only_writer_of(name, session.warehouse))
        held.enter_context(session.warehouse.writing())
        yield
