"""Any executable as an optimiser, over the line protocol of docs/other-languages.md."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from numbers import Integral, Real
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..errors import InputError
from ..objective import FloatArray
from ..wording import counted
from .foreign_process import GRACE_SECONDS, how_it_ended, kill_with_children

_QUOTED_CHARACTERS = 80
# The streams of C++ cannot read `inf`, and would take it for the end of the run.
_LARGEST = repr(sys.float_info.max)


def program_files(words: list[str]) -> list[Path]:
    """The executable, unless it is a name on PATH, and the arguments that are existing files."""
    _check_executable(words)
    candidates = words if _is_path(words[0]) else words[1:]
    # Unlike Path.is_file, this accepts an argument that is too long for a file's name.
    files = filter(os.path.isfile, candidates)
    return list(dict.fromkeys(map(Path, files)))


def program_optimizer(words: list[str]) -> Callable[..., None]:
    """An optimiser of the standard form that starts a command for each run."""
    _check_executable(words)
    command = list(words)
    name = " ".join(Path(word).name if Path(word).is_absolute() else word for word in words)

    def search(
        f: Any, bounds: FloatArray, budget: int, rng: np.random.Generator, **options: Any
    ) -> None:
        problem = _problem_lines(bounds, budget, int(rng.integers(2**31)), options)
        _run(command, name, problem, f, len(bounds))

    search.__name__ = search.__qualname__ = name
    return search


def _is_path(word: str) -> bool:
    return Path(word).name != word


def _check_executable(words: list[str]) -> None:
    if not words:
        raise InputError("`program:` must be followed by a command, as in `program:./search`.")
    word = words[0]
    if shutil.which(word):
        return
    if not _is_path(word):
        raise InputError(
            f"The program {word} is not on PATH. For a file in this folder, write ./{word}."
        )
    if not Path(word).is_file():
        raise InputError(f"The program {word} does not exist, or is not a file.")
    raise InputError(
        f"The program {word} is not executable. Compile it, run `chmod +x` on it, or name its "
        "interpreter first, as in `program:python3 search.py`."
    )


def _problem_lines(bounds: FloatArray, budget: int, seed: int, options: Mapping[str, Any]) -> str:
    lines = [f"{len(bounds)} {budget} {seed} {len(options)}"]
    lines += [" ".join(map(repr, side)) for side in bounds.T.tolist()]
    for name, value in options.items():
        if name.split() != [name]:
            raise InputError(f"The name of a program's option must be one word, not {name!r}.")
        lines.append(f"{name} {_option_text(name, value)}")
    return "".join(f"{line}\n" for line in lines)


def _option_text(name: str, value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real):
        return repr(float(value))
    if isinstance(value, list | tuple):
        return " ".join(_option_text(name, each) for each in value)
    if isinstance(value, str) and not {"\n", "\r"} & set(value):
        return value
    raise InputError(
        f"The option {name} of a program must be a number, one line of text or a list of those, "
        f"not {value!r}."
    )


class _Sender:
    """Writes to a pipe without waiting, so that a program may ask again before it reads.

    Writing directly is quicker. A thread takes over once the pipe has been full.
    """

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._descriptor = pipe.fileno()
        self._thread = ThreadPoolExecutor(1)
        self._is_direct = os.name == "posix"
        if self._is_direct:
            os.set_blocking(self._descriptor, False)

    def send(self, text: str) -> None:
        data = text.encode()
        if self._is_direct:
            try:
                data = data[os.write(self._descriptor, data) :]
            except BlockingIOError:
                pass
            except BrokenPipeError:  # The program has left, and its exit status will say why.
                return
            if not data:
                return
            self._is_direct = False
            os.set_blocking(self._descriptor, True)
        self._thread.submit(self._write, data)

    def close(self) -> None:
        """Close the pipe after all that was sent."""
        self._thread.submit(self._pipe.close)
        self._thread.shutdown(wait=False)

    def _write(self, data: bytes) -> None:
        self._pipe.write(data)
        self._pipe.flush()


def _run(command: list[str], name: str, problem: str, f: Any, dimension: int) -> None:
    try:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    except OSError as error:
        raise InputError(
            f"The program {command[0]} could not be started: {error.strerror}. It must be compiled "
            "for this machine, or be a script whose `#!` line names an installed interpreter."
        ) from None
    assert process.stdin and process.stdout
    sender, patience, unfinished = _Sender(process.stdin), GRACE_SECONDS, b""
    try:
        sender.send(problem)
        for line in process.stdout:
            if not line.endswith(b"\n"):
                unfinished = line
                break
            values = f(_points(line, dimension, name)).tolist()
            sender.send(" ".join(map(repr, values)).replace("inf", _LARGEST) + "\n")
    except (Exception, KeyboardInterrupt):
        patience = 0
        raise
    finally:
        sender.close()
        status = _wait_or_kill(process, patience)
        process.stdout.close()
    if status:
        raise InputError(
            f"The program {name} {how_it_ended(status)} after "
            f"{counted(f.evaluations, 'evaluation')}."
        )
    if unfinished:
        raise InputError(f"The program {name} did not end its last line, {_quoted(unfinished)}.")


def _wait_or_kill(process: "subprocess.Popen[bytes]", seconds: float) -> int | None:
    """Return the exit status, or None if the process had to be killed."""
    try:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(seconds)
    finally:
        kill_with_children(process)


def _points(line: bytes, dimension: int, name: str) -> FloatArray:
    try:
        numbers = [*map(float, line.split())]
    except ValueError:
        fault = "is not a line of numbers. Print messages to standard error"
    else:
        if numbers and len(numbers) % dimension == 0:
            return np.array(numbers).reshape(-1, dimension)
        fault = (
            f"has {counted(len(numbers), 'number')}. A line must hold one or more points of "
            f"{counted(dimension, 'number')} each"
        )
    raise InputError(f"The program {name} wrote {_quoted(line)}, which {fault}.")


def _quoted(line: bytes) -> str:
    text = line.decode(errors="replace").strip()
    return repr(text if len(text) <= _QUOTED_CHARACTERS else f"{text[:_QUOTED_CHARACTERS]}...")
