"""Taking a study's runs from the package, where the very same runs are shipped."""

import json
from collections.abc import Mapping

import polars as pl

from ....models import reference
from ....models.change import Change
from ....models.shards import read_checkpoints
from ....models.units import Key
from ....transforms.suites import ProblemInfo
from .plan import RunPlan


def shipped_units(plans: Mapping[Key, RunPlan]) -> pl.DataFrame:
    """Find the rows of `reference.index` with the plans' optimiser, problem, budget and seed.

    Their `runs` are cut to the number that the plan asks for.
    """
    schema = dict.fromkeys(["algorithm", "problem", "source_hash"], pl.String) | {"asked": pl.Int64}
    rows = [
        (plan.algorithm, plan.problem.key, plan.definition, plan.runs)
        for plan in plans.values()
        if isinstance(plan.problem, ProblemInfo)
    ]
    asked = pl.DataFrame(rows, schema, orient="row")
    found = reference.longest(reference.index().join(asked, on=asked.columns[:3]))
    return found.with_columns(runs=pl.min_horizontal("runs", "asked"))


def storing(units: pl.DataFrame, collection: str) -> Change:
    """Describe storing the runs of `shipped_units` in a collection, in place of what it holds."""
    change, named = Change(), pl.lit(collection, pl.Categorical).alias("collection")
    for table, rows in (("runs", reference.runs(units)), ("checkpoints", read_checkpoints(units))):
        change.delete_matching(table, units.select(named, "algorithm", "problem"))
        change.insert(table, rows.with_columns(named))
    keys = [json.dumps([collection, *pair]) for pair in units["algorithm", "problem"].rows()]
    records = pl.DataFrame({"stage": "runs", "scope": collection, "unit": keys})
    fingerprints = units.select(fingerprint=pl.format("{}:{}", "source_hash", "runs"))
    return change.delete_matching("units", records).insert("units", records.hstack(fingerprints))
