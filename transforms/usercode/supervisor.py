"""A process that runs no code of the user's, and so can always kill a runner that does.

It has the libraries and kernels loaded, and where the system can fork, a new runner takes
milliseconds. While a job runs it asks its caller again and again whether to go on. A caller that
has died does not answer.
"""

import gc
import importlib
import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, BinaryIO

import psutil

from . import runner
from .foreign_process import how_it_ended
from .jobs import LOADING_SECONDS, STALL_SECONDS, Job, Setting
from .lines import dumped_line

_BEAT_SECONDS = 0.05
_BEATS_BETWEEN_LISTINGS = 20
_KILLED = -9
_CONTEXT: Any = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")


class _Killed(Exception):
    """Says, as the end of a sentence, why a runner must go."""


class _Runner:
    """A runner as the supervisor sees it."""

    def __init__(self, setting: Setting, inherited: list[Any]) -> None:
        self.setting, self.where = setting, ""
        self._root = tempfile.TemporaryDirectory(prefix="cecatlas-", ignore_cleanup_errors=True)
        self._free_memory = psutil.virtual_memory().available
        self._connection, theirs = _CONTEXT.Pipe()
        unwanted = [*inherited, self._connection] if hasattr(os, "fork") else []
        arguments = theirs, setting, Path(self._root.name), unwanted
        self._process = _CONTEXT.Process(target=runner.serve, args=arguments)
        self._process.start()
        theirs.close()
        self._family = [psutil.Process(self._process.pid)]

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def work(self, job: Job, is_wanted: Callable[[], bool]) -> tuple[bytes, list[str]]:
        """Return the job's answer and the libraries that it imported, or raise `_Killed`."""
        limits, beats, self.where = job.limits, 0, ""
        seconds = limits.timeout or STALL_SECONDS
        first = seconds if limits.is_total else max(seconds, LOADING_SECONDS)
        first = first if job.seconds_left is None else job.seconds_left
        deadline, next_beat = time.monotonic() + first, time.monotonic() + _BEAT_SECONDS
        with suppress(OSError):  # Its death shows below.
            self._connection.send_bytes(job.work)
        while True:
            kind, *contents = self._message()
            now = time.monotonic()
            if kind == "done":
                return contents[0], contents[1]
            if kind == "begin":
                self.where = contents[0]
            if (kind == "begin" and not limits.is_total) or (kind and not limits.timeout):
                deadline = now + seconds
            if now > deadline and not self._connection.poll():
                raise _Killed(
                    f"exceeded the time limit of {seconds:g} s"
                    if limits.timeout
                    else f"evaluated no point for {seconds:g} seconds"
                )
            if now > next_beat:
                beats, next_beat = beats + 1, now + _BEAT_SECONDS
                self._check_memory(limits.memory, relist=beats % _BEATS_BETWEEN_LISTINGS == 0)
                if not is_wanted():
                    raise _Killed("was stopped")

    def line(self) -> str:
        """Say where it is, or where it crashed. That works within compiled code too."""
        dump = Path(self._root.name, runner.DUMP)
        if runner.WHERE and self.is_alive() and dump.exists():
            os.kill(self._process.pid, runner.WHERE)
            self._process.join(_BEAT_SECONDS)
            for _ in range(10):
                if not dump.stat().st_size:
                    self._process.join(_BEAT_SECONDS)
        return dumped_line(dump.read_text("latin-1")) if dump.exists() else ""

    def kill(self, thoroughly: bool = True) -> None:
        """End it with all that it has started. Only a thorough look finds what left its group."""
        for process in self._members(relist=thoroughly):
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._connection.close()
        self._root.cleanup()

    def _message(self) -> tuple[Any, ...]:
        if wait([self._connection], _BEAT_SECONDS):
            with suppress(EOFError, OSError):
                return self._connection.recv()
            self._process.join(1)
        elif self.is_alive():
            return (None,)
        status = self._process.exitcode or 0
        memory = ", as happens when memory runs out" if status == _KILLED else ""
        raise _Killed(how_it_ended(status) + memory)

    def _members(self, relist: bool) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if relist:
                self._family[1:] = self._family[0].children(recursive=True)
        return self._family

    def _check_memory(self, gigabytes: float | None, relist: bool) -> None:
        limit, used = gigabytes * 1e9 if gigabytes else self._free_memory / 2, 0
        for process in self._members(relist):
            with suppress(psutil.Error):
                used += process.memory_info().rss
        if used > limit:
            raise _Killed(f"exceeded the memory limit of {limit / 1e9:.3g} GB")


def main() -> None:
    """Serve the caller on stdin and stdout, until it closes them or dies."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    runners: list[_Runner] = []
    try:
        with suppress(EOFError, BrokenPipeError):
            _serve(requests, answers, runners)
    finally:
        for each in runners:
            each.kill()
    os._exit(0)


def _serve(requests: BinaryIO, answers: BinaryIO, runners: list[_Runner]) -> None:
    """A request is a job, a function that warms this process up, or None to end the runner."""

    def send(*message: object) -> None:
        pickle.dump(message, answers)
        answers.flush()

    def is_wanted() -> bool:
        send("working")
        return pickle.load(requests)

    libraries: list[str] = []
    while True:
        job = pickle.load(requests)
        if job is None:
            while runners:
                runners.pop().kill()
            continue
        if not isinstance(job, Job):
            job()
            continue
        if runners and not (runners[0].setting == job.setting and runners[0].is_alive()):
            runners.pop().kill(thoroughly=False)
        if not runners:
            _import_quietly(libraries)
            gc.freeze()  # A collection in the runner would copy every page that it looks at.
            runners.append(_Runner(job.setting, [requests, answers]))
        start = time.monotonic()
        try:
            answer, imported = runners[0].work(job, is_wanted)
        except _Killed as reason:
            line = "" if str(reason) == "was stopped" else runners[0].line()
            runners[0].kill()
            send("killed", f"{reason}{line}", runners.pop().where)
        else:
            libraries += imported
            send("done", answer, time.monotonic() - start)


def _import_quietly(names: list[str]) -> None:
    while names:
        with suppress(Exception):
            importlib.import_module(names.pop())
