"""Imports point one way. Late imports count; those for the type checker alone do not."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# A folder may import only from those after it.
FOLDERS = ["orchestration", "analytics", "models", "sql", "migrations", "transforms", "data"]


def executed(node):
    yield node
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    for child in node.orelse if is_for_types else ast.iter_child_nodes(node):
        yield from executed(child)


def imported(text, package, modules):
    """The modules, of those given, that a file in a package imports."""
    found = set()
    for node in executed(ast.parse(text)):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names = (f"{base}.{alias.name}" for alias in node.names)
            found |= {name if name in modules else base for name in names}
    return found & set(modules)


def dotted(path):
    return ".".join(["cecatlas", *path.relative_to(ROOT).parts]).removesuffix(".py")


@pytest.fixture(scope="module")
def imports():
    files = [ROOT / "__init__.py", *(f for name in FOLDERS for f in (ROOT / name).rglob("*.py"))]
    modules = {dotted(file).removesuffix(".__init__"): file for file in files}
    return {
        name: imported(file.read_text("utf-8"), dotted(file.parent), modules)
        for name, file in modules.items()
    }


def test_late_imports_are_found_and_those_for_types_are_not():
    text = """
import p.a, numpy
from . import b, a_function
if TYPE_CHECKING:
    from .c import C
def late():
    from ..d import D
"""
    modules = ["p.a", "p.q", "p.q.b", "p.q.c", "p.d"]
    assert imported(text, "p.q", modules) == {"p.a", "p.q", "p.q.b", "p.d"}


def test_no_files_import_each_other_in_a_cycle(imports):
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" is imported by ".join(error.args[1]), pytrace=False)


def test_imports_between_the_top_folders_point_one_way(imports):
    def level(module):
        return -1 if module == "cecatlas" else FOLDERS.index(module.split(".")[1])

    upward = [(a, b) for a, targets in imports.items() for b in targets if level(b) < level(a)]
    assert upward == []
