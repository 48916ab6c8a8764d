"""What a benchmark has to run, and which of its rivals' runs are shipped."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from ....models.reference import PREFIX, index, longest, suite_of
from ....transforms.errors import InputError
from ....transforms.optimizers import ALGORITHMS
from ....transforms.suites import find_suite, problem_info, select
from ....transforms.usercode.names import absolute, is_object, is_program, short_name, shown
from ...study import Study, load_study
from ...study.sections import AlgorithmsSection
from ...study.variants import as_reference

#: Who is run beside the user's optimiser where nothing is shipped and nobody is named.
USUAL_RIVALS = ("L-SHADE", "jSO", "IPOP-CMA-ES", "DE", "PSO", "random-search")

_IMPORTABLE = re.compile(r"[\w.]+:[\w.-]+")


@dataclass(frozen=True, eq=False)
class Benchmark:
    """A study of the user's optimisers, and the rivals to set beside them.

    Attributes:
        study: The user's optimisers, and the rivals whose runs are not shipped.
        own: The labels of the user's optimisers.
        shipped: The rows of `reference.index` that have the runs of the other rivals.
    """

    study: Study
    own: list[str]
    shipped: pl.DataFrame

    @property
    def section(self) -> AlgorithmsSection:
        assert self.study.algorithms
        return self.study.algorithms

    @property
    def rivals_to_run(self) -> list[str]:
        return [label for label in self.section.variants if label not in self.own]

    def without(self, labels: Collection[str]) -> "Benchmark":
        """Leave some optimisers out. The others keep the code that was frozen for them."""
        variants = {k: each for k, each in self.section.variants.items() if k not in labels}
        own = [label for label in self.own if label not in labels]
        tested = [label for label in self.section.centre_bias if label in own]
        section = self.section.model_copy(update={"variants": variants, "centre_bias": tested})
        return Benchmark(self.study.model_copy(update={"algorithms": section}), own, self.shipped)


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
    timeout: float | None,
    memory: float | None,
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
        "timeout": timeout,
        "memory": memory,
        "centre_bias": list(own) if centre_bias else [],
    }
    keys = {"name": collection, "seed": seed, "algorithms": section}
    shipped = _with_budget(suite, load_study(keys))
    # A study of several suites gives the defaults only where the suite's own studies have none.
    own_studies = [name for name in shipped["collection"].unique() if suite_of(name) == suite]
    usual = shipped.filter(pl.col("collection").is_in(own_studies))
    if shipped.height and not dimensions and not find_suite(suite).own_dimensions:
        sizes = (usual if usual.height else shipped)["dimension"].unique().sort()
        section["problems"] = _patterns(suite, sizes.to_list())
    problems = [problem.key for problem in select(section["problems"])]
    complete = _covering(shipped, problems)
    rivals = _by_label(against or _covering(usual, problems) or complete or USUAL_RIVALS)
    to_run = {label: name for label, name in rivals.items() if name not in complete}
    section["variants"] = {
        label: {"algorithm": reference} for label, reference in {**to_run, **own}.items()
    }
    taken = [name for name in rivals.values() if name in complete]
    units = shipped.filter(pl.col("algorithm").is_in(taken), pl.col("problem").is_in(problems))
    return Benchmark(load_study(keys, trial=False), list(own), units)


def _by_label(optimizers: Any) -> dict[str, str]:
    """Take one optimiser, a list of them or a dict by label, and return their references."""
    if isinstance(optimizers, Mapping):
        return {label: _reference(each) for label, each in optimizers.items()}
    labelled: dict[str, str] = {}
    for each in optimizers if isinstance(optimizers, list | tuple) else [optimizers]:
        label, optimizer = _split_label(each) if isinstance(each, str) else ("", each)
        reference = _reference(optimizer)
        label = label or _label(reference)
        if labelled.setdefault(label, reference) != reference:
            raise InputError(
                f"Two optimisers are named {label}. Label them, as in New=mine.py:search, or "
                "with a dict in Python."
            )
    return labelled


def _split_label(text: str) -> tuple[str, str]:
    """Split `LABEL=optimiser`. Both may hold `=`, so the longest ending that exists is taken."""
    splits = [("", text), *((text[: m.start()], text[m.end() :]) for m in re.finditer("=", text))]
    return next((split for split in splits if _exists(split[1])), splits[-1])


def _exists(name: str) -> bool:
    is_file = any(Path(path).expanduser().is_file() for path in (name, name.rpartition(":")[0]))
    return is_file or name in ALGORITHMS or is_program(name) or bool(_IMPORTABLE.fullmatch(name))


def _reference(optimizer: Any) -> str:
    reference = as_reference(optimizer)
    if not isinstance(reference, str):
        raise InputError(
            f"{optimizer!r} is not an optimiser. Give a function, a class or an object, or name "
            "one as in mine.py:search."
        )
    return absolute(reference)


def _label(reference: str) -> str:
    if is_object(reference):
        return shown(reference) + " (own)" * (shown(reference) in ALGORITHMS)
    return short_name(reference)


def _patterns(suite: str, dimensions: Sequence[int]) -> list[str]:
    return [f"{suite}_f*_d{dimension}" for dimension in dimensions] or [f"{suite}_*"]


def _with_budget(suite: str, study: Study) -> pl.DataFrame:
    """Return the rows of the suite's shards that have the study's budget on all their problems."""
    assert study.algorithms
    units = index().filter(suite=suite)
    keys = units["problem"].unique()
    budgets = {key: study.algorithms.budget_for(problem_info(key)) for key in keys}
    fits = pl.col("budget") == pl.col("problem").replace_strict(budgets, return_dtype=pl.Int64)
    return longest(units.filter(fits.all().over("file"))) if units.height else units


def _covering(units: pl.DataFrame, problems: Sequence[str]) -> list[str]:
    """Name the optimisers that have all the problems."""
    counts = units.filter(pl.col("problem").is_in(problems))["algorithm"].value_counts()
    return sorted(counts.filter(count=len(problems))["algorithm"])
