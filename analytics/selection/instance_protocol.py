"""Leave-one-instance-out: selectors that are scored on functions that they have seen."""

from collections.abc import Sequence

from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ..performance.loading import load_results, load_settings
from ..performance.ranks import rank_subset
from .scenario import Scenario
from .validation import LEAVE_INSTANCE_OUT


def instance_scenario(
    warehouse: Warehouse, collection: str, algorithms: Sequence[str] = ()
) -> Scenario:
    """Rank the algorithms on each instance that all of them have: all, or those named."""
    settings = load_settings(warehouse, collection)
    results = load_results(warehouse, collection, pooled=False)
    scenario = Scenario.of(warehouse, collection, rank_subset(results, algorithms, settings))
    numbers = scenario.problems["instance_number"]
    if len(scenario.algorithms) < 2 or numbers.drop_nulls().n_unique() < 2:
        raise InputError(
            f"{LEAVE_INSTANCE_OUT} needs two algorithms, and two instances that all of them were "
            f"run on, in a suite such as bbob. {collection} does not have them."
        )
    return scenario.restricted(numbers.is_not_null().to_numpy())
