"""What looks wrong in each collection."""

import polars as pl

from ....models import reference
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
    tables = ("audit_findings",)
    needs_all_checkpoints = True

    def rows(self, key: Key) -> Frames:
        from ....analytics.audit.table import audit

        (collection,) = key
        with self.warehouse.reading():
            analysis = self.analysis(key)
            sources = self.warehouse.read(_SOURCES, {"name": collection})
            is_study = self.warehouse.read(_IS_STUDY, [collection]).item()
        medians = reference_medians(analysis.results.problems["problem"].to_list())
        findings = audit(analysis, medians, recorded_here=is_study)
        placed = findings.join(sources, on=["algorithm", "problem"], how="left")
        return {"audit_findings": placed.sort("finding")}


def reference_medians(problems: list[str]) -> pl.DataFrame:
    """The shipped runs' median errors on these problems, or on the same ones of other years."""
    known = filter(None, map(find_problem, problems))
    originals = {find_suite(info.suite).original(info).key: info.key for info in known}
    medians = pl.read_parquet(reference.table_files()["run_statistics"], glob=False)
    return medians.filter(pl.col("problem").is_in(list(originals))).select(
        "algorithm",
        pl.col("problem").replace(originals),
        "median",
        profile=pl.format("{}/{}", "collection", "algorithm"),
    )
