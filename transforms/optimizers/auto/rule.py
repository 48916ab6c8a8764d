"""The frozen rule: how a budget is shared out. `docs/solve.md` tells how it was chosen."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    """Shares of the budget, in the order in which they are spent.

    Attributes:
        local: For L-BFGS.
        cma: For CMA-ES.
        leader: For L-BFGS again, if it did better than CMA-ES.
        polish: Kept for the end.
        evolution: The differential evolution that gets the rest. Without one, the rest goes to
            the better of L-BFGS and CMA-ES.
        population_factor: Its population is this times D + 5, if it has 10,000 D evaluations.
    """

    local: float
    cma: float
    leader: float
    polish: float
    evolution: str | None = None
    population_factor: float = 18


#: Each plan holds from its number of evaluations per coordinate up to the next one's.
PLANS = {
    0: Plan(0.08, 0.4, 0.0, 0.2),
    60: Plan(0.08, 0.0, 0.0, 0.25, "RDE", 10),
    250: Plan(0.05, 0.1, 0.1, 0.12, "RDE", 14),
    750: Plan(0.02, 0.07, 0.04, 0.05, "RDE", 18),
    4000: Plan(0.005, 0.2, 0.01, 0.01, "RDE26", 22),
}


def plan_for(budget: int, dimension: int) -> Plan:
    return PLANS[max(least for least in PLANS if budget >= least * dimension)]
