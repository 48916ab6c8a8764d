"""The order in which files and folders came into the inbox.

It is a file in the home, and no table, so that the sensor can write it while a run holds the
warehouse. Its paths are relative, so a copy of the home has the same order.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock
from pydantic import BaseModel, TypeAdapter, ValidationError

from ....transforms.errors import InputError
from ....transforms.files import atomic_replace, printable
from ...home import Home
from ...runtime.locks import locks_folder
from .drops import Drop


class Arrival(BaseModel):
    """One file or folder in a suite's folder.

    Attributes:
        number: Its place in the order.
        mark: What a rename leaves as it is. It is None once it has been taken out.
    """

    number: int
    mark: str | None


_COPY_SECONDS = 1
_FILE = TypeAdapter(dict[str, Arrival])


@dataclass(frozen=True)
class Arrivals:
    """Everything that was ever seen in an inbox, by its path there."""

    inbox: Path
    seen: dict[str, Arrival]

    @classmethod
    def record(cls, home: Home, drops: Sequence[Drop]) -> Self:
        """Give a number to whatever is seen for the first time."""
        with FileLock(locks_folder(home.root) / "arrivals"):
            before = _read(home.arrivals)
            read_before = [] if before or not drops else _in_order_of_reading(home)
            now = _updated(before, home.inbox, drops, read_before)
            if now != before:
                with atomic_replace(home.arrivals) as temporary:
                    text = json.dumps(_FILE.dump_python(now), indent=1, ensure_ascii=False)
                    temporary.write_text(text, encoding="utf-8")
        return cls(home.inbox, now)

    def number(self, drop: Drop) -> int:
        """Loose files that belong together count as arrived with the last of them."""
        names = (_name(self.inbox, path) for path in drop.paths)
        return max((self.seen[name].number for name in names if name in self.seen), default=0)

    def later_than(self, drop: Drop) -> list[str]:
        """The paths of what came after a drop, even if it has been taken out again."""
        number = self.number(drop)
        later = (name for name, arrival in self.seen.items() if arrival.number > number)
        return [(self.inbox / name).as_posix() for name in later]


def _read(file: Path) -> dict[str, Arrival]:
    try:
        return _FILE.validate_json(file.read_bytes()) if file.exists() else {}
    except ValidationError:
        raise InputError(
            f"{file} is damaged. It holds the order of the inbox's drops. Put back a copy, or "
            "delete it to have them ordered by the times of their files."
        ) from None


def _in_order_of_reading(home: Home) -> list[tuple[str, str]]:
    """The drops that were read before there was this record, as by an earlier release."""
    query = "SELECT unit FROM units WHERE stage = 'inbox' ORDER BY rowid"
    keys = map(json.loads, home.open().read(query)["unit"])
    return [(folder, path.rpartition("/")[2]) for folder, path in keys]


def _updated(
    before: dict[str, Arrival],
    inbox: Path,
    drops: Sequence[Drop],
    read_before: Sequence[tuple[str, str]],
) -> dict[str, Arrival]:
    marks, order = {}, {}
    known = {key: place for place, key in enumerate(read_before)}
    for drop in drops:
        for path in drop.paths:
            with suppress(OSError):
                name, stat = _name(inbox, path), path.stat()
                order[name] = known.get(drop.key, len(known)), _arrival_time(path), name
                marks[name] = f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns}"
    present = {name: old for name, old in before.items() if old.mark is not None}
    renamed = {old.mark: old.number for name, old in present.items() if name not in marks}
    now = {name: Arrival(number=old.number, mark=None) for name, old in before.items()}
    last = max((old.number for old in before.values()), default=0)
    for name in sorted(marks, key=order.__getitem__):
        number = present[name].number if name in present else renamed.get(marks[name])
        if number is None:
            number = last = last + 1
        now[name] = Arrival(number=number, mark=marks[name])
    return now


def _arrival_time(path: Path) -> float:
    """When something came, for what arrived while nobody was looking.

    That is its change time, unless it was touched after the last arrival in its folder.
    """
    stat = path.stat()
    last_arrival = path.parent.stat().st_mtime
    # The last copy ends after it has arrived, so it has a recent time too.
    return stat.st_ctime if stat.st_ctime - last_arrival < _COPY_SECONDS else stat.st_mtime


def _name(inbox: Path, path: Path) -> str:
    return printable(path.relative_to(inbox).as_posix())
