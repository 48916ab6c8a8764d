"""The declared assets, and the order in which they depend on each other."""

import importlib
import pkgutil
from collections.abc import Collection, Iterator
from functools import cache
from graphlib import TopologicalSorter

from .. import defs
from ..runtime.asset import ASSETS, Asset, Work
from ..runtime.session import Session
from ..runtime.step import Step


@cache
def all_assets() -> dict[str, type[Asset]]:
    """Return the assets by name, each after those that it reads. Dagster is not imported."""
    for module in pkgutil.walk_packages(defs.__path__, f"{defs.__name__}."):
        if not module.name.endswith((".jobs", ".launch")):
            importlib.import_module(module.name)
    # The report follows everything, so a new asset need not be named there.
    ASSETS["report"].deps = sorted(set(ASSETS) - {"report"})
    order = TopologicalSorter({name: asset.deps for name, asset in ASSETS.items()}).static_order()
    return {name: ASSETS[name] for name in order}


def in_groups(*groups: str) -> set[str]:
    """Name the assets of some groups."""
    return {name for name, asset in all_assets().items() if asset.group in groups}


def upstream(*names: str) -> set[str]:
    """Name some assets, and all that they are computed from."""
    return {*names, *(each for name in names for each in upstream(*all_assets()[name].deps))}


def outdated(session: Session, names: Collection[str]) -> Iterator[tuple[str, Work]]:
    """Yield those of the assets that have work to do, but not what merely follows them."""
    behind = set()
    for name, asset in all_assets().items():
        if behind.intersection(asset.deps):
            behind.add(name)
        elif name in names and (work := asset(Step(session)).plan()):
            behind.add(name)
            yield name, work
