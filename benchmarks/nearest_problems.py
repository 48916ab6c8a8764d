"""How often the nearest problem to a sample of a CEC 2022 function is that function.

The samples are uniformly random, so they share neither points nor a kind of design with the
candidates. Run it as `python benchmarks/nearest_problems.py`.
"""

import numpy as np

from cecatlas.analytics.trust.nearest import DRAWS, feature_distances
from cecatlas.transforms import ela
from cecatlas.transforms.sample import comparable_features
from cecatlas.transforms.suites import problem

DIMENSION = 10
REPEATS = 20


def places(points_per_dimension: int) -> np.ndarray:
    """Return the place, from 1, that each sample's own function takes among the twelve."""
    official = [problem("cec2022", function, DIMENSION) for function in range(1, 13)]
    candidates = comparable_features(official, points_per_dimension, DRAWS)
    rng, found = np.random.default_rng(1), []
    for _ in range(REPEATS):
        unit = rng.random((points_per_dimension * DIMENSION, DIMENSION))
        values = ela.normalize([function(200 * unit - 100) for function in official], "minmax")
        for index, features in enumerate(ela.Design(unit).features(values, workers=1)):
            distances = feature_distances(features[None], candidates)[0]
            found.append(1 + np.sum(distances < distances[index]))
    return np.array(found)


def main() -> None:
    print("points per dimension, samples, nearest, among the nearest three")
    for density in (10, 25, 50, 100):
        found = places(density)
        print(f"{density}, {len(found)}, {np.mean(found == 1):.0%}, {np.mean(found <= 3):.0%}")


if __name__ == "__main__":
    main()
