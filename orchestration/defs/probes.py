"""Small tests of a study's own code, whose results are stored and compared before any reuse.

They cover what a replay of a stored run cannot: functions, suites, feature sets, and optimisers
that were run on nothing cheap.
"""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...models.change import Change
from ...models.units import FORCED, PROBES, Key, fingerprint, forcing, record_unit, stored_units
from ...transforms.custom import CustomProblem, trial_points
from ...transforms.errors import InputError
from ...transforms.features import OwnFeatureSet
from ...transforms.objective import FloatArray
from ...transforms.optimizers.adapters.trials import StandIn
from ...transforms.optimizers.apart import Contender
from ...transforms.optimizers.minimization import Run
from ...transforms.suites import ProblemInfo, problem_from_key
from ...transforms.suites.registry import built_in_suites
from ..runtime.step import Step
from ..study import Study
from ..study.sections import StudyProblem
from .graph import all_assets
from .landscapes.plan import problem_version
from .runs.plan import Method, RunPlan
from .runs.replay import Verdict, changed_note, has_same_first_values, judge, record_of, unchecked

_DESIGN_POINTS_PER_DIMENSION = 20
_CHECKPOINTS = 30


@dataclass(frozen=True)
class _Probe:
    """A test of one piece of code.

    Attributes:
        name: The problem's key, the feature set's name or the optimiser's label.
        asset: The first asset whose results depend on it.
        version: Covers its source and the test. With a new one, all is computed again anyway.
        make: Makes the test.
        first: Does the same, or gives its result if it is at hand.
    """

    name: str
    asset: str
    version: object
    make: Callable[[], list[float]]
    first: Callable[[], list[float]] | None = None


def probe_own_code(step: Step, study: Study) -> None:
    """Mark the results of code that has changed its behaviour, so that they are computed again."""
    warehouse, changes = step.session.warehouse, []
    stored = stored_units(warehouse, PROBES, study.name)
    for probe in _probes(study):
        key, version = (study.name, probe.asset, probe.name), fingerprint(probe.version)
        now, earlier = (probe.first or probe.make)(), stored.get(key, FORCED)
        old_version, _, values = earlier.partition(" ")
        if old_version == version:
            verdict = judge(json.loads(values), now, probe.make)
        else:
            verdict = _by_a_stored_run(step, study, probe) if key not in stored else Verdict.SAME
        if verdict == Verdict.RANDOM:
            step.note(unchecked(f"{probe.name} gives other values each time"))
        elif verdict == Verdict.CHANGED:
            step.note(changed_note(f"{probe.name} gives other values than before"))
            changes.append(_outdating(step, study, probe))
        if verdict == Verdict.CHANGED or old_version != version:
            changes.append(record_unit(PROBES, key, f"{version} {json.dumps(now)}"))
    if changes:
        warehouse.write(*changes)


def _probes(study: Study) -> Iterator[_Probe]:
    run_on, problems = study.problems(study.algorithms), _problems(study)
    for problem in problems:
        if isinstance(problem, CustomProblem) or problem.suite not in built_in_suites():
            at_hand = (
                partial(_known_values, problem) if isinstance(problem, CustomProblem) else None
            )
            terms = problem_version(problem), partial(_values, problem), at_hand
            yield _Probe(problem.key, "problems", *terms)
    dimension = problems[0].dimension
    for each in study.own_feature_sets():
        version = each.version, dimension
        yield _Probe(each.name, "feature_sets", version, partial(_features, each, dimension))
    runs = []
    if study.algorithms and all(isinstance(problem, CustomProblem) for problem in run_on):
        budget = study.algorithms.budget_for(run_on[0])
        runs += [("runs", entry, run_on[0], budget) for entry in study.algorithms.entries()]
    if study.landscapes and (settings := study.landscapes.rank_shifts):
        first = study.narrowed(settings.problems)[0]
        runs += [("instance_runs", e, first, settings.budget) for e in study.instance_entries()]
    for asset, entry, problem, budget in runs:
        if (method := Method.of(study, entry)).contender.is_own:
            make = partial(_run_on_stand_in, method.contender, np.array(problem.bounds), budget)
            yield _Probe(entry.label, asset, (method.definition, problem.bounds, budget), make)


def _problems(study: Study) -> list[StudyProblem]:
    listed = [*study.problems(study.landscapes), *study.problems(study.algorithms)]
    return list({problem.key: problem for problem in listed}.values())


def _known_values(problem: CustomProblem) -> list[float]:
    return problem.trial_values().tolist()


def _values(problem: StudyProblem) -> list[float]:
    function = problem_from_key(problem.key) if isinstance(problem, ProblemInfo) else problem
    return function(trial_points(function.bounds)).tolist()


def _features(feature_set: OwnFeatureSet, dimension: int) -> list[float]:
    X = np.random.default_rng(0).random((_DESIGN_POINTS_PER_DIMENSION * dimension, dimension))
    y = StandIn(np.array([(0.0, 1.0)] * dimension))(X)
    with suppress(InputError):  # It may need a design like the study's.
        return feature_set.on_design(X)(y[None]).values.ravel().tolist()
    return []


def _run_on_stand_in(contender: Contender, box: FloatArray, budget: int) -> list[float]:
    marks = [math.ceil(budget * k / _CHECKPOINTS) for k in range(1, _CHECKPOINTS + 1)]
    return record_of(contender, Run.on(StandIn(box), "a stand-in function", budget, 0, marks))


def _by_a_stored_run(step: Step, study: Study, probe: _Probe) -> Verdict:
    """Runs that an earlier release stored, or that were restored, have no probe beside them."""
    warehouse = step.session.warehouse
    units = stored_units(warehouse, "runs", study.name)
    if not any(key[2] == probe.name for key in units):
        return Verdict.SAME
    for key, plan in RunPlan.of(study).items():
        is_own = isinstance(plan.problem, CustomProblem) and key[2] == probe.name
        if is_own and plan.stored_runs(units.get(key)):
            if has_same_first_values(warehouse, study.name, plan):
                break
            return judge([math.inf], probe.make(), probe.make)
    return Verdict.SAME


def _outdating(step: Step, study: Study, probe: _Probe) -> Change:
    """Describe forcing all that follows from the code, but not what belongs to other code."""
    following = {probe.asset}
    for name, asset in all_assets().items():
        following |= {name} if following & set(asset.deps) else set()
    problems = [problem.key for problem in _problems(study)]
    labels = [entry.label for entry in study.algorithms.entries()] if study.algorithms else []
    others = set({"problems": problems, "runs": labels}.get(probe.asset, ())) - {probe.name}

    def chosen(stage: str, key: Key) -> bool:
        is_kept_run = stage == "runs" and probe.name not in key[1:]
        is_shared = stage == "problem_features" and key[-1] != study.name
        return stage in following and others.isdisjoint(key) and not (is_kept_run or is_shared)

    return forcing(step.session.warehouse, [study.name, *problems], chosen)
