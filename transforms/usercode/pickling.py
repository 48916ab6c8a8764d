"""Copying an object together with the user's modules behind it, as they are in memory.

cloudpickle alone would name those modules, and another process would read their files again and
miss every setting that was changed since.
"""

import io
import marshal
import pickle
import sys
import threading
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, Self, cast

import cloudpickle

from .bytecode import imported_inside, used_variables
from .sources import imported_local_module
from .state import CACHED_FUNCTION, state_digest, variables_of

_PLACE = ("__file__", "__package__", "__path__")
_REGISTRY_LOCK = threading.RLock()


@dataclass
class Pickled:
    """An object's pickle, and what must be done before it is read.

    Attributes:
        modules: The local modules that it fills, each with the variables that say where it lies.
        from_files: Those that hold something which cannot be copied, such as a C library. Their
            files are run first.
        imports: What its functions import when they run, beyond those modules.
    """

    data: bytes = b""
    modules: dict[str, dict[str, Any]] = field(default_factory=dict)
    from_files: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, value: object) -> Self:
        pickled, borrowed = cls(), {}
        while True:
            try:
                pickled.data = _Pickler(pickled, borrowed).dumps(value)
                return pickled
            except Exception:
                found = _uncopyable_variables(list(pickled.modules))
                if found.keys() <= borrowed.keys():
                    raise
                borrowed |= found

    def load(self) -> Any:
        """Make the copy. Its modules go into `sys.modules`, or fill those that are there."""
        for name, place in self.modules.items():
            if name not in sys.modules:
                sys.modules[name] = module = ModuleType(name)
                vars(module).update(place)
        return _Unpickler(io.BytesIO(self.data)).load()


@dataclass(frozen=True)
class _Globals:
    """Makes the copies of a module's functions share the variables of the module's copy."""

    module: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _variables, (self.module,)


class _Pickler(cloudpickle.Pickler):
    def __init__(self, pickled: Pickled, borrowed: dict[int, tuple[str, str]]) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)
        self._pickled, self._borrowed, self._undo = pickled, borrowed, ExitStack()

    def dumps(self, value: object) -> bytes:
        with _REGISTRY_LOCK, self._undo:
            self.dump(value)
        return self._file.getvalue()

    def persistent_id(self, obj: Any) -> Any:
        if (place := self._borrowed.get(id(obj))) is None:
            return None
        self._pickled.from_files.add(place[0])
        return *place, state_digest(obj)

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, ModuleType) and self._include(obj.__name__) is obj:
            return _module, (obj.__name__,), variables_of(obj)
        if isinstance(obj, CodeType):  # cloudpickle would drop the name of its file.
            return marshal.loads, (marshal.dumps(obj),)
        if isinstance(obj, CACHED_FUNCTION):
            return _cached, (obj.__wrapped__, obj.cache_parameters())
        if not callable(obj):
            return NotImplemented
        module = self._include(getattr(obj, "__module__", None))
        if isinstance(obj, FunctionType):
            return self._function(obj)
        if isinstance(obj, type):
            return self._class(obj)
        if hasattr(type(obj), "_reduce_states") and hasattr(obj, "py_func"):
            # This is a function of numba, which would use a pickler of its own.
            return _compiled, (type(obj), cast(Any, obj)._reduce_states())
        if module and isinstance(obj.__reduce_ex__(self.proto), str):  # It is only a name.
            self._pickled.from_files.add(module.__name__)
        return NotImplemented

    def _function(self, function: FunctionType) -> Any:
        self._include(function.__globals__.get("__name__"))
        reduced: Any = super().reducer_override(function)
        if reduced is NotImplemented:
            return reduced
        names = imported_inside(function)
        modules = list(filter(None, map(imported_local_module, names)))
        self._pickled.imports |= {name for name in names if name not in sys.modules}
        make, arguments, state, *_, fill = list(reduced)
        whole_state = fill, state, used_variables(function), modules
        return make, arguments, whole_state, None, None, _fill_function

    def _class(self, kind: type) -> Any:
        reduced: Any = super().reducer_override(kind)
        if reduced is NotImplemented or len(reduced) < 3 or issubclass(kind, BaseException):
            return reduced
        # With its id, a copy would overwrite the class of that id. Only errors need to come back.
        make, (*arguments, _, extra), *rest = reduced
        return make, (*arguments, None, extra), *rest

    def _include(self, name: object) -> ModuleType | None:
        """Have a module copied, if it is local."""
        if (module := imported_local_module(name)) is None:
            return None
        variables = vars(module)
        if id(variables) not in self.globals_ref:
            self.globals_ref[id(variables)] = _Globals(module.__name__)
            place = {key: variables[key] for key in _PLACE if key in variables}
            place |= {"__path__": list(place["__path__"])} if "__path__" in place else {}
            self._pickled.modules[module.__name__] = place
        if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self._undo.callback(cloudpickle.unregister_pickle_by_value, module)
        return module


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, pid: Any) -> Any:
        module, name, digest = pid
        if state_digest(value := getattr(sys.modules[module], name)) != digest:
            raise pickle.UnpicklingError(
                f"{module}.{name} cannot be copied, and its file gives it another value"
            )
        return value


def _uncopyable_variables(modules: list[str]) -> dict[int, tuple[str, str]]:
    found = {}
    for module in modules:
        for name, value in variables_of(sys.modules[module]).items():
            try:
                cloudpickle.dumps(value)
            except Exception:
                found.setdefault(id(value), (module, name))
    return found


def _module(name: str) -> ModuleType:
    return sys.modules[name]


def _variables(module: str) -> dict[str, Any]:
    return vars(sys.modules[module])


def _cached(function: Any, parameters: Any) -> Any:
    return lru_cache(**parameters)(function)


def _compiled(kind: Any, states: dict[str, Any]) -> Any:
    return kind._rebuild(**states)


def _fill_function(function: FunctionType, whole_state: tuple[Any, ...]) -> None:
    fill, state, variables, _ = whole_state
    fill(function, state)
    function.__globals__.update(variables)
