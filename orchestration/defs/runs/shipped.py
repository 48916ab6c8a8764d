"""Taking a study's runs from the package, where the very same runs are shipped."""

import json
from collections.abc import Mapping

import polars as pl

from ....models.change import Change
from ....models.units import Key
from ....transforms.suites import ProblemInfo
from ...actions.baselines.shipped import Shard, all_shards
from .plan import RunPlan


def matching_shards(plans: Mapping[Key, RunPlan]) -> dict[Key, Shard]:
    """Find the shard that has each plan's runs: the same optimiser, problem, budget and seed."""
    names = {plan.algorithm for plan in plans.values()}
    own = (shard for shard in all_shards() if shard.algorithm in names)
    # Where two studies share runs, the shard with more of them wins.
    shipped = {
        (shard.algorithm, *place): shard
        for shard in sorted(own, key=lambda shard: shard.origin.runs)
        for place in shard.origin.definitions.items()
    }
    found = {
        key: shipped.get((plan.algorithm, plan.problem.key, plan.definition))
        for key, plan in plans.items()
        if isinstance(plan.problem, ProblemInfo)
    }
    return {key: shard for key, shard in found.items() if shard}


def outdated_shards(study: str) -> list[Shard]:
    """List a study's shards whose optimiser has changed since."""
    return [shard for shard in all_shards() if shard.study == study and shard.is_outdated]


def storing_shard(shard: Shard, plans: Mapping[Key, RunPlan]) -> Change:
    """Describe storing a shard's runs as these units, in place of what they hold."""
    units = pl.DataFrame(list(plans), ["collection", "algorithm", "problem"], orient="row")
    counts = [min(plan.runs, shard.origin.runs) for plan in plans.values()]
    wanted = units.with_columns(last=pl.Series(counts))
    change = Change()
    for table, rows in (("runs", shard.runs()), ("checkpoints", shard.checkpoints())):
        kept = rows.join(wanted, on=["algorithm", "problem"], maintain_order="left")
        change.delete_matching(table, units)
        change.insert(table, kept.filter(pl.col("run") <= pl.col("last")).drop("last"))
    records = pl.DataFrame(
        {"stage": "runs", "scope": units["collection"], "unit": list(map(json.dumps, plans))}
    )
    fingerprints = [
        f"{plan.definition}:{count}" for plan, count in zip(plans.values(), counts, strict=True)
    ]
    change.delete_matching("units", records)
    return change.insert("units", records.with_columns(fingerprint=pl.Series(fingerprints)))
