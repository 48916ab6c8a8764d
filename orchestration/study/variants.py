"""The optimisers of a study under their labels, with grids of parameters expanded."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from ...transforms.errors import InputError
from ...transforms.features import FeatureSet
from ...transforms.optimizers import ALGORITHMS
from ...transforms.optimizers.user import is_optimizer
from ...transforms.suites import Suite
from ...transforms.usercode.names import is_object, shown
from ...transforms.usercode.references import reference_to

MAX_GRID = 1000


def as_reference(given: Any) -> Any:
    """Turn a function, a class or an object of the user's into text, and leave all else alone."""
    is_code = callable(given) or isinstance(given, Suite | FeatureSet) or is_optimizer(given)
    return reference_to(given) if is_code else given


#: A name in a study file. A study that is given from Python may hold the object itself.
Reference = Annotated[str, BeforeValidator(as_reference)]


class VariantSection(BaseModel):
    """An optimiser under a label, which is this section's name. It needs no listing."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    algorithm: Reference | None = Field(
        default=None, description="A built-in name or `module:function`; by default the label."
    )
    parameters: dict[str, Any] = Field(default={}, description="Its parameter values.")
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(
        default={},
        description="Lists of values by parameter. Each combination enters as `label(name=value)`.",
    )


@dataclass(frozen=True)
class Entry:
    """One competitor of a study.

    Attributes:
        label: Its name in tables.
        algorithm: The optimiser, as the study names it.
        options: The parameter values that the study gives.
    """

    label: str
    algorithm: str
    options: dict[str, Any]


def expand(
    listed: list[str],
    variants: Mapping[str, VariantSection],
    parameters: Mapping[str, dict[str, Any]],
) -> list[Entry]:
    """Return the entries of the listed algorithms and of the variants, or raise InputError."""
    entries, labels = [], set()
    for name in [*listed, *(label for label in variants if label not in listed)]:
        variant, label = variants.get(name, VariantSection()), _label(name)
        labels.add(label)
        options = parameters.get(label, {}) | variant.parameters
        entries += _combinations(label, variant.algorithm or name, options, variant.grid)
    for name in parameters.keys() - labels:
        raise InputError(f"there are parameters for {name!r}, which `algorithms` does not list.")
    _check_entries(entries)
    return entries


def _label(name: str) -> str:
    """An object goes by its own name, unless a built-in optimiser has that."""
    return f"{shown(name)} (own)" if is_object(name) and shown(name) in ALGORITHMS else shown(name)


def _combinations(
    label: str, algorithm: str, options: dict[str, Any], grid: Mapping[str, list[Any]]
) -> Iterator[Entry]:
    for name in grid.keys() & options.keys():
        raise InputError(f"{label} has `{name}` in both its parameters and its grid. Remove one.")
    if (size := math.prod(map(len, grid.values()))) > MAX_GRID:
        raise InputError(f"the grid of {label} has {size:,} entries. The limit is {MAX_GRID:,}.")
    for values in itertools.product(*grid.values()):
        chosen = dict(zip(grid, values, strict=True))
        words = ", ".join(f"{name}={value}" for name, value in chosen.items())
        yield Entry(f"{label}({words})" if grid else label, algorithm, options | chosen)


def _check_entries(entries: list[Entry]) -> None:
    if not entries:
        raise InputError("`algorithms.algorithms` is missing or empty. List an optimiser there.")
    seen = set()
    for entry in entries:
        if entry.label in seen:
            raise InputError(
                f"`algorithms` lists {entry.label} twice. Remove one, or give it a label with "
                "[algorithms.variants.LABEL]."
            )
        seen.add(entry.label)
        for name, value in entry.options.items():
            if callable(value) or (isinstance(value, str) and is_object(value)):
                raise InputError(
                    f"the parameter `{name}` of {entry.label} cannot be stored. Give text, numbers "
                    "or lists, or bind it with functools.partial."
                )
        if not entry.label.strip():
            raise InputError("a variant has an empty label. Give it a name.")
        if entry.label in ALGORITHMS and entry.label != entry.algorithm:
            raise InputError(
                f"the label {entry.label} is the name of a built-in optimiser. Choose another for "
                f"{shown(entry.algorithm)}."
            )
