"""Keeping runs and commands from changing the same rows at the same time.

The system frees each of these locks when its process ends in any way.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from ...models.errors import WarehouseBusyError
from ...models.units import fingerprint
from ...models.warehouse import Warehouse
from .progress import announce

_QUIET_WAIT_SECONDS = 5
#: Dagster shows a run as finished a moment before the run gives up its claim.
_ENDING_SECONDS = 2


def locks_folder(root: Path) -> Path:
    """Return the folder for the lock files of the home at `root`."""
    return root / ".locks"


def is_held(lock: Path, timeout: float = 0) -> bool:
    """Whether a lock is still held after waiting up to `timeout` seconds for it."""
    try:
        with FileLock(lock, timeout=timeout):
            return False
    except Timeout:
        return True


@contextmanager
def only_writer_of(
    name: str, warehouse: Warehouse, log: Callable[[str], None] = lambda _: None
) -> Iterator[None]:
    """Let one run at a time work on an asset: the next then finds the work done."""
    lock = FileLock(locks_folder(warehouse.path.parent) / name, is_singleton=True)
    try:
        lock.acquire(timeout=_QUIET_WAIT_SECONDS)
    except Timeout:
        message = f"Waiting for another run in this home to finish `{name}`."
        announce(message)
        log(message)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def claim(warehouse: Warehouse, collection: str) -> Iterator[None]:
    """Mark a study's collection as in use. Several runs may do that at once."""
    file = _claims(warehouse, collection) / uuid4().hex
    try:
        with FileLock(file):
            yield
    finally:
        file.unlink(missing_ok=True)


def require_unclaimed(warehouse: Warehouse, collections: Iterable[str]) -> None:
    """Refuse to change runs that a running study counts on.

    Call this with the file open for writing. A study that starts later then sees the change.
    """
    for collection in collections:
        if any(is_held(file, _ENDING_SECONDS) for file in _claims(warehouse, collection).glob("*")):
            raise WarehouseBusyError(
                f"A study or benchmark is running in the collection {collection!r}, so nothing "
                "was changed. Wait until it has finished, or stop it, and try again."
            )


def _claims(warehouse: Warehouse, collection: str) -> Path:
    return locks_folder(warehouse.path.parent) / "claims" / fingerprint(collection)
