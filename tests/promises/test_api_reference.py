import inspect
import json
import pkgutil
import runpy
from pathlib import Path

import pytest

import cecatlas

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def generator():
    return runpy.run_path(DOCS / "api_reference.py")


def test_each_public_name_is_on_the_page_and_has_a_docstring(last_release):
    page = (DOCS / "api.md").read_text("utf-8")
    sections = {text.partition("`")[0]: text for text in page.split("\n## `")}
    paths = [*json.loads((last_release / "interface.json").read_text())["python"]]
    paths += [f"cecatlas:{name}" for name in cecatlas.__all__ if name[0] != "_"]
    for path in paths:
        module, name = path.split(":")
        if callable(value := pkgutil.resolve_name(path)):
            assert f"### `{name}`" in sections[module], "run python docs/generate.py"
            # A dataclass without a docstring is given its signature as one.
            assert value.__doc__ and not inspect.getdoc(value).startswith(f"{name}("), path
        else:
            assert f"| `{name}` |" in sections[module], "run python docs/generate.py"


def test_the_sections_of_a_docstring_become_markdown(generator):
    docstring = """Add ``x``.

Args:
    x: A number, or
        a | b.

Returns:
    The sum.

Example:
    >>> add(1)
    2"""
    assert generator["markdown"](docstring).split("\n\n") == [
        "Add `x`.",
        "| argument | meaning |\n|---|---|\n| `x` | A number, or a &#124; b. |",
        "**Returns:** The sum.",
        "```pycon\n>>> add(1)\n2\n```",
    ]
