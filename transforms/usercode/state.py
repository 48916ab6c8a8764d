"""A hash of an object with all the code and values of the user's that it can reach."""

import hashlib
import io
import sys
import uuid
from types import FunctionType, ModuleType, SimpleNamespace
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


def state_digest(value: object) -> str:
    """Hash an object. Equal code and values give the same hash in another cell or process.

    Installed code counts by its name, and what cannot be copied, such as a lock, by its type.
    """
    digest = hashlib.sha256()
    try:
        _Describer(SimpleNamespace(write=digest.update)).dump(value)
    except Exception:  # What cannot be described is never taken to be unchanged.
        return uuid.uuid4().hex
    return digest.hexdigest()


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

    def __init__(self, file: Any) -> None:
        super().__init__(file)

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
        if callable(obj) and "__wrapped__" in getattr(obj, "__dict__", ()):  # numba, lru_cache
            return ModuleType, (type(obj).__name__,), [obj.__wrapped__]  # pyright: ignore[reportFunctionMemberAccess]
        if isinstance(obj, io.IOBase):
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


def _parts(obj: FunctionType | type) -> list[object]:
    if isinstance(obj, type):
        return [*obj.__bases__, {k: v for k, v in vars(obj).items() if k not in _BOOKKEEPING}]
    modules = list(filter(None, map(imported_local_module, imported_inside(obj))))
    settings = [obj.__defaults__, obj.__kwdefaults__, obj.__closure__, vars(obj)]
    return [bytecode_of(obj.__code__).digest.hex(), *settings, used_variables(obj), modules]
