"""The snapshot of a Python file or module, with the local modules that it imports."""

import hashlib
import importlib
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from .importing import OwnModules, callers_modules, drop_old_bytecode, run_file
from .scratch import ScratchCopy
from .snapshots import Loaded, Locate, Snapshot, digest_with, folders_of, read_files
from .sources import Modules, imported_local_module, imported_names, local_modules, spec_on_path


@dataclass(frozen=True, kw_only=True, eq=False)
class PythonFiles(Snapshot):
    """What `file.py` or `module` stands for.

    Attributes:
        place: The file's absolute path, or the module's name.
        name: The name under which Python would import it.
        file: Its file, unless it is installed.
        folders: The file's folders, and those that it adds to `sys.path`.
        computed_imports: The modules that it imported under names that its text does not show.
        modules: All the local modules that it needs.
        shares_modules: Whether to use those that the program has imported itself.
    """

    place: str
    name: str
    file: Path | None
    folders: tuple[str, ...]
    computed_imports: tuple[str, ...]
    modules: Modules
    shares_modules: bool = True

    @classmethod
    def read(cls, place: str, added: Sequence[str] = (), computed: Sequence[str] = ()) -> Self:
        """Follow the imports in the text. Nothing is run."""
        if place.endswith(".py"):
            file, (name, folders) = Path(place), _name_and_folders(Path(place))
            package, outer = name.removesuffix(file.stem).rstrip("."), {}
        else:
            name, folders, outer = place, [], local_modules([place], added)
            file = outer.get(name)
            package = name if file and file.stem == "__init__" else name.rpartition(".")[0]
        folders = list(dict.fromkeys([*added, *folders]))
        source = file.read_bytes() if file else b""
        names = imported_names(source, package) if file else [name]
        # A `cma.py` that imports `cma` means the library.
        names = [each for each in names if not file or each.partition(".")[0] != name]
        imported = local_modules([*names, *computed], folders)
        others = {key: each for key, each in imported.items() if each != file}
        files = read_files((outer | imported).values()) | ({file: source} if file else {})
        return cls(
            files=files,
            digest=digest_with(source, others, files),
            place=place,
            name=name,
            file=file,
            folders=tuple(folders),
            computed_imports=tuple(computed),
            modules=outer | imported,
        )

    def is_current(self) -> bool:
        """Whether its imports would still find the same files, with the same contents."""
        now = self.read(self.place, self.folders, self.computed_imports)
        return (now.modules, now.files) == (self.modules, self.files)

    def completed(self) -> tuple[Self, Loaded]:
        """Load it, and return it with what its text did not show."""
        before = set(sys.modules)
        loaded = self.load()
        computed = sorted(loaded.modules.names - self.modules.keys() - before - {self._own_name})
        derived = {str(folder.resolve()) for folder in folders_of(self.modules)} - set(self.folders)
        added, copy = loaded.modules.folders, ScratchCopy.current
        added = [str(copy.original(Path(folder))) for folder in added] if copy else added
        folders = [folder for folder in added if folder not in derived]
        whole = replace(self.read(self.place, folders, computed), token=self.token)
        loaded.modules.names |= whole.modules.keys()
        if not whole.files:
            return replace(whole, digest=_installed_digest(loaded.content)), loaded
        took_others = any(whole.modules.get(name) != file for name, file in self.modules.items())
        return whole, whole.load() if took_others else loaded

    def shared_modules(self) -> dict[str, ModuleType]:
        """Return those of its modules that the program has imported, and may have changed."""
        own = {self.name: self.file} if self.file else {}
        return callers_modules(self.modules | own) if self.shares_modules else {}

    @property
    def _own_name(self) -> str:
        """A file runs under a name that hides no library, and in its package."""
        unique = f"_cecatlas_user_{hashlib.sha256(ascii(self.place).encode()).hexdigest()[:16]}"
        return self.name.removesuffix(Path(self.place).stem) + unique

    def _fill(self, loaded: Loaded, locate: Locate) -> None:
        shared = {} if loaded.folder else self.shared_modules()
        places = [*map(Path, self.folders), *folders_of(self.modules)]
        folders = dict.fromkeys(str(locate(folder)) for folder in places)
        loaded.modules = own = OwnModules(folders, [*self.modules, *shared])
        own.modules = shared
        for file in self.files:
            drop_old_bytecode(locate(file))
        is_file = self.place.endswith(".py")
        if is_file and self._imports_its_namesake():
            with suppress(ImportError):
                importlib.import_module(self.name)
        with own, _adopting_imports(own):
            if is_file and self.name not in shared:
                own.names.add(self._own_name)
                loaded.content = run_file(self._own_name, locate(Path(self.place)))
            else:
                loaded.content = _import(self.name)

    def _imports_its_namesake(self) -> bool:
        names = imported_names(self.files[Path(self.place)], "")
        is_imported = any(name.partition(".")[0] == self.name for name in names)
        return is_imported and bool(spec_on_path(self.name)) and not local_modules([self.name])


def _name_and_folders(file: Path) -> tuple[str, list[str]]:
    """A file imports its neighbours. In a package it also imports that package."""
    root = file.parent
    while (root / "__init__.py").is_file() and "." not in root.name and root != root.parent:
        root = root.parent
    return ".".join(file.with_suffix("").relative_to(root).parts), [str(file.parent), str(root)]


@contextmanager
def _adopting_imports(own: OwnModules) -> Iterator[None]:
    """Make the folders and local modules that the block adds its own, and no other code's."""
    path, modules = list(sys.path), set(sys.modules)
    try:
        yield
    finally:
        folders = (folder for folder in sys.path if folder in own.folders or folder not in path)
        own.folders = list(dict.fromkeys(str(Path(folder).resolve()) for folder in folders))
        sys.path[:] = path
        own.names |= set(filter(imported_local_module, set(sys.modules) - modules))


def _import(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        # `nevergrad.optimizers` looks like a module, and is only a name in its package.
        parent, _, last = name.rpartition(".")
        if error.name == name and hasattr(sys.modules.get(parent), last):
            return getattr(sys.modules[parent], last)
        raise


def _installed_digest(module: Any) -> str:
    """The version of an installed module's package stands for all that it imports."""
    file = getattr(module, "__file__", None)
    package = sys.modules.get((getattr(module, "__package__", "") or "").partition(".")[0])
    version = str(getattr(package, "__version__", ""))
    return hashlib.sha256((Path(file).read_bytes() if file else b"") + version.encode()).hexdigest()
