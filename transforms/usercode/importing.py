"""Importing a user's modules in the ordinary way, beside others of the same names."""

import importlib.util
import os
import sys
import sysconfig
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil

from .sources import Modules

_LOCK = threading.RLock()
_CLOCK_TICK = 0.01
_STANDARD_LIBRARY = [sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED") or ""]


class OwnModules:
    """While it is entered, its folders are on `sys.path` and `names` mean its own modules.

    Attributes:
        files: Those that its modules keep open. They are flushed on leaving, since a worker is
            ended by a kill.
    """

    def __init__(self, folders: Iterable[str] = (), names: Iterable[str] = ()) -> None:
        self.folders, self.names = list(folders), set(names)
        self.modules: dict[str, ModuleType] = {}
        self.files: list[Any] = []
        self._depth = 0

    def __enter__(self) -> None:
        with _LOCK:
            self._depth += 1
            if self._depth == 1:
                self._others = self._exchange(self.modules)
                self._path = self.folders and [*filter(None, _STANDARD_LIBRARY), *self.folders]
                sys.path[:0] = self._path

    def __exit__(self, *_: object) -> None:
        with _LOCK:
            self._depth -= 1
            if self._depth == 0:
                self.modules = self._exchange(self._others)
                for folder in self._path:
                    with suppress(ValueError):
                        sys.path.remove(folder)
                for file in self.files:
                    with suppress(ValueError):  # It is closed.
                        file.flush()

    def _exchange(self, modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
        present = {name: sys.modules.pop(name) for name in self.names if name in sys.modules}
        sys.modules.update(modules)
        return present


def run_file(name: str, file: Path) -> ModuleType:
    """Import a file under a name."""
    spec: Any = importlib.util.spec_from_file_location(name, file, submodule_search_locations=None)
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
    return module


def callers_modules(modules: Modules) -> dict[str, ModuleType]:
    """Return those that the program has imported itself, unless a file is newer than it.

    One old module spoils the others, which may hold its values.
    """
    imported = {name: sys.modules[name] for name in modules if name in sys.modules}
    files = {name: getattr(module, "__file__", None) for name, module in imported.items()}
    same = {name: imported[name] for name, file in files.items() if _is(file, modules[name])}
    started = _start_of_program() if same else 0
    if any(file.stat().st_ctime > started for name in same if (file := modules[name])):
        # A compiled module cannot be loaded twice.
        return {name: same[name] for name in same if not (files[name] or ".py").endswith(".py")}
    return same


def drop_old_bytecode(file: Path) -> None:
    """Python itself misses an edit that keeps the file's size and falls in the same second."""
    with suppress(OSError):
        bytecode = Path(importlib.util.cache_from_source(str(file)))
        if bytecode.stat().st_mtime_ns <= file.stat().st_ctime_ns:
            bytecode.unlink()


def _start_of_program() -> float:
    started = psutil.Process().create_time()
    if sys.platform == "linux":  # psutil adds the time of booting, which is cut to a second.
        started += time.time() - time.clock_gettime(time.CLOCK_BOOTTIME) - psutil.boot_time()
    return started + _CLOCK_TICK


def _is(imported: str | None, file: Path | None) -> bool:
    return (imported and os.path.realpath(imported)) == (file and os.path.realpath(file))
