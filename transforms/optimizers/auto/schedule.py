"""The order of the searches, and the choices that the run's progress decides."""

from ...objective import FloatArray
from ..hybrids import ea4eig
from ..record import Algorithm, Parameter
from ..run import Account
from ..winners import l_srtde, nl_shade_lbc, rde
from .chain import Chain
from .rule import PLANS, Plan, plan_for
from .searches import Searches

_EVOLUTIONS = {
    each.name: each
    for each in (rde.ALGORITHM, l_srtde.RDE26, nl_shade_lbc.ALGORITHM, ea4eig.ALGORITHM)
}
_POLISH_STEP = 0.5


def search(
    account: Account, seed: int, start: FloatArray | None, *, first_step: float, plan: str
) -> dict[str, object]:
    """Spend the account's budget, and return the name of the plan and the stages that were run.

    `first_step` is the step size with which CMA-ES starts, as a share of each side of the box.
    """
    chain = Chain(account)
    name = plan if plan in PLANS else plan_for(chain.budget, chain.dimension)
    searches = Searches(chain, seed, first_step)
    _explore(chain, searches, PLANS[name], start)
    _finish(chain, searches)
    return {"plan": name, "stages": [stage for stage in chain.stages if stage.evaluations]}


def _explore(chain: Chain, searches: Searches, plan: Plan, start: FloatArray | None) -> None:
    budget, d = chain.budget, chain.dimension
    chain.begin("sample", "to find a start")
    centre = searches.sample(max(1, min(3 * d, budget // 20)), start)
    local = chain.begin("L-BFGS", "to see whether gradients lead anywhere")
    searches.hop(plan.local * budget, plan.descent * budget)
    cma = chain.begin("CMA-ES", "to see whether the overall shape leads further")
    searches.adapt(plan.cma * budget, centre if start is None else chain.in_cube(start))
    polish = plan.polish * budget
    share = plan.leader * budget if plan.evolutions else chain.left - polish
    if share >= 1 and local.best <= cma.best:
        chain.begin("L-BFGS", "since it did at least as well as CMA-ES")
        searches.hop(share)
    elif not plan.evolutions:
        chain.begin("CMA-ES", "since it did better than L-BFGS")
        searches.adapt(share, centre)
    for done, name in enumerate(plan.evolutions):
        if (most := (chain.left - polish) / (len(plan.evolutions) - done)) >= 1:
            chain.begin(name, "since the budget allows a global search")
            size = plan.population_factor * (d + 5) * (most / d / 10_000) ** 0.35
            searches.evolve(most, _EVOLUTIONS[name], max(10, round(size)))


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
    settings={
        "first_step": Parameter(0.2, low=1e-9, high=0.5),
        "plan": Parameter("learned", choices=("learned", *PLANS)),
    },
    version=2,
    is_schedule=True,
)
