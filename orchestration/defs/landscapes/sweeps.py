"""The further passes of features that a study's `[landscapes.trust]` table stands for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ....analytics.trust.false_rejections import mirrored_instances
from ....analytics.trust.settings import DEFAULT_NULL_SAMPLES
from ....transforms import ela
from ....transforms.features import Ela, FeatureSet
from ....transforms.features.feature_set import require_same_names
from ....transforms.instances import InstanceSet
from ....transforms.instances.grid import RECENTRED, Instance
from ....transforms.objective import FloatArray
from ....transforms.sampling import derive_seed
from ...study.sections import LandscapesSection, StudyProblem
from .plan import LandscapePlan
from .work import DesignPlan, landscape

_VALUES_AT_ONCE = 10_000_000


@dataclass(frozen=True)
class SweepTask:
    """The same instances of several problems on one design."""

    problems: tuple[StudyProblem, ...]
    normalizations: tuple[str, ...]
    feature_sets: tuple[FeatureSet, ...]
    instances: tuple[Instance, ...]
    design: DesignPlan

    def cost(self) -> float:
        return len(self.problems) * len(self.instances) * self.design.size


class Swept(NamedTuple):
    """The features' names, and an array whose last axis follows them, NaN where undefined."""

    names: tuple[str, ...]
    values: FloatArray


def sweep(task: SweepTask) -> Swept:
    """Return the features of all the sets, as (problems, normalizations, instances, features)."""
    points = task.design.points()
    values = (InstanceSet(landscape(p), task.instances).on_cec_box(points) for p in task.problems)
    return describe_all(points, values, task.normalizations, task.feature_sets)


def describe_all(
    points: FloatArray,
    values: Iterable[FloatArray],
    normalizations: Sequence[str],
    feature_sets: Sequence[FeatureSet],
) -> Swept:
    """Describe each problem's (instances, n) values on one design, which is prepared only once."""
    prepared = [feature_set.on_design(points) for feature_set in feature_sets]
    names, rows = [], []
    for y in values:
        for method in normalizations:
            parts = [compute(ela.normalize(y, method)) for compute in prepared]
            names.append(tuple(name for part in parts for name in part.names))
            rows.append(np.hstack([part.values for part in parts]))
    require_same_names("of the study", names)
    return Swept(names[0], np.reshape(rows, (-1, len(normalizations), *rows[0].shape)))


@dataclass(frozen=True, eq=False)
class Sweep:
    """Problems that share their instances and designs, and are therefore computed together.

    Attributes:
        passes: The instances to be evaluated on each design.
    """

    plans: Sequence[LandscapePlan]
    normalizations: tuple[str, ...]
    passes: Sequence[tuple[tuple[Instance, ...], DesignPlan]]
    own_sets: Sequence[FeatureSet] = ()

    def tasks(self) -> list[SweepTask]:
        problems = tuple(plan.problem for plan in self.plans)
        shared = problems, self.normalizations, (Ela(), *self.own_sets)
        return [SweepTask(*shared, *each) for each in self.passes]

    def features(self, results: Sequence[Swept], problem: int, method: int) -> Swept:
        """Gather one problem's results as (instances, designs, features), the base first."""
        by_instance = defaultdict(list)
        for (instances, _), result in zip(self.passes, results, strict=True):
            for instance, values in zip(instances, result.values[problem, method], strict=True):
                by_instance[instance.name].append(values)
        return Swept(results[0].names, np.array(list(by_instance.values())))


def further_normalizations(section: LandscapesSection) -> tuple[str, ...]:
    """Return the normalisations to compare, less the study's own."""
    return tuple(sorted(set(section.trust.normalizations) - {section.normalize}))


def null_samples(section: LandscapesSection) -> int:
    """Return the designs on each side of a test for false rejections."""
    return section.trust.null_samples or min(section.samples, DEFAULT_NULL_SAMPLES)


def normalization_sweeps(
    plans: Iterable[LandscapePlan], own_sets: Sequence[FeatureSet]
) -> list[Sweep]:
    """Repeat the study's own instances and designs under each further normalisation."""
    sweeps = []
    for alike in _alike(plans):
        methods = further_normalizations(alike[0].section)
        groups = alike[0].passes(alike[0].compared()) if methods else []
        passes = [(instances, design) for instances, designs in groups for design in designs]
        sweeps += _batches(alike, methods, passes)
    return [replace(each, own_sets=own_sets) for each in sweeps]


def null_sweeps(plans: Iterable[LandscapePlan]) -> list[Sweep]:
    """Evaluate the recentred function and mirrored copies on designs for two independent sides."""
    sweeps = []
    for alike in _alike(plans):
        section, seed, dimension = alike[0].section, alike[0].seed, alike[0].problem.dimension
        instances = (RECENTRED, *mirrored_instances(dimension, section.trust.null_instances, seed))
        size = section.points_per_dimension * dimension
        designs = [
            DesignPlan(number, derive_seed(seed, "null", dimension, number), size, dimension)
            for number in range(2 * null_samples(section))
        ]
        sweeps += _batches(alike, (section.normalize,), [(instances, each) for each in designs])
    return sweeps


def _alike(plans: Iterable[LandscapePlan]) -> list[list[LandscapePlan]]:
    """Group plans that have the same instances. A user's function has fewer than a CEC problem."""
    groups = defaultdict(list)
    for plan in plans:
        groups[plan.problem.dimension, plan.problem.suite == "custom"].append(plan)
    return list(groups.values())


def _batches(
    plans: list[LandscapePlan],
    methods: tuple[str, ...],
    passes: list[tuple[tuple[Instance, ...], DesignPlan]],
) -> list[Sweep]:
    values = len(methods) * len(ela.FEATURE_NAMES) * sum(len(instances) for instances, _ in passes)
    size = max(1, _VALUES_AT_ONCE // max(values, 1))
    return [Sweep(plans[i : i + size], methods, passes) for i in range(0, len(plans), size)]
