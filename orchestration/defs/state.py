"""Which assets of a study or collection are out of date. `status` and Dagster both show this."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ...models import reference
from ...models.units import WAITING, Key
from ...models.warehouse import Warehouse
from ...transforms.errors import InputError
from ...transforms.wording import counted
from ..home import Home
from ..runtime.asset import Asset, StudyAsset, Work
from ..runtime.session import Session
from ..runtime.step import Step
from .graph import ANALYSES, all_assets, assets_with
from .ingest.drops import collection_of, find_drops
from .rankings.assets import RANKING

_ALWAYS = {each.name for each in RANKING}
_COMPUTED = (
    f"SELECT DISTINCT stage FROM units WHERE scope = ? AND fingerprint NOT LIKE '{WAITING}%'"
)
_SUBJECTS = "SELECT study FROM studies UNION SELECT collection FROM collections"
_REFUSED = "SELECT DISTINCT collection FROM source_files WHERE status = 'failed'"


@dataclass(frozen=True)
class Staleness:
    """The assets of one study or collection that have work to do.

    Attributes:
        stale: Why each is out of date, in the order in which they depend on each other.
        causes: Those of them that follow no other.
        waiting: Those that are computed only when they are asked for, and are due then.
        fault: Why the study cannot be read. Its asset `studies` then counts as stale.
    """

    stale: dict[str, str] = field(default_factory=dict)
    causes: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    fault: str | None = None


def subjects(home: Home, warehouse: Warehouse) -> list[str]:
    """Name the stored studies and collections, and those that the inbox would fill."""
    dropped = {collection_of(drop.folder) for drop in find_drops(home.inbox)}
    return sorted({*warehouse.read(f"{_SUBJECTS} UNION {_REFUSED}").to_series(), *dropped})


def reading_session(home: Home, warehouse: Warehouse, subject: str) -> Session:
    """A session that only reads. Another would store the changes that wait beside the file."""
    session = Session(home, subject)
    session.warehouse = warehouse
    return session


def computed(session: Session) -> set[str]:
    """Name the assets that have stored units in the session's study or collection."""
    return set(session.warehouse.read(_COMPUTED, [session.subject])["stage"])


def staleness(session: Session, asked_for: Collection[str] = ()) -> Staleness:
    """Ask each asset whether it has work, once those before it have done theirs.

    The study is read from its file as it stands now. An analysis that was never computed is not
    stale, and nor is the report: they wait until they are asked for.

    Args:
        asked_for: The assets for which to find out whether they wait. That can take seconds.
    """
    has_study, done = _has_study(session), computed(session) | _ALWAYS
    if "selector_scores" in done:
        done.add("problem_features")  # Its units are stored by problem, for all collections.
    known = all_assets() if has_study else assets_with([*asked_for, *done & {"problem_features"}])
    state, behind = Staleness(), set()
    for name, declared in known.items():
        waits = name == "report" or (declared.group in ANALYSES and name not in done)
        if (waits and name not in asked_for) or (
            issubclass(declared, StudyAsset) and not has_study
        ):
            continue
        follows = [dep for dep in declared.deps if dep in behind]
        try:
            work = _foresee(declared(Step(session)), bool(follows))
        except InputError as error:
            return Staleness({"studies": str(error)}, fault=str(error))
        if not work:
            continue
        # An asset reads the catalogues from the study itself.
        behind |= set() if declared.group == "catalog" else {name}
        if waits:
            state.waiting.append(name)
        elif follows:
            state.stale[name] = f"`{name}` is out of date, because `{follows[0]}` is"
        else:
            units = f" in {counted(len(work.stale), 'unit')}" if len(work.stale) > 1 else ""
            state.stale[name] = f"`{name}` is out of date{units}"
            state.causes.append(name)
    return state


def _foresee(asset: Asset, follows: bool) -> Work:
    """Plan an asset's work, and let those after it plan as if that was done."""
    key: Key = (asset.scope,)
    work = Work({key: "to come"}) if asset.reads_rows and follows else asset.plan()
    if asset.is_shared:
        work = Work(work.stale)
    if work:
        kept = {key: old for key, old in asset.stored().items() if key not in work.unwanted}
        asset.step.session.foreseen[asset.name] = kept | dict(work.stale)
    return work


def _has_study(session: Session) -> bool:
    """A shipped collection was copied without its study, unless that has been run since."""
    found = session.warehouse.read("SELECT file FROM studies WHERE study = ?", [session.subject])
    if found.is_empty() or not str(session.subject).startswith(reference.PREFIX):
        return not found.is_empty()
    return found.item() is not None and Path(found.item()).exists()
