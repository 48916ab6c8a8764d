"""A study's stored runs beside its plans: which still stand, which are pooled and which must go."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ....models.units import FORCED, Key
from ....models.warehouse import Warehouse
from .plan import RunPlan

_BATCHES = """
SELECT collection, algorithm, problem, source_hash, study_seed, method,
    coalesce(algorithm_version, 1), options, count(*), max(run)
FROM runs WHERE collection = ? GROUP BY ALL
"""


class Batch(NamedTuple):
    """The runs of a unit that have one definition. An earlier release recorded less of it."""

    definition: str | None
    seed: int | None
    method: str | None
    version: int
    options: str | None
    runs: int
    last: int

    def is_by(self, plan: RunPlan) -> bool:
        """Whether the plan's optimiser made them, in this version and with these parameters."""
        if self.definition == plan.definition:
            return True
        name, version, options = plan.optimizer
        is_named = self.method is None or (self.method, self.options) == (name, options)
        return is_named and self.version == version

    def is_like(self, plan: RunPlan) -> bool:
        """Whether nothing but the study's seed sets them apart from the plan's runs."""
        seeds = [plan.seed, 1] if self.seed is None else [self.seed]
        return any(self.definition == plan.definition_with(seed) for seed in seeds)


@dataclass(frozen=True)
class StoredRuns:
    """What a collection holds, for each of a study's plans.

    Attributes:
        held: The number of runs of each stored unit.
        done: How many of each plan's own runs are stored. Only the others are made.
        pooled: How many runs with other seeds stay beside them, for each plan that has any.
        other_versions: For each label, the units that another optimiser or version made.
    """

    held: dict[Key, int]
    done: dict[Key, int]
    pooled: dict[Key, int]
    other_versions: dict[str, list[Key]]

    @classmethod
    def of(
        cls,
        warehouse: Warehouse,
        collection: str,
        plans: Mapping[Key, RunPlan],
        units: Mapping[Key, str],
        keeps_stored: bool,
    ) -> "StoredRuns":
        """Compare the plans with the rows of `runs`, and with the fingerprints of their `units`."""
        batches: dict[Key, list[Batch]] = defaultdict(list)
        for row in warehouse.read(_BATCHES, [collection]).rows():
            batches[row[:3]].append(Batch(*row[3:]))
        done, pooled = dict.fromkeys(plans, 0), {}
        by_label, other_versions = {plan.algorithm: plan for plan in plans.values()}, {}
        for key, own in batches.items():
            plan = plans.get(key)
            if plan and [batch.runs for batch in own] == [plan.stored_runs(units.get(key))]:
                done[key] = own[0].runs
            elif plan and keeps_stored and units.get(key) != FORCED and _all_like(own, plan):
                done[key] = sum(batch.runs for batch in own if batch.definition == plan.definition)
                pooled[key] = sum(batch.runs for batch in own) - done[key]
            elif (now := plan or by_label.get(key[1])) and not all(b.is_by(now) for b in own):
                other_versions.setdefault(key[1], []).append(key)
        held = {key: sum(batch.runs for batch in own) for key, own in batches.items()}
        return cls(held, done, pooled, other_versions)

    def standing(
        self, plans: Mapping[Key, RunPlan], units: Mapping[Key, str], keeps_stored: bool
    ) -> list[Key]:
        """List the units whose runs would stay."""
        going = {key for keys in self.other_versions.values() for key in keys}
        return [
            key
            for key in self.held.keys() - going
            if units.get(key) != FORCED
            and (self.done[key] or key in self.pooled if key in plans else keeps_stored)
        ]

    def forget(self, label: str) -> None:
        """Take all of a label's runs to be those of another version."""
        keys = [key for key in self.held if key[1] == label]
        self.other_versions[label] = keys
        for key in self.done.keys() & keys:
            self.done[key] = 0
            self.pooled.pop(key, None)

    def lost(self, key: Key, plan: RunPlan | None) -> int:
        """Count the runs of a unit that go when it is brought in line with its plan, if any."""
        staying = min(self.done[key], plan.runs) + self.pooled.get(key, 0) if plan else 0
        return self.held.get(key, 0) - staying


def _all_like(batches: list[Batch], plan: RunPlan) -> bool:
    has_no_gap = max(batch.last for batch in batches) == sum(batch.runs for batch in batches)
    return has_no_gap and all(batch.is_like(plan) for batch in batches)
