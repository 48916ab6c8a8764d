"""The SQL that ships with cecatlas: macros, views and example queries, one per file.

`macros/` and `views/` are stored in every warehouse, and `reference/` is attached beside it. A file
is named after what it creates, and opens with a comment that describes it.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

_ROOT = Path(__file__).parent
_COLUMN = re.compile(r"^--   (\w+): (.*)\n", re.M)
# A macro is used by calling it, and a view by selecting from it.
_USED = re.compile(r"\b(\w+)\(|(?:FROM|JOIN) ([\w.]+)")


@dataclass(frozen=True)
class Definition:
    """A macro or a view. Its comment may describe columns, as in `--   name: text` or `others`."""

    name: str
    text: str

    @cached_property
    def code(self) -> str:
        """The statement, without comments or layout."""
        return " ".join(re.sub(r"--.*", "", self.text).split())

    @property
    def is_shipped(self) -> bool:
        """Whether it is a view of the shipped data."""
        return self.name.startswith("reference.")

    @property
    def kind(self) -> str:
        """`VIEW`, `MACRO` or `MACRO TABLE`, as DuckDB calls them."""
        if self.code.startswith("CREATE OR REPLACE VIEW"):
            return "VIEW"
        return "MACRO TABLE" if " AS TABLE " in self.code else "MACRO"

    @property
    def description(self) -> str:
        comment = _COLUMN.sub("", self.text.partition("CREATE OR REPLACE")[0])
        return " ".join(comment.replace("--", "").split())

    @property
    def words(self) -> list[str]:
        """The words of the statement, among which are the tables that it reads."""
        return re.findall(r"\w+", self.code)

    @property
    def columns(self) -> dict[str, str]:
        return dict(_COLUMN.findall(self.text))


def definitions(shipped: bool = False) -> list[Definition]:
    """Return the definitions of a warehouse, or of `reference`, each after those that it uses."""
    return [each for each in _in_order(list(_by_name())) if each.is_shipped == shipped]


def used_by(text: str) -> list[Definition]:
    """Return the definitions that a query or a Python module uses, directly or through others."""
    return _in_order(_names_in(text))


def examples() -> dict[str, str]:
    """Return the example queries by name. Each opens with a comment that says what it answers."""
    return _texts("examples")


def _in_order(names: list[str]) -> list[Definition]:
    ordered: dict[str, Definition] = {}

    def add(name: str) -> None:
        definition = _by_name()[name]
        for used in _names_in(definition.code):
            if used != name and used not in ordered:
                add(used)
        ordered[name] = definition

    for name in names:
        add(name)
    return list(ordered.values())


@cache
def _names_in(text: str) -> list[str]:
    found = {"".join(groups) for groups in _USED.findall(text)}
    return sorted(found & _by_name().keys())


@cache
def _by_name() -> dict[str, Definition]:
    shipped = {f"reference.{name}": text for name, text in _texts("reference").items()}
    texts = _texts("macros") | _texts("views") | shipped
    return {name: Definition(name, text) for name, text in texts.items()}


def _texts(folder: str) -> dict[str, str]:
    paths = sorted((_ROOT / folder).rglob("*.sql"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}
