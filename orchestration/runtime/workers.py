"""Running pure work units on this machine's cores or on a Dask cluster."""

import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from threadpoolctl import threadpool_limits

from ...transforms.children import die_with_parent, starting_children
from ...transforms.errors import InputError
from ...transforms.usercode.processes import WaitingThreads, release_children

if TYPE_CHECKING:
    from .cluster import Cluster

Task = TypeVar("Task")
Result = TypeVar("Result")

# Enough to keep workers busy while results are written, and few enough to bound memory.
_TASKS_PER_WORKER = 4


class Workers:
    """The workers of one run, started on first use.

    Args:
        count: Processes on this machine; None for one per core. With 1, work is done in place.
        scheduler: The address of a Dask scheduler whose workers to use instead.
    """

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        if count is not None and count < 1:
            raise InputError(f"The number of workers is {count}; it must be at least 1.")
        self._given = count
        self._scheduler = scheduler
        self._cluster: Cluster | None = None
        self._executor: Executor | None = None
        self._cleanup = ExitStack()

    @cached_property
    def _count(self) -> int:
        from joblib import cpu_count

        return self._given or cpu_count()

    @property
    def count(self) -> int:
        """How many tasks can run at once. A cluster may grow or shrink."""
        if self._scheduler is None:
            return self._count
        self._start()
        assert self._cluster
        return max(1, self._cluster.count_threads())

    @property
    def are_processes(self) -> bool:
        """Whether work goes to other processes, and is not done in this one."""
        return self._scheduler is not None or self._count > 1

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task], waits: bool = False
    ) -> Iterator[tuple[int, Result]]:
        """Yield each task's index with its result, in the order in which they finish.

        Args:
            waits: Whether the tasks only wait for child processes, so that threads suffice here.
        """
        if waits and self._scheduler is None:
            with WaitingThreads(self._count) as threads:
                self._cleanup.callback(release_children)
                self._cleanup.callback(threads.shutdown)
                yield from self._results(partial(threads.submit, function), tasks)
        elif self.are_processes:
            yield from self._results(partial(self._submit, function), tasks)
        else:
            yield from ((index, _on_one_thread(function, task)) for index, task in enumerate(tasks))

    def close(self) -> None:
        """Stop the workers without waiting for the tasks that they hold."""
        self._cleanup.close()
        self._executor = None

    def _results(
        self, submit: Callable[[Task], Future[Result]], tasks: Iterable[Task]
    ) -> Iterator[tuple[int, Result]]:
        waiting, running = enumerate(tasks), dict[Future[Result], int]()
        try:
            while True:
                room = max(0, _TASKS_PER_WORKER * self.count - len(running))
                for index, task in itertools.islice(waiting, room):
                    running[submit(task)] = index
                if not running:
                    return
                for future in self._finished(running):
                    yield running.pop(future), future.result()
        except BrokenProcessPool:
            raise InputError(
                "A worker process died, as happens when memory runs out or your own function "
                "crashes. What had finished is stored: run again, with fewer --workers if need be."
            ) from None
        finally:
            for future in running:
                future.cancel()

    def _submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]:
        executor = self._start()
        with starting_children():  # A pool starts its processes as tasks arrive.
            return executor.submit(_on_one_thread, function, task)

    def _finished(self, running: Collection[Future[Result]]) -> set[Future[Result]]:
        if self._cluster:
            return self._cluster.finished(running)
        return wait(running, return_when=FIRST_COMPLETED).done

    def _start(self) -> Executor:
        if self._executor is None:
            self._executor = self._join_cluster() if self._scheduler else self._start_processes()
        return self._executor

    def _start_processes(self) -> Executor:
        context = multiprocessing.get_context("spawn")
        watched, held = context.Pipe(duplex=False)
        pool = ProcessPoolExecutor(self._count, context, _start_worker, (watched,))
        self._cleanup.callback(pool.shutdown, cancel_futures=True)
        self._cleanup.callback(_kill_workers, pool)
        self._cleanup.callback(held.close)
        return pool

    def _join_cluster(self) -> Executor:
        from .cluster import Cluster  # It imports Dask.

        assert self._scheduler
        self._cluster = self._cleanup.enter_context(Cluster(self._scheduler))
        return self._cluster


def _kill_workers(pool: ProcessPoolExecutor) -> None:
    """One that is in a user's compiled loop notices nothing else. Python 3.14 has this built in."""
    for process in list(pool._processes.values()):
        process.kill()


def _start_worker(watched: Any) -> None:
    """Leave Ctrl-C to the coordinator, and exit when it closes its end of the pipe or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with_parent()

    def exit_with_coordinator() -> None:
        watched.poll(None)
        os._exit(0)

    threading.Thread(target=exit_with_coordinator, daemon=True).start()


def _on_one_thread(function: Callable[[Task], Result], task: Task) -> Result:
    """Run a task with one BLAS thread, since the last digits depend on their number."""
    with threadpool_limits(1):
        return function(task)
