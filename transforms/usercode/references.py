"""A user's code by its name, frozen as it is now and loaded wherever it is needed."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce
from types import SimpleNamespace
from typing import Any, Self

from ..errors import InputError
from .diversion import discard_changes
from .failures import naming_load_failures
from .foreign import ForeignFiles
from .importing import OwnModules
from .jobs import Limits, Reach, Setting
from .names import OBJECT, absolute, is_matlab, is_object, is_program, name_of, shown
from .processes import in_child
from .python_files import PythonFiles
from .snapshots import Loaded, PickledObject, Snapshot
from .state import state_digest

_MOST_LOADED = 64
_LOCK = threading.RLock()
_objects: dict[str, "Frozen"] = {}
_files: dict[str, PythonFiles | ForeignFiles] = {}
_loaded: dict[str, Loaded] = {}


class Frozen(str):
    """A reference that carries its code, so that it means the same in every process.

    Attributes:
        attributes: The names that lead from the snapshot's content to the object.
    """

    snapshot: Snapshot
    attributes: tuple[str, ...]

    def __new__(cls, text: str, snapshot: Snapshot, attributes: tuple[str, ...] = ()) -> Self:
        self = super().__new__(cls, text)
        self.snapshot, self.attributes = snapshot, attributes
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Frozen, (str.__str__(self), self.snapshot, self.attributes)


def freeze(reference: str, apart: Limits | None = None) -> Frozen:
    """Take the code that a reference names now. One that is frozen stays as it is.

    Args:
        apart: If the code must be run to find its files, do so in a child with these limits.
    """
    if isinstance(reference, Frozen):
        return reference
    if is_object(reference):
        if reference not in _objects:
            raise InputError(
                f"{shown(reference)} was given as a Python object, so only that program can run it."
            )
        return _objects[reference]
    frozen = _from_files(reference, apart)
    return _with_callers_settings(frozen) if isinstance(frozen.snapshot, PythonFiles) else frozen


def freeze_object(value: object) -> Frozen:
    """Take a function, a class or an object of this program as it is now."""
    name = name_of(value).replace(":", " ")
    snapshot = _pickled(value, name)
    return Frozen(f"{OBJECT}{snapshot.digest[:16]}>:{name}", snapshot)


def reference_to(value: object) -> Frozen:
    """Freeze an object, and let the plain text of its reference stand for it in this process."""
    frozen = freeze_object(value)
    _objects[str(frozen)] = frozen
    return frozen


def renew() -> None:
    """Have what is frozen from now on loaded again, so that it reads its data files again."""
    with _LOCK:
        for place, files in _files.items():
            _loaded.pop(files.token, None)
            _files[place] = replace(files, token=uuid.uuid4().hex)
        for text, frozen in _objects.items():
            _loaded.pop(frozen.snapshot.token, None)
            _objects[text] = Frozen(text, replace(frozen.snapshot, token=uuid.uuid4().hex))


def load(reference: str) -> tuple[Any, OwnModules]:
    """Return what a reference names, and the context in which to call it."""
    frozen = as_it_is(reference)
    loaded = _load(frozen)
    try:
        return reduce(getattr, frozen.attributes, loaded.content), loaded.modules
    except AttributeError as error:
        raise InputError(f"{reference} cannot be loaded: {error}.") from None


def load_function(reference: str) -> tuple[Callable[..., Any], OwnModules]:
    """Do as `load`, and refuse what cannot be called."""
    function, modules = load(reference)
    if not callable(function):
        raise InputError(f"{reference} is {function!r}, not a function.")
    return function, modules


def source_hash(reference: str) -> str:
    """Hash the code. For a file without local imports, this is the SHA-256 of the file."""
    return freeze(reference).snapshot.digest


def state_of(frozen: Frozen, with_caches: bool = False) -> str:
    """Hash all that the loaded code holds."""
    target, modules = load(frozen)
    with modules:
        return state_digest(target, with_caches) if frozen.snapshot.can_keep_state else ""


@contextmanager
def leaving_no_state(frozen: Frozen) -> Iterator[None]:
    """If the block changes the code's variables, have the code loaded again before its next use."""
    loaded = _load(frozen)
    if loaded.first_state is None:
        loaded.first_state = state_of(frozen, with_caches=True)
    try:
        yield
    finally:
        if state_of(frozen, with_caches=True) != loaded.first_state:
            _loaded.pop(frozen.snapshot.token, None)


def restore_files(frozen: Frozen) -> None:
    """Undo what a trial did to its scratch copy. The code's import may have to prepare it again."""
    if discard_changes():
        _loaded.pop(frozen.snapshot.token, None)


def as_it_is(reference: str) -> Frozen:
    """Freeze a reference for this process alone, where the program's modules need no copy."""
    is_text = not isinstance(reference, Frozen) and not is_object(reference)
    return _from_files(reference) if is_text else freeze(reference)


def _from_files(reference: str, apart: Limits | None = None) -> Frozen:
    is_foreign = is_program(reference) or is_matlab(reference)
    if not is_foreign and not reference.rpartition(":")[0]:
        raise InputError(f"{reference!r} names no function. Write `module:function`.")
    with _LOCK, naming_load_failures(reference):
        place = absolute(reference)
        place, _, name = (place, "", "") if is_foreign else place.rpartition(":")
        known = _files.get(place)
        if known is None or not known.is_current():
            known = ForeignFiles.read(place) if is_foreign else _python_files(place, apart)
            _files[place] = known
    return Frozen(reference, known, tuple(filter(None, name.split("."))))


def _python_files(place: str, apart: Limits | None) -> PythonFiles:
    first = PythonFiles.read(place)
    if apart is None:
        return _completed(first)
    return in_child(partial(_completed, first), Setting(first.token, Reach.COPY), apart)


def _completed(first: PythonFiles) -> PythonFiles:
    whole, loaded = first.completed()
    _keep(whole, loaded)
    return whole


def _with_callers_settings(frozen: Frozen) -> Frozen:
    """If the program has imported some of the modules and changed them, copy those."""
    files = frozen.snapshot
    if not (isinstance(files, PythonFiles) and files.shared_modules()):
        return frozen
    unshared = replace(files, shares_modules=False, token=f"{files.token} unshared")
    if state_of(frozen) == state_of(Frozen(frozen, unshared, frozen.attributes)):
        return frozen
    first, modules = load(Frozen(frozen, files, frozen.attributes[:1]))
    with modules:
        snapshot = _pickled(SimpleNamespace(**{frozen.attributes[0]: first}), frozen)
    return Frozen(frozen, snapshot, frozen.attributes)


def _pickled(value: object, name: str) -> PickledObject:
    try:
        return PickledObject.of(value)
    except Exception as error:
        raise InputError(
            f"{name} cannot be sent to workers: {error}. Put it in a file, and name it as "
            "file.py:function."
        ) from error


def _load(frozen: Frozen) -> Loaded:
    if (loaded := _loaded.get(frozen.snapshot.token)) is None:
        with _LOCK, naming_load_failures(shown(frozen)):
            loaded = _loaded.get(frozen.snapshot.token) or frozen.snapshot.load()
            _keep(frozen.snapshot, loaded)
    return loaded


def _keep(snapshot: Snapshot, loaded: Loaded) -> None:
    _loaded[snapshot.token] = loaded
    if len(_loaded) > _MOST_LOADED:
        del _loaded[next(iter(_loaded))]
