"""Results that are read from files: those that a command names, or else the inbox's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import polars as pl

from ....models.change import Change
from ....models.integrity import Scope
from ....models.units import Key, collection_fingerprints, fingerprint, record_unit, stored_units
from ....transforms.errors import InputError
from ....transforms.readers import account, read_results
from ....transforms.readers.checks import GAP_KINDS, gaps
from ...runtime.asset import Asset, CollectionAsset, Frames, Work
from . import downloads
from .drops import Drop, collection_of, find_drops, folder_options, look_at, suite_folders
from .request import IngestConfig
from .storing import dimension_first, refusals, require_results, storing

#: The inbox's name in `units`, where a drop is recorded under its folder and its path.
_INBOX = "inbox"

_HELD = """
    SELECT algorithm, coalesce(pooled_problem, problem) AS problem, suite, function, dimension,
        variant, sum(runs)::BIGINT AS runs
    FROM (
        SELECT algorithm, problem, count(*) AS runs FROM runs WHERE collection = $name GROUP BY ALL
        UNION ALL SELECT algorithm, problem, NULL FROM summaries WHERE collection = $name
    ) JOIN problems USING (problem) GROUP BY ALL
"""


class IngestedRuns(Asset):
    """Runs, checkpoints and summaries from result files. One row per run."""

    name = "ingested_runs"
    group = "ingest"
    tables = ("runs", "checkpoints", "summaries", "source_files", "data_checks", "collections")
    keys = ("collection", "source")
    version = "1"
    Config = IngestConfig

    @cached_property
    def request(self) -> IngestConfig | None:
        config = IngestConfig(**self.step.config)
        return config if config.paths or self.step.session.inputs else None

    @cached_property
    def drops(self) -> dict[Key, Drop]:
        folders = [f for f in suite_folders(self.step.session.home.inbox) if self._covers(f.name)]
        return {(f.name, drop.source): drop for f in folders for drop in find_drops(f)}

    def units(self) -> dict[Key, object]:
        return {key: drop.signature for key, drop in self.drops.items()}

    def stored(self, asset: str | None = None) -> dict[Key, str]:
        units = stored_units(self.warehouse, _INBOX)
        return {key: signature for key, signature in units.items() if self._covers(key[0])}

    def plan(self) -> Work:
        if self.request:
            return Work({(self.request.target, ""): ""})
        work = super().plan()
        settled = {key: new for key, new in work.stale.items() if self.drops[key].is_settled()}
        present = [drop.source for drop in self.drops.values()]
        gone = refusals(self.warehouse, self.scope).filter(~pl.col("source").is_in(present))
        return replace(work, stale=settled, change=Change().delete_matching("source_files", gone))

    @classmethod
    def remove(cls, key: Key, **narrowed: object) -> Change:
        """A drop that is taken out of the inbox leaves its results behind."""
        return record_unit(_INBOX, key, None)

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        """Store each drop at once, since the next may correct it."""
        if self.request:
            self._store_request(self.request)
        else:
            for key in keys:
                self._store_drop(key)
        yield from ()

    def data_version(self) -> str:
        return fingerprint(collection_fingerprints(self.warehouse, self.scope))

    def _covers(self, folder: str) -> bool:
        return self.scope in (None, collection_of(folder))

    def _store_request(self, request: IngestConfig) -> None:
        collection = request.target
        if self.scope not in (None, collection):
            raise InputError(f"These files go to {collection!r}. Launch them in that partition.")
        reading = request.read(self.step.session.inputs, self.warehouse)
        require_results(reading)
        with self.warehouse.reading():
            change, lines = storing(self.warehouse, reading, collection)
        self.warehouse.write(change)
        self.step.note(*lines, *downloads.credits(request.paths))

    def _store_drop(self, key: Key) -> None:
        drop = self.drops[key]
        change, lines = self._outcome(drop, collection_of(key[0]))
        # What changed while it was being read is left for the run that its change starts.
        if look_at(drop.source, drop.paths).signature == drop.signature:
            change.delete("source_files", source=drop.source, status="failed")
            self.warehouse.write(change, record_unit(_INBOX, key, drop.signature))
            self.step.note(*lines)

    def _outcome(self, drop: Drop, suite: str) -> tuple[Change, list[str]]:
        """The change that stores a drop or, so that it blocks no other, says why it is refused."""
        try:
            known = dimension_first(self.warehouse, suite)
            defaults = folder_options(drop.paths[0].parent)
            reading = read_results(drop.paths, suite, None, known, defaults)
            return storing(self.warehouse, reading, suite)
        except (InputError, OSError) as error:
            where = {"collection": suite, "source": drop.source}
            row = pl.DataFrame([where | {"status": "failed", "detail": str(error)}])
            change = Change().delete("source_files", **where).insert("source_files", row)
            return change, [f"Refused {drop.source}: {error}"]


class DataChecks(CollectionAsset):
    """What is missing from ingested results. One row per algorithm, problem and finding."""

    name = "data_checks"
    group = "ingest"
    deps = ("ingested_runs",)
    tables = ("data_checks",)
    only: ClassVar[Scope] = {"kind": list(GAP_KINDS)}

    def units(self) -> dict[Key, object]:
        query = "SELECT collection FROM collections WHERE origin = 'ingest'"
        ingested = set(self.warehouse.read(query)["collection"])
        names = [name for name in ingested if self.scope in (None, name)]
        return {(name,): collection_fingerprints(self.warehouse, name)[name] for name in names}

    def rows(self, key: Key) -> Frames:
        found = gaps(self.warehouse.read(_HELD, {"name": key[0]}))
        self.step.note(*account.findings(found))
        return {"data_checks": found}
