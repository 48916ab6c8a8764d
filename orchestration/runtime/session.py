"""What the steps of one run share."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...models.units import FORCED, Key
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ..home import Home
from .workers import Workers

if TYPE_CHECKING:
    from ..study import Study


@dataclass
class Session:
    """A run on one study or collection. Each part is opened on first use.

    Attributes:
        subject: The name of the study or collection, which is Dagster's partition. Without one,
            the analyses cover every collection.
        given_study: The study, if the launch has read it already.
        inputs: Results in memory, for `ingested_runs`.
        notes: What the steps have told the user.
        checked: The assets whose checks have passed.
        analyses: The collection that was analysed last, which the next asset takes up.
        started: Whether a step has begun.
        command: What the history calls the cause of a study's runs, if not the study.
        forced: Whether everything is to be computed here, even what is shipped.
        made: How many runs it has made, by an asset's name followed by the key of a unit.
        foreseen: The units that some assets will have, while a state is worked out.
        held: What the run holds until it ends, such as its claim on a collection.
    """

    home: Home
    subject: str | None = None
    given_study: Study | None = None
    workers: Workers = field(default_factory=Workers)
    inputs: list[Any] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    checked: set[str] = field(default_factory=set)
    analyses: dict[Any, Any] = field(default_factory=dict)
    started: bool = False
    command: str | None = None
    forced: bool = False
    made: Counter[Key] = field(default_factory=Counter)
    foreseen: dict[str, Mapping[Key, str]] = field(default_factory=dict)
    held: ExitStack = field(default_factory=ExitStack)
    _others: dict[str | None, Session] = field(default_factory=dict)

    def of(self, subject: str | None) -> Session:
        """Return this session or, in a run of several partitions, that of another subject."""
        if subject != self.subject and subject not in self._others:
            self._others[subject] = Session(
                self.home, subject, workers=self.workers, held=self.held
            )
        return self._others.get(subject, self)

    def is_forced(self, stored: str | None) -> bool:
        """Whether a unit with this stored fingerprint must be computed, though it is shipped."""
        return self.forced or stored == FORCED

    @cached_property
    def study(self) -> Study | None:
        """The study, read once, so that editing its file cannot change a run halfway."""
        if self.given_study or self.subject is None:
            return self.given_study
        from ..study import find_study  # A study imports the optimisers, which takes a second.

        return find_study(self.subject, self.home, self.warehouse)

    @property
    def study_with_own_code(self) -> Study | None:
        """The study, unless loading it would fail, or bring no suite, function or feature set.

        A collection's analyses need no more of it, so they go on working when its files are gone.
        """
        # A run of the study itself has read it, and what is stored may be older or absent.
        if self.given_study or "study" in vars(self):
            return self.study
        if any(map(self._stored_settings.get, ("suites", "feature_sets", "functions"))):
            with suppress(InputError):
                return self.study
        return None

    def load_own_suites(self) -> bool:
        """Make the study's own suites known in this process, and say whether none is missing."""
        if study := self.study_with_own_code:
            study.load_suites()
        return bool(study or not self._stored_settings.get("suites"))

    @cached_property
    def _stored_settings(self) -> dict[str, Any]:
        stored = self.warehouse.read(
            "SELECT definition FROM studies WHERE study = ?", [self.subject]
        )
        return json.loads(stored.item()) if stored.height else {}

    @cached_property
    def warehouse(self) -> Warehouse:
        warehouse = self.home.open()
        warehouse.store_pending()
        return warehouse
