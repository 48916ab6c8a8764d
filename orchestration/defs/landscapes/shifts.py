"""How far each transformation moves each feature (Yin et al., Figures 6 and 8)."""

from typing import Any

from ....analytics.landscapes import shifts
from ....models.units import Key
from ...runtime.asset import Frames
from .plan import LandscapeAsset


class FeatureShifts(LandscapeAsset):
    """KS test, EMD and effect size against the base instance. One row per instance and feature."""

    name = "feature_shifts"
    deps = ("features", "own_features")
    tables = ("feature_shifts",)

    @property
    def test(self) -> dict[str, Any]:
        section = self.study.landscapes
        return section.model_dump(include={"alpha", "correction"}) if section else {}

    def units(self) -> dict[Key, object]:
        own = self.stored("own_features").items()
        return {
            key: (ela, [unit for unit in own if unit[0][:2] == key], self.test)
            for key, ela in self.stored("features").items()
        }

    def rows(self, key: Key) -> Frames:
        return {"feature_shifts": shifts.feature_shifts(self.warehouse, *key, **self.test)}

    def check(self) -> list[str]:
        """Statistics, p-values and distances lie in [0, 1]."""
        faulty = self.warehouse.read(
            "SELECT problem, instance, feature FROM feature_shifts WHERE study = ? AND "
            "(least(ks_statistic, p_value, emd) < 0 OR greatest(ks_statistic, p_value, emd) > 1) "
            "LIMIT 3",
            [self.scope],
        )
        return [f"{row} has a measure outside [0, 1]" for row in faulty.iter_rows()]


class Sensitivity(LandscapeAsset):
    """How often a kind of transformation moves a feature. One row per problem, kind and feature."""

    name = "sensitivity"
    deps = ("feature_shifts",)
    tables = ("sensitivity",)

    def units(self) -> dict[Key, str]:
        return self.stored("feature_shifts")

    def rows(self, key: Key) -> Frames:
        return {"sensitivity": shifts.sensitivity(self.warehouse, *key).drop("moved")}
