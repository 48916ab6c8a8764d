"""The checks of a study that need the catalogues of problems, features and optimisers."""

from ...analytics.instances.settings import REQUESTED
from ...analytics.trust.instance_differences import suite_instances
from ...transforms import ela
from ...transforms.custom import CustomProblem, trial_points
from ...transforms.ela.pflacco_engine import EXTRA_SETS
from ...transforms.errors import InputError
from ...transforms.instances import check_levels
from ...transforms.instances.moved import require_movable
from ...transforms.suites import ProblemInfo, find_problem, find_suite, problem_from_key
from .sections import AlgorithmsSection, LandscapesSection, Study
from .variants import Entry, expand


def check_study(study: Study, trial: bool) -> None:
    """Refuse a study that could not be run to its end. `trial` calls its own functions once."""
    if study.name == REQUESTED:
        raise InputError(
            f"the name {REQUESTED!r} is kept for `cecatlas instances`. Choose another."
        )
    if study.landscapes is None and study.algorithms is None:
        raise InputError("the study has neither [landscapes] nor [algorithms]. Add one of them.")
    names = [suite.name for suite in study.load_suites()]
    if len(set(names)) < len(names):
        raise InputError(f"`suites` has two named {max(names, key=names.count)}. Rename one.")
    _check_feature_sets(study)
    if study.landscapes is not None:
        _check_landscapes(study, study.landscapes)
        _check_further_work(study, study.landscapes)
    if study.algorithms is not None:
        _check_algorithms(study, study.algorithms)
    listed = [*study.problems(study.landscapes), *study.problems(study.algorithms)]
    own = {problem.name: problem for problem in listed if isinstance(problem, CustomProblem)}
    for name in study.functions:
        if name not in own:
            raise InputError(f"[functions.{name}] is not used. Add {name!r} to a `problems` list.")
        if find_problem(own[name].key):
            raise InputError(f"[functions.{name}] has the key of a suite's problem. Rename it.")
    if not trial:
        return
    for problem in own.values():
        problem.check()
    for name in names:
        _check_own_suite(name, [p for p in listed if isinstance(p, ProblemInfo)])


def _check_feature_sets(study: Study) -> None:
    own, section = [each.name for each in study.own_feature_sets()], study.landscapes
    if len(set(own)) < len(own):
        raise InputError(f"`feature_sets` has two named {max(own, key=own.count)}. Rename one.")
    if section is None:
        return
    encoded = ["doe2vec", "doe2vec_raw"] if section.doe2vec.enabled else []
    chosen = [("map", section.map.feature_set, ["ela", *encoded, *own])]
    if section.rank_shifts:
        chosen.append(("rank_shifts", section.rank_shifts.feature_set, ["ela", *own]))
    for table, name, known in chosen:
        if name not in known:
            raise InputError(
                f"`landscapes.{table}.feature_set` is {name!r}. Choose from: {', '.join(known)}."
            )
    dimensions = {problem.dimension for problem in study.problems(section)}
    if section.map.feature_set in encoded and len(dimensions) > 1:
        raise InputError("a map of DoE2Vec vectors needs problems of one dimension.")


def _check_own_suite(name: str, listed: list[ProblemInfo]) -> None:
    """Try its first problem, on a batch that is not square, so that a wrong shape shows early."""
    info = next((info for info in listed if info.suite == name), None)
    if info is None:
        raise InputError(f"the suite {name} is not used. Add '{name}_*' to a `problems` list.")
    function = problem_from_key(info.key)
    function(trial_points(function.bounds))


def _check_landscapes(study: Study, section: LandscapesSection) -> None:
    problems = study.problems(section)
    for problem in problems:
        if isinstance(problem, ProblemInfo) and not find_suite(problem.suite).has_shifts:
            raise InputError(
                f"{problem.key} has no shift vector, so it has no transformed instances. "
                f"List {problem.suite} under [algorithms] only."
            )
    for dimension in sorted({problem.dimension for problem in problems}):
        check_levels(dimension, section.levels)
        _check_size(section.points_per_dimension * dimension, dimension)
    if section.pflacco_sets and section.engine != "pflacco":
        raise InputError('`pflacco_sets` needs `engine = "pflacco"`.')
    for name in section.pflacco_sets:
        if name not in EXTRA_SETS:
            raise InputError(f"unknown pflacco set {name!r}. Choose from: {', '.join(EXTRA_SETS)}.")


def _check_suite_instances(problems: list[ProblemInfo], count: int) -> None:
    if count == 1:
        raise InputError("`suite_instances` is 1, and a comparison needs 2. Give more, or 0.")
    if not problems:
        raise InputError(
            "`suite_instances` needs a suite with instances of its own, such as bbob. Add one to "
            "`problems`, or leave the key out."
        )
    for info in problems:
        suite_instances(info, count)


def _check_further_work(study: Study, section: LandscapesSection) -> None:
    if count := section.trust.suite_instances:
        listed = [each for each in study.problems(section) if isinstance(each, ProblemInfo)]
        _check_suite_instances([info for info in listed if info.instance is not None], count)
    if section.safe_instances:
        for info in study.narrowed(section.safe_instances.problems):
            require_movable(problem_from_key(info.key))
    if section.rank_shifts:
        study.narrowed(section.rank_shifts.problems)
        _check_entries(study, expand(section.rank_shifts.algorithms, {}, {}))


def _check_entries(study: Study, entries: list[Entry]) -> None:
    for entry in entries:
        study.contender(entry).describe()


def _check_size(points: int, dimension: int) -> None:
    if dimension > ela.MAX_DIMENSION:
        raise InputError(f"landscapes can have {ela.MAX_DIMENSION:,} variables, not {dimension:,}.")
    if points > ela.MAX_POINTS:
        raise InputError(
            f"a design in {dimension} dimensions would have {points:,} points, and the limit is "
            f"{ela.MAX_POINTS:,}. Lower `points_per_dimension`."
        )


def _check_algorithms(study: Study, section: AlgorithmsSection) -> None:
    for problem in study.problems(section):
        section.budget_for(problem)
    _check_entries(study, section.entries())
    labels = [entry.label for entry in section.entries()]
    for label in sorted(set(section.centre_bias) - set(labels)):
        raise InputError(f"`centre_bias` names {label!r}. Choose from: {', '.join(labels)}.")
