"""The declared assets, and the order in which they depend on each other."""

import importlib
import pkgutil
from collections.abc import Collection
from functools import cache
from graphlib import TopologicalSorter

from ...transforms.errors import InputError
from .. import defs
from ..runtime.asset import ASSETS, Asset
from ..runtime.session import Session
from ..runtime.step import Step

#: The groups of the assets that are computed from a collection's runs.
ANALYSES = ("performance", "selection", "audit")
# The modules of the assets that replace a collection's rows. They import no kernel.
_OF_COLLECTIONS = ("ingest.assets", "rankings.assets", "rankings.audit", "selection.assets")


@cache
def all_assets() -> dict[str, type[Asset]]:
    """Return the assets by name, each after those that it reads. Dagster is not imported."""
    for module in pkgutil.walk_packages(defs.__path__, f"{defs.__name__}."):
        if not module.name.endswith((".jobs", ".launch", ".mirror", ".partitions")):
            importlib.import_module(module.name)
    # The report follows everything, so a new asset need not be named there.
    ASSETS["report"].deps = sorted(set(ASSETS) - {"report"})
    return _in_order()


def assets_with(names: Collection[str] = ()) -> dict[str, type[Asset]]:
    """Return assets as `all_assets` does, but only those of collections if they suffice."""
    for module in _OF_COLLECTIONS:
        importlib.import_module(f"{defs.__name__}.{module}")
    return _in_order() if ASSETS.keys() >= set(names) else all_assets()


def _in_order() -> dict[str, type[Asset]]:
    order = TopologicalSorter({name: asset.deps for name, asset in ASSETS.items()}).static_order()
    return {name: ASSETS[name] for name in order if name in ASSETS}


def in_groups(*groups: str) -> set[str]:
    """Name the assets of some groups."""
    return {name for group in groups for name, each in all_assets().items() if each.group == group}


def analyses_behind(*names: str) -> set[str]:
    """Name those of some assets that are analyses, and the analyses that they rest on."""
    known = assets_with(names)
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"There is no asset {unknown[0]!r}. Choose from: {', '.join(known)}.")
    own = {name for name in names if known[name].group in ANALYSES}
    # What the ranks rest on is no analysis, and is slow to import.
    return own.union(*(analyses_behind(*known[name].deps) for name in own - {"ranks"}))


def has_work(session: Session, names: Collection[str]) -> bool:
    """Whether any of these assets has something to do."""
    assets = (asset for name, asset in assets_with(names).items() if name in names)
    return any(asset(Step(session)).plan() for asset in assets)
