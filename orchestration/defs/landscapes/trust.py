"""Which features can be trusted: normalisations, stability against power, false rejections."""

from collections.abc import Iterator, Sequence

import polars as pl

from ....analytics.trust import summaries
from ....analytics.trust.false_rejections import false_rejections
from ....analytics.trust.ranking import feature_trust
from ....models.units import Key
from ....transforms import ela
from ....transforms.custom import CustomProblem
from ....transforms.sampling import derive_seed
from ...runtime.asset import Frames
from ...runtime.estimate import Estimate
from ...runtime.step import Step
from .estimate import own_evaluations
from .features import Features, OwnFeatures
from .plan import LandscapeAsset, LandscapePlan, problem_version
from .sweeps import (
    Sweep,
    SweepTask,
    Swept,
    further_normalizations,
    normalization_sweeps,
    null_samples,
    null_sweeps,
    sweep,
)


class NormalizedSensitivity(LandscapeAsset):
    """Sensitivity under each normalisation of y. One row per problem, method, kind and feature."""

    name = "normalized_sensitivity"
    group = "trust"
    deps = ("feature_shifts",)
    tables = ("normalized_sensitivity", "feature_spreads")

    def units(self) -> dict[Key, object]:
        shifts = self.stored("feature_shifts")
        return {
            key: (shifts[key], further_normalizations(plan.section))
            for key, plan in self.plans.items()
            if key in shifts
        }

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        sweeps = normalization_sweeps(
            [self.plans[key] for key in keys], self.study.own_feature_sets()
        )
        for plan, features in _run_sweeps(self.step, "Other normalisations", sweeps):
            yield (plan.study, plan.problem.key), self._summaries(plan, features)

    def estimate(self) -> list[Estimate]:
        """Further normalisations evaluate a user's function once more."""
        stale = {key[:2] for key in OwnFeatures(self.step).plan().stale}
        stale |= {*self.plan().stale, *Features(self.step).plan().stale}
        plans = [self.plans[key] for key in stale]
        points = own_evaluations(plan for plan in plans if further_normalizations(plan.section))
        work = "other normalisations of your functions"
        return [Estimate(work, evaluations=points)] if points else []

    def _summaries(self, plan: LandscapePlan, further: dict[str, Swept]) -> Frames:
        section, kinds = plan.section, [instance.transformation for instance in plan.compared()]
        test = kinds, section.alpha, section.correction
        by_method = {
            method: summaries.computed_summary(self.warehouse, *features, *test)
            for method, features in further.items()
        }
        own = summaries.stored_summary(self.warehouse, plan.study, plan.problem.key)
        by_method[section.normalize] = own
        return {
            table: pl.concat(
                summary[table].with_columns(normalization=pl.lit(method))
                for method, summary in by_method.items()
                if table in summary
            )
            for table in own
        }


class FeatureTrust(LandscapeAsset):
    """Stability against power, and the stable subset. One row per normalisation and feature."""

    name = "feature_trust"
    group = "trust"
    deps = ("normalized_sensitivity",)
    tables = ("feature_trust",)
    keys = ("study",)

    def units(self) -> dict[Key, object]:
        sources = list(self.stored("normalized_sensitivity").items())
        return {(self.scope,): sources} if sources else {}

    def rows(self, key: Key) -> Frames:
        return {"feature_trust": feature_trust(self.warehouse, *key)}


class FalseRejections(LandscapeAsset):
    """KS tests of true null hypotheses. One row per problem, kind of designs and correction."""

    name = "false_rejections"
    group = "trust"
    deps = ("studies", "problems")
    tables = ("false_rejections",)

    def units(self) -> dict[Key, object]:
        # A user's function may be costly, so it is not evaluated for a test of the test.
        return {
            key: (
                (ela.VERSION, problem_version(plan.problem), plan.seed),
                plan.section.model_dump(include={"points_per_dimension", "normalize", "alpha"}),
                (plan.section.trust.null_instances, null_samples(plan.section)),
            )
            for key, plan in self.plans.items()
            if plan.section.trust.null_instances and not isinstance(plan.problem, CustomProblem)
        }

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        sweeps = null_sweeps(self.plans[key] for key in keys)
        for plan, features in _run_sweeps(self.step, "False rejections", sweeps):
            seed = derive_seed(plan.seed, "halves", plan.problem.key)
            rows = false_rejections(
                features[plan.section.normalize].values, plan.section.alpha, seed
            )
            yield (plan.study, plan.problem.key), {"false_rejections": rows}


def _run_sweeps(
    step: Step, description: str, sweeps: Sequence[Sweep]
) -> Iterator[tuple[LandscapePlan, dict[str, Swept]]]:
    """Yield each problem's (instances, designs, features) values, by normalisation."""
    units = {each: each.tasks() for each in sweeps}
    for done, results in step.compute(description, sweep, units, SweepTask.cost):
        methods = list(enumerate(done.normalizations))
        for index, plan in enumerate(done.plans):
            yield plan, {name: done.features(results, index, method) for method, name in methods}
