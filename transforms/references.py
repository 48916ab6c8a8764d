"""Loading a user's function from `module:function` or `file.py:function`."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from .errors import InputError
from .import_scope import IMPORT_LOCK, ImportScope
from .local_imports import is_users_file
from .objective import FloatArray
from .snapshots import Snapshot, SnapshotCode
from .user_code import FileCode, ModuleCode, UserCode

_SNAPSHOT = "<python "
_loaded: dict[str, UserCode] = {}
_snapshots: dict[str, Snapshot] = {}


def load_function(reference: str) -> Callable[..., Any]:
    """Import the function that a reference names, or raise `InputError` with the cause."""
    function = load_object(reference)
    if not callable(function):
        raise InputError(f"{reference} is {function!r}, not a function.")
    return function


def load_object(reference: str) -> Any:
    """Import what a reference names. After an edit of its files, they are run again."""
    content = _code(reference).content
    if is_snapshot(reference):
        return content
    try:
        return reduce(getattr, reference.rpartition(":")[2].split("."), content)
    except AttributeError as error:
        raise InputError(f"{reference} cannot be loaded: {error}.") from None


def import_scope(reference: str) -> ImportScope:
    """Return the context in which to call the function, so that it can import its neighbours."""
    return _code(reference).scope


def source_hash(reference: str) -> str:
    """Hash the file that the reference names, and the local modules that it imports.

    Without such imports, this is the SHA-256 of the file.
    """
    return _code(reference, thorough=True).digest


def reference_to(value: object) -> str:
    """Name a function, class or object of this program as it is now. See `portable`."""
    name = name_of(value).replace(":", " ")
    try:
        snapshot = Snapshot.of(value)
    except Exception as error:
        raise InputError(
            f"{name} cannot be sent to workers: {error}. Put it in a file, and name it as "
            "file.py:function."
        ) from error
    return str(_register(f"{_SNAPSHOT}{snapshot.digest[:16]}>:{name}", snapshot))


def name_of(value: object) -> str:
    """Return the name of a function, a class or an object."""
    if isinstance(value, partial):
        return name_of(value.func)
    names = (getattr(value, attribute, None) for attribute in ("__name__", "name"))
    return next((name for name in names if isinstance(name, str)), type(value).__name__)


def absolute(reference: str) -> str:
    """Make a `file.py:function` reference hold in any working folder; leave others alone."""
    file, _, name = reference.rpartition(":")
    return f"{Path(file).expanduser().resolve()}:{name}" if file.endswith(".py") else reference


def is_snapshot(reference: str) -> bool:
    """Whether `reference_to` made this reference."""
    return reference.startswith(_SNAPSHOT)


def portable(reference: str) -> str:
    """Return the same reference. If `reference_to` made it, its pickle now carries the object."""
    return _Portable(reference) if reference.rpartition(":")[0] in _snapshots else reference


def shown(reference: str) -> str:
    """Return a reference as messages give it."""
    return reference.rpartition(":")[2] if is_snapshot(reference) else reference


@contextmanager
def report_failure(method: str, problem: str) -> Iterator[None]:
    """Turn what a user's optimiser raises into a message that names the user's own line."""
    try:
        yield
    except InputError as error:
        if ":" not in method:
            raise
        raise InputError(f"{shown(method)} failed on {problem}. {error}") from error
    except Exception as error:
        if ":" not in method:
            raise
        notes = "".join(f" {note}" for note in getattr(error, "__notes__", []))
        raise InputError(
            f"{shown(method)} failed on {problem} with {error!r}{users_line(error)}.{notes}"
        ) from error


@contextmanager
def naming_failures(subject: str, scope: ImportScope) -> Iterator[None]:
    """Run a user's code in its scope, and turn its failure into a refusal that names it."""
    try:
        with scope:
            yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{subject} failed with {error!r}{users_line(error)}.") from error


def checked_call(
    subject: str, function: Callable[..., Any], scope: ImportScope, points: FloatArray
) -> FloatArray:
    """Call a user's function on a batch. It gets a copy, since it may change its argument."""
    try:
        with scope:
            values = np.array(function(points.copy()), dtype=np.float64)
    except (Exception, SystemExit) as error:
        raise InputError(f"{subject} failed with {error!r}{users_line(error)}.") from error
    if values.shape != (len(points),):
        raise InputError(
            f"{subject} returned shape {values.shape} for {len(points)} points. "
            "It must take an (n, d) array and return n values."
        )
    return values


def users_line(error: BaseException) -> str:
    """Write `, in FILE at line N` for the last line of the user's that an error passed."""
    return _first_own_line(reversed(list(traceback.walk_tb(error.__traceback__))))


def calling_line() -> str:
    """Write the same for the line of the user's that is now running."""
    return _first_own_line(traceback.walk_stack(inspect.currentframe()))


def _first_own_line(frames: Iterable[tuple[FrameType, int]]) -> str:
    places = ((frame.f_code.co_filename, line) for frame, line in frames)
    return next((f", in {file} at line {line}" for file, line in places if is_users_file(file)), "")


class _Portable(str):
    def __reduce__(self) -> tuple[Any, ...]:
        return _register, (str(self), _snapshots[self.rpartition(":")[0]])


def _register(reference: str, snapshot: Snapshot) -> str:
    _snapshots[reference.rpartition(":")[0]] = snapshot
    return _Portable(reference)


def _code(reference: str, thorough: bool = False) -> UserCode:
    """Return the loaded code. Only a `thorough` look sees an import that now finds another file."""
    place = reference.rpartition(":")[0]
    if not place:
        raise InputError(f"{reference!r} names no function. Write `module:function`.")
    if is_snapshot(place) and place not in _snapshots:
        raise InputError(
            f"{shown(reference)} was given as a Python object, so only that program can run it."
        )
    key = str(Path(place).absolute()) if place.endswith(".py") else place
    try:
        with IMPORT_LOCK:
            code = _loaded.get(key)
            if code is None or ((thorough or code.touched()) and code.changed()):
                _loaded.pop(key, None)
                code = _new_code(place)
                code.load()
                _loaded[key] = code
            return code
    except SystemExit as error:
        raise InputError(
            f"{shown(reference)} cannot be loaded: it exits when it is imported{users_line(error)}."
            ' Put the script\'s own work under `if __name__ == "__main__":`.'
        ) from None
    except Exception as error:
        raise InputError(
            f"{shown(reference)} cannot be loaded: {type(error).__name__}: {error}"
            f"{users_line(error)}"
        ) from error


def _new_code(place: str) -> UserCode:
    if place.endswith(".py"):
        return FileCode(Path(place).resolve())
    return SnapshotCode(_snapshots[place]) if is_snapshot(place) else ModuleCode(place)
