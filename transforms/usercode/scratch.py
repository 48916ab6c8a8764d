"""A throwaway copy of the user's folders, in which a trial works.

The copy has the shape of the whole file system. What has not been copied is a link to the original.
"""

import os
import re
import shutil
import tempfile
from collections import deque
from contextlib import suppress
from pathlib import Path

#: Names a folder that the supervisor removes when the runner has ended, however it ends.
ROOT_VARIABLE = "CECATLAS_SCRATCH"

_TOP = "cecatlas-copy"
_UP_TO_TOP = re.compile(rf"[^\s'\"]*/{_TOP}(?=/)")
_MOST_ENTRIES = 1000
_LARGEST_FILE = 1_000_000
_MOST_BYTES = 20_000_000


def temporary_folder() -> tempfile.TemporaryDirectory[str]:
    root = os.environ.get(ROOT_VARIABLE)
    return tempfile.TemporaryDirectory(prefix="cecatlas-", dir=root, ignore_cleanup_errors=True)


def place_in(root: Path, path: Path) -> Path:
    """Say where the copy under a root has an absolute path."""
    return root / _TOP / path.relative_to(path.anchor)


def with_original_paths(text: str) -> str:
    """Replace each path into a copy by that of its original."""
    return _UP_TO_TOP.sub("", text) if _TOP in text else text


class ScratchCopy:
    """The copy of a working folder, which grows by whatever else is about to be changed.

    Attributes:
        current: The one in which this process works, if any.
        is_used: Whether Python has changed it since it was made.
    """

    current: "ScratchCopy | None" = None

    def __init__(self, root: Path, folder: Path) -> None:
        self._root, self._folder, self._home = root, folder, Path.home().resolve()
        self.enter_anew()

    def enter_anew(self) -> None:
        """Make the copy from the originals, and work in it."""
        self._changed, self._holding_changes, self.is_used = {self._folder}, set[Path](), False
        shutil.rmtree(self._root / _TOP, ignore_errors=True)
        self._unfold_above(self._folder)
        self.locate(self._folder).unlink(missing_ok=True)
        self._copy_small_files()
        os.chdir(self.locate(self._folder))

    def locate(self, path: Path) -> Path:
        """Return the copy of what lies in the working folder. Any other path stays as it is."""
        return place_in(self._root, path) if path.is_relative_to(self._folder) else path

    def original(self, path: Path) -> Path:
        """Undo `locate`."""
        top = self._root / _TOP
        return self._folder.anchor / path.relative_to(top) if path.is_relative_to(top) else path

    def to_read(self, path: Path) -> Path | None:
        """Return the path that shows all changes so far, or None if the given one does."""
        place = _entry(path)
        is_changed = not self._changed.isdisjoint([place, *place.parents])
        if place.is_relative_to(self._root) or not (is_changed or place in self._holding_changes):
            return None
        return place_in(self._root, place)

    def to_replace(self, path: Path) -> Path:
        """Return the path at which to make or remove an entry."""
        place = _entry(path)
        is_ours = place.is_relative_to(self._root)
        if self._is_cache(place) or (is_ours and not place.is_relative_to(self._root / _TOP)):
            return place
        self.is_used |= "__pycache__" not in place.parts
        if is_ours:
            return place
        self._unfold_above(place)
        self._changed.add(place)
        self._holding_changes.add(place.parent)
        return place_in(self._root, place)

    def to_change(self, path: Path) -> Path:
        """Return the path at which to change what a file or folder holds."""
        place = self.to_replace(path)
        is_link = place.is_relative_to(self._root) and place.is_symlink()
        if is_link and not (original := place.resolve()).is_relative_to(self._root):
            if original.is_dir():
                _unfold(place, original)
            elif original.is_file():
                place.unlink()
                shutil.copy2(original, place)
        return place

    def _is_cache(self, place: Path) -> bool:
        """Libraries download and compile into hidden folders of the home, with other programs."""
        hidden = (each for each in (place, *place.parents) if each.name.startswith("."))
        is_in_home = any(each.parent == self._home for each in hidden)
        return is_in_home and not place.is_relative_to(self._folder)

    def _unfold_above(self, path: Path) -> None:
        for original in reversed(path.parents):
            place = place_in(self._root, original)
            is_untouched = self._changed.isdisjoint([original, *original.parents])
            if place.is_symlink() or (is_untouched and not place.exists() and original.is_dir()):
                _unfold(place, original)

    def _copy_small_files(self) -> None:
        """Copy the nearest and smallest entries, and link to the others."""
        waiting, entries, size = deque([self._folder]), 0, 0
        while waiting:
            source = waiting.popleft()
            target = place_in(self._root, source)
            with suppress(OSError):
                is_left = entries > _MOST_ENTRIES or _is_tools(source) or source == self._root
                if source != self._folder and is_left:
                    target.symlink_to(source, target_is_directory=True)
                    continue
                target.mkdir()
                for entry in source.iterdir():
                    entries += 1
                    room = min(_LARGEST_FILE, _MOST_BYTES - size) if entries < _MOST_ENTRIES else -1
                    if entry.is_dir():
                        waiting.append(entry)
                    else:
                        size += _copy_or_link(entry, target / entry.name, room)


def _copy_or_link(file: Path, copy: Path, room: int) -> int:
    """Return how many bytes were copied."""
    with suppress(OSError):
        if file.is_file() and (size := file.stat().st_size) <= room:
            shutil.copy2(file, copy)
            return size
        copy.symlink_to(file)
    return 0


def _unfold(place: Path, original: Path) -> None:
    """Replace the link to a folder by a folder of links."""
    place.unlink(missing_ok=True)
    place.mkdir()
    with suppress(OSError):
        for entry in original.iterdir():
            (place / entry.name).symlink_to(entry)


def _entry(path: Path) -> Path:
    """Follow all links but the last."""
    return path.resolve() if path.name in ("", "..") else path.parent.resolve() / path.name


def _is_tools(folder: Path) -> bool:
    return folder.name.startswith((".", "__pycache__")) or (folder / "pyvenv.cfg").exists()
