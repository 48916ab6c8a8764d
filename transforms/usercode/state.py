"""A hash of an object with all the code and values of the user's that it can reach."""

import gc
import hashlib
import io
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType, GeneratorType, ModuleType, SimpleNamespace
from typing import Any

import cloudpickle

from .bytecode import bytecode_of, imported_inside, used_variables
from .sources import imported_local_module

# What a class holds beside its behaviour.
_BOOKKEEPING = {
    "__dict__",
    "__weakref__",
    "__doc__",
    "__module__",
    "__firstlineno__",
    "__slotnames__",
    "_abc_impl",
}
_DEFINED_IN_PYTHON = 1 << 9
CACHED_FUNCTION = type(lru_cache(len))
BUFFERED_FILES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)


def state_digest(value: object, with_caches: bool = False) -> str:
    """Hash an object. Equal code and values give the same hash in another cell or process.

    Installed code counts by its name, and what cannot be copied, such as a lock, by its type.

    Args:
        with_caches: Whether what `functools.cache` has kept counts too.
    """
    digest = hashlib.sha256()
    try:
        _Describer(digest.update, with_caches).dump(value)
    except Exception:  # What cannot be described is never taken to be unchanged.
        return uuid.uuid4().hex
    return digest.hexdigest()


def open_files(value: object) -> list[io.IOBase]:
    """Return the files that an object can reach and write to."""
    describer = _Describer(lambda _: None, with_caches=False)
    with suppress(Exception):
        describer.dump(value)
    return [file for file in describer.files if isinstance(file, BUFFERED_FILES)]


def variables_of(module: ModuleType) -> dict[str, object]:
    """Return a module's variables, less those that Python gives to every module."""
    return {name: value for name, value in vars(module).items() if not name.startswith("__")}


def _is_installed(value: FunctionType | type) -> bool:
    """Whether another process finds this function or class under its name, in a library."""
    if isinstance(value, type) and not value.__flags__ & _DEFINED_IN_PYTHON:
        return True
    if value.__module__ == "__main__" or imported_local_module(value.__module__):
        return False
    found = sys.modules.get(value.__module__)
    for part in value.__qualname__.split("."):
        found = getattr(found, part, None)
    return found is value


class _Describer(cloudpickle.Pickler):
    """Writes what decides an object's behaviour. A real pickle also has lines and random ids."""

    def __init__(self, write: Callable[[bytes], object], with_caches: bool) -> None:
        super().__init__(SimpleNamespace(write=write))
        self._with_caches, self.files = with_caches, list[io.IOBase]()

    def persistent_id(self, obj: Any) -> Any:
        # A pickle tells equal strings apart by their identity, and writes sets in any order.
        if type(obj) is str:
            return obj.encode(errors="backslashreplace")
        return sorted(obj, key=repr) if type(obj) in (set, frozenset) else None

    def reducer_override(self, obj: Any) -> Any:
        # As state, the parts are written after the object itself, so they may refer to it.
        if isinstance(obj, ModuleType):
            if imported_local_module(obj.__name__) is obj:
                return ModuleType, (), variables_of(obj)
            return str, (obj.__name__,)
        if isinstance(obj, FunctionType | type):
            if _is_installed(obj):
                return super().reducer_override(obj) if obj is str else _named(obj)
            return ModuleType, (obj.__qualname__,), _parts(obj)
        if isinstance(obj, GeneratorType):
            step = getattr(obj.gi_frame, "f_lasti", None)
            return ModuleType, (obj.__qualname__,), [step, *_contents(obj)]
        if self._with_caches and isinstance(obj, CACHED_FUNCTION):
            return ModuleType, (type(obj).__name__,), _contents(obj)
        if callable(obj) and "__wrapped__" in getattr(obj, "__dict__", ()):  # numba, lru_cache
            return ModuleType, (type(obj).__name__,), [obj.__wrapped__]  # pyright: ignore[reportFunctionMemberAccess]
        if isinstance(obj, io.IOBase):
            self.files.append(obj)
            return _named(type(obj))
        if type(obj) in self.dispatch_table:
            return NotImplemented
        try:
            reduced = obj.__reduce_ex__(self.proto)
        except Exception:
            return _named(type(obj))
        return (str, (reduced,)) if isinstance(reduced, str) else reduced


def _named(value: FunctionType | type) -> tuple[Any, ...]:
    return str, (f"{value.__module__}.{value.__qualname__}",)


def _contents(obj: object) -> list[object]:
    """Return what an object holds and does not show, less code, which names its file."""
    return [each for each in gc.get_referents(obj) if not isinstance(each, CodeType)]


def _parts(obj: FunctionType | type) -> list[object]:
    if isinstance(obj, type):
        return [*obj.__bases__, {k: v for k, v in vars(obj).items() if k not in _BOOKKEEPING}]
    modules = list(filter(None, map(imported_local_module, imported_inside(obj))))
    settings = [obj.__defaults__, obj.__kwdefaults__, obj.__closure__, vars(obj)]
    return [bytecode_of(obj.__code__).digest.hex(), *settings, used_variables(obj), modules]
