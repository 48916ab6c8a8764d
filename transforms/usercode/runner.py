"""The process in which a user's code runs. It may hang or crash at any moment."""

import ctypes
import faulthandler
import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from ..children import die_with_parent
from .diversion import move_into_copy
from .jobs import Reach, Setting
from .lines import keep_line
from .scratch import ROOT_VARIABLE
from .state import BUFFERED_FILES

#: The file in its folder to which it writes where it was, when it crashes or gets `WHERE`.
DUMP = "traceback.txt"
WHERE = getattr(signal, "SIGUSR1", None)
#: The supervisor imports what a runner has imported of these, so that the next one need not.
_SAFE_TO_FORK = ("numpy.", "scipy.", "sklearn.")
_PROGRESS_SECONDS = 1.0

_connection: Any = None
_sending = threading.Lock()
_progress: list[Callable[[], object]] = [lambda: None]


def begin(where: str) -> None:
    """In a runner, start the clock of a run, and name it for the message if it is killed."""
    if _connection:
        _send("begin", where)


def watch(progress: Callable[[], object]) -> None:
    """In a runner, take the work to be going on for as long as this function's value changes."""
    if _connection:
        _progress[0] = progress


def serve(connection: Any, setting: Setting, root: Path, inherited: list[Any]) -> None:
    """Do jobs until the supervisor ends this process."""
    global _connection
    _connection = connection
    for each in inherited:
        each.close()
    _end_with_supervisor()
    _take_on(setting, root)
    dump = os.open(root / DUMP, os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(dump)
    if WHERE:
        faulthandler.register(WHERE, dump)
    threading.Thread(target=_report_progress, daemon=True).start()
    folder, pid = Path.cwd(), os.getpid()
    while True:
        work, before = connection.recv_bytes(), len(sys.modules)
        answer = _outcome(work)
        if os.getpid() != pid:  # The user's code has forked, and this is the copy.
            os._exit(0)
        if setting.reach in (Reach.FILES, Reach.FILES_SILENTLY):
            _flush_files()
        os.chdir(folder)
        # Merely looking at all the names would copy hundreds of the supervisor's pages.
        new = islice(reversed(sys.modules), max(0, len(sys.modules) - before))
        _send("done", answer, [name for name in new if name.startswith(_SAFE_TO_FORK)])


def _outcome(work: bytes) -> bytes:
    """Return the pickle of a result and an error, of which one is None."""
    try:
        return cloudpickle.dumps((pickle.loads(work)(), None))
    except BaseException as error:
        keep_line(error)
        try:
            pickle.loads(answer := cloudpickle.dumps((None, error)))
        except Exception:
            plain = RuntimeError(repr(error))
            vars(plain)["line_in_child"] = vars(error)["line_in_child"]
            return cloudpickle.dumps((None, plain))
        return answer


def _flush_files() -> None:
    """This process is ended by a kill, so what the user's code has written must leave it now."""
    streams = (each for each in gc.get_objects() if issubclass(type(each), BUFFERED_FILES))
    for stream in (sys.stdout, sys.stderr, *streams):
        with suppress(Exception):
            stream.flush()
    if sys.platform != "win32":
        ctypes.CDLL(None).fflush(None)


def _end_with_supervisor() -> None:
    """The supervisor kills this process's group. On Linux, so does the supervisor's own death."""
    if sys.platform != "win32":
        os.setsid()
    die_with_parent()
    if sys.platform == "linux":
        with suppress(OSError):  # If memory runs out, the system should pick this process.
            Path("/proc/self/oom_score_adj").write_text("1000")


def _take_on(setting: Setting, root: Path) -> None:
    os.environ.clear()
    os.environ.update(setting.environment | {ROOT_VARIABLE: str(root), "MPLBACKEND": "agg"})
    sys.path[:] = [str(Path(setting.folder, entry)) for entry in setting.path]
    os.chdir(setting.folder)
    np.random.seed()  # noqa: NPY002 (A fork would repeat the numbers of the one before.)
    if setting.reach == Reach.COPY:
        move_into_copy(root)
    elif setting.reach == Reach.EMPTY_FOLDER:
        (root / "work").mkdir()
        os.chdir(root / "work")
    if setting.reach != Reach.FILES:
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)


def _report_progress() -> None:
    last = None
    while True:
        time.sleep(_PROGRESS_SECONDS)
        if (now := _progress[0]()) != last:
            _send("progress")
        last = now


def _send(*message: object) -> None:
    with _sending:
        _connection.send(message)
