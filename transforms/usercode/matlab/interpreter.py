"""The process of MATLAB or Octave, which runs `cecatlas_serve.m`.

Python sends the folders for the path once, and then a job for each run. Each is a double that
counts bytes, followed by a MATLAB expression. All other messages start with two doubles:

| From | Doubles | Then | Meaning |
|---|---|---|---|
| MATLAB | rows, columns | the matrix, by columns | Evaluate these points. |
| MATLAB | `FINISHED`, length | text | The function has returned, or failed as the text says. |
| MATLAB | `NOT_REAL`, length | text | It called the objective with what the text says. |
| MATLAB | `PLACES`, length | text | These are the lines and files of its calls. |
| Python | rows, columns | the matrix | These are the values. |
| Python | `ONE_VALUE`, value | | This is the value. |
| Python | `RUN_ENDED`, 0 | | Raise an error that unwinds the function. |
| Python | `WHERE`, 0 | | Send `PLACES`. |
"""

import os
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
import weakref
from contextlib import ExitStack
from pathlib import Path

from ...errors import InputError
from ..foreign_process import how_it_ended, kill_with_children
from ..scratch import ROOT_VARIABLE
from .arguments import expression
from .path import write_support
from .pipes import Pipe

FINISHED, NOT_REAL, PLACES = -1, -2, -3
ONE_VALUE, RUN_ENDED, WHERE = -1, -2, -3
PAIR = struct.Struct("dd")

_OCTAVE_FLAGS = ("--no-init-file", "--no-history", "--no-window-system", "--quiet", "--eval")
_SHOWN_LOG_BYTES = 1000
# An interpreter in an endless loop would not notice that Python has been killed. This process does,
# because its input ends.
_GUARD = """
import shutil, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.stdin.read()
shutil.rmtree(sys.argv[2], ignore_errors=True)
import psutil
process = psutil.Process(int(sys.argv[1]))
for each in [*process.children(recursive=True), process]:
    each.kill()
"""


class InterpreterEnded(Exception):
    """The process has ended while Python was talking to it."""


class Interpreter:
    """A running interpreter, which ends when this object is closed or collected.

    Attributes:
        name: "MATLAB" or "Octave".
        owner: The id of the process that started it. A forked process must start its own.
    """

    def __init__(self, folders: list[Path], keeps_seed: bool) -> None:
        self.name, command = _command()
        self.owner = os.getpid()
        self._has_run = False
        undo = ExitStack()
        self.close = weakref.finalize(self, _close, undo, self.owner)
        folder = Path(
            tempfile.mkdtemp(prefix="cecatlas-matlab-", dir=os.environ.get(ROOT_VARIABLE))
        )
        undo.callback(shutil.rmtree, folder, ignore_errors=True)
        write_support(folder, keeps_seed)
        self._log = undo.enter_context((folder / "errors.log").open("a+b", buffering=0))
        incoming, outgoing = Pipe(folder / "points", True), Pipe(folder / "values", False)
        self._reader = undo.enter_context(os.fdopen(incoming.descriptor, "rb"))
        self._writer = undo.enter_context(os.fdopen(outgoing.descriptor, "wb", buffering=0))
        names = {"CECATLAS_TO_PYTHON": incoming.name, "CECATLAS_FROM_PYTHON": outgoing.name}
        nowhere = subprocess.DEVNULL
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | names,
            stdin=nowhere,
            stdout=nowhere,
            stderr=self._log,
        )
        undo.callback(kill_with_children, self._process)
        guard = subprocess.Popen(
            [sys.executable, "-P", "-c", _GUARD, str(self._process.pid), folder],
            stdin=subprocess.PIPE,
            stdout=nowhere,
            stderr=nowhere,
        )
        undo.enter_context(guard)
        undo.callback(guard.kill)
        watched = self._process, incoming, outgoing
        threading.Thread(target=_release_after, args=watched, daemon=True).start()
        incoming.connect()
        outgoing.connect()
        self._send_expression(expression(folders))

    @property
    def is_usable(self) -> bool:
        return self.owner == os.getpid() and self._process.poll() is None

    def start(self, function: str, seed: int, arguments: str) -> None:
        """Call a function in Python's working folder, with the text of a cell array."""
        if self._has_run:  # Before that, the log may say why it cannot start.
            self._log.truncate(0)
        self._has_run = True
        self._send_expression(
            f"{{{expression(function)},{expression(Path.cwd())},{seed},{arguments}}}"
        )

    def send(self, data: bytes) -> None:
        try:
            while data:
                data = data[self._writer.write(data) :]
        except OSError:  # The next `receive` reports the end.
            pass

    def receive(self, size: int) -> bytes:
        data = self._reader.read(size)
        if len(data) < size:
            raise InterpreterEnded
        return data

    def receive_text(self, size: float) -> str:
        return self.receive(int(size)).decode(errors="replace")

    def kill(self) -> None:
        """End the process, from any thread. `close` must follow."""
        kill_with_children(self._process)

    def last_words(self) -> str:
        """Say how the process ended, and what it last wrote to its standard error."""
        ending = how_it_ended(self._process.wait())
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _SHOWN_LOG_BYTES))
        lines = self._log.read().decode(errors="replace").splitlines()
        # Octave 7 writes this at every exit.
        said = "\n".join(line for line in lines if "while preparing to exit" not in line).strip()
        return f"{ending}. It wrote:\n{said}" if said else f"{ending}."

    def _send_expression(self, text: str) -> None:
        self.send(struct.pack("d", len(text)) + text.encode("ascii"))


def _command() -> tuple[str, list[str]]:
    if matlab := shutil.which("matlab"):
        return "MATLAB", [str(Path(matlab).absolute()), "-batch", "cecatlas_serve"]
    if octave := shutil.which("octave-cli") or shutil.which("octave"):
        return "Octave", [str(Path(octave).absolute()), *_OCTAVE_FLAGS, "cecatlas_serve"]
    raise InputError(
        "A .m file needs MATLAB or Octave, but neither `matlab` nor `octave` is on PATH. Install "
        "Octave, for example with `apt install octave` or `brew install octave`."
    )


def _release_after(process: "subprocess.Popen[bytes]", *pipes: Pipe) -> None:
    process.wait()
    for pipe in pipes:
        pipe.release()


def _close(undo: ExitStack, owner: int) -> None:
    if os.getpid() == owner:
        undo.close()
