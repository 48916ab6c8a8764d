"""Two-dimensional views of problems, as rows and as images."""

import base64
import io
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from ...transforms.custom import HALF_WIDTH
from ...transforms.instances import Instance, from_cec_box, instantiate, make_instances
from ...transforms.instances.grid import ORIGINAL, RECENTRED
from ...transforms.instances.rotations import uniform_rotation
from ...transforms.objective import FloatArray
from ...transforms.suites import find_suite, parse_key, problem_from_key, problem_info

#: Viridis at even steps, from the lowest value to the highest.
SHADES = ("#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725")
#: One level of each transformation, large enough to be seen.
EXAMPLE_LEVELS = {
    "x_translation": [60],
    "x_scaling": [1],
    "x_rotation": [1],
    "y_translation": [2000],
    "y_scaling": [1],
}
_SIDE = 121


def two_dimensional_key(problem: str) -> str:
    """Return the key of the same function in two dimensions, or its own if there is none."""
    info = problem_info(problem)
    flat = find_suite(info.suite).info(info.function, 2, info.instance)
    return flat.key if flat else problem


def landscapes(problems: Sequence[str], recentred: bool = True) -> pl.DataFrame:
    """Evaluate each problem, recentred or not, on a grid of x1 and x2, any other variables being 0.

    As in the table `samples`, [-100, 100] stands for the problem's own box.
    """
    return pl.concat(_grid(problem, RECENTRED if recentred else ORIGINAL) for problem in problems)


def transformed_example(problem: str) -> pl.DataFrame:
    """Evaluate the recentred problem, and one instance of each transformation, on one grid."""
    return pl.concat(_grid(problem, instance) for instance in _examples(problem))


def example_optima(problem: str) -> list[FloatArray]:
    """Return where the optimum lies in each panel of `transformed_example`, if that is known."""
    function = problem_from_key(problem)
    optima = [instantiate(function, each).optimum for each in _examples(problem)]
    centre, half = (function.upper + function.lower) / 2, (function.upper - function.lower) / 2
    return [(x - centre) * (HALF_WIDTH / half) for x in optima if x is not None]


def random_traces(dimension: int) -> pl.DataFrame:
    """Count the traces of 10,000 uniformly random rotations, in bins 0.2 wide."""
    rng = np.random.default_rng(0)
    traces = np.array([np.trace(uniform_rotation(dimension, rng)) for _ in range(10_000)])
    bins, counts = np.unique(np.floor(traces * 5), return_counts=True)
    return pl.DataFrame({"trace": bins / 5, "up_to": (bins + 1) / 5, "rotations": counts})


def images(grids: Mapping[str, FloatArray], shared_scale: bool) -> list[dict[str, str]]:
    """Colour each panel's values by their quantile, in the panel or among all the panels."""
    everything = np.concatenate(list(grids.values()))
    return [
        {"panel": panel, "url": _png(values, np.sort(everything if shared_scale else values))}
        for panel, values in grids.items()
    ]


def _examples(problem: str) -> list[Instance]:
    return make_instances(parse_key(problem)[2], 1, EXAMPLE_LEVELS)


def _grid(problem: str, instance: Instance) -> pl.DataFrame:
    function = instantiate(problem_from_key(problem), instance)
    x1, x2 = np.reshape(np.meshgrid(*[np.linspace(-HALF_WIDTH, HALF_WIDTH, _SIDE)] * 2), (2, -1))
    points = np.zeros((len(x1), len(function.bounds)))
    points[:, 0], points[:, 1] = x1, x2
    values = function(from_cec_box(points, function.bounds))
    names = {"problem": problem, "instance": instance.name}
    return pl.DataFrame(names | {"x1": x1.round(3), "x2": x2.round(3), "y": values})


def _png(values: FloatArray, ordered: FloatArray) -> str:
    from PIL import Image, ImageColor

    place = np.searchsorted(ordered, values) / len(ordered) * (len(SHADES) - 1)
    channels = np.transpose([ImageColor.getrgb(shade) for shade in SHADES])
    pixels = np.stack([np.interp(place, range(len(SHADES)), c) for c in channels], axis=1)
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8).reshape(_SIDE, _SIDE, 3)[::-1]).save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
