"""Ending a process that runs code in another language, and saying how it ended."""

import signal
import subprocess
from contextlib import suppress
from typing import Any

import psutil

#: How long a process has to leave by itself once its run is over.
GRACE_SECONDS = 2.0


def kill_with_children(process: "subprocess.Popen[Any]") -> None:
    """Kill a process and those that it started, since it may be only a launcher."""
    if process.poll() is not None:
        return
    children = []
    with suppress(psutil.NoSuchProcess):
        children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.kill()
    process.wait()


def how_it_ended(status: int) -> str:
    """Write `ended with exit status 3` or `was ended by signal SIGSEGV`."""
    if status >= 0:
        return f"ended with exit status {status}"
    names = {each.value: each.name for each in signal.Signals}
    return f"was ended by signal {names.get(-status, -status)}"
