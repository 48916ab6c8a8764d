"""Finds the files that a MATLAB function uses, and the folders that must be on its path."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from .source import called_names, read_code

_CODE_SUFFIX = re.compile(r"\.(m|p|oct|mex\w*)")
# The file may lie in a home folder, which is too large to search to the bottom.
_DEEPEST = 4


def matlab_files(path: Path) -> list[Path]:
    """The file itself, then the files in and below its folder that it uses, directly or not.

    Of several files with one name, one in the caller's `private` folder is used, and otherwise the
    one that is least deep, or first in the alphabet.
    """
    public, private = _index(path.parent)
    found = [path]
    for file in found:
        if file.suffix != ".m":
            continue
        own = file.parent if file.parent.name == "private" else file.parent / "private"
        for name in called_names(read_code(file)):
            parts = name.split(".")
            for start in (".".join(parts[: n + 1]) for n in range(len(parts))):
                used = private.get((own, start)) or public.get(start, [])
                found += [each for each in used if each not in found]
    return [path, *sorted(found[1:])]


def path_folders(files: list[Path]) -> list[Path]:
    """The folders in which the interpreter finds just these files, in the order of search."""
    return _in_order({_path_folder(file, files[0].parent) for file in files})


def _in_order(folders: Iterable[Path]) -> list[Path]:
    return sorted(folders, key=lambda folder: (len(folder.parts), folder.parts))


def _path_folder(file: Path, root: Path) -> Path:
    folder = file.parent
    while folder != root and (folder.name == "private" or folder.name.startswith(("+", "@"))):
        folder = folder.parent
    return folder


def _index(root: Path) -> tuple[dict[str, list[Path]], dict[tuple[Path, str], list[Path]]]:
    """The files of each public name, and of each name in a `private` folder."""
    private: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    by_folder: dict[Path, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for file in _code_files(root):
        if file.parent.name == "private":
            private[file.parent, file.stem].append(file)
            continue
        folder = _path_folder(file, root)
        names = [part[1:] for part in file.parent.relative_to(folder).parts]
        if not file.parent.name.startswith("@"):  # A class needs all of its methods.
            names.append(file.stem)
        by_folder[folder][".".join(names)].append(file)
    public: dict[str, list[Path]] = {}
    for folder in reversed(_in_order(by_folder)):
        public |= by_folder[folder]
    return public, private


def _code_files(root: Path) -> Iterator[Path]:
    for name, subfolders, files in os.walk(root, followlinks=True):
        folder = Path(name)
        is_deepest = len(folder.relative_to(root).parts) == _DEEPEST
        subfolders[:] = [] if is_deepest else [s for s in subfolders if not s.startswith(".")]
        yield from (folder / f for f in files if _CODE_SUFFIX.fullmatch(f[f.rfind(".") :]))
