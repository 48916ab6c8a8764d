"""What a benchmark has to run, and which of its rivals' runs are shipped."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ....transforms.errors import InputError
from ....transforms.optimizers import ALGORITHMS
from ....transforms.references import absolute, is_snapshot, shown
from ....transforms.suites import ProblemInfo, find_suite, problem_info, select
from ...study import Study, load_study
from ...study.sections import AlgorithmsSection
from ...study.variants import as_reference
from ..baselines.shipped import PREFIX, Shard, all_shards, suite_of

#: Who is run beside the user's optimiser where nothing is shipped and nobody is named.
USUAL_RIVALS = ("L-SHADE", "jSO", "IPOP-CMA-ES", "DE", "PSO", "random-search")

_LABELLED = re.compile(r"(?P<label>[^=/\\:]+)=(?P<optimizer>.+)")


@dataclass(frozen=True)
class Benchmark:
    """A study of the user's optimisers, and the rivals to set beside them.

    Attributes:
        study: The user's optimisers, and the rivals whose runs are not shipped.
        own: The labels of the user's optimisers.
        shards: The runs of the other rivals.
    """

    study: Study
    own: list[str]
    shards: list[Shard]

    @property
    def section(self) -> AlgorithmsSection:
        assert self.study.algorithms
        return self.study.algorithms

    @property
    def rivals_to_run(self) -> list[str]:
        return [label for label in self.section.variants if label not in self.own]


def make_benchmark(
    optimizers: Any,
    suite: str,
    *,
    dimensions: Sequence[int],
    runs: int | None,
    budget: int | str | None,
    against: Sequence[str],
    collection: str,
    seed: int,
    centre_bias: bool,
) -> Benchmark:
    """Check the arguments of `Atlas.benchmark`, and turn them into a study."""
    if collection.startswith(PREFIX):
        raise InputError(f"Names that start with {PREFIX} are kept for the shipped runs.")
    own, rules = _by_label(optimizers), find_suite(suite).rules
    if not own:
        raise InputError("There is no optimiser to run. Give one, as in mine.py:search.")
    section = {
        "problems": _patterns(suite, dimensions),
        "variants": {label: {"algorithm": reference} for label, reference in own.items()},
        "runs": rules.runs if runs is None else runs,
        "budget": "official" if budget is None else budget,
        "keep_stored": True,
        "centre_bias": list(own) if centre_bias else [],
    }
    keys = {"name": collection, "seed": seed, "algorithms": section}
    shipped = _shards_with_budget(suite, load_study(keys))
    # A study of several suites gives the defaults only where the suite's own studies have none.
    usual = [shard for shard in shipped if suite_of(shard.study) == suite]
    if shipped and not dimensions and not find_suite(suite).own_dimensions:
        section["problems"] = _patterns(suite, _dimensions(usual or shipped))
    problems = select(section["problems"])
    complete = _covering(shipped, problems)
    rivals = _by_label(against or list(_covering(usual, problems) or complete or USUAL_RIVALS))
    to_run = {label: name for label, name in rivals.items() if name not in complete}
    section["variants"] = {
        label: {"algorithm": reference} for label, reference in {**to_run, **own}.items()
    }
    shards = [shard for name in dict.fromkeys(rivals.values()) for shard in complete.get(name, [])]
    return Benchmark(load_study(keys), list(own), shards)


def _by_label(optimizers: Any) -> dict[str, str]:
    """Take one optimiser, a list of them or a dict by label, and return their references."""
    if isinstance(optimizers, Mapping):
        return {label: _reference(each) for label, each in optimizers.items()}
    labelled: dict[str, str] = {}
    for each in optimizers if isinstance(optimizers, list | tuple) else [optimizers]:
        named = _LABELLED.fullmatch(each) if isinstance(each, str) else None
        reference = _reference(named["optimizer"] if named else each)
        label = named["label"] if named else _label(reference)
        if labelled.setdefault(label, reference) != reference:
            raise InputError(
                f"Two optimisers are named {label}. Label them, as in New=mine.py:search, or "
                "with a dict in Python."
            )
    return labelled


def _reference(optimizer: Any) -> str:
    reference = as_reference(optimizer)
    if not isinstance(reference, str):
        raise InputError(f"{optimizer!r} is not an optimiser. Give a function, or file.py:name.")
    return absolute(reference)


def _label(reference: str) -> str:
    if is_snapshot(reference):
        return shown(reference) + " (own)" * (shown(reference) in ALGORITHMS)
    return Path(reference).name


def _patterns(suite: str, dimensions: Sequence[int]) -> list[str]:
    return [f"{suite}_f*_d{dimension}" for dimension in dimensions] or [f"{suite}_*"]


def _shards_with_budget(suite: str, study: Study) -> list[Shard]:
    """List the suite's shards with the study's budget. Of two with the same runs, the longer."""
    section = study.algorithms
    assert section
    fitting = [
        shard
        for shard in all_shards()
        if shard.suite == suite
        and all(section.budget_for(problem_info(key)) == n for key, n in shard.budgets.items())
    ]
    fitting.sort(key=lambda shard: shard.origin.runs)
    return list({(shard.problem_set, shard.algorithm): shard for shard in fitting}.values())


def _dimensions(shards: Sequence[Shard]) -> list[int]:
    return sorted({problem_info(key).dimension for shard in shards for key in shard.budgets})


def _covering(shards: Sequence[Shard], problems: Sequence[ProblemInfo]) -> dict[str, list[Shard]]:
    """Group the shards by optimiser, for the optimisers that have all the problems."""
    wanted, by_algorithm = {problem.key for problem in problems}, defaultdict(list)
    for shard in shards:
        if wanted & shard.budgets.keys():
            by_algorithm[shard.algorithm].append(shard)
    return {
        name: own
        for name, own in by_algorithm.items()
        if wanted <= {key for shard in own for key in shard.budgets}
    }
