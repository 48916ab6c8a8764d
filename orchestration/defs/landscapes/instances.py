"""Instances that keep a function's character, and optimisers' ranks on transformed instances."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import polars as pl
from pydantic import BaseModel, Field

from ....analytics.instances.printout import shortfalls
from ....analytics.instances.rank_shifts import rank_shift_tables
from ....analytics.instances.settings import REQUESTED, RankShiftSettings, SearchSettings
from ....models.units import Key, fingerprint
from ....models.upsert import upsert
from ....transforms import ela, suites
from ....transforms.optimizers.apart import Contender
from ....transforms.wording import tally
from ...runtime.asset import Asset, Frames, StudyAsset, Work
from .instance_work import InstanceRunTask, SearchTask, run_on_instance, search
from .plan import VERSION, LandscapeAsset


class SearchConfig(BaseModel):
    """A search of your own, stored as the set `requested`. Left empty: the study's search."""

    search: dict[str, Any] = Field(default={}, description="The keys of a study's search.")
    seed: int = 0


class SafeInstances(StudyAsset):
    """Translated and rotated instances whose features stay near the official problem's."""

    name = "safe_instances"
    group = "instances"
    deps = ("problems",)
    tables = ("safe_instances", "instance_searches", "instance_freedom")
    keys = ("instance_set", "problem")
    Config = SearchConfig

    @cached_property
    def request(self) -> SearchConfig:
        return SearchConfig(**self.step.config)

    @property
    def scope(self) -> str | None:
        return REQUESTED if self.request.search else super().scope

    @cached_property
    def searches(self) -> dict[Key, SearchTask]:
        study = None if self.request.search else self.step.session.study
        if self.request.search:
            settings, seed = SearchSettings.model_validate(self.request.search), self.request.seed
            problems = suites.select(settings.problems)
        elif study and study.landscapes and (settings := study.landscapes.safe_instances):
            problems, seed = study.narrowed(settings.problems), study.seed
        else:
            return {}
        return {(self.scope, each.key): SearchTask(each, settings, seed) for each in problems}

    def units(self) -> dict[Key, object]:
        return {
            key: (
                (ela.VERSION, suites.problem_version(task.problem), task.seed),
                task.settings.model_dump(exclude={"problems"}),
            )
            for key, task in self.searches.items()
        }

    def plan(self) -> Work:
        if not self.request.search:
            return super().plan()
        # Earlier requests for other problems stay.
        problems = [suites.problem_row(task.problem) for task in self.searches.values()]
        listed = upsert(self.warehouse, "problems", problems)
        return replace(Asset.plan(self), unwanted=(), change=listed)

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        tasks = {key: [self.searches[key]] for key in keys}
        for key, (rows,) in self.step.compute("Safe instances", search, tasks):
            yield key, rows

    def remarks(self) -> list[str]:
        return shortfalls(self.warehouse, str(self.scope), [key for _, key in self.searches])

    def check(self) -> list[str]:
        """No stored instance exceeds its search's effect size."""
        faulty = self.warehouse.read(
            "SELECT problem, instance FROM safe_instances JOIN instance_searches USING "
            "(instance_set, problem) WHERE instance_set = ? AND effect_size > max_shift LIMIT 3",
            [self.scope],
        )
        return [f"{row} exceeds its limit" for row in faulty.iter_rows()]


class InstanceRuns(LandscapeAsset):
    """Seeded runs on the recentred and transformed instances. One row per run."""

    name = "instance_runs"
    group = "instances"
    deps = ("instances", "algorithms")
    tables = ("instance_runs",)
    version = str(VERSION)

    @property
    def settings(self) -> RankShiftSettings | None:
        return self.study.landscapes.rank_shifts if self.study.landscapes else None

    def units(self) -> dict[Key, object]:
        if not (settings := self.settings):
            return {}
        versions = {each.label: each.describe().version for each in self._contenders}
        terms = settings.model_dump(exclude={"problems", "algorithms", "feature_set"})
        keys = [(self.scope, problem.key) for problem in self.study.narrowed(settings.problems)]
        return {
            key: fingerprint(self.plans[key].instances_fingerprint(), versions, terms)
            for key in keys
            if self.plans[key].is_recentred
        }

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        tasks = {key: self._tasks(key) for key in keys}
        for key, parts in self.step.compute("Runs on instances", run_on_instance, tasks):
            rows = pl.concat(parts)
            self.step.session.made[self.name, *key] += rows.height
            yield key, {"instance_runs": rows}

    def remarks(self) -> list[str]:
        query = "SELECT count(*) FROM instance_runs WHERE study = ?"
        total = self.warehouse.read(query, [self.scope]).item()
        made = sum(self.step.session.made[self.name, *key] for key in self.stored())
        return [tally("Runs on instances", total - made, made)] if total else []

    @cached_property
    def _contenders(self) -> list[Contender]:
        return [self.study.contender(each) for each in self.study.instance_entries()]

    def _tasks(self, key: Key) -> list[InstanceRunTask]:
        plan, settings = self.plans[key], self.settings
        assert settings and isinstance(plan.problem, suites.ProblemInfo)
        instances = [each for each in plan.instances() if not each.is_published]
        passes = [(instance, 0) for instance in instances]
        passes += [(instances[0], seed_set) for seed_set in range(1, settings.seed_sets + 1)]
        shared = self._contenders, settings, plan.seed
        return [InstanceRunTask(plan.problem, *each, *shared) for each in passes]


class RankShifts(StudyAsset):
    """How far ranks move on each instance, beside its features and the noise between seeds."""

    name = "rank_shifts"
    group = "instances"
    deps = ("instance_runs", "feature_shifts")
    tables = ("rank_shifts", "rank_shift_links", "rank_shift_controls")
    keys = ("study",)

    @property
    def feature_set(self) -> str:
        settings = self.study.landscapes and self.study.landscapes.rank_shifts
        return settings.feature_set if settings else "ela"

    def units(self) -> dict[Key, object]:
        runs, shifts = (list(self.stored(name).items()) for name in self.deps)
        return {(self.scope,): (runs, shifts, self.feature_set)} if runs else {}

    def rows(self, key: Key) -> Frames:
        return rank_shift_tables(self.warehouse, self.study.name, self.study.seed, self.feature_set)
