"""Any scikit-learn regressor or classifier as a selector."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...transforms.errors import InputError
from ...transforms.usercode.lines import users_line
from ...transforms.usercode.references import load
from ..performance.arithmetic import Floats


def checked_estimator(given: Any) -> Any:
    """Return the estimator that an object, a class or `file.py:NAME` stands for."""
    from sklearn.base import BaseEstimator, is_classifier, is_regressor

    found = load(given)[0] if isinstance(given, str) else given
    is_class = isinstance(found, type) and issubclass(found, BaseEstimator)
    found = found() if is_class else found
    if not isinstance(found, BaseEstimator) or not (is_classifier(found) or is_regressor(found)):
        raise InputError(
            f"The selector {given!r:.80} is no scikit-learn regressor or classifier. A class of "
            "your own must derive from RegressorMixin or ClassifierMixin, and from BaseEstimator."
        )
    return found


def estimator_name(estimator: Any) -> str:
    """A pipeline goes by its last step."""
    return type(estimator[-1] if hasattr(estimator, "steps") else estimator).__name__


def fit_estimator(
    estimator: Any, features: Floats, ranks: Floats, seed: int
) -> Callable[[Floats], Floats]:
    """Fit a copy. A regressor learns every rank, and a classifier the best algorithm.

    Missing features are filled with medians; nothing is scaled. An unset `random_state` is `seed`.
    """
    from sklearn.base import clone, is_classifier
    from sklearn.impute import SimpleImputer

    copy: Any = clone(estimator)
    unset = [k for k, v in copy.get_params().items() if k.endswith("random_state") and v is None]
    copy.set_params(**dict.fromkeys(unset, seed % 2**32))
    fill = SimpleImputer(strategy="median", keep_empty_features=True).fit(features).transform
    fit = _fit_classifier if is_classifier(copy) else _fit_regressor
    predict = _reported(estimator, fit, copy, fill(features), ranks)
    return lambda new: _reported(estimator, predict, fill(new))


def _fit_regressor(regressor: Any, features: Floats, ranks: Floats) -> Callable[[Floats], Floats]:
    from sklearn.multioutput import MultiOutputRegressor
    from sklearn.utils import get_tags

    takes_all = get_tags(regressor).target_tags.multi_output
    fitted: Any = regressor if takes_all else MultiOutputRegressor(regressor)
    fitted.fit(features, ranks)
    return fitted.predict


def _fit_classifier(classifier: Any, features: Floats, ranks: Floats) -> Callable[[Floats], Floats]:
    """Of the algorithms that tie on a problem, the one with the best mean rank is its label."""
    best = np.lexsort((np.broadcast_to(ranks.mean(axis=0), ranks.shape), ranks))[:, 0]
    winners, labels = np.unique(best, return_inverse=True)
    choices = 1 - np.eye(ranks.shape[1])[winners]
    if len(winners) == 1:  # Many classifiers refuse a single class.
        return lambda new: choices.repeat(len(new), axis=0)
    classifier.fit(features, labels)
    return lambda new: choices[np.ravel(classifier.predict(new)).astype(int)]


def _reported(estimator: Any, action: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return action(*arguments)
    except Exception as error:
        raise InputError(
            f"The selector {estimator_name(estimator)} failed with {error!r}{users_line(error)}."
        ) from error
