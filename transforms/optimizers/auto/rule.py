"""The plans by which a budget can be shared out, and the frozen rule that chooses among them.

`cecatlas baselines learn --out FILE` writes `rule.json`, with the rule's score.
"""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

FILE = Path(__file__).with_name("rule.json")
#: Each range of dimensions has plans of its own. These are the lowest dimensions of the ranges.
DIMENSION_RANGES = (1, 6, 16)


@dataclass(frozen=True)
class Plan:
    """Shares of the budget, in the order in which they are spent.

    Attributes:
        local: For L-BFGS.
        cma: For CMA-ES.
        leader: For L-BFGS again, if it did better than CMA-ES.
        polish: Kept for the end.
        evolutions: The differential evolutions that share the rest equally. Without any, it goes
            to the better of L-BFGS and CMA-ES.
        population_factor: A population is this times D + 5, if it has 10,000 D evaluations.
        descent: The first descent of L-BFGS may take this much, as long as it makes progress.
    """

    local: float
    cma: float
    leader: float
    polish: float
    evolutions: tuple[str, ...] = ()
    population_factor: float = 18
    descent: float = 0


PLANS = {
    "A": Plan(0.3, 0.2, 0, 0.15),
    "B": Plan(0.08, 0.4, 0, 0.2),
    "C": Plan(0.03, 0.7, 0, 0.15),
    "D": Plan(0.08, 0, 0, 0.25, ("RDE",), 10),
    "E": Plan(0.03, 0, 0, 0.15, ("RDE",), 14, descent=0.15),
    "F": Plan(0.02, 0, 0, 0.08, ("RDE",), 18, descent=0.05),
    "G": Plan(0.05, 0.1, 0.1, 0.12, ("RDE",), 14),
    "H": Plan(0.02, 0.07, 0.04, 0.05, ("RDE",), 18),
    "I": Plan(0.005, 0.1, 0.01, 0.01, ("RDE",), 22),
    "J": Plan(0.02, 0.07, 0.04, 0.05, ("RDE26",), 18),
    "K": Plan(0.005, 0.2, 0.01, 0.01, ("RDE26",), 22),
    "L": Plan(0.02, 0.35, 0.02, 0.01, ("RDE26",), 22),
    "M": Plan(0.01, 0.07, 0.02, 0.02, ("RDE26", "RDE"), 18),
    "N": Plan(0.01, 0.07, 0.02, 0.02, ("RDE26", "NL-SHADE-LBC"), 18),
    "O": Plan(0.01, 0.07, 0.02, 0.02, ("RDE26", "EA4eig"), 14),
    "P": Plan(0.01, 0.05, 0.01, 0.02, ("RDE26",), 14),
}


@cache
def frozen_rule() -> dict[str, Any]:
    """Return the rule's rows as `plans`, and as `scores` how it did on the suites left out."""
    return json.loads(FILE.read_text(encoding="utf-8"))


def dimension_range(dimension: int) -> int:
    """Return the lowest dimension of the range in which this one lies."""
    return max(lowest for lowest in DIMENSION_RANGES if lowest <= dimension)


def plan_for(budget: int, dimension: int) -> str:
    """Name the plan that was learned for such a dimension, at the budget nearest by ratio."""
    lowest = dimension_range(dimension)
    rows = [row for row in frozen_rule()["plans"] if row["from_dimension"] == lowest]
    nearest = min(rows, key=lambda row: abs(math.log(budget / dimension / row["per_dimension"])))
    return nearest["plan"]
