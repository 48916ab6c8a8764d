"""`select` with a researcher's own features, selectors, folds and costs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ...analytics.captioned import CaptionedTable
from ...analytics.performance.arithmetic import Floats
from ...analytics.performance.loading import load_labels, load_rank_matrix
from ...analytics.selection import experiment
from ...analytics.selection.charging import charged_ranks, stated_costs
from ...analytics.selection.estimators import checked_estimator, estimator_name
from ...analytics.selection.feature_tables import FeatureTable
from ...analytics.selection.features import FEATURE_ROWS, computed_rows
from ...analytics.selection.instance_protocol import instance_scenario
from ...analytics.selection.own_folds import fold_remarks, own_folds
from ...analytics.selection.portfolios import portfolio_tables
from ...analytics.selection.printouts import experiment_table, portfolio_printouts, selectors_table
from ...analytics.selection.scenario import ELA, Scenario
from ...analytics.selection.selectors import MODELS
from ...analytics.selection.validation import FEWEST_GROUPS, LEAVE_INSTANCE_OUT, PROTOCOLS, Fold
from ...analytics.trust.known import stable_subset
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ...transforms.features import Ela, FeatureSet, OwnFeatureSet, Probe
from ...transforms.usercode.names import absolute
from ...transforms.usercode.references import freeze_object
from ..defs.selection.features import describable_problems
from ..result import Result
from ..study import Study

_TABLES = ("selectors", "portfolios", "contributions")


@dataclass(frozen=True, eq=False)
class Request:
    """The arguments of `Atlas.select` that ask for scores which are not stored."""

    protocol: str | None
    features: Any
    selector: Any
    folds: Any
    algorithms: list[str]
    charge: bool
    cost: int | str | None

    def __post_init__(self) -> None:
        if self.protocol not in (known := (None, *PROTOCOLS, LEAVE_INSTANCE_OUT)):
            names = ", ".join(known[1:])
            raise InputError(f"There is no protocol {self.protocol!r}. Choose from: {names}.")
        if self.protocol in PROTOCOLS and self.folds is not None:
            raise InputError(f"{self.protocol} makes its own folds. Give it or the folds.")
        if self.protocol == LEAVE_INSTANCE_OUT and (self.charge or self.cost is not None):
            raise InputError(
                f"{LEAVE_INSTANCE_OUT} cannot charge, since curves pool the instances."
            )

    @property
    def is_for_selectors(self) -> bool:
        """Whether it has an option that says nothing of portfolios."""
        given = self.protocol, self.features, self.selector, self.folds, self.cost
        return self.charge or any(each is not None for each in given)

    @property
    def needs_stored(self) -> bool:
        """Whether any of the features are those that the warehouse stores."""
        sources = _by_name(self.features, ["ela"], lambda _: "").values()
        return self.protocol != LEAVE_INSTANCE_OUT and any(map(_is_stored_name, sources))


def select(
    analyse: Callable[..., Warehouse],
    study_of: Callable[[str], Study | None],
    collections: Sequence[str],
    request: Request,
    show: str | None,
) -> Result:
    """Score selectors and find portfolios. Those of one whole collection are stored.

    Args:
        analyse: Brings a collection's assets up to date.
        study_of: Gives a collection's study, if that has code of its own.
    """
    if show not in (None, *_TABLES):
        raise InputError(f"There is no table {show!r}. Choose from: {', '.join(_TABLES)}.")
    scores = show in (None, "selectors")
    if request.is_for_selectors and not scores:
        raise InputError(f"These options are for the selectors, and not for the {show}.")
    name, frames = collections[0], {}
    if len(collections) == 1 and not request.algorithms and not request.is_for_selectors:
        warehouse = analyse(name, "portfolios", *(["selector_scores"] if scores else []))
        scenario = Scenario.of(warehouse, name, load_rank_matrix(warehouse, name))
        found = {t: warehouse.read(f"FROM {t} WHERE collection = ?", [name]) for t in _TABLES[1:]}
        tables = [selectors_table(warehouse, name)]
    else:
        needed = ["problem_features"] if scores and request.needs_stored else []
        needed += ["curves"] if request.charge or request.cost is not None else []
        warehouse, *_ = [analyse(each, *needed) for each in collections]
        studies = {each: study_of(each) for each in collections}
        scenario, tables = _scenario(warehouse, collections, request), []
        if scores:
            table, frames["choices"] = _experiment(warehouse, studies, scenario, request)
            tables.append(table)
        wanted = show != "selectors" and not request.is_for_selectors
        found = portfolio_tables(scenario.algorithms, scenario.ranks) if wanted else {}
    if found:
        tables += portfolio_printouts(found, scenario, load_labels(warehouse, name))
    return Result(tables=[each for each in tables if show in (None, each.name)], frames=frames)


def _scenario(warehouse: Warehouse, collections: Sequence[str], request: Request) -> Scenario:
    def rank(algorithms: Sequence[str]) -> list[Scenario]:
        if request.protocol == LEAVE_INSTANCE_OUT:
            return [instance_scenario(warehouse, name, algorithms) for name in collections]
        return [
            Scenario.of(warehouse, name, load_rank_matrix(warehouse, name, algorithms))
            for name in collections
        ]

    return experiment.stacked(rank, request.algorithms)


def _experiment(
    warehouse: Warehouse, studies: Mapping[str, Study | None], scenario: Scenario, request: Request
) -> tuple[CaptionedTable, pl.DataFrame]:
    """Return the selectors' scores and their choices."""
    models = _by_name(request.selector, [*MODELS], _model_name, _model)
    sources = _by_name(request.features, ["ela", "ela_stable"], _source_name, _source)
    by_instance = request.protocol == LEAVE_INSTANCE_OUT
    describer = _Describer(warehouse, studies, scenario, by_instance)
    tables = {name: describer.table(source) for name, source in sources.items()}
    scenario = experiment.with_features(scenario, tables)
    protocols, charged = _protocols(scenario, request), {}
    if request.charge or request.cost is not None:
        for name, table in tables.items():
            charged[name] = charged_ranks(warehouse, scenario, _costs(scenario, table, request))
    found = experiment.score_selectors(scenario, tables, models, protocols, charged)
    remarks = [line for folds in protocols.values() for line in fold_remarks(folds, scenario)]
    table = experiment_table(list(studies), replace(found, remarks=remarks + found.remarks))
    return table, found.choices


