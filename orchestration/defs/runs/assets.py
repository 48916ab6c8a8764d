"""A study's optimiser runs."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import polars as pl

from ....models.change import Change
from ....models.units import Key
from ....models.upsert import upsert
from ....models.warehouse import Warehouse
from ....transforms.errors import InputError
from ....transforms.wording import counted
from ...runtime.asset import Frames, StudyAsset, Work
from ...runtime.estimate import Estimate
from ...study import Study
from .estimate import estimate_runs
from .plan import VERSION, RunPlan
from .readings import describe_readings
from .shipped import shipped_units, storing
from .work import compute_runs, run_cost


class Runs(StudyAsset):
    """Seeded runs with their checkpoints. One row per algorithm, problem and run."""

    name = "runs"
    group = "algorithms"
    deps = ("problems", "algorithms")
    tables = ("runs", "checkpoints", "run_diagnostics", "collections")
    keys = ("collection", "algorithm", "problem")
    version = str(VERSION)

    @cached_property
    def _stored_before(self) -> dict[Key, str]:
        return self.stored()

    @cached_property
    def plans(self) -> dict[Key, RunPlan]:
        plans, stored = RunPlan.of(self.study), self._stored_before
        if self.study.keeps_stored_runs:
            for key, plan in plans.items():
                if (count := plan.stored_runs(stored.get(key))) > plan.runs:
                    plans[key] = replace(plan, runs=count)
        return plans

    @cached_property
    def done(self) -> dict[Key, int]:
        """How many of each unit's stored runs still stand. Only the others are made."""
        stored = self._stored_before
        return {key: plan.stored_runs(stored.get(key)) for key, plan in self.plans.items()}

    @cached_property
    def shipped(self) -> pl.DataFrame:
        """The `shipped_units` that have runs which are not stored yet."""
        units = shipped_units(self.plans)
        counts = self._counts(units).items()
        lacking = [self.done[key] < count and not self._is_forced(key) for key, count in counts]
        return units.filter(pl.Series(lacking, dtype=pl.Boolean))

    def missing(self) -> list[tuple[RunPlan, int]]:
        """The plans that have runs to make, each with their number."""
        at_hand = self.done | self._counts(self.shipped)
        counts = ((plan, plan.runs - at_hand[key]) for key, plan in self.plans.items())
        return [(plan, count) for plan, count in counts if count > 0]

    def units(self) -> dict[Key, object]:
        return {key: plan.fingerprint for key, plan in self.plans.items()}

    def plan(self) -> Work:
        work = super().plan()
        if self.step.session.study is None:
            return work
        unwanted = () if self.study.keeps_stored_runs else work.unwanted
        return Work(work.stale, unwanted, self._collection_row())

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        complete = self._store_shipped()
        keys = [key for key in keys if key not in complete]
        readings = describe_readings(self.plans[key] for key in keys)
        self.step.note(*readings)
        if readings and sys.stderr.isatty():  # The notes come only when the study has ended.
            print(*readings, sep="\n", file=sys.stderr)
        tasks = {key: self.plans[key].tasks(self.done[key]) for key in keys}
        for key, parts in self.step.compute("Optimiser runs", compute_runs, tasks, run_cost):
            rows = {table: pl.concat(part[table] for part in parts) for table in (*parts, {})[0]}
            if parts:
                definition = pl.lit(self.plans[key].definition)
                rows["runs"] = rows["runs"].with_columns(source_hash=definition)
            yield key, rows

    def replace(self, key: Key, fingerprint: str, rows: Frames) -> Change:
        """Replace the unit or, where some of its runs still stand, just the difference."""
        if not self.done[key]:
            return super().replace(key, fingerprint, rows)
        fewer, more = sorted((self.done[key], self.plans[key].runs))
        removal = self.remove(key, run=list(range(fewer + 1, more + 1)))
        return Change.merged([removal, self.insert(key, fingerprint, rows)])

    def check(self) -> list[str]:
        """No run of the study exceeds its budget."""
        faulty = self.warehouse.read(
            "SELECT algorithm, problem, run FROM runs JOIN collections USING (collection) "
            "WHERE collection = ? AND origin = 'study' AND evaluations > budget LIMIT 3",
            [self.scope],
        )
        return [f"{row} spent more than its budget" for row in faulty.iter_rows()]

    def estimate(self) -> list[Estimate]:
        return [estimate_runs(self.missing())] if self.plans else []

    def _is_forced(self, key: Key) -> bool:
        return self.step.session.is_forced(self._stored_before.get(key))

    def _counts(self, units: pl.DataFrame) -> dict[Key, int]:
        rows = units.select("algorithm", "problem", "runs").iter_rows()
        return {(self.study.name, name, problem): count for name, problem, count in rows}

    def _store_shipped(self) -> set[Key]:
        """Store the shipped runs, and return the units that need no more."""
        if taken := self._counts(self.shipped):
            self.warehouse.write(storing(self.shipped, self.study.name))
            self.done |= taken
            self.step.note(
                f"{counted(sum(taken.values()), 'run')} of {self.scope} were taken from the "
                "package. `cecatlas run --force` makes them here."
            )
        return {key for key, count in taken.items() if count == self.plans[key].runs}

    def _collection_row(self) -> Change:
        study, warehouse = self.study, self.warehouse
        if not self.plans:
            own = "SELECT collection FROM collections WHERE collection = ? AND origin = 'study'"
            return Change().delete_matching("collections", warehouse.read(own, [study.name]))
        require_own_collection(warehouse, study)
        settings = study.analysis.model_dump_json()
        row = {"collection": study.name, "origin": "study", "settings": settings}
        return upsert(warehouse, "collections", [row])


def require_own_collection(warehouse: Warehouse, study: Study) -> None:
    """Refuse to put a study's runs among results that were read from files."""
    taken = "FROM collections WHERE collection = ? AND origin <> 'study'"
    if study.algorithms is not None and warehouse.read(taken, [study.name]).height:
        raise InputError(
            f"The collection {study.name!r} holds ingested results. Give the study another name; "
            "`cecatlas compare --with` sets the two side by side."
        )
