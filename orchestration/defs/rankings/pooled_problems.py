"""The rows of `problems` on which the instances of a function are ranked together."""

from ....models.change import Change
from ....models.upsert import upsert
from ....models.warehouse import Warehouse

# A pooled problem is described by its first instance, but has no optimum value of its own.
_POOLED = """
SELECT DISTINCT ON (instances.pooled_problem) * REPLACE (
    pooled_problem AS problem, NULL AS optimum_value, NULL AS instance_number,
    NULL AS pooled_problem
)
FROM problems AS instances
WHERE instances.pooled_problem IN (
    SELECT coalesce(pooled_problem, problem) FROM problems
    WHERE problem IN (SELECT problem FROM runs WHERE collection = coalesce(?, collection))
)
ORDER BY instances.pooled_problem, instances.instance_number
"""


def pooled_problem_rows(warehouse: Warehouse, collection: str | None) -> Change:
    """Describe storing the pooled problems of one collection's runs, or of all runs."""
    rows = warehouse.read(_POOLED, [collection]).to_dicts()
    return upsert(warehouse, "problems", rows) if rows else Change()
