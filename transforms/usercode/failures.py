"""Turning what a user's code raises into a message that names the user's own line."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np

from ..errors import InputError
from ..objective import FloatArray
from .lines import users_line
from .scratch import with_original_paths


@contextmanager
def naming_failures(subject: str, modules: AbstractContextManager[None]) -> Iterator[None]:
    """Run a user's code with its modules, and turn its failure into a refusal that names it."""
    try:
        with modules:
            yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{subject} failed with {error!r}{users_line(error)}.") from error


def checked_call(
    subject: str,
    function: Callable[..., Any],
    modules: AbstractContextManager[None],
    points: FloatArray,
) -> FloatArray:
    """Call a user's function on a batch. It gets a copy, since it may change its argument."""
    try:
        with modules:
            values = np.array(function(points.copy()), dtype=np.float64)
    except (Exception, SystemExit) as error:
        raise InputError(f"{subject} failed with {error!r}{users_line(error)}.") from error
    if values.shape != (len(points),):
        raise InputError(
            f"{subject} returned shape {values.shape} for {len(points)} points. "
            "It must take an (n, d) array and return n values."
        )
    return values


@contextmanager
def naming_load_failures(name: str) -> Iterator[None]:
    """Refuse code that cannot be loaded, with the cause."""
    try:
        yield
    except SystemExit as error:
        raise InputError(
            f"{name} cannot be loaded: it exits when it is imported{users_line(error)}. Put the "
            'script\'s own work under `if __name__ == "__main__":`.'
        ) from None
    except Exception as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        cause = error.msg if isinstance(error, SyntaxError) else error
        message = f"{name} cannot be loaded: {kind}{cause}{users_line(error)}"
        raise InputError(with_original_paths(message)) from error
