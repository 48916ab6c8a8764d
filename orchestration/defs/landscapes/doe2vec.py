"""The DoE2Vec vector of each instance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import polars as pl

from ....models.change import Change
from ....models.integrity import Scope
from ....models.units import Key, fingerprint
from ....transforms.custom import HALF_WIDTH, CustomProblem
from ....transforms.doe2vec import Encoder, find_encoder
from ....transforms.features import Doe2Vec
from ....transforms.instances import Instance, InstanceSet
from ....transforms.sampling import derive_seed
from ....transforms.suites import ProblemInfo
from ...runtime.asset import Frames
from ...runtime.estimate import Estimate
from .plan import LandscapeAsset, LandscapePlan
from .work import FeatureBlock, landscape

#: Raised whenever the same instances and weights would give other rows.
VERSION = 1
TRAINED = ["doe2vec", "doe2vec_raw"]
UNTRAINED = ["doe2vec_untrained", "doe2vec_untrained_raw"]

_WITHOUT_WEIGHTS = """
FROM (SELECT DISTINCT study, problem, feature_set FROM features
      WHERE study = ? AND starts_with(feature_set, 'doe2vec'))
ANTI JOIN (FROM feature_encoders WHERE encoder IS NOT NULL) USING (study, problem, feature_set)
LIMIT 3
"""


class Doe2VecFeatures(LandscapeAsset):
    """DoE2Vec vectors, in `features`. One row per instance and feature."""

    name = "doe2vec_features"
    deps = ("instances",)
    tables = ("features", "feature_encoders", "encoders")
    only: ClassVar[Scope] = {"feature_set": TRAINED + UNTRAINED}
    version = str(VERSION)

    @cached_property
    def encoders(self) -> dict[Key, dict[str, Encoder]]:
        """Each problem's encoder for each feature set; none in a dimension that has no weights."""
        plans = {key: plan for key, plan in self.plans.items() if plan.section.doe2vec.enabled}
        by_dimension = {plan.problem.dimension: plan for plan in plans.values()}
        found = {dimension: self._find(plan) for dimension, plan in by_dimension.items()}
        return {key: found[plan.problem.dimension] for key, plan in plans.items()}

    def units(self) -> dict[Key, object]:
        return {
            key: fingerprint(
                VERSION,
                self.plans[key].with_original(self.plans[key].instances_fingerprint()),
                {feature_set: encoder.name for feature_set, encoder in encoders.items()},
            )
            for key, encoders in self.encoders.items()
        }

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        self._describe_encoders()
        tasks = {key: self._tasks(key) for key in keys}
        for key, vectors in self.step.compute("DoE2Vec vectors", encode_instances, tasks):
            links = _links(self.encoders[key], self.plans[key].problem.dimension)
            yield key, {"feature_encoders": links} | ({"features": vectors[0]} if vectors else {})

    def clean_up(self) -> None:
        query = "SELECT encoder FROM encoders ANTI JOIN feature_encoders USING (encoder)"
        self.warehouse.write(Change().delete_matching("encoders", self.warehouse.read(query)))

    def remarks(self) -> list[str]:
        query = "SELECT DISTINCT note FROM feature_encoders WHERE study = ? AND note NOT NULL"
        return sorted(self.warehouse.read(query, [self.scope])["note"])

    def check(self) -> list[str]:
        """Every DoE2Vec vector names its weights."""
        orphans = self.warehouse.read(_WITHOUT_WEIGHTS, [self.scope])
        return [f"the vectors of {row} name no encoder" for row in orphans.iter_rows()]

    def estimate(self) -> list[Estimate]:
        """Encoding takes no time to speak of, but a user's function may."""
        tasks = [task for key in self.plan().stale for task in self._tasks(key)]
        points = {
            task.problem: len(task.instances) * task.encoders["doe2vec"].points
            for task in tasks
            if isinstance(task.problem, CustomProblem)
        }
        return [Estimate("DoE2Vec vectors of your functions", evaluations=points)] * bool(points)

    def _find(self, plan: LandscapePlan) -> dict[str, Encoder]:
        dimension = plan.problem.dimension
        encoder = find_encoder(dimension, self.step.session.home.root)
        if encoder is None:
            return {}
        encoders = dict.fromkeys(TRAINED, encoder)
        if plan.section.doe2vec.control:
            control = encoder.untrained(derive_seed(plan.seed, "untrained encoder", dimension))
            encoders |= dict.fromkeys(UNTRAINED, control)
        return encoders

    def _tasks(self, key: Key) -> list["EncodingTask"]:
        plan, encoders = self.plans[key], self.encoders[key]
        return [EncodingTask(plan.problem, plan.instances(), encoders)] if encoders else []

    def _describe_encoders(self) -> None:
        known = set(self.warehouse.read("SELECT encoder FROM encoders")["encoder"])
        used = {each.name: each for by_set in self.encoders.values() for each in by_set.values()}
        rows = [encoder.describe() for name, encoder in used.items() if name not in known]
        self.warehouse.write(Change().insert("encoders", pl.DataFrame(rows)))


@dataclass(frozen=True)
class EncodingTask:
    """A problem's instances, and the encoder of each feature set. They share one design."""

    problem: ProblemInfo | CustomProblem
    instances: tuple[Instance, ...]
    encoders: dict[str, Encoder]


def encode_instances(task: EncodingTask) -> pl.DataFrame:
    """Return the rows of `features`, less the study and the problem."""
    design = next(iter(task.encoders.values())).design()
    instances = InstanceSet(landscape(task.problem), task.instances)
    values = instances.on_cec_box((2 * design - 1) * HALF_WIDTH)
    names = [instance.name for instance in task.instances]
    sets = [Doe2Vec(encoder, name) for name, encoder in task.encoders.items()]
    blocks = [FeatureBlock(s.name, names, {0: s.on_design(design)(values)}) for s in sets]
    return pl.concat(block.rows() for block in blocks)


def _how_to_get_one(dimension: int) -> str:
    return (
        f"DoE2Vec is skipped in dimension {dimension}, which has no encoder. Get one with "
        f"`cecatlas doe2vec train {dimension}` or `cecatlas doe2vec import SOURCE`, and run again."
    )


def _links(encoders: dict[str, Encoder], dimension: int) -> pl.DataFrame:
    if not encoders:
        return pl.DataFrame({"feature_set": TRAINED, "note": _how_to_get_one(dimension)})
    names = [encoder.name for encoder in encoders.values()]
    return pl.DataFrame({"feature_set": list(encoders), "encoder": names})
