"""The study's record, and the catalogues of problems and optimisers."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import polars as pl

from ....models.change import Change
from ....models.units import Key, record_unit
from ....models.upsert import upsert
from ....transforms import suites
from ....transforms.custom import CustomProblem
from ....transforms.optimizers import ALGORITHMS, algorithm
from ....transforms.optimizers.apart import Contender
from ....transforms.optimizers.certificates import verdict
from ....transforms.usercode.names import short_name
from ...runtime.asset import Frames, StudyAsset, Work
from ...study.sections import StudyProblem
from ...study.variants import Entry

Entries = list[dict[str, Any]]

_OTHER_METHODS = """
SELECT DISTINCT algorithm, method FROM runs WHERE collection <> ? AND method <> algorithm
"""
_SEVERAL = dict.fromkeys(["family", "implementation", "fidelity"], "several") | {
    "source": "Collections use this label for different optimisers. See `entrants`.",
    "reconstruction": False,
    "parameters": "{}",
    "version": None,
    "certificate": None,
}


class CatalogAsset(StudyAsset):
    """A table that studies share. A study adds its rows or corrects them, and removes none."""

    group = "catalog"
    keys = ("study",)
    is_shared = True

    @cached_property
    def entries(self) -> Entries:
        raise NotImplementedError

    def inputs(self) -> object:
        """What its rows follow from, whatever other studies have stored or loaded."""
        raise NotImplementedError

    def units(self) -> dict[Key, object]:
        return {(self.study.name,): self.inputs()}

    def plan(self) -> Work:
        if self.step.session.study is None:
            return Work()
        return replace(super().plan(), change=upsert(self.warehouse, self.tables[0], self.entries))

    def rows(self, key: Key) -> Frames:
        return {}

    @classmethod
    def remove(cls, key: Key, **narrowed: object) -> Change:
        return record_unit(cls.name, key, None)


class Studies(CatalogAsset):
    """The study's checked settings. One row per study."""

    name = "studies"
    tables = ("studies",)

    @cached_property
    def entries(self) -> Entries:
        study = self.study
        row = study.model_dump(include={"description", "seed"})
        row |= {"study": study.name, "definition": study.model_dump_json()}
        return [row | {"file": str(study.origin)}]

    def inputs(self) -> object:
        return self.study.model_dump_json()


class FeatureSets(StudyAsset):
    """The feature sets that the study brings of its own. One row each."""

    name = "feature_sets"
    group = "catalog"
    deps = ("studies",)
    tables = ("feature_sets",)
    keys = ("study", "feature_set")

    def units(self) -> dict[Key, object]:
        return {(self.scope, each.name): each.version for each in self.study.own_feature_sets()}

    def rows(self, key: Key) -> Frames:
        return {"feature_sets": pl.DataFrame({"version": [self.units()[key]]})}


class Problems(CatalogAsset):
    """Every suite's standard problems, and those that studies name. One row each, for all."""

    name = "problems"
    tables = ("problems",)

    @cached_property
    def named(self) -> list[StudyProblem]:
        study = self.study
        return [*study.problems(study.landscapes), *study.problems(study.algorithms)]

    def inputs(self) -> object:
        return list(map(problem_row, self.named))

    @cached_property
    def entries(self) -> Entries:
        named = self.named  # This loads the study's own suites, which the catalogue then has.
        return [problem_row(problem) for problem in dict.fromkeys([*suites.catalog(), *named])]


class Algorithms(CatalogAsset):
    """Every built-in optimiser and the studies' labels, with their sources. One row each."""

    name = "algorithms"
    tables = ("algorithms",)

    @cached_property
    def methods(self) -> dict[str, str]:
        """The optimiser behind each name."""
        study = self.study
        names = list(ALGORITHMS)
        if study.landscapes and study.landscapes.rank_shifts:
            names += study.landscapes.rank_shifts.algorithms
        labelled = study.algorithms.entries() if study.algorithms else []
        return {name: name for name in names} | {each.label: each.algorithm for each in labelled}

    @cached_property
    def own_entries(self) -> Entries:
        entries = (Entry(label, method, {}) for label, method in self.methods.items())
        return [algorithm_row(self.study.contender(entry)) for entry in entries]

    def inputs(self) -> object:
        return self.own_entries

    @cached_property
    def entries(self) -> Entries:
        others = self.warehouse.read(_OTHER_METHODS, [self.study.name]).rows()
        own = {label: short_name(method) for label, method in self.methods.items()}
        shared = {label for label, method in others if own.get(label, method) != method}
        return [row | _SEVERAL if row["algorithm"] in shared else row for row in self.own_entries]


def problem_row(problem: StudyProblem) -> dict[str, Any]:
    """Return a problem's row in `problems`."""
    if not isinstance(problem, CustomProblem):
        return suites.problem_row(problem)
    row = {
        "problem": problem.key,
        "suite": problem.suite,
        "dimension": problem.dimension,
        "name": problem.name,
        "optimum_value": problem.optimum_value,
    }
    lower, upper = map(list, zip(*problem.bounds, strict=True))
    return row | {"function_group": problem.name, "lower": lower, "upper": upper}


def algorithm_row(contender: Contender) -> dict[str, Any]:
    """Return an optimiser's row in `algorithms`."""
    certificate = None if contender.is_own else verdict(algorithm(contender.method).name)
    columns = contender.describe(with_options=False).columns
    return {"algorithm": contender.label, **columns, "certificate": certificate}
