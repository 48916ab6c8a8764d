"""Folds that a user gives. All rows of one problem stay on one side, whatever their budgets."""

import warnings
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
import polars as pl

from ...transforms.errors import InputError
from ...transforms.readers.problem_tables import read_problem_table
from ...transforms.readers.sample_columns import MISSING
from ...transforms.wording import counted
from ..performance.notes import some_problems
from .features import pooled_key
from .scenario import Scenario
from .validation import Fold


def own_folds(given: Any, scenario: Scenario) -> list[Fold]:
    """Make folds from a count, a scikit-learn splitter, each problem's fold, or pairs of keys."""
    keys = scenario.problems["problem"].to_list()
    if isinstance(given, Integral) or hasattr(given, "get_n_splits"):
        folds = _from_pairs(_split(given, scenario), keys)
    elif isinstance(given, list | tuple):
        folds = _from_pairs(given, keys)
    else:
        folds = _from_labels(given, keys)
    if not folds or not all(len(fold.train) and len(fold.test) for fold in folds):
        raise InputError(
            "Each fold needs problems to learn from and problems to be scored on. The problems "
            f"have keys such as {keys[0]}."
        )
    for fold in folds:
        if len(both := np.intersect1d(fold.train, fold.test)):
            raise InputError(f"Fold {fold.name} has {keys[both[0]]} on both of its sides.")
    return folds


def fold_remarks(folds: list[Fold], scenario: Scenario) -> list[str]:
    """Say which problems are never scored, and whether a selector has seen a scored function."""
    keys, groups = (scenario.problems[name].to_numpy() for name in ("problem", "function_group"))
    unscored = np.delete(keys, np.concatenate([fold.test for fold in folds]))
    seen = {
        group for fold in folds for group in np.intersect1d(groups[fold.train], groups[fold.test])
    }
    remarks = []
    if len(unscored):
        remarks.append(f"No fold scores {some_problems(list(dict.fromkeys(unscored)))}.")
    if seen:
        remarks.append(
            f"The folds have {counted(len(seen), 'function group')} on both sides, such as "
            f"{min(seen)}. A selector can gain by recognising the function, so these scores say "
            "nothing about new functions."
        )
    return remarks


def _split(given: Any, scenario: Scenario) -> list[tuple[np.ndarray, np.ndarray]]:
    """A splitter gets the best algorithms as labels, and the function groups as groups."""
    from sklearn.model_selection import GroupKFold

    problems = scenario.problems.with_columns(best=scenario.ranks.argmin(axis=1))
    keys, best, groups = (
        column.to_numpy()
        for column in problems.unique("problem", keep="first", maintain_order=True).select(
            "problem", "best", "function_group"
        )
    )
    try:
        splitter: Any = GroupKFold(int(given)) if isinstance(given, Integral) else given
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            return [(keys[a], keys[b]) for a, b in splitter.split(keys[:, None], best, groups)]
    except ValueError as error:
        raise InputError(f"The folds cannot be made: {error}") from None


def _from_pairs(pairs: Iterable[Any], keys: list[str]) -> list[Fold]:
    folds, pooled = [], list(map(pooled_key, keys))
    for number, pair in enumerate(pairs, 1):
        is_pair = isinstance(pair, list | tuple) and len(pair) == 2
        if not is_pair or not all(_holds_keys(side) for side in pair):
            raise InputError(
                f"Fold {number} must be two lists of problems' keys, such as {keys[0]}: those to "
                "learn from, and those to be scored on."
            )
        sides = (np.isin(keys, list(side)) | np.isin(pooled, list(side)) for side in pair)
        folds.append(Fold(str(number), *map(np.flatnonzero, sides)))
    return folds


def _holds_keys(side: Any) -> bool:
    is_list = isinstance(side, Iterable) and not isinstance(side, str)
    return is_list and all(isinstance(key, str) for key in side)


def _from_labels(given: Any, keys: list[str]) -> list[Fold]:
    if isinstance(given, Mapping):
        given = pl.DataFrame({"problem": list(given), "fold": list(map(str, given.values()))})
    table = read_problem_table(given, "folds").rename(str.lower)
    if table.width > 2 and "fold" not in table.columns:
        raise InputError("The folds have several columns. Title the one to use `fold`.")
    names = table["fold" if table.width > 2 else table.columns[1]].cast(pl.String).fill_null("")
    rows = zip(table["problem"], names, strict=True)
    known = {key: name for key, name in rows if name.lower() not in MISSING}
    labels = np.array([known.get(key, known.get(pooled_key(key), "")) for key in keys])
    return [
        Fold(name, np.flatnonzero(~np.isin(labels, [name, ""])), np.flatnonzero(labels == name))
        for name in np.unique(labels[labels != ""]).tolist()
    ]
