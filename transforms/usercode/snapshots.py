"""A user's code as it was at one moment, in a form that any process can load."""

import hashlib
import linecache
import sys
import tempfile
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, Self

from .generators import seeded_import
from .importing import OwnModules, run_file
from .pickling import Pickled
from .scratch import ScratchCopy, place_in, temporary_folder
from .sources import Modules, local_modules
from .state import open_files, state_digest

#: Says where a snapshot's file or folder lies in this process.
Locate = Callable[[Path], Path]
#: The file that tracebacks name for source text.
SOURCE_TEXT = "<candidate>"


@dataclass(eq=False)
class Loaded:
    """A snapshot in this process.

    Attributes:
        content: A module, or the object itself.
        modules: Must be entered whenever the code runs, since its functions may import.
        first_state: The `state_digest` from before it first ran, once that is known.
        folder: Holds its files, if they are not at their own paths here.
    """

    content: Any = None
    modules: OwnModules = field(default_factory=OwnModules)
    first_state: str | None = None
    folder: tempfile.TemporaryDirectory[str] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Snapshot(ABC):
    """Code with the contents of its files.

    Attributes:
        digest: A hash of the code, which is the version of what it computes.
        token: A process loads a snapshot once for each token.
        can_keep_state: Whether a run may leave something behind in the loaded code.
    """

    files: Mapping[Path, bytes] = field(default_factory=dict, repr=False)
    digest: str
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    can_keep_state: ClassVar[bool] = True

    def is_edited(self) -> bool:
        """Whether one of its files is missing here, or has other contents."""
        return any(not f.is_file() or f.read_bytes() != old for f, old in self.files.items())

    def load(self) -> Loaded:
        """Run the code: from its own files if they are here as they were, or else from copies."""
        loaded = Loaded()
        with seeded_import():
            self._fill(loaded, self._write_files(loaded) if self.is_edited() else self._locate)
        if self.can_keep_state:
            with loaded.modules:
                loaded.modules.files = open_files(loaded.content)
        return loaded

    def _locate(self, path: Path) -> Path:
        """In a trial, `__file__` leads into the scratch copy."""
        return ScratchCopy.current.locate(path) if ScratchCopy.current else path

    @abstractmethod
    def _fill(self, loaded: Loaded, locate: Locate) -> None: ...

    def _write_files(self, loaded: Loaded) -> Locate:
        loaded.folder = temporary_folder()
        locate = partial(place_in, Path(loaded.folder.name))
        for file, contents in self.files.items():
            locate(file).parent.mkdir(parents=True, exist_ok=True)
            locate(file).write_bytes(contents)
            locate(file).chmod(0o700)
        return locate


@dataclass(frozen=True, kw_only=True, eq=False)
class PickledObject(Snapshot):
    """A function, class or object with the variables that it uses, as they were in memory.

    Attributes:
        modules: The local modules that are read from files.
    """

    pickled: Pickled = field(repr=False)
    modules: Modules

    @classmethod
    def of(cls, value: object) -> Self:
        pickled = Pickled.of(value)
        modules = local_modules([*pickled.imports, *pickled.from_files])
        modules |= {name: Path(pickled.modules[name]["__file__"]) for name in pickled.from_files}
        files = read_files(modules.values())
        return cls(
            files=files,
            digest=digest_with(state_digest(value).encode(), modules, files),
            pickled=pickled,
            modules=modules,
        )

    def _locate(self, path: Path) -> Path:
        """Its variables hold the original paths, and a file that is run must agree with them."""
        return path

    def _fill(self, loaded: Loaded, locate: Locate) -> None:
        folders = [str(locate(folder)) for folder in folders_of(self.modules)]
        loaded.modules = OwnModules(folders, [*self.modules, *self.pickled.modules])
        with loaded.modules:
            for name in sorted(self.pickled.from_files):
                run_file(name, locate(Path(self.pickled.modules[name]["__file__"])))
            loaded.content = self.pickled.load()


@dataclass(frozen=True, kw_only=True, eq=False)
class SourceText(Snapshot):
    """The text of a module."""

    text: str

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(text=text, digest=hashlib.sha256(ascii(text).encode()).hexdigest())

    def _fill(self, loaded: Loaded, locate: Locate) -> None:
        linecache.cache[SOURCE_TEXT] = 0, None, self.text.splitlines(keepends=True), SOURCE_TEXT
        loaded.content = sys.modules["candidate"] = ModuleType("candidate")
        exec(compile(self.text, SOURCE_TEXT, "exec", dont_inherit=True), vars(loaded.content))


def read_files(files: Iterable[Path | None]) -> dict[Path, bytes]:
    return {file: file.read_bytes() for file in files if file}


def digest_with(source: bytes, modules: Modules, files: Mapping[Path, bytes]) -> str:
    """Hash a source with the modules that it imports. Without any, this is its SHA-256."""
    digest = hashlib.sha256(source)
    for name, file in sorted(modules.items()):
        if file:
            digest.update(name.encode() + hashlib.sha256(files[file]).digest())
    return digest.hexdigest()


def folders_of(modules: Modules) -> list[Path]:
    """Return the folders that must be on `sys.path` for these modules to be found."""
    roots = (
        file.parents[min(name.count(".") + (file.stem == "__init__"), len(file.parents) - 1)]
        for name, file in modules.items()
        if file
    )
    return list(dict.fromkeys(roots))
