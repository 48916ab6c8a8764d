"""Starting child processes that leave Ctrl-C and the user's script to their parent."""

import ctypes
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from types import ModuleType

_PR_SET_PDEATHSIG = 1


def die_with_parent() -> None:
    """On Linux, have this process killed when its parent dies, even within compiled code."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


@contextmanager
def starting_children() -> Iterator[None]:
    """Have the processes started in the block ignore Ctrl-C, and not run the main script again.

    Users' scripts then need no `if __name__ == "__main__":`.
    """
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        with _ignore_interrupts():
            yield
    finally:
        sys.modules["__main__"] = main


@contextmanager
def _ignore_interrupts() -> Iterator[None]:
    """Have the processes started in the block inherit a blocked SIGINT, where the system can.

    A child that only ignored the signal itself would print a traceback during its imports.
    """
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Its start would unblock the signal.
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
