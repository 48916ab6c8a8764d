"""The order of the searches, and the choices that the run's progress decides."""

from ...objective import FloatArray
from ..record import Algorithm, Parameter
from ..run import Account
from ..winners import l_srtde, rde
from .chain import Chain, Stage
from .rule import plan_for
from .searches import Searches

_EVOLUTIONS = {"RDE": rde.ALGORITHM, "RDE26": l_srtde.RDE26}
_POLISH_STEP = 0.5


def search(
    account: Account, seed: int, start: FloatArray | None = None, *, first_step: float
) -> list[Stage]:
    """Spend the account's budget, and return what was run.

    `first_step` is the step size with which CMA-ES starts, as a share of each side of the box.
    """
    chain = Chain(account)
    searches, budget, d = Searches(chain, seed, first_step), chain.budget, chain.dimension
    plan = plan_for(budget, d)
    chain.begin("sample", "to find a start")
    centre = searches.sample(max(1, min(3 * d, budget // 20)), start)
    local = chain.begin("L-BFGS", "to see whether gradients lead anywhere")
    searches.hop(plan.local * budget)
    cma = chain.begin("CMA-ES", "to see whether the overall shape leads further")
    searches.adapt(plan.cma * budget, centre if start is None else chain.in_cube(start))
    polish = plan.polish * budget
    share = plan.leader * budget if plan.evolution else chain.left - polish
    if share >= 1 and local.best <= cma.best:
        chain.begin("L-BFGS", "since it did at least as well as CMA-ES")
        searches.hop(share)
    elif not plan.evolution:
        chain.begin("CMA-ES", "since it did better than L-BFGS")
        searches.adapt(share, centre)
    if plan.evolution and (most := chain.left - polish) >= 1:
        chain.begin(plan.evolution, "since the budget allows a global search")
        size = plan.population_factor * (d + 5) * (most / d / 10_000) ** 0.35
        searches.evolve(most, _EVOLUTIONS[plan.evolution], max(10, round(size)))
    _finish(chain, searches)
    return [stage for stage in chain.stages if stage.evaluations]


def _finish(chain: Chain, searches: Searches) -> None:
    chain.begin("L-BFGS", "to polish the best point")
    searches.descend(chain.left, chain.best_in_cube)
    chain.begin("CMA-ES", "to polish it where gradients fail")
    searches.refine(chain.left, _POLISH_STEP)
    chain.begin("L-BFGS", "to look for another optimum with what is left")
    searches.hop(chain.left)


ALGORITHM = Algorithm(
    name="auto",
    family="Schedule",
    source="cecatlas",
    fidelity="Our own: it chains L-BFGS, CMA-ES and a differential evolution.",
    search=search,
    settings={"first_step": Parameter(0.2, low=1e-9, high=0.5)},
)
