"""How the user's optimisers in a study are called."""

from collections.abc import Iterable

import numpy as np

from ....transforms.optimizers.apart import OptimizerFailure
from .plan import RunPlan


def describe_readings(plans: Iterable[RunPlan]) -> tuple[list[str], list[OptimizerFailure]]:
    """Give a sentence for each optimiser whose signature had to be read, on its first problem.

    The failures are those of the optimisers that hung or crashed in a trial.
    """
    first: dict[str, RunPlan] = {}
    for plan in plans:
        if plan.contender.is_own:
            first.setdefault(plan.contender.method, plan)
    sentences, failures = [], []
    for plan in first.values():
        box = np.array(plan.problem.bounds, np.float64)
        try:
            reading = plan.contender.reading(box, plan.budget)
        except OptimizerFailure as failure:
            failures.append(failure)
            continue
        if reading:
            sentences.append(f"On {plan.problem.key}, {plan.algorithm} is called with {reading}.")
    return sentences, failures
