"""What an asset declares. Planning, resuming, checks and Dagster's view all follow from it."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import polars as pl
from pydantic import BaseModel

from ... import sql
from ...models.change import Change
from ...models.declarations import declarations
from ...models.integrity import Scope
from ...models.units import Key, fingerprint, record_unit, stored_units
from ...transforms.source_code import PACKAGE, files_behind, hash_code
from .estimate import Estimate
from .locks import claim
from .step import Step

if TYPE_CHECKING:
    from ..study import Study

#: Rows by the name of their table. The columns of the unit's key are added when they are stored.
Frames = Mapping[str, pl.DataFrame]

#: Every declared asset, by name. `graph.all_assets` fills it.
ASSETS: dict[str, type["Asset"]] = {}

_HASHED_FOLDERS = (PACKAGE / "analytics", PACKAGE / "orchestration" / "defs")


@dataclass(frozen=True)
class Work:
    """What it takes to bring an asset up to date.

    Attributes:
        stale: The units that are missing or out of date, each with its new fingerprint.
        unwanted: The stored units that are no longer asked for.
        change: What to write first, in rows that belong to no unit.
    """

    stale: Mapping[Key, str] = field(default_factory=dict)
    unwanted: Sequence[Key] = ()
    change: Change = field(default_factory=Change)

    def __bool__(self) -> bool:
        return bool(self.stale or self.unwanted or self.change)


class Asset:
    """Rows that are computed and replaced one unit at a time. The docstring is shown in Dagster.

    A subclass lists its units in `units`, and computes one in `rows`, or many on the workers in
    `compute`. A unit is computed again when its inputs change, or the code behind its module.

    Attributes:
        name: Its name in Dagster and in the table `units`.
        group: Its group in Dagster.
        deps: The names of the assets that it reads.
        tables: The tables that it writes, the main one first. All are counted and checked. A unit
            owns its rows in those that have all the `keys`.
        keys: The columns whose values identify a unit. The first is the study or the collection.
        only: Column values that mark its rows in a table that it shares with another asset.
        version: Set by an asset whose results take hours, so that no edit costs a user those. Its
            `units` then give finished fingerprints, which hold the versions that they depend on.
        reads_rows: Whether its units follow from the rows of its `deps`, and not from their units
            or the study. It is then taken to be out of date whenever one of them is.
        is_shared: Whether studies or collections share its rows. What others have left there does
            not make it out of date.
        Config: The settings that a launch may give it.
    """

    name: ClassVar[str]
    group: ClassVar[str]
    deps: ClassVar[Sequence[str]] = ()
    tables: ClassVar[Sequence[str]] = ()
    keys: ClassVar[Sequence[str]] = ()
    only: ClassVar[Scope] = {}
    version: ClassVar[str | None] = None
    reads_rows: ClassVar[bool] = False
    is_shared: ClassVar[bool] = False
    Config: ClassVar[type[BaseModel] | None] = None

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls) and cls.__module__.startswith("cecatlas."):
            ASSETS[cls.name] = cls

    def __init__(self, step: Step) -> None:
        self.step = step
        self.warehouse = step.session.warehouse

    @property
    def scope(self) -> str | None:
        """The study or collection to work on, or None for all."""
        return self.step.session.subject

    def units(self) -> Mapping[Key, object]:
        """List the units that there should be, each with its JSON-like inputs. It only reads."""
        raise NotImplementedError

    def rows(self, key: Key) -> Frames:
        """Compute one unit, in this process."""
        raise NotImplementedError

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        """Yield the units with their rows, in any order; or store them and yield nothing."""
        return ((key, self.rows(key)) for key in keys)

    def check(self) -> list[str]:
        """Describe what is wrong with the stored rows, beyond their keys and references."""
        return []

    def remarks(self) -> list[str]:
        """What to tell the user about the stored rows after every run. It only reads."""
        return []

    def estimate(self) -> list[Estimate]:
        """Say what the stale units would cost, if that can be much."""
        return []

    def prepare(self) -> None:
        """Do what must start with the run, or can be done beside the assets before this one."""

    def verify(self) -> None:
        """Before a run plans its work, check stored units in ways that `status` cannot afford."""

    def write(self, *changes: Change) -> None:
        """Store changes in one transaction."""
        self.warehouse.write(*changes)

    def outcome(self) -> list[str]:
        """What the user must know of the writes of this run, even if it was stopped."""
        return []

    def metadata(self) -> dict[str, str]:
        """What Dagster shows beside the row counts."""
        return {}

    def clean_up(self) -> None:
        """Remove what no unit needs any more."""

    @classmethod
    @cache
    def code_version(cls) -> str:
        """The stated version, or a hash of its module, the analyses that it uses and their SQL."""

        def is_hashed(file: Path) -> bool:
            return any(file.is_relative_to(folder) for folder in _HASHED_FOLDERS)

        if cls.version:
            return cls.version
        files = files_behind(Path(inspect.getfile(cls)), is_hashed)
        queries = {each.code for file in files for each in sql.used_by(file.read_text("utf-8"))}
        return fingerprint(hash_code(files), sorted(queries))

    @classmethod
    def fingerprint(cls, inputs: object) -> str:
        """The fingerprint of a unit with these inputs."""
        return str(inputs) if cls.version else fingerprint(cls.code_version(), inputs)

    def data_version(self) -> str:
        """A hash of all that the stored rows were computed from."""
        return fingerprint(list(self.stored().items()))

    def where(self) -> Scope:
        """The column values that mark the rows of this study or collection."""
        return {**self.only, **({} if self.scope is None else {self.keys[0]: self.scope})}

    def stored(self, asset: str | None = None) -> dict[Key, str]:
        """The fingerprints of this scope's stored units: the asset's own, or another's."""
        if asset in self.step.session.foreseen:
            return dict(self.step.session.foreseen[asset])
        return stored_units(self.warehouse, asset or self.name, self.scope)

    def plan(self) -> Work:
        """Compare the units that there should be with those that are stored."""
        stored = self.stored()
        wanted = {key: self.fingerprint(inputs) for key, inputs in self.units().items()}
        stale = {key: new for key, new in wanted.items() if stored.get(key) != new}
        return Work(stale, [key for key in stored if key not in wanted])

    def replace(self, key: Key, fingerprint: str, rows: Frames) -> Change:
        """Describe storing a unit in place of its earlier rows."""
        return Change.merged([self.remove(key), self.insert(key, fingerprint, rows)])

    def insert(self, key: Key, fingerprint: str, rows: Frames) -> Change:
        """Describe adding a unit's rows and its record."""
        change = record_unit(self.name, key, fingerprint)
        values = {name: _constant(value) for name, value in zip(self.keys, key, strict=True)}
        for table, frame in rows.items():
            if frame.height:
                change.insert(table, frame.with_columns(**values))
        return change

    @classmethod
    def remove(cls, key: Key, **narrowed: object) -> Change:
        """Describe removing a unit's record, and its rows or just those with `narrowed` values."""
        change = record_unit(cls.name, key, None)
        # An earlier release may have stored a larger unit, under the first of today's keys.
        where = {**cls.only, **dict(zip(cls.keys, key, strict=False)), **narrowed}
        for table in cls.tables:
            columns = declarations()[table].__table__.columns
            if all(name in columns for name in cls.keys):
                change.delete(table, **{c: where[c] for c in where if c in columns})
        return change


class StudyAsset(Asset):
    """An asset that is computed from a study's settings."""

    @property
    def study(self) -> "Study":
        assert self.step.session.study is not None
        return self.step.session.study

    def plan(self) -> Work:
        # A collection that was read from files has no study.
        return super().plan() if self.step.session.study else Work()


class RunsAsset(StudyAsset):
    """An asset that makes a study's runs. No command may change those until the study ends."""

    def prepare(self) -> None:
        if self.step.session.study:
            self.step.session.held.enter_context(claim(self.warehouse, self.study.name))


class CollectionAsset(Asset):
    """An analysis of a whole collection. What was computed from it goes when it is replaced."""

    keys = ("collection",)

    @classmethod
    def remove(cls, key: Key, **narrowed: object) -> Change:
        followers = [each for each in _following(cls.name) if issubclass(each, CollectionAsset)]
        own = super().remove
        return Change.merged([own(key), *(each.remove(key) for each in followers)])


def _following(name: str) -> list[type[Asset]]:
    return [asset for asset in ASSETS.values() if name in asset.deps]


def _constant(value: str | int) -> pl.Expr:
    """Make a constant column. As a category, text takes no room however many rows there are."""
    return pl.lit(value, pl.Categorical if isinstance(value, str) else None)
