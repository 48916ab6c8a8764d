"""What lies in the inbox, as drops that are ingested, or refused, one by one."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ....models.units import fingerprint
from ....transforms.errors import InputError
from ....transforms.readers.conventions import conventions
from ....transforms.readers.files.sources import GRID_SUFFIXES, is_hidden, visible_files
from ....transforms.readers.options import MANIFEST, Options, parse_manifest
from ....transforms.readers.resolve.parts import loose_algorithm

#: A drop is taken to be complete once nothing in it has changed for this long.
QUIET_SECONDS = 10
_UNFINISHED = {".part", ".partial", ".crdownload", ".download", ".filepart"}


@dataclass(frozen=True)
class Drop:
    """A folder, a zip or a table in `inbox/<suite>/`, or the loose run matrices of one algorithm.

    Attributes:
        source: Its path; for loose run matrices a pattern such as `inbox/cec2022/jSO*`.
        signature: Changes whenever one of its files, or the manifest beside it, does.
        changed: When that last happened.
        unfinished: Whether it holds a file that a browser or a copy program is still writing.
    """

    source: str
    paths: tuple[Path, ...]
    signature: str
    changed: float
    unfinished: bool

    def is_settled(self) -> bool:
        # A time far ahead is another machine's clock, not a copy in progress.
        return not self.unfinished and abs(time.time() - self.changed) >= QUIET_SECONDS


def suite_folders(inbox: Path) -> list[Path]:
    return sorted(path for path in inbox.glob("*") if path.is_dir() and not is_hidden(path.name))


def collection_of(folder: str) -> str:
    """Name the collection that a folder of the inbox fills. A bad name is refused on reading."""
    try:
        return conventions(folder).name
    except InputError:
        return folder


def folder_options(folder: Path) -> Options:
    """The options in a suite's folder, which hold for all of its drops."""
    manifest = folder / MANIFEST
    return parse_manifest(str(manifest), manifest.read_bytes()) if manifest.is_file() else Options()


def find_drops(folder: Path) -> list[Drop]:
    """The drops in a suite's folder, oldest first, so that a later correction wins."""
    groups, options = defaultdict(list), Options()
    # A faulty manifest is reported when a drop is read.
    with suppress(InputError, OSError):
        options = folder_options(folder)
    for path in sorted(folder.glob("*")):
        if not is_hidden(path.name) and path.name != MANIFEST:
            loose = path.suffix.lower() in GRID_SUFFIXES and path.is_file()
            name = loose_algorithm(path.as_posix(), options) if loose else None
            groups[f"{name}*" if name else path.name].append(path)
    drops = (look_at(f"{folder.as_posix()}/{name}", tuple(paths)) for name, paths in groups.items())
    return sorted(drops, key=lambda drop: (drop.changed, drop.source))


def look_at(source: str, paths: tuple[Path, ...]) -> Drop:
    """The present state of a drop's files."""
    files, states = [paths[0].parent / MANIFEST], []
    for path in paths:
        # An unreadable folder is reported when it is ingested.
        with suppress(InputError):
            files += visible_files(path) if path.is_dir() else [path]
    for file in sorted(files):
        with suppress(OSError):
            stat = file.stat()
            # A copy may keep the original's modification time, but not its change time.
            states.append((str(file), stat.st_size, stat.st_mtime_ns, stat.st_ctime))
    changed = max((state[-1] for state in states), default=0)
    unfinished = any(file.suffix.lower() in _UNFINISHED for file in files)
    return Drop(source, paths, fingerprint(states), changed, unfinished)
