"""What the two assets that store runs have in common: their rows, and their history."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import ClassVar

from ...analytics.history import History
from ...models.change import Cause, Change
from ...models.history import latest_change
from ...models.integrity import Scope
from ...models.warehouse import Warehouse
from ..runtime.asset import Asset
from ..runtime.locks import only_writer_of

_OWN = """
SELECT collection FROM collections WHERE origin = ? AND collection = coalesce(?, collection)
"""
_CHANGES = """
SELECT change, collection, runs_replaced + summaries_replaced FROM changes WHERE command_id = ?
"""


class ResultsAsset(Asset):
    """An asset that fills the collections of one `origin`, and says what it replaces there."""

    origin: ClassVar[str]

    @cached_property
    def cause(self) -> Cause:
        """Why it writes. All that it writes with one cause is one change."""
        return Cause(self.name)

    def where(self) -> Scope:
        """Studies and ingests share their tables."""
        own = self.warehouse.read(_OWN, [self.origin, self.scope])["collection"].to_list()
        return {"collection": own[0] if len(own) == 1 else own}

    def write(self, *changes: Change) -> None:
        self.warehouse.write(Change(cause=self.cause), *changes)

    def outcome(self) -> list[str]:
        return losses(self.warehouse, self.cause)

    def metadata(self) -> dict[str, str]:
        return latest_story(self.warehouse, self.scope) if self.where()["collection"] else {}


@contextmanager
def between_ingests(warehouse: Warehouse) -> Iterator[None]:
    """Open the file for a command that changes results, once no ingest is storing any."""
    with only_writer_of("ingested_runs", warehouse), warehouse.writing():
        yield


def changed_collections(warehouse: Warehouse, cause: Cause) -> list[str]:
    """Name the collections whose results a cause has changed."""
    return warehouse.read(_CHANGES, [cause.command_id])["collection"].to_list()


def change_of(warehouse: Warehouse, cause: Cause) -> tuple[int, str, int] | None:
    """Return the change that a cause has made, its collection, and how much it replaced."""
    return next(warehouse.read(_CHANGES, [cause.command_id]).iter_rows(), None)


def losses(warehouse: Warehouse, cause: Cause) -> list[str]:
    """Say what a command has replaced or removed, and how to get it back."""
    with warehouse.reading():
        changes = warehouse.read(_CHANGES, [cause.command_id]).rows()
        stories = (
            History(warehouse, name, n).losses(n) for n, name, replaced in changes if replaced
        )
        return [line for story in stories for line in story]


def latest_story(warehouse: Warehouse, collection: str | None) -> dict[str, str]:
    """Tell a collection's last change, as an asset's metadata."""
    with warehouse.reading() as connection:
        if not collection or not (change := latest_change(connection, collection)):
            return {}
        cause = warehouse.read("SELECT cause FROM changes WHERE change = ?", [change]).item()
        story = History(warehouse, collection, change).story(change)
    return {"latest_change": " ".join([f"Change {change}, {cause}:", *story])}
