"""An optimiser whose `tell` takes rewards is told the negated values."""

import numpy as np
import pytest

from cecatlas.transforms.optimizers import minimize


class Climber:
    """An evolution strategy for which higher is better."""

    def __init__(self, x0, sigma0):
        self.mean, self.width = x0, sigma0

    def ask(self):
        self.points = np.random.default_rng().normal(self.mean, self.width, (20, len(self.mean)))
        return self.points

    def tell(self, rewards):
        self.mean = self.points[np.argsort(rewards)[-5:]].mean(axis=0)
        self.width *= 0.93


def with_tell(parameters, rewards):
    tell = eval(f"lambda self, {parameters}: Climber.tell(self, {rewards})")
    return type("Variant", (Climber,), {"tell": tell})


def run(method, **options):
    return minimize(
        lambda x: ((x - 1) ** 2).sum(axis=1), [(-5, 5)] * 5, method, 3000, 1, options=options
    )


@pytest.fixture(scope="module")
def best():
    """What it reaches when its author negates the costs."""
    value = run(with_tell("costs", "-costs")).fun
    assert value < 1e-8
    return value


@pytest.mark.parametrize(
    ("parameters", "rewards"),
    [
        ("rewards", "rewards"),
        ("returns", "returns"),
        ("episodeReturns", "episodeReturns"),
        ("reward_table_result", "reward_table_result"),
        ("solutions, utilities", "utilities"),
        ("payoffs, solutions", "payoffs"),
        ("solutions, rewards=None", "rewards"),
        ("solutions, *, rewards", "rewards"),
        ("reward_pairs", "[r for _, r in reward_pairs]"),
        ("points_and_rewards", "[r for _, r in points_and_rewards]"),
    ],
)
def test_rewards_are_negated_and_the_reading_says_so(parameters, rewards, best):
    result = run(with_tell(parameters, rewards))
    assert result.fun == best and "negated" in result.reading


@pytest.mark.parametrize("name", ["losses", "neg_rewards", "fitness", "scores", "bargain_values"])
def test_other_values_are_told_as_they_are(name, best):
    result = run(with_tell(name, f"-{name}"))
    assert result.fun == best and "negated" not in result.reading
    assert ("lower must be better" in result.reading) == (name in ("fitness", "scores"))


def test_a_factory_is_told_rewards_too(best):
    def make(x0, sigma0, dim):
        return Climber(x0, sigma0)

    result = run(make)
    assert result.fun == best and "negated if it takes rewards" in result.reading


def test_pairs_of_single_points_are_negated():
    class OneByOne:
        population_size = 4

        def ask(self):
            return np.random.default_rng().uniform(-5, 5, 5)

        def tell(self, reward_pairs):
            told.extend(reward == -((x - 1) ** 2).sum() for x, reward in reward_pairs)

    told = []
    run(OneByOne())
    assert len(told) == 3000 and all(told)


def test_a_setting_for_the_direction_decides(best):
    class Switched(Climber):
        def __init__(self, x0, sigma0, maximize=True):
            super().__init__(x0, sigma0)
            self.maximize = maximize

        def tell(self, rewards):
            super().tell(rewards if self.maximize else -rewards)

    class Directed(Switched):
        def __init__(self, x0, sigma0, direction="minimize"):
            super().__init__(x0, sigma0, direction == "maximize")

    for method, options in [(Switched, {"maximize": True}), (Directed, {"direction": "maximize"})]:
        plain, negated = run(method), run(method, **options)
        assert plain.fun == negated.fun == best
        assert "negated" in negated.reading and "negated" not in plain.reading
    for maximize in (True, False):
        assert run(Switched(np.zeros(5), 2.5, maximize)).fun < 1e-7
