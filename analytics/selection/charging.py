"""The ranks that algorithms would have if a sample had used up some of their budget."""

import re
from numbers import Integral

import numpy as np

from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ..performance.arithmetic import Floats, ranks_among, round_significant
from .scenario import Scenario

_CURVES = """
SELECT collection, problem, algorithm, any_value(measure), any_value(mean_error) AS final,
    list(evaluations ORDER BY evaluations) AS evaluations, list(mean ORDER BY evaluations) AS means
FROM ranks JOIN fixed_budget_curves USING (collection, problem, algorithm)
WHERE list_contains(?, collection) AND evaluations > 0 GROUP BY ALL
"""


def stated_costs(cost: int | str, scenario: Scenario) -> Floats:
    """Return each row's evaluations, given a count, or a multiple of the dimension as in `50D`."""
    given = re.fullmatch(r"(\d+) ?([Dd]?)", str(cost)) if isinstance(cost, str | Integral) else None
    if not given:
        raise InputError(f"The cost is {cost!r}. Give a number of evaluations, as in 500 or 50D.")
    dimensions = scenario.values(["dimension"])[:, 0]
    if given[2] and np.isnan(dimensions).any():
        raise InputError("Some problems have no known dimension. Give the cost as a number.")
    return int(given[1]) * (dimensions if given[2] else np.ones(len(dimensions)))


def charged_ranks(warehouse: Warehouse, scenario: Scenario, costs: Floats) -> Floats:
    """Rank each algorithm, stopped `costs` evaluations early, among the others' final results.

    Between two checkpoints the rank is interpolated. With no evaluation left it is the last.
    """
    collections = scenario.problems["collection"].unique().to_list()
    curves = {row[:3]: row[3:] for row in warehouse.read(_CURVES, [collections]).iter_rows()}
    charged, digits = np.empty_like(scenario.ranks), scenario.settings.digits
    for row, key in enumerate(scenario.problems.select("collection", "problem").iter_rows()):
        for name in (name for name in scenario.algorithms if (*key, name) not in curves):
            raise InputError(
                f"Charging for the sample needs checkpoints, and {name} has none on {key[1]}."
            )
        own = [curves[*key, name] for name in scenario.algorithms]
        finals = np.array([final for _, final, _, _ in own])
        budget = scenario.problems["budget"][row] or max(marks[-1] for _, _, marks, _ in own)
        for column, (measure, _, marks, means) in enumerate(own):
            early = np.array(marks) < budget
            results = round_significant(np.array(means)[early], digits)
            tolerance = scenario.settings.tolerance(measure)
            ranks = ranks_among(results, np.delete(finals, column), tolerance)
            charged[row, column] = np.interp(
                budget - costs[row],
                [0, *np.array(marks)[early], budget],
                [len(finals), *ranks, scenario.ranks[row, column]],
            )
    return charged
