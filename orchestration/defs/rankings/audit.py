"""What looks wrong in each collection."""

import polars as pl

from ....analytics.performance.loading import load_results, load_settings
from ....models.tables.ingest import AuditFinding
from ....models.units import Key
from ....transforms.suites import find_problem, find_suite
from ...runtime.asset import Frames
from .assets import AnalysisAsset

_SOURCES = """
SELECT algorithm, coalesce(pooled_problem, problem) AS problem, min(source) AS source
FROM (
    SELECT DISTINCT algorithm, problem, source FROM runs WHERE collection = $name
    UNION ALL SELECT algorithm, problem, source FROM summaries WHERE collection = $name
) JOIN problems USING (problem) GROUP BY ALL
"""
_IS_STUDY = "SELECT origin = 'study' FROM collections WHERE collection = ?"


class Audit(AnalysisAsset):
    """What looks wrong in a collection's results. One row per algorithm and kind of finding."""

    name = "audit_findings"
    group = "audit"
    tables = (AuditFinding,)

    def rows(self, key: Key) -> Frames:
        from ....analytics.audit.table import audit
        from ....analytics.performance.analysis import Analysis

        (collection,) = key
        with self.warehouse.reading():
            results = load_results(self.warehouse, collection, all_checkpoints=True)
            analysis = Analysis(results, load_settings(self.warehouse, collection))
            sources = self.warehouse.read(_SOURCES, {"name": collection})
            is_study = self.warehouse.read(_IS_STUDY, [collection]).item()
        reference = reference_medians(results.problems["problem"].to_list())
        findings = audit(analysis, reference, recorded_here=is_study)
        placed = findings.join(sources, on=["algorithm", "problem"], how="left")
        return {"audit_findings": placed.sort("finding")}


def reference_medians(problems: list[str]) -> pl.DataFrame:
    """The shipped runs' median errors on these problems, or on the same ones of other years."""
    from ...actions.baselines.shipped import all_shards

    known = filter(None, map(find_problem, problems))
    originals = {find_suite(info.suite).original(info).key: info.key for info in known}
    schema = dict.fromkeys(["profile", "algorithm", "problem"], pl.String) | {"median": pl.Float64}
    medians = [
        shard.runs()
        .filter(pl.col("problem").is_in(list(originals)))
        .group_by("algorithm", pl.col("problem").replace(originals))
        .agg(median=pl.median("error"), profile=pl.lit(f"{shard.study}/{shard.algorithm}"))
        for shard in all_shards()
        if not originals.keys().isdisjoint(shard.origin.definitions)
    ]
    return pl.concat([pl.DataFrame(schema=schema), *medians], how="diagonal")
