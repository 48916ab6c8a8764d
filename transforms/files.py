"""Replacing a file in one step, so that nobody reads a part of it, and naming a file."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4


@contextmanager
def atomic_replace(path: Path, temporary: Path | None = None) -> Iterator[Path]:
    """Yield a path to write, which replaces `path` when the block ends without an error.

    Missing folders are created, and a file that is replaced keeps its permissions.

    Args:
        path: The file to create or replace.
        temporary: Where to write; by default a new hidden name beside `path`. A caller that holds
            a lock can fix the name, so that it overwrites what a killed process left.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary or path.with_name(f".{uuid4().hex}.partial")
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def printable(name: str) -> str:
    """Write the bytes of a file's name that are not UTF-8 as escapes, so that it can be stored."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
