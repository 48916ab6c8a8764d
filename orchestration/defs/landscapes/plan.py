"""The instances, designs and feature tasks that a study's `[landscapes]` section stands for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

from ....models.units import Key, fingerprint
from ....transforms import ela, suites
from ....transforms.custom import CustomProblem
from ....transforms.features import Ela, FeatureSet
from ....transforms.instances import OFFICIAL, Instance, make_instances
from ....transforms.instances.grid import ORIGINAL, RECENTRED
from ....transforms.sampling import derive_seed
from ...runtime.asset import StudyAsset
from ...study.sections import LandscapesSection, Study, StudyProblem
from .work import DesignPlan, FeatureTask

#: Raised whenever the same settings would give other instances or designs.
VERSION = 1
_VECTORS_PER_TASK = 2000
_MOST_DESIGNS_PER_TASK = 25
_UNTRANSFORMED = frozenset({ORIGINAL.name, RECENTRED.name})


def problem_version(problem: StudyProblem) -> object:
    """Return what a problem's values depend on, for a fingerprint."""
    own = isinstance(problem, CustomProblem)
    return problem.definition if own else suites.problem_version(problem)


@dataclass(frozen=True)
class LandscapePlan:
    """One problem of a study's `[landscapes]` section.

    Attributes:
        only_original: Whether the other instances' features are stored already, and are left out.
    """

    study: str
    seed: int
    section: LandscapesSection
    problem: StudyProblem
    only_original: bool = False

    @classmethod
    def of(cls, study: Study) -> dict[Key, Self]:
        """Return the study's plans by (study, problem); none if it has no such section."""
        section = study.landscapes
        return {
            (study.name, problem.key): cls(study.name, study.seed, section, problem)
            for problem in study.problems(section)
            if section is not None
        }

    @property
    def is_recentred(self) -> bool:
        """Whether it has transformed instances of a suite's problem, which start from that one."""
        levels = self.section.levels
        is_transformed = levels is None or any(levels.values())
        return is_transformed and not isinstance(self.problem, CustomProblem)

    def instances(self) -> tuple[Instance, ...]:
        """Return the instances whose features are computed, the original first."""
        if self.only_original:
            return (ORIGINAL,)
        return (ORIGINAL, *self.compared()) if self.is_recentred else self.compared()

    def compared(self) -> tuple[Instance, ...]:
        """Return the base instance, and then those that are compared with it.

        A user's function is its own base, and gets the instances that stay inside its box.
        """
        levels = self.section.levels
        given = None if levels is None else tuple((k, tuple(v)) for k, v in sorted(levels.items()))
        _, *transformed = _instances(self.problem.dimension, self.seed, given)
        if isinstance(self.problem, CustomProblem):
            return ORIGINAL, *filter(_stays_in_box, transformed)
        instances = RECENTRED if self.is_recentred else ORIGINAL, *transformed
        return (*instances, OFFICIAL) if self.section.official else instances

    def designs(self) -> list[DesignPlan]:
        """Return the designs. With independent designs, the second half is not the base's."""
        dimension = self.problem.dimension
        count = self.section.samples * (2 if self.section.designs == "independent" else 1)
        size = self.section.points_per_dimension * dimension
        return [
            DesignPlan(sample, derive_seed(self.seed, "design", dimension, sample), size, dimension)
            for sample in range(1, count + 1)
        ]

    def with_original(self, inputs: str) -> str:
        """Mark the fingerprint of rows that include a suite's problem as published.

        Warehouses of format 0002 hold the same fingerprints unmarked, and lack those rows.
        """
        is_own = isinstance(self.problem, CustomProblem)
        return inputs if is_own else fingerprint(inputs, ORIGINAL.name)

    def instances_fingerprint(self) -> str:
        """Hash what the instances and their values depend on."""
        levels = self.section.levels
        levels = levels and {kind: sorted(values) for kind, values in levels.items()}
        return fingerprint(
            VERSION, self.seed, levels, self.section.official, problem_version(self.problem)
        )

    def designs_fingerprint(self) -> str:
        """Hash what the designs of this dimension depend on."""
        settings = self.section.model_dump(include={"samples", "points_per_dimension", "designs"})
        return fingerprint(VERSION, self.seed, settings)

    def features_fingerprint(self, own: FeatureSet | None = None) -> str:
        """Hash what the ELA features, or a user's, depend on."""
        inputs = self.instances_fingerprint(), self.designs_fingerprint()
        if own:
            return fingerprint(own.version, inputs, self.section.normalize)
        settings = {"normalize", "engine", "pflacco_sets", "store_values"}
        return fingerprint(ela.VERSION, inputs, self.section.model_dump(include=settings))

    def passes(
        self, instances: Sequence[Instance]
    ) -> list[tuple[tuple[Instance, ...], list[DesignPlan]]]:
        """Group instances by the designs on which they are evaluated."""
        designs, half = self.designs(), self.section.samples
        if self.section.designs == "shared":
            return [(tuple(instances), designs)]
        first = tuple(each for each in instances if each.name in _UNTRANSFORMED)
        second = tuple(each for each in instances if each.name not in _UNTRANSFORMED)
        return [each for each in ((first, designs[:half]), (second, designs[half:])) if each[0]]

    def feature_tasks(self, own: FeatureSet | None = None) -> list[FeatureTask]:
        """Split the work of ELA, or of a user's set, into short tasks. That changes no value."""
        section, tasks = self.section, []
        feature_set = own or Ela(section.engine, tuple(section.pflacco_sets))
        names = {"none": (), "originals": _UNTRANSFORMED, "all": [i.name for i in self.instances()]}
        kept = frozenset(() if own else names[section.store_values])
        for instances, designs in self.passes(self.instances()):
            size = min(max(_VECTORS_PER_TASK // len(instances), 1), _MOST_DESIGNS_PER_TASK)
            size = 1 if section.engine == "pflacco" else size
            parts = (tuple(designs[start : start + size]) for start in range(0, len(designs), size))
            tasks += [
                FeatureTask(self.problem, instances, part, section.normalize, feature_set, kept)
                for part in parts
            ]
        return tasks


class LandscapeAsset(StudyAsset):
    """An asset with, unless it says otherwise, a unit for each problem of `[landscapes]`."""

    group = "landscapes"
    keys = ("study", "problem")

    @cached_property
    def plans(self) -> dict[Key, LandscapePlan]:
        return LandscapePlan.of(self.study)

    def feature_sources(self, feature_set: str) -> list[tuple[Key, str]]:
        """List the stored units that hold a feature set's values, with their fingerprints."""
        if feature_set == Ela.name or feature_set.startswith("doe2vec"):
            asset = "features" if feature_set == Ela.name else "doe2vec_features"
            return list(self.stored(asset).items())
        return [unit for unit in self.stored("own_features").items() if unit[0][2] == feature_set]


@cache
def _instances(
    dimension: int, seed: int, levels: tuple[tuple[str, tuple[float, ...]], ...] | None
) -> tuple[Instance, ...]:
    return tuple(make_instances(dimension, seed, None if levels is None else dict(levels)))


def _stays_in_box(instance: Instance) -> bool:
    if instance.transformation == "x_scaling":
        return (instance.level or 0) <= 0
    return instance.transformation not in ("x_translation", "x_rotation")
