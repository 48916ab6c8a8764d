"""Keeping a trial's files from the user's own."""

import builtins
import hashlib
import io
import os
import shutil
import tempfile
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

#: Names a folder that the supervisor removes when the runner has ended, however it ends.
ROOT_VARIABLE = "CECATLAS_SCRATCH"

_MOST_ENTRIES = 1000
_LARGEST_FILE = 1_000_000
_MOST_BYTES = 20_000_000


def temporary_folder() -> tempfile.TemporaryDirectory[str]:
    root = os.environ.get(ROOT_VARIABLE)
    return tempfile.TemporaryDirectory(prefix="cecatlas-", dir=root, ignore_cleanup_errors=True)


def move_into_copy(root: Path) -> None:
    """Work in a copy of the working folder from now on, and divert Python's other writes too."""
    copy = root.resolve() / "work"
    _copy_small_files(Path.cwd(), copy, root.resolve())
    os.chdir(copy)
    tempfile.tempdir = os.environ["TMPDIR"] = str(root)
    builtins.open = io.open = _diverted(io.open, root.resolve())
    for name in ("remove", "unlink", "rmdir", "rename", "replace"):
        setattr(os, name, _only_inside(getattr(os, name), root.resolve()))
    shutil.rmtree = _only_inside(shutil.rmtree, root.resolve())


def _copy_small_files(folder: Path, copy: Path, root: Path) -> None:
    """Copy the nearest and smallest entries, and link to the others."""
    waiting, entries, size = deque([(folder, copy)]), 0, 0
    while waiting:
        source, target = waiting.popleft()
        with suppress(OSError):
            if target != copy and (entries > _MOST_ENTRIES or _is_tools(source) or source == root):
                target.symlink_to(source, target_is_directory=True)
                continue
            target.mkdir()
            for entry in source.iterdir():
                entries += 1
                with suppress(OSError):
                    own_size = entry.stat().st_size
                    room = min(_LARGEST_FILE, _MOST_BYTES - size) if entries < _MOST_ENTRIES else -1
                    if entry.is_dir():
                        waiting.append((entry, target / entry.name))
                    elif entry.is_file() and own_size <= room:
                        size += own_size
                        shutil.copy2(entry, target)
                    else:
                        (target / entry.name).symlink_to(entry)


def _is_tools(folder: Path) -> bool:
    return folder.name.startswith((".", "__pycache__")) or (folder / "pyvenv.cfg").exists()


def _diverted(real_open: Callable[..., Any], root: Path) -> Callable[..., Any]:
    """Make an `open` that writes a stand-in for each file outside the root, and reads it back."""

    def diverted_open(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        if not isinstance(file, int) and not os.fsdecode(file).startswith("/dev/"):
            place = Path(os.fsdecode(file)).resolve()
            stand_in = root / hashlib.sha256(os.fsencode(place)).hexdigest()
            if not place.is_relative_to(root) and (stand_in.exists() or set(mode) & set("wax+")):
                if place.is_file() and not stand_in.exists() and "w" not in mode:
                    with real_open(place, "rb") as source, real_open(stand_in, "wb") as target:
                        shutil.copyfileobj(source, target)
                file = stand_in
        return real_open(file, mode, *arguments, **options)

    return diverted_open


def _only_inside(change: Callable[..., Any], root: Path) -> Any:
    """Make a function that removes or renames do nothing outside the root."""

    def guarded(*arguments: Any, **options: Any) -> None:
        paths = [Path(each) for each in arguments if isinstance(each, str | os.PathLike)]
        is_inside = all(path.parent.resolve().is_relative_to(root) for path in paths)
        if is_inside or options.get("dir_fd") is not None:
            change(*arguments, **options)

    return guarded