@dataclass(frozen=True)
class _Describer:
    """Gets each kind of features for a scenario's problems."""

    warehouse: Warehouse
    studies: Mapping[str, Study | None]
    scenario: Scenario
    by_instance: bool

    @property
    def keys(self) -> list[str]:
        return self.scenario.problems["problem"].unique(maintain_order=True).to_list()

    def table(self, source: Any) -> FeatureTable:
        if isinstance(source, FeatureSet):
            return FeatureTable.from_rows(self._computed(source))
        if not _is_stored_name(source):
            return FeatureTable.from_user(source, self.keys)
        rows = self._computed(Ela()) if self.by_instance else self._stored()
        subsets = {"ela": ELA, "ela_stable": stable_subset()}
        if source in subsets:
            return FeatureTable.from_rows(rows.filter(pl.col("feature").is_in(subsets[source])))
        known = {*subsets, "probe", *rows.get_column("feature_set", default=())}
        if source not in known:
            raise InputError(
                f"These problems have no features {source!r}. Give a file, or one of: "
                f"{', '.join(sorted(known))}."
            )
        return FeatureTable.from_rows(rows.filter(feature_set=source))

    def _stored(self) -> pl.DataFrame:
        return pl.concat(self.warehouse.read(FEATURE_ROWS, {"name": name}) for name in self.studies)

    def _computed(self, feature_set: FeatureSet) -> pl.DataFrame:
        problems = {}
        for study in self.studies.values():
            problems |= describable_problems(self.keys, study)
        if not problems:
            raise InputError("No ranked problem can be evaluated here. Give a table of features.")
        return computed_rows(problems, feature_set)


def _by_name(
    given: Any,
    default: Sequence[str],
    name_of: Callable[[Any], str],
    load: Callable[[Any], Any] = lambda each: each,
) -> dict[str, Any]:
    """Take one thing, a list or a dict. Things of the same name are numbered."""
    if isinstance(given, Mapping) and given:
        return {str(name): load(each) for name, each in given.items()}
    listed = (
        given if isinstance(given, list | tuple | Mapping) else [] if given is None else [given]
    )
    loaded = list(map(load, listed or default))
    names = list(map(name_of, loaded))
    return {
        name if names.count(name) == 1 else f"{name}{names[:place].count(name) + 1}": each
        for place, (name, each) in enumerate(zip(names, loaded, strict=True))
    }


def _model(given: Any) -> Any:
    if not isinstance(given, str) or ":" in given:
        return checked_estimator(given)
    if given not in MODELS:
        known = ", ".join(MODELS)
        raise InputError(f"There is no selector {given!r}. Give file.py:NAME, or one of: {known}.")
    return given


def _model_name(model: Any) -> str:
    return model if isinstance(model, str) else estimator_name(model)


def _is_stored_name(source: Any) -> bool:
    return isinstance(source, str) and source.isidentifier() and source != "probe"


def _source(given: Any) -> Any:
    """Turn all that names code into a feature set."""
    if isinstance(given, str) and given == "probe":
        return Probe()
    if isinstance(given, str) and ":" in given and given.rpartition(":")[2].isidentifier():
        return OwnFeatureSet(absolute(given))
    return OwnFeatureSet(freeze_object(given)) if callable(given) else given


def _source_name(source: Any) -> str:
    if isinstance(source, str | Path):
        return Path(source).stem
    return source.name if isinstance(source, FeatureSet) else "own"


def _protocols(scenario: Scenario, request: Request) -> dict[str, list[Fold]]:
    if request.folds is not None:
        return {"own_folds": own_folds(request.folds, scenario)}
    names = [request.protocol] if request.protocol else PROTOCOLS
    protocols = {name: folds for name in names if (folds := scenario.folds(name))}
    if not protocols:
        raise InputError(
            f"{names[0]} leaves fewer than {FEWEST_GROUPS} function groups to learn from. Bring in "
            "more problems with --with, or give folds of your own."
        )
    return protocols


def _costs(scenario: Scenario, table: FeatureTable, request: Request) -> Floats:
    if request.cost is not None:
        return stated_costs(request.cost, scenario)
    if not table.costs:
        raise InputError("To charge for a table of features, give its cost, such as 500 or 50D.")
    return np.array([table.costs[key] for key in scenario.problems["problem"]], float)
