"""The forms of text that name a user's code."""

import os
import shlex
import shutil
from functools import partial
from pathlib import Path

from ..errors import InputError

PROGRAM = "program:"
OBJECT = "<python "


def is_users(name: object) -> bool:
    """Whether a name has the form of a reference to a user's code."""
    return isinstance(name, str) and (":" in name or is_matlab(name))


def is_matlab(reference: str) -> bool:
    # In `mine.py:Class.m`, the method is named m. In `C:\\HHO.m`, the colon is the drive's.
    return (
        reference.endswith(".m") and ":" not in Path(reference).name and not is_program(reference)
    )


def is_program(reference: str) -> bool:
    return reference.startswith(PROGRAM)


def is_object(reference: str) -> bool:
    """Whether it names an object that the program gave."""
    return reference.startswith(OBJECT)


def program_words(reference: str) -> list[str]:
    """Split `program:...` as a shell would, unless it is the name of a file as it stands."""
    command = reference.removeprefix(PROGRAM)
    if os.path.isfile(command):  # noqa: PTH113 (It answers for text of any length.)
        return [command]
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    try:
        first, *others = words
    except ValueError:
        raise InputError(
            f"{reference!r} has no command, or a quote that is not closed. Write it as in "
            "program:./search."
        ) from None
    return [first, *others]


def absolute(reference: str, folder: Path = Path()) -> str:
    """Make the paths in a reference start from a folder, so that it holds in any other."""

    def whole(path: str) -> str:
        return str((folder / Path(path).expanduser()).resolve())

    if is_program(reference):
        command = reference.removeprefix(PROGRAM)
        first, *others = [command] if Path(whole(command)).is_file() else program_words(reference)
        first = first if Path(first).name == first and shutil.which(first) else whole(first)
        others = [whole(word) if Path(whole(word)).is_file() else word for word in others]
        return PROGRAM + shlex.join([first, *others])
    if is_matlab(reference):
        return whole(reference)
    file, _, name = reference.rpartition(":")
    return f"{whole(file)}:{name}" if file.endswith(".py") else reference


def shown(reference: str) -> str:
    """Return a reference as messages give it."""
    return reference.rpartition(":")[2] if is_object(reference) else str(reference)


def short_name(reference: str) -> str:
    """Return a reference without its folders, which may move."""
    if is_program(reference):
        words = program_words(reference)
        return PROGRAM + " ".join(
            Path(w).name if Path(w).anchor or w[:2] == "./" else w for w in words
        )
    return Path(shown(reference)).name


def name_of(value: object) -> str:
    """Return the name of a function, a class or an object."""
    if isinstance(value, partial):
        return name_of(value.func)
    names = (getattr(value, attribute, None) for attribute in ("__name__", "name"))
    return next((name for name in names if isinstance(name, str)), type(value).__name__)
