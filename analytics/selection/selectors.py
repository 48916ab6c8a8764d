"""Models that predict each algorithm's rank on a problem from the problem's features.

Their settings are fixed here, and were not tuned on any collection.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..performance.arithmetic import Floats
from ..performance.latent import latent_factors
from .estimators import fit_estimator

Predictor = Callable[[Floats], Floats]

_NEIGHBOURS = 5
_FACTORS = 5
_FOREST = {"n_estimators": 100, "max_features": "sqrt", "min_samples_leaf": 2}


def fit_scaling(features: Floats) -> Predictor:
    """Learn to impute medians, and to map each feature to its quantile in [0, 1].

    ELA features have tails so heavy that one problem would otherwise decide a feature's scale.
    """
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import QuantileTransformer

    steps = make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True),
        QuantileTransformer(n_quantiles=len(features), subsample=None),  # pyright: ignore
    )
    return steps.fit(features).transform


def fit_selector(model: Any, features: Floats, ranks: Floats, seed: int = 0) -> Predictor:
    """Learn from (problems, features) and (problems, algorithms), and from nothing else.

    `model` is a name in `MODELS`, or a scikit-learn estimator.

    Returns:
        The function from new problems' features to their predicted ranks.
    """
    if not isinstance(model, str):
        return fit_estimator(model, features, ranks, seed)
    scale = fit_scaling(features)
    predict = MODELS[model](scale(features), ranks, seed)
    return lambda new: predict(scale(new)).reshape(len(new), -1)


def _nearest_neighbours(features: Floats, ranks: Floats, _seed: int) -> Predictor:
    from sklearn.neighbors import KNeighborsRegressor

    count = min(_NEIGHBOURS, len(features))
    return KNeighborsRegressor(count, metric="manhattan").fit(features, ranks).predict


def _forest(features: Floats, targets: Floats, seed: int) -> Predictor:
    from sklearn.ensemble import RandomForestRegressor

    settings: dict[str, Any] = {**_FOREST, "random_state": seed}
    flat = targets[:, 0] if targets.shape[1] == 1 else targets
    return RandomForestRegressor(**settings).fit(features, flat).predict


def _alors(features: Floats, ranks: Floats, seed: int) -> Predictor:
    """Mısır and Sebag 2017: a forest maps features to the problems' SVD factors, here U S."""
    factors = latent_factors(ranks, _FACTORS)
    predict = _forest(features, factors.problems * factors.singular_values, seed)
    return lambda new: np.reshape(predict(new), (len(new), -1)) @ factors.algorithms.T


MODELS: dict[str, Callable[[Floats, Floats, int], Predictor]] = {
    "knn": _nearest_neighbours,
    "forest": _forest,
    "alors": _alors,
}
