"""Having a user's code run in a child process, which is kept warm and dies with this one."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import cloudpickle

from ..errors import InputError
from .foreign_process import how_it_ended
from .jobs import Job, Limits, Setting

Result = TypeVar("Result")

_START = (
    f"import sys; sys.path[:] = sys.argv[1:]; from {__package__}.supervisor import main; main()"
)
# The last digits of a result depend on the number of threads, and the order of a set on the seed.
_REPEATABLE = {"PYTHONHASHSEED": "0"} | dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_LEAVING_SECONDS = 0.5
_KEPT_WARM = 2
_idle: list["_Supervisor"] = []
_started: list["_Supervisor"] = []
_lock = threading.Lock()
_thread = threading.local()


class Killed(InputError):
    """A child hung, crashed or used too much memory.

    Attributes:
        reason: The end of a sentence, such as `was ended by signal SIGSEGV, in ...`.
        where: The name of the run that it was making, if any.
    """

    def __init__(self, reason: str, where: str = "") -> None:
        super().__init__(reason, where)
        self.reason, self.where = reason, where

    def __str__(self) -> str:
        return f"It {self.reason}."


@dataclass
class Clock:
    """What is left of a total time limit. It runs only while a child works."""

    seconds_left: float


def in_child(
    work: Callable[[], Result],
    setting: Setting,
    limits: Limits,
    warm_up: Callable[[], object] = int,
    clock: Clock | None = None,
) -> Result:
    """Return what a picklable function gives in a runner, or raise what it raises, or `Killed`.

    Args:
        warm_up: Is called in the supervisor first, outside the limits. All later runners inherit
            what it loads, so it must run no code of the user's.
    """
    with _supervisor(setting) as supervisor:
        supervisor.warm_up(warm_up)
        job = Job(cloudpickle.dumps(work), setting, limits, clock and clock.seconds_left)
        kind, *contents = supervisor.do(job)
    if kind == "killed":
        raise Killed(*contents)
    answer, seconds = contents
    if clock:
        clock.seconds_left -= seconds
    result, error = pickle.loads(answer)
    if error is not None:
        raise error
    return result


class WaitingThreads(ThreadPoolExecutor):
    """Threads that each wait for a child. Shutting them down kills the children that still work."""

    def __init__(self, count: int) -> None:
        self._stop = stop = threading.Event()
        super().__init__(count, initializer=lambda: setattr(_thread, "stop", stop))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        self._stop.set()
        super().shutdown(wait, cancel_futures=cancel_futures)


def start_supervisors(count: int, warm_up: Callable[[], object]) -> None:
    """Have this many load side by side, so that no job waits for them one after the other."""
    with _lock:
        new = [_Supervisor() for _ in range(count - len(_idle))]
        _idle.extend(new)
        for each in new:
            each.warm_up(warm_up)


def release_children() -> None:
    """End the idle runners, which hold users' data, and all but a few of their supervisors."""
    with _lock:
        _close(_idle[_KEPT_WARM:])
        del _idle[_KEPT_WARM:]
        for each in _idle:
            each.end_runner()


class _Supervisor:
    """A supervisor as its caller sees it."""

    def __init__(self) -> None:
        self.setting: Setting | None = None
        self._warmed: set[bytes] = set()
        self._process: Any = subprocess.Popen(
            [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _REPEATABLE,
            start_new_session=True,  # Ctrl-C is the caller's to handle.
        )
        _started.append(self)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def warm_up(self, function: Callable[[], object]) -> None:
        """Have it call a function, unless it has done so before. This does not wait."""
        if (request := cloudpickle.dumps(function)) not in self._warmed:
            self._warmed.add(request)
            self._send(request)

    def end_runner(self) -> None:
        self.setting = None
        self._send(pickle.dumps(None))

    def do(self, job: Job) -> tuple[Any, ...]:
        stop = getattr(_thread, "stop", None)
        self._send(pickle.dumps(job))
        try:
            while (answer := pickle.load(self._process.stdout)) == ("working",):
                self._send(pickle.dumps(not (stop and stop.is_set())))
        except EOFError:
            ending = how_it_ended(self._process.wait())
            raise Killed(f"lost the process that watched it, which {ending}") from None
        return answer

    def close(self) -> None:
        """It kills its runner and exits when it finds its pipes closed."""
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                pipe.raw.close()

    def wait(self) -> None:
        """In a fork of the caller this returns at once, since the process is not its child."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_LEAVING_SECONDS)

    def _send(self, message: bytes) -> None:
        with suppress(BrokenPipeError):  # Reading its answer reports its end.
            self._process.stdin.write(message)
            self._process.stdin.flush()


@contextmanager
def _supervisor(setting: Setting) -> Iterator[_Supervisor]:
    """Lend an idle one, if possible one whose runner has this setting, or start one."""
    with _lock:
        _idle[:] = sorted(filter(_Supervisor.is_alive, _idle), key=lambda s: s.setting == setting)
        supervisor = _idle.pop() if _idle else _Supervisor()
    try:
        yield supervisor
    except BaseException:
        _close([supervisor])
        raise
    supervisor.setting = setting
    with _lock:
        _idle.append(supervisor)


def _close(supervisors: Iterable[_Supervisor]) -> None:
    closing = [each for each in supervisors if each in _started]
    for each in closing:
        each.close()
        _started.remove(each)
    for each in closing:
        each.wait()


def _disown() -> None:
    """A fork must neither talk to its parent's supervisors nor keep their pipes open."""
    global _lock
    _lock = threading.Lock()
    _idle.clear()
    _close(_started)


atexit.register(_close, _started)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown)
