"""A study's map: UMAP fitted on the problems as published, and applied to other instances."""

from dataclasses import replace

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from ...models.warehouse import Warehouse
from ...transforms.objective import FloatArray
from ...transforms.sampling import derive_seed
from .clusters import cluster_purity
from .layout import lay_out
from .neighbors import FARTHEST, Neighbors, nearest
from .scaling import FeatureRange
from .settings import MapSettings
from .vectors import Vectors, read_samples

_FEWEST_POINTS = 4


def map_tables(
    warehouse: Warehouse, study: str, settings: MapSettings, seed: int
) -> dict[str, pl.DataFrame]:
    """Return a study's rows of `maps`, `embeddings` and `map_clusters`."""
    with warehouse.reading():
        originals = read_samples(warehouse, study, settings.feature_set)
        others = _read_others(warehouse, study, originals, settings)
        kinds = warehouse.read(
            "SELECT problem, instance, transformation FROM instances WHERE study = ?", [study]
        )
    with threadpool_limits(1):
        return project(originals, others, kinds, settings, derive_seed("map", seed))


def _read_others(
    warehouse: Warehouse, study: str, originals: Vectors, settings: MapSettings
) -> Vectors:
    """Read the first samples of the other instances, a problem at a time to bound memory."""
    keys, values = [originals.keys.clear()], [originals.values[:0]]
    # With independent designs, the transformed instances' samples do not start at 1.
    query = """
        SELECT problem, instance, sample, feature, value FROM features
        WHERE study = ? AND problem = ? AND feature_set = ? AND instance <> 'original'
        QUALIFY sample < ? + min(sample) OVER (PARTITION BY instance)
    """
    for problem in originals.problems:
        rows = warehouse.read(query, [study, problem, settings.feature_set, settings.samples])
        part = Vectors.from_long(rows, originals.names)
        keys.append(part.keys)
        values.append(part.values)
    return Vectors(pl.concat(keys), originals.names, np.vstack(values))


def project(
    originals: Vectors, others: Vectors, kinds: pl.DataFrame, settings: MapSettings, seed: int
) -> dict[str, pl.DataFrame]:
    """Make the tables of `map_tables` from vectors and each instance's `transformation`.

    Features that do not vary over the originals are left out, and so is a point that defines none
    of the rest.
    """
    ranges = FeatureRange.of(originals)
    fitted, placed = (_coordinates(part, ranges, settings.scaled) for part in (originals, others))
    count = fitted.keys.height
    about = {
        "scaled": settings.scaled,
        "min_dist": settings.min_dist,
        "features": len(fitted.names),
    }
    if count < _FEWEST_POINTS:
        note = (
            f"There is no map: UMAP needs {_FEWEST_POINTS} samples of originals whose features "
            f"vary, and the study has {count}. Give it more samples or problems."
        )
        nothing = {"fitted_points": 0, "placed_points": 0, "undefined_values": 0, "note": note}
        return {"maps": pl.DataFrame([about | nothing])}

    k = min(settings.neighbors, count - 1)
    among, towards = _neighbors(fitted.values, placed.values, k)
    start = _principal_plane(fitted.values)
    positions = lay_out(among, towards, start, settings.min_dist, seed)
    keys = pl.concat([fitted.keys, placed.keys])
    x, y = np.vstack(positions).T

    fewest = min(fitted.keys["problem"].unique_counts())
    counted = max(1, min(k, fewest) - 1)
    clusters = cluster_purity(
        keys.join(kinds, on=["problem", "instance"], how="left", maintain_order="left"),
        _nearest_fitted(counted, *_neighbors(*positions, counted + 1)),
        _nearest_fitted(counted, among, towards),
    )
    sizes = {
        "neighbors": k,
        "fitted_points": count,
        "placed_points": placed.keys.height,
        "undefined_values": sum(int(np.isnan(part.values).sum()) for part in (fitted, placed)),
    }
    return {
        "maps": pl.DataFrame([about | sizes]),
        "embeddings": keys.with_columns(x=x, y=y),
        "map_clusters": clusters,
    }


def _coordinates(vectors: Vectors, ranges: FeatureRange, scaled: bool) -> Vectors:
    kept = ranges.scale(vectors) if scaled else ranges.select(vectors)
    kept = replace(kept, values=np.clip(kept.values, -FARTHEST, FARTHEST))
    return kept.where(np.isfinite(kept.values).sum(axis=1) > 0)


def _neighbors(fitted: FloatArray, placed: FloatArray, k: int) -> tuple[Neighbors, Neighbors]:
    return nearest(fitted, k), nearest(fitted, k, placed)


def _nearest_fitted(count: int, among: Neighbors, towards: Neighbors) -> np.ndarray:
    """Stack every point's nearest fitted points, a fitted point not counting itself."""
    return np.vstack([among.indices[:, 1 : count + 1], towards.indices[:, :count]])


def _principal_plane(values: FloatArray) -> FloatArray:
    """Project ranks onto their two principal axes, as UMAP's starting positions.

    Ranks keep one huge raw feature from putting all other points on one spot.
    """
    from scipy.stats import rankdata

    ranks = rankdata(values, axis=0, nan_policy="omit")
    centred = np.nan_to_num(ranks - np.nanmean(ranks, axis=0))
    # A single feature has no second axis; the row number stands in for it.
    padded = np.column_stack([centred, np.linspace(-1, 1, len(values))])
    left, singular, _ = np.linalg.svd(padded, full_matrices=False)
    plane = left[:, :2] * singular[:2]
    return plane * np.where(plane[0] < 0, -1, 1)
