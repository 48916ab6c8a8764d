"""Whether a suite's own instances of a function, such as BBOB's, have the same features."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ....analytics.trust.instance_differences import instance_differences, suite_instances
from ....analytics.trust.known import stable_subset
from ....models.units import Key
from ....transforms import ela
from ....transforms.features import Ela, FeatureSet
from ....transforms.instances import from_cec_box
from ....transforms.suites import ProblemInfo, problem_from_key
from ...runtime.asset import Frames
from ...study.sections import LandscapesSection
from .plan import LandscapeAsset, problem_version
from .sweeps import Swept, describe_all
from .work import DesignPlan


@dataclass(frozen=True)
class SuiteInstancesTask:
    """The instances of several functions on one design, which is prepared only once."""

    functions: tuple[tuple[ProblemInfo, ...], ...]
    normalizations: tuple[str, ...]
    feature_sets: tuple[FeatureSet, ...]
    design: DesignPlan


def describe_instances(task: SuiteInstancesTask) -> Swept:
    """Return the features as (functions, normalizations, instances, features)."""
    points = task.design.points()
    values = (
        np.array([problem_from_key(i.key)(from_cec_box(points, i.bounds)) for i in instances])
        for instances in task.functions
    )
    return describe_all(points, values, task.normalizations, task.feature_sets)


class InstanceDifferences(LandscapeAsset):
    """A suite's own instances compared. One row per function, normalisation and feature."""

    name = "instance_differences"
    group = "trust"
    deps = ("studies", "problems")
    tables = ("instance_differences",)

    def units(self) -> dict[Key, object]:
        firsts: dict[str, Key] = {}
        for key, plan in self.plans.items():
            info, count = plan.problem, plan.section.trust.suite_instances
            if count and isinstance(info, ProblemInfo) and info.instance is not None:
                firsts.setdefault(info.pooled_key, key)
        return {key: self._inputs(key) for key in firsts.values()}

    def _inputs(self, key: Key) -> object:
        plan = self.plans[key]
        return (
            (ela.VERSION, problem_version(plan.problem), plan.designs_fingerprint()),
            (plan.section.trust.suite_instances, plan.section.alpha),
            [own.version for own in self.study.own_feature_sets()],
            {method: stable_subset(method) for method in _normalizations(plan.section)},
        )

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        by_dimension = defaultdict(list)
        for key in keys:
            by_dimension[self.plans[key].problem.dimension].append(key)
        tasks = {tuple(alike): self._tasks(alike) for alike in by_dimension.values()}
        for alike, results in self.step.compute("Suite instances", describe_instances, tasks):
            values = np.stack([result.values for result in results], axis=3)
            for key, features in zip(alike, values, strict=True):
                section = self.plans[key].section
                rows = (
                    instance_differences(each, method, section.alpha, results[0].names)
                    for each, method in zip(features, _normalizations(section), strict=True)
                )
                yield key, {"instance_differences": pl.concat(rows)}

    def _tasks(self, keys: Sequence[Key]) -> list[SuiteInstancesTask]:
        plan, problems = self.plans[keys[0]], [self.plans[key].problem for key in keys]
        count = plan.section.trust.suite_instances
        functions = tuple(suite_instances(p, count) for p in problems if isinstance(p, ProblemInfo))
        sets = Ela(), *self.study.own_feature_sets()
        return [
            SuiteInstancesTask(functions, _normalizations(plan.section), sets, design)
            for design in plan.designs()[: plan.section.samples]
        ]


def _normalizations(section: LandscapesSection) -> tuple[str, ...]:
    return tuple(sorted({section.normalize, *section.trust.normalizations}))
