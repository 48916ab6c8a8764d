"""Telling a run that is going from one whose process has died, by a lock that it holds."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from filelock import FileLock

from ..home import Home
from .locks import is_held, locks_folder

#: How long a run may take to start its process, and then its lock.
_START_SECONDS = 90


@contextmanager
def alive(home: Home, run_id: str) -> Iterator[None]:
    """Hold a run's lock. The system frees it when the process ends in any way."""
    mark = _mark(home, run_id)
    with FileLock(mark.with_suffix(".lock")):
        mark.touch()
        try:
            yield
        finally:
            mark.unlink(missing_ok=True)
    mark.with_suffix(".lock").unlink(missing_ok=True)


def is_dead(instance: dg.DagsterInstance, home: Home, run: dg.DagsterRun) -> bool:
    """Whether a run that has not finished has no process. One in the queue needs none."""
    if run.is_finished or run.status == dg.DagsterRunStatus.QUEUED:
        return False
    if not (mark := _mark(home, run.run_id)).exists():
        last = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
        return bool(last) and time.time() - last[0].timestamp > _START_SECONDS
    return not is_held(mark.with_suffix(".lock")) and mark.exists()


def _mark(home: Home, run_id: str) -> Path:
    """A file that exists from when the run has its lock until it ends in good order."""
    return locks_folder(home.root) / "alive" / run_id
