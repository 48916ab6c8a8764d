"""Finding the modules of a user's own that a file imports, without running any of them."""

import ast
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

#: Files by module name. A package without an `__init__.py` has None.
Modules = dict[str, Path | None]

_NEVER_LOCAL = {*sys.stdlib_module_names, "__main__", __name__.partition(".")[0]}
_OWN_FOLDERS = [Path(__file__).parents[2] / name for name in ("transforms", "orchestration")]


def can_be_local(name: str) -> bool:
    """False for the standard library and this package, which a user's file never replaces."""
    return name.partition(".")[0] not in _NEVER_LOCAL


@cache
def is_users_file(file: str) -> bool:
    """Whether a file is neither a library's nor this package's."""
    if file.startswith("<"):
        return not file.startswith(("<frozen", "<__array_function__"))
    path = Path(file)
    if path.suffix in (".pyx", ".pxd") or any(map(path.is_relative_to, _OWN_FOLDERS)):
        return False
    return not any(map(_holds_installed, path.parents))


def imported_local_module(name: object) -> ModuleType | None:
    """Return the module of this name if it is imported, written in Python and not installed."""
    module = sys.modules.get(name) if isinstance(name, str) and can_be_local(name) else None
    variables = getattr(module, "__dict__", {})
    if file := variables.get("__file__"):
        return module if file.endswith(".py") and is_users_file(file) else None
    return module if any(map(is_users_file, variables.get("__path__", ()))) else None


def local_modules(names: Iterable[str], folders: Sequence[str] = ()) -> Modules:
    """Return those of the modules that are not installed, and all such that they import.

    Args:
        names: Absolute names. Those that name no module are passed over.
        folders: Where to look before `sys.path`.
    """
    found: Modules = {}
    specs: dict[str, ModuleSpec | None] = {}
    waiting = list(names)
    while waiting:
        parts = waiting.pop().split(".")
        for name in (".".join(parts[: k + 1]) for k in range(len(parts))):
            if name in specs:
                continue
            spec = specs[name] = _local_spec(name, specs, folders)
            if spec is None:
                continue
            file = found[name] = Path(spec.origin) if spec.origin else None
            if file and file.suffix == ".py":
                package = name if spec.submodule_search_locations else name.rpartition(".")[0]
                waiting += imported_names(file.read_bytes(), package)
    return found


@lru_cache(maxsize=4096)
def imported_names(source: bytes, package: str) -> tuple[str, ...]:
    """Return the absolute names of all that a source may import, inside functions too."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError):  # The import reports it, if it ever happens.
        return ()
    return tuple(name for node in _nodes(tree) for name in _names(node, package) if name)


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a tree, less what runs only when the file is a script."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            waiting += node.orelse
        else:
            waiting += ast.iter_child_nodes(node)


def _names(node: ast.AST, package: str) -> list[str]:
    match node:
        case ast.Import(names):
            return [alias.name for alias in names]
        case ast.ImportFrom(module, names, level):
            base = package.rsplit(".", level - 1)[0] if level else ""
            base = ".".join(filter(None, [base, module]))
            return [f"{base}.{alias.name}" for alias in names] if base else []
        case ast.Call(
            ast.Name("import_module" | "__import__") | ast.Attribute(attr="import_module"),
            [ast.Constant(str(name)), *_],
        ):
            return [package + name if name.startswith(".") else name]
    return []


def spec_on_path(name: str) -> ModuleSpec | None:
    """Find a top-level module as a new process would, whatever `sys.modules` holds."""
    return next(filter(None, (finder.find_spec(name, None) for finder in sys.meta_path)), None)


def _local_spec(
    name: str, known: dict[str, ModuleSpec | None], folders: Sequence[str]
) -> ModuleSpec | None:
    parent, _, last = name.rpartition(".")
    if not last or not can_be_local(name):
        return None
    if parent:
        inside = getattr(known[parent], "submodule_search_locations", None)
        return PathFinder.find_spec(last, list(inside)) if inside else None
    near = PathFinder.find_spec(name, list(folders))
    # A plain folder, such as `data/`, does not hide a library.
    spec = near if near and near.origin else spec_on_path(name) or near
    if spec is None:
        return None
    place = next(iter(spec.submodule_search_locations or []), spec.origin)
    is_file = place is not None and Path(place).exists()
    return spec if place and is_file and not _holds_installed(Path(place).parent) else None


@cache
def _holds_installed(folder: Path) -> bool:
    return (
        not {"site-packages", "dist-packages"}.isdisjoint(folder.parts)
        or folder.is_relative_to(sysconfig.get_path("stdlib"))
        or any(folder.glob("*.dist-info"))
    )
