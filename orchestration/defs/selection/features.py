"""The features from which selectors learn. Collections share those of a problem."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path

import polars as pl

from .... import data
from ....analytics.selection.features import Describable, described_problem, feature_rows
from ....models.integrity import Scope
from ....models.units import Key, fingerprint, stored_units
from ....models.warehouse import Warehouse
from ....transforms import ela
from ....transforms.custom import CustomProblem
from ....transforms.doe2vec import find_encoder
from ....transforms.features import Doe2Vec, Ela, FeatureSet
from ....transforms.readers.samples import MAX_VARIABLES
from ...runtime.asset import Asset, Frames
from ...study import Study
from ..landscapes.plan import problem_version

_NEEDED = """
SELECT DISTINCT problem, unnest(['ela', 'doe2vec']), '' FROM ranks
UNION SELECT problem, unnest(['ela', 'doe2vec']), collection
    FROM ranks JOIN problems USING (problem) WHERE suite = 'custom'
UNION SELECT problem, feature_set, study FROM ranks JOIN feature_sets ON study = collection
"""


class ProblemFeatures(Asset):
    """The features of each ranked problem that can be evaluated. One row per feature of each."""

    name = "problem_features"
    group = "selection"
    deps = ("ranks", "feature_sets")
    tables = ("problem_features",)
    keys = ("problem", "feature_set", "owner")
    reads_rows = True
    is_shared = True

    @cached_property
    def wanted(self) -> dict[Key, tuple[Describable, FeatureSet]]:
        study = self.step.session.study_with_own_code
        own = study.own_feature_sets() if study else []
        built_in = cache(partial(built_in_sets, home=self.step.session.home.root))
        wanted, ranked = {}, ranked_problems(self.warehouse, self.scope)
        for key, problem in describable_problems(ranked, study).items():
            for each in (*built_in(problem.dimension), *own):
                # Two studies may give the same name to different functions.
                is_own = each in own or isinstance(problem, CustomProblem)
                wanted[key, each.name, self.scope if is_own else ""] = problem, each
        return wanted

    def units(self) -> dict[Key, object]:
        return {key: feature_inputs(*wanted) for key, wanted in self.wanted.items()}

    def where(self) -> Scope:
        return {"problem": ranked_problems(self.warehouse, self.scope)}

    def stored(self, asset: str | None = None) -> dict[Key, str]:
        """The units of this collection, and those that no collection needs any more."""
        others = set(self.warehouse.read(_NEEDED).rows()) - set(self.wanted)
        # The first release stored all of a problem's features as one unit.
        others |= {key[:1] for key in others} - {key[:1] for key in self.wanted}
        units = stored_units(self.warehouse, self.name)
        return {key: unit for key, unit in units.items() if key not in others}

    def data_version(self) -> str:
        units = stored_units(self.warehouse, self.name).items()
        problems = set(ranked_problems(self.warehouse, self.scope))
        return fingerprint([unit for unit in units if unit[0][0] in problems])

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        stored, inputs = self.stored(), self.units()
        unforced = (key for key in keys if not self.step.session.is_forced(stored.get(key)))
        shipped = shipped_features({key: fingerprint(inputs[key]) for key in unforced})
        yield from ((key, {"problem_features": rows}) for key, rows in shipped.items())
        # The problems of one dimension share a design.
        batches = defaultdict(list)
        for key in (key for key in keys if key not in shipped):
            info, feature_set = self.wanted[key]
            batches[info.dimension, feature_set].append(key)
        tasks = {
            batch: [([self.wanted[key][0] for key in own], batch[1])]
            for batch, own in batches.items()
        }
        for batch, (parts,) in self.step.compute("Problem features", _describe, tasks):
            for key, rows in zip(batches[batch], parts, strict=True):
                yield key, {"problem_features": rows}


def shipped_features(inputs: Mapping[Key, str]) -> dict[Key, pl.DataFrame]:
    """Return the rows of those units of `problem_features` that are shipped with these inputs."""
    parts = pl.read_parquet(data.FOLDER / "features.parquet", glob=False).partition_by(
        "problem", "feature_set", "inputs", as_dict=True, include_key=False
    )
    found = {key: parts.get((*key[:2], hashed)) for key, hashed in inputs.items()}
    return {key: rows for key, rows in found.items() if rows is not None}


def describable_problems(keys: Sequence[str], study: Study | None) -> dict[str, Describable]:
    """Find those of some ranked problems that can be evaluated: a suite's, or the study's own."""
    listed = study.problems(study.algorithms) if study else []
    own = {
        p.key: p for p in listed if isinstance(p, CustomProblem) and p.dimension <= MAX_VARIABLES
    }
    found = {key: own.get(key) or described_problem(key) for key in keys}
    return {key: problem for key, problem in found.items() if problem}


def built_in_sets(dimension: int, home: Path | None = None) -> list[FeatureSet]:
    """Return ELA, and DoE2Vec if the package or the home has an encoder for the dimension."""
    encoder = find_encoder(dimension, home)
    return [Ela(), *([Doe2Vec(encoder)] if encoder else [])]


def feature_inputs(problem: Describable, feature_set: FeatureSet) -> object:
    """Return the versions that a problem's features depend on."""
    return problem_version(problem), feature_set.version, ela.VERSION


def ranked_problems(warehouse: Warehouse, collection: str | None) -> list[str]:
    """List the problems that one collection ranks, or that any does."""
    query = "SELECT DISTINCT problem FROM ranks WHERE collection = coalesce(?, collection)"
    return sorted(warehouse.read(query, [collection])["problem"])


def _describe(task: tuple[list[Describable], FeatureSet]) -> list[pl.DataFrame]:
    return feature_rows(*task)
