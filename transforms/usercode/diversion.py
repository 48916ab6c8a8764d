"""Making Python's functions on files work in a `ScratchCopy`, whatever paths they are given."""

import builtins
import io
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from .scratch import ScratchCopy

#: Gives the path to use for a call with this path and these further arguments, or None.
_Divert = Callable[..., Path | None]

_READING = ("stat", "access", "listdir", "scandir", "chdir", "listxattr", "getxattr")
_REPLACING = ("mkdir", "remove", "unlink")
_CHANGING = ("rename", "replace", "rmdir", "chmod", "utime", "truncate", "setxattr")
_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_NOT_FILES = ("/dev/", "/proc/", "/sys/")
_thread = threading.local()


def move_into_copy(root: Path) -> None:
    """From now on, this process changes a copy of the user's files, and sees its own changes."""
    ScratchCopy.current = copy = ScratchCopy(root.resolve(), Path.cwd())
    tempfile.tempdir = os.environ["TMPDIR"] = str(root)

    def by_mode(path: Path, mode: str = "r", *_: object, **__: object) -> Path | None:
        return copy.to_change(path) if set(mode) & set("wax+") else copy.to_read(path)

    def by_flags(path: Path, flags: int, *_: object, **__: object) -> Path | None:
        return copy.to_change(path) if flags & _WRITING_FLAGS else copy.to_read(path)

    def always(divert: Callable[[Path], Path | None]) -> _Divert:
        return lambda path, *_, **__: divert(path)

    # NumPy's `savetxt` and `loadtxt` keep the `open` that they found when they were imported.
    for module in (builtins, io, import_module("numpy.lib._datasource")):
        _divert(module, "open", by_mode)
    _divert(os, "open", by_flags)
    _divert(shutil, "rmtree", always(copy.to_change))
    for names, divert in (
        (_READING, copy.to_read),
        (_REPLACING, copy.to_replace),
        (_CHANGING, copy.to_change),
    ):
        for name in filter(vars(os).__contains__, names):
            _divert(os, name, always(divert), paths=2 if name in ("rename", "replace") else 1)


def discard_changes() -> bool:
    """If this process has changed its copy, give it a fresh one. Return whether it had."""
    if not ((copy := ScratchCopy.current) and copy.is_used):
        return False
    with _undiverted():
        copy.enter_anew()
    return True


@contextmanager
def _undiverted() -> Iterator[None]:
    _thread.is_undiverted = True
    try:
        yield
    finally:
        _thread.is_undiverted = False


def _divert(module: Any, name: str, divert: _Divert, paths: int = 1) -> None:
    """Replace a function whose first arguments are paths."""
    original = getattr(module, name)

    def diverted(*arguments: Any, **options: Any) -> Any:
        if "file" in options:
            arguments = options.pop("file"), *arguments
        if getattr(_thread, "is_undiverted", False) or options.get("dir_fd") is not None:
            return original(*arguments, **options)
        places, rest = list(arguments[:paths]), arguments[paths:]
        with _undiverted():
            for k, path in enumerate(places):
                if _is_file(path) and (place := divert(Path(os.fsdecode(path)), *rest, **options)):
                    places[k] = str(place)
        return original(*places, *rest, **options)

    # As a method of a class, the original would not be given the instance.
    setattr(module, name, staticmethod(diverted))


def _is_file(path: object) -> bool:
    is_path = isinstance(path, str | bytes | os.PathLike)
    return is_path and not os.fsdecode(path).startswith(_NOT_FILES)
