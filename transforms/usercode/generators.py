"""Seeding the random generators that a user's code may draw on."""

import random
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

_GLOBAL_GENERATORS = threading.RLock()


@contextmanager
def seeded(seed: int, own: Iterable[Any], wait: bool) -> Iterator[None]:
    """Seed generators, and restore them afterwards.

    They are `numpy.random`, `random`, the code's own, and those that NumPy makes without a seed.

    Args:
        wait: Whether to wait while another thread has seeded them. If not, they are left alone.
    """
    with ExitStack() as undo:
        if _GLOBAL_GENERATORS.acquire(blocking=wait):
            undo.callback(_GLOBAL_GENERATORS.release)
            seeds = random.Random(f"global generators {seed}")
            for generator in (random, np.random, *own):
                _seed(generator, seeds.getrandbits(32), undo)
            replace_for_now(np.random.bit_generator, "randbits", seeds.getrandbits, undo)
        yield


@contextmanager
def seeded_import() -> Iterator[None]:
    """Give an import the same random numbers in every process. A seed that it sets itself stays."""
    seeded_by_import = set[Any]()

    def noting(module: Any) -> Any:
        def seed(*arguments: Any, **options: Any) -> None:
            original(*arguments, **options)
            seeded_by_import.add(module)

        original = module.seed
        return seed

    with seeded(0, (), wait=False), ExitStack() as undo:
        for module in (random, np.random):
            replace_for_now(module, "seed", noting(module), undo)
        yield
        states = {module: _state(module) for module in seeded_by_import}
    for module, state in states.items():
        _set_state(module, state)


def replace_for_now(owner: Any, name: str, value: Any, undo: ExitStack) -> None:
    undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def _seed(generator: Any, seed: int, undo: ExitStack) -> None:
    if isinstance(generator, np.random.Generator):
        bits = generator.bit_generator
        replace_for_now(bits, "state", type(bits)(seed).state, undo)
    else:
        undo.callback(_set_state, generator, _state(generator))
        generator.seed(seed)


def _state(generator: Any) -> Any:
    is_pythons = hasattr(generator, "getstate")
    return generator.getstate() if is_pythons else generator.get_state(legacy=False)


def _set_state(generator: Any, state: Any) -> None:
    (generator.setstate if hasattr(generator, "setstate") else generator.set_state)(state)
