"""A study's optimiser runs."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

import polars as pl

from ....models.change import Cause, Change
from ....models.units import Key
from ....models.upsert import upsert
from ....models.warehouse import Warehouse
from ....transforms.errors import InputError
from ....transforms.optimizers.apart import OptimizerFailure
from ....transforms.wording import counted, tally
from ...runtime.asset import Frames, RunsAsset, Work
from ...runtime.estimate import Estimate
from ...runtime.progress import announce
from ...study import Study
from ..results import ResultsAsset
from .centre_bias import CentreBias
from .entries import compute_entries
from .estimate import estimate_runs
from .plan import VERSION, RunPlan
from .readings import describe_readings
from .replay import changed_optimizers
from .shipped import shipped_units, storing
from .stored import StoredRuns
from .work import compute_runs, run_cost


class Runs(RunsAsset, ResultsAsset):
    """Seeded runs with their checkpoints. One row per algorithm, problem and run."""

    name = "runs"
    group = "algorithms"
    deps = ("problems", "algorithms")
    tables = ("runs", "checkpoints", "run_diagnostics", "collections")
    keys = ("collection", "algorithm", "problem")
    version = str(VERSION)
    origin = "study"

    @cached_property
    def _stored_before(self) -> dict[Key, str]:
        return self.stored()

    @cached_property
    def _asked(self) -> dict[Key, RunPlan]:
        return RunPlan.of(self.study)

    @cached_property
    def held(self) -> StoredRuns:
        """What the collection holds of the runs that the study asks for."""
        name, keeps = self.study.name, self.study.keeps_stored_runs
        return StoredRuns.of(self.warehouse, name, self._asked, self._stored_before, keeps)

    @cached_property
    def plans(self) -> dict[Key, RunPlan]:
        plans = dict(self._asked)
        for key, count in self.held.done.items() if self.study.keeps_stored_runs else ():
            if count > plans[key].runs:
                plans[key] = replace(plans[key], runs=count)
        return plans

    @cached_property
    def cause(self) -> Cause:
        file, study = self.study.origin, self.study
        text = self.step.session.command or f"study {file.name if file.is_file() else study.name}"
        return Cause(text, replaces=bool(self.lost_runs()))

    def lost_runs(self) -> int:
        """Count the stored runs that the study would replace or remove."""
        keys = self.held.held.keys()
        if self.study.keeps_stored_runs:
            keys = keys & {*self.plans, *chain(*self.held.other_versions.values())}
        return sum(self.held.lost(key, self.plans.get(key)) for key in keys)

    @cached_property
    def shipped(self) -> pl.DataFrame:
        """The `shipped_units` that have runs which are not stored yet."""
        units = shipped_units(self.plans)
        counts = self._counts(units).items()
        lacking = [
            self.held.done[key] < count and key not in self.held.pooled and not self._is_forced(key)
            for key, count in counts
        ]
        return units.filter(pl.Series(lacking, dtype=pl.Boolean))

    def missing(self) -> list[tuple[RunPlan, int]]:
        """The plans that have runs to make, each with their number."""
        at_hand = self.held.done | self._counts(self.shipped)
        counts = ((plan, plan.runs - at_hand[key]) for key, plan in self.plans.items())
        return [(plan, count) for plan, count in counts if count > 0]

    def units(self) -> dict[Key, object]:
        return {key: plan.fingerprint for key, plan in self.plans.items()}

    def verify(self) -> None:
        if self.step.session.study:
            standing = self.held.standing(
                self._asked, self._stored_before, self.study.keeps_stored_runs
            )
            for label in changed_optimizers(self.step, self._asked.values(), standing):
                self.held.forget(label)

    def plan(self) -> Work:
        work = super().plan()
        if self.step.session.study is None:
            return work
        # A unit may have runs with other seeds from a time when the study kept them.
        unlike = (key for key, plan in self.plans.items() if self.held.done[key] != plan.runs)
        stale = {**work.stale, **{key: self.plans[key].fingerprint for key in unlike}}
        unwanted = [] if self.study.keeps_stored_runs else list(work.unwanted)
        for label in self.held.other_versions.keys() - {key[1] for key in stale}:
            unwanted += self.held.other_versions[label]
        return Work(stale, unwanted, self._collection_row())

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        complete = self._store_shipped()
        keys = [key for key in keys if key not in complete]
        done, pooled = self.held.done, self.held.pooled
        tasks = {key: self.plans[key].tasks(done[key], pooled.get(key, 0)) for key in keys}
        own = {key[1] for key in keys if self.plans[key].contender.is_own}
        plans = [self.plans[key] for key in keys if tasks[key]]
        work = "Optimiser runs", compute_runs, tasks, own, run_cost
        for key, parts in compute_entries(self.step, *work, self._say_readings(plans)):
            rows = {table: pl.concat(part[table] for part in parts) for table in (*parts, {})[0]}
            if parts:
                origin = {name: pl.lit(value) for name, value in self.plans[key].origin.items()}
                rows["runs"] = rows["runs"].with_columns(**origin)
                self.step.session.made[self.name, *key] += rows["runs"].height
            yield key, rows

    def replace(self, key: Key, fingerprint: str, rows: Frames) -> Change:
        """Replace the unit or, where some of its runs still stand, just the difference."""
        changes = [self._drop_other_versions(key[1])]
        if self.held.done[key] or key in self.held.pooled:
            fewer, more = sorted((self.held.done[key], self.plans[key].runs))
            first = self.held.pooled.get(key, 0) + 1
            changes.append(self.remove(key, run=list(range(first + fewer, first + more))))
        else:
            changes.append(self.remove(key))
        return Change.merged([*changes, self.insert(key, fingerprint, rows)])

    def remarks(self) -> list[str]:
        if not (self.step.session.study and self.plans):
            return []
        made = sum(self.step.session.made[self.name, *key] for key in self.plans)
        return [tally("Runs", sum(plan.runs for plan in self._asked.values()) - made, made)]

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

    def _say_readings(self, plans: list[RunPlan]) -> list[OptimizerFailure]:
        """Say how the user's optimisers are called, and return the failures of their trials."""
        readings, failures = describe_readings(plans)
        self.step.note(*readings)
        if sys.stderr.isatty():  # The notes come only when the study has ended.
            announce(*readings)
        return failures

    def _drop_other_versions(self, label: str) -> Change:
        """All that another version made goes with the first new runs, so the two never mix."""
        keys = self.held.other_versions.pop(label, [])
        if not keys:
            return Change()
        unasked = sum(self.held.held[key] for key in keys if key not in self.plans)
        effect = f"its {counted(unasked, 'run')} on other problems go too" if unasked else "they go"
        self.step.note(
            f"Another optimiser, version or setting made the stored runs of {label}. A label "
            f"means one optimiser, so {effect}."
        )
        tested = CentreBias.remove((self.study.name, label))
        return Change.merged([tested, *map(self.remove, keys)])

    def _is_forced(self, key: Key) -> bool:
        return self.step.session.is_forced(self._stored_before.get(key))

    def _counts(self, units: pl.DataFrame) -> dict[Key, int]:
        rows = units.select("algorithm", "problem", "runs").iter_rows()
        return {(self.study.name, name, problem): count for name, problem, count in rows}

    def _store_shipped(self) -> set[Key]:
        """Store the shipped runs, and return the units that need no more."""
        if taken := self._counts(self.shipped):
            dropped = [self._drop_other_versions(label) for _, label, _ in taken]
            self.write(*dropped, storing(self.shipped, self.study.name))
            self.held.done.update(taken)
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
