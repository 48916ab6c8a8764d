"""What a study's missing runs would cost."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ....transforms.custom import CustomProblem
from ....transforms.wording import counted
from ...runtime.asset import Frames
from ...runtime.estimate import Estimate, packed_size, stand_in, timed
from ...runtime.progress import progress_bar
from ...study.sections import StudyProblem
from .plan import RunPlan
from .work import RunTask, compute_runs

_TRIAL_EVALUATIONS = 10_000
# Each problem gets one trial, and these are shared out in proportion to the evaluations.
_FURTHER_TRIALS = 100


def estimate_runs(missing: Sequence[tuple[RunPlan, int]]) -> Estimate:
    """Time short runs on each problem, and scale them up to the plans' numbers of missing runs."""
    plans, evaluations = defaultdict(list), defaultdict(int)
    for plan, count in missing:
        plans[plan.problem].append(plan)
        evaluations[plan.problem] += plan.budget * count
    runs, total = sum(count for _, count in missing), sum(evaluations.values())
    trials = _choose_trials(plans, {problem: n / total for problem, n in evaluations.items()})
    costs, results = defaultdict(list), []
    with progress_bar("Timing runs", len(trials)) as advance:
        for trial in trials:
            rows, cost = _time_run(replace(trial, problem=stand_in(trial.problem)))
            costs[trial.problem].append(cost)
            results.append(rows)
            advance(1)
    size = sum(packed_size(rows[table] for rows in results) for table in (*results, {})[0])
    return Estimate(
        f"{counted(runs, 'run')} of at most {total:.2g} evaluations in all",
        sum(evaluations[problem] * sum(cost) / len(cost) for problem, cost in costs.items()),
        size * runs / max(len(results), 1),
        {problem: n for problem, n in evaluations.items() if isinstance(problem, CustomProblem)},
    )


def _choose_trials(
    plans: Mapping[StudyProblem, list[RunPlan]], shares: Mapping[StudyProblem, float]
) -> list[RunTask]:
    """Pick short runs on each problem, taking the algorithms in turn."""
    trials: list[RunTask] = []
    for problem, group in plans.items():
        for _ in range(min(len(group), 1 + round(_FURTHER_TRIALS * shares[problem]))):
            plan = group[len(trials) % len(group)]
            (task,) = plan.tasks(done=plan.runs - 1)
            budget = min(task.budget, _TRIAL_EVALUATIONS)
            trials.append(replace(task, contender=task.contender.on_trial(), budget=budget))
    return trials


def _time_run(trial: RunTask) -> tuple[Frames, float]:
    """Return a trial's rows, and the seconds that each evaluation took."""
    # The shortest run compiles, and then shows what a run costs before it evaluates.
    compute_runs(replace(trial, budget=1))
    _, fixed = timed(compute_runs, replace(trial, budget=1))
    rows, seconds = timed(compute_runs, trial)
    return rows, max(seconds - fixed, 0) / rows["runs"]["evaluations"].item()
