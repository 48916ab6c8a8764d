"""Cosine similarities and the UMAP map (Yin et al., Figures 4, 5 and 7)."""

from ....analytics.maps import warm_up
from ....analytics.maps.embedding import map_tables
from ....analytics.maps.settings import MapSettings
from ....analytics.maps.similarity import similarity_tables
from ....analytics.maps.vectors import ELA
from ....models.units import Key
from ...runtime.asset import Frames
from ...runtime.progress import progress_bar
from .plan import LandscapeAsset


class Similarity(LandscapeAsset):
    """Cosines between problems, and from each instance to its base, for each feature set."""

    name = "similarity"
    deps = ("features", "doe2vec_features", "own_features")
    tables = ("similarity", "instance_similarity")
    keys = ("study", "feature_set")

    def units(self) -> dict[Key, object]:
        query = "SELECT DISTINCT feature_set FROM feature_encoders WHERE study = ? ORDER BY ALL"
        encoded = self.warehouse.read(query, [self.scope])["feature_set"]
        own = [key[2] for key in self.stored("own_features")]
        sources = {name: self.feature_sources(name) for name in (ELA, *encoded, *own)}
        return {(self.scope, name): units for name, units in sources.items() if units}

    def rows(self, key: Key) -> Frames:
        return similarity_tables(self.warehouse, *key)


class Embeddings(LandscapeAsset):
    """UMAP of a feature set, fitted on the problems as published. One row per point."""

    name = "embeddings"
    deps = ("features", "doe2vec_features", "own_features")
    tables = ("embeddings", "maps", "map_clusters")
    keys = ("study",)

    @property
    def settings(self) -> MapSettings:
        study = self.step.session.study
        return study.landscapes.map if study and study.landscapes else MapSettings(enabled=False)

    def units(self) -> dict[Key, object]:
        features = self.feature_sources(self.settings.feature_set)
        inputs = self.study.seed, self.settings.model_dump(), features
        return {(self.scope,): inputs} if self.settings.enabled and features else {}

    def prepare(self) -> None:
        """Have UMAP compile beside the other work, if it has never run here."""
        is_due = self.settings.enabled and not self.stored()
        if is_due and self.step.session.workers.are_processes and not warm_up.is_compiled():
            warm_up.start()

    def rows(self, key: Key) -> Frames:
        with progress_bar("UMAP", 1) as advance:
            warm_up.wait()
            rows = map_tables(self.warehouse, self.study.name, self.settings, self.study.seed)
            advance(1)
        return rows

    def remarks(self) -> list[str]:
        query = "SELECT note FROM maps WHERE study = ? AND note NOT NULL"
        return self.warehouse.read(query, [self.scope])["note"].to_list()
