"""Instances, designs, and the features of each instance on each design."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import polars as pl

from ....models.change import Change
from ....models.integrity import Scope
from ....models.units import Key
from ....transforms import ela
from ....transforms.custom import CustomProblem
from ....transforms.features import FeatureSet
from ....transforms.features.feature_set import require_same_names
from ....transforms.instances.grid import ORIGINAL
from ...runtime.asset import Frames
from ...runtime.estimate import Estimate
from .estimate import estimate_features
from .plan import VERSION, LandscapeAsset, LandscapePlan
from .work import FeatureTask, compute_features

_RECENTRED = "SELECT DISTINCT problem FROM features WHERE study = ? AND instance = 'recentred'"


class Instances(LandscapeAsset):
    """Each problem as published, and recentred, translated, scaled or rotated. One row each."""

    name = "instances"
    deps = ("studies", "problems")
    tables = ("instances",)
    version = str(VERSION)

    def units(self) -> dict[Key, object]:
        return {
            k: plan.with_original(plan.instances_fingerprint()) for k, plan in self.plans.items()
        }

    def rows(self, key: Key) -> Frames:
        plan = self.plans[key]
        if isinstance(plan.problem, CustomProblem):
            self.step.note(
                f"{plan.problem.key} is never evaluated outside its box, so it has no instance "
                "that translates, rotates or enlarges x."
            )
        return {"instances": _instance_rows(plan)}


class Samples(LandscapeAsset):
    """The Latin hypercube designs that all problems of a dimension share. One row per design."""

    name = "samples"
    deps = ("studies",)
    tables = ("samples",)
    keys = ("study", "dimension")
    version = str(VERSION)

    @cached_property
    def by_dimension(self) -> dict[Key, LandscapePlan]:
        return {(plan.study, plan.problem.dimension): plan for plan in self.plans.values()}

    def units(self) -> dict[Key, object]:
        return {key: plan.designs_fingerprint() for key, plan in self.by_dimension.items()}

    def rows(self, key: Key) -> Frames:
        designs = self.by_dimension[key].designs()
        columns = {
            "sample": [design.sample for design in designs],
            "seed": [design.seed for design in designs],
            "points": np.stack([design.points() for design in designs]),
        }
        return {"samples": pl.DataFrame(columns)}


class FeatureAsset(LandscapeAsset):
    """A feature set's values on each instance and design. A unit is one problem and set."""

    label: ClassVar[str]

    def subjects(self) -> dict[Key, tuple[LandscapePlan, FeatureSet | None]]:
        """Return each unit's plan, with the user's feature set or with None for ELA."""
        raise NotImplementedError

    def units(self) -> dict[Key, object]:
        return {
            key: plan.with_original(plan.features_fingerprint(own))
            for key, (plan, own) in self.subjects().items()
        }

    @cached_property
    def remaining(self) -> dict[Key, tuple[LandscapePlan, FeatureSet | None]]:
        """The same, narrowed to the original where a unit lacks nothing else."""
        stored, remaining = self.stored(), {}
        recentred = set(self.warehouse.read(_RECENTRED, [self.scope])["problem"])
        for key, (plan, own) in self.subjects().items():
            has_base = plan.is_recentred and plan.problem.key in recentred
            has_others = has_base and stored.get(key) == plan.features_fingerprint(own)
            remaining[key] = replace(plan, only_original=has_others), own
        return remaining

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        tasks = {key: LandscapePlan.feature_tasks(*self.remaining[key]) for key in keys}
        for key, blocks in self.step.compute(self.label, compute_features, tasks, _cost):
            require_same_names(blocks[0].feature_set, [block.names for block in blocks])
            features = pl.concat([block.rows() for block in blocks], rechunk=True)
            values = pl.concat([block.objective_values for block in blocks])
            yield key, {"features": features, "sample_values": values}

    def replace(self, key: Key, fingerprint: str, rows: Frames) -> Change:
        narrowed = {"instance": ORIGINAL.name} if self.remaining[key][0].only_original else {}
        return Change.merged([self.remove(key, **narrowed), self.insert(key, fingerprint, rows)])

    def estimate(self) -> list[Estimate]:
        missing = [self.remaining[key] for key in self.plan().stale]
        sets = {own and own.name: own for _, own in self.subjects().values()}
        return [
            estimate_features([plan for plan, each in missing if each is own], own)
            for own in sets.values()
        ]


class Features(FeatureAsset):
    """The 55 ELA features. One row per instance, design and feature."""

    name = "features"
    label = "Landscape features"
    deps = ("instances", "samples")
    tables = ("features", "sample_values")
    only: ClassVar[Scope] = {"feature_set": "ela"}
    version = f"{VERSION}.{ela.VERSION}"

    def subjects(self) -> dict[Key, tuple[LandscapePlan, FeatureSet | None]]:
        return {key: (plan, None) for key, plan in self.plans.items()}

    def check(self) -> list[str]:
        """A value is finite, or null with a reason."""
        faulty = self.warehouse.read(
            "SELECT DISTINCT problem, feature FROM features WHERE study = ? "
            "AND ((value IS NULL) = (reason IS NULL) OR NOT isfinite(value)) LIMIT 3",
            [self.scope],
        )
        return [f"{row} is neither finite nor null with a reason" for row in faulty.iter_rows()]


class OwnFeatures(FeatureAsset):
    """The study's own feature sets, in `features`. One row per instance, design and feature."""

    name = "own_features"
    label = "Your features"
    deps = ("instances", "samples", "feature_sets")
    tables = ("features",)
    keys = ("study", "problem", "feature_set")
    version = str(VERSION)

    @cached_property
    def sets(self) -> Sequence[FeatureSet]:
        return self.study.own_feature_sets()

    def subjects(self) -> dict[Key, tuple[LandscapePlan, FeatureSet | None]]:
        return {(*k, own.name): (plan, own) for k, plan in self.plans.items() for own in self.sets}

    def where(self) -> Scope:
        return {**super().where(), "feature_set": sorted({key[2] for key in self.stored()})}


def _instance_rows(plan: LandscapePlan) -> pl.DataFrame:
    schema = {
        "instance": pl.String,
        "transformation": pl.String,
        "level": pl.Float64,
        "x_offset": pl.List(pl.Float64),
        "matrix": pl.List(pl.List(pl.Float64)),
    }
    rows = [
        (i.name, i.transformation, i.level, _nested(i.offset), _nested(i.matrix))
        for i in plan.instances()
    ]
    return pl.DataFrame(rows, schema, orient="row")


def _nested(array: np.ndarray | None) -> list[Any] | None:
    return None if array is None else array.tolist()


def _cost(task: FeatureTask) -> float:
    return len(task.instances) * sum(design.size * design.dimension for design in task.designs)
