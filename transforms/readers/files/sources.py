"""Find the files in folders and archives. Archives are read in memory, and never extracted."""

import hashlib
import io
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath, PureWindowsPath

from ...errors import InputError
from ...files import printable
from ..labels import Label, parse_label
from ..options import MANIFEST, Options, parse_manifest
from ..patterns import match_patterns
from . import limits

TEXT_SUFFIXES = {".txt", ".dat", ".csv", ".tsv", ".out", ".res"}
GRID_SUFFIXES = TEXT_SUFFIXES | {".xlsx", ".mat"}
EXCLUDED = "left out by --only or --exclude"
_READ_SUFFIXES = GRID_SUFFIXES | {".json", ".info", ".tdat"}
_TAR_ENDINGS = (".tar", ".tgz", ".tar.gz")
_ARCHIVE_ENDING = re.compile(r"\.(zip|tar|tgz|tar\.gz)$", re.I)


@dataclass(eq=False)
class Source:
    """One file, with the readers' notes on it.

    Attributes:
        path: Its absolute path or URL. A zip counts as a folder.
        label: The path from the last component of what the user named, for messages.
        name: Its name as a file.
        data: Its bytes, or None for a file that is not opened.
        notes: What was assumed in reading it.
        skipped: Why nothing is taken from it.
        has_gaps: Whether blank rows or columns lie between its cells.
        dimension_first: Whether its name gives the dimension before the function.
        is_alone: Whether the user named it, and not a folder or an archive around it.
        is_doubtful: Whether it is skipped though it may hold results.
    """

    path: str
    label: str
    name: PurePosixPath
    data: bytes | None
    options: Options
    notes: list[str] = field(default_factory=list)
    skipped: str | None = None
    has_gaps: bool = False
    dimension_first: bool = False
    is_alone: bool = False
    is_doubtful: bool = False

    @cached_property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    @cached_property
    def folders(self) -> list[Label]:
        """The folders and archives around it, nearest first, as far as they may describe it."""
        depth = max(3, self.label.count("/"))
        names = reversed(self.path.split("/")[-depth - 1 : -1])
        return [parse_label(_ARCHIVE_ENDING.sub("", name)) for name in names]

    @property
    def inner_folders(self) -> list[Label]:
        """Those of its folders that lie within what the user named."""
        return self.folders[: max(0, self.label.count("/") - 1)]

    @cached_property
    def fields(self) -> dict[str, str] | None:
        """What `--pattern` reads in its path."""
        return match_patterns(self.options.pattern, self.path)

    @cached_property
    def hash(self) -> str | None:
        """The SHA-256 of the file."""
        return None if self.data is None else hashlib.sha256(self.data).hexdigest()

    def text(self) -> str:
        try:
            return (self.data or b"").decode("utf-8-sig")
        except UnicodeDecodeError:
            raise self.error("it is not UTF-8 text. Save it as UTF-8.") from None

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def doubt(self, reason: str) -> None:
        """Skip a file that may hold results."""
        self.skipped, self.is_doubtful = reason, True

    def error(self, text: str, line: int | None = None) -> InputError:
        return InputError(f"{self.label}{f', line {line}' if line else ''}: {text}")


@dataclass(frozen=True)
class Download:
    """A file that was fetched, with the options that are known to suit it.

    Attributes:
        name: What messages call it.
        file_name: Its name as a file, which says how it is read.
    """

    url: str
    name: str
    file_name: str
    data: bytes
    options: Options = field(default_factory=Options)


@dataclass(frozen=True)
class _Entry:
    """A file not yet opened; `inner` is its path below the folder or zip that lists it."""

    inner: str
    size: int
    load: Callable[[], bytes]


def is_hidden(name: str) -> bool:
    """Whether a file or folder is an editor's or a file manager's by-product."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def find_sources(
    inputs: Iterable[Path | Download], options: Options, defaults: Options
) -> list[Source]:
    """Every file of `inputs` once, sorted by path, with the options that apply to it.

    `options` win over a manifest, a manifest over those above it, and these over `defaults`.
    """
    walk, found = _Walk(options, defaults), {}
    for given in inputs:
        address = given.url if isinstance(given, Download) else os.path.abspath(given)  # noqa: PTH100
        for source in walk.input(given):
            source.is_alone = Path(source.path) == Path(address)
            found[source.path] = source
    return [found[path] for path in sorted(found)]


class _Walk:
    """Lists files while counting them, and their bytes, against the limits."""

    def __init__(self, options: Options, defaults: Options) -> None:
        self.options = options
        self.defaults = defaults
        self.files = 0
        self.bytes = 0

    def input(self, given: Path | Download) -> Iterator[Source]:
        if isinstance(given, Download):
            entry = _Entry(given.file_name, len(given.data), lambda: given.data)
            return self._file(entry, given.url, given.name, given.options, depth=0)
        path = Path(os.path.abspath(given))  # noqa: PTH100 - a link's own name names the result
        if path.is_dir():
            entries = _folder_entries(path)
        elif path.is_file():
            # A log's data files lie in the folders below its index.
            pattern = (
                "data_*/*[dD][aA][tT]" if path.suffix.lower() in {".json", ".info"} else MANIFEST
            )
            beside = {path, path.parent / MANIFEST, *path.parent.glob(pattern)}
            path = path.parent
            entries = [_disk_entry(file, path) for file in beside if file.is_file()]
        else:
            raise InputError(f"{given} is not a file or a folder. Check the path.")
        return self._entries(entries, path.as_posix().rstrip("/"), path.name, self.defaults, 0)

    def _entries(
        self, entries: Iterable[_Entry], path: str, label: str, inherited: Options, depth: int
    ) -> Iterator[Source]:
        files, manifests = [], {}
        for entry in entries:
            self.files += 1
            if self.files > limits.FILES:
                raise InputError(f"{label} takes the ingest over {limits.FILES:,} files. Split it.")
            folder, _, name = entry.inner.rpartition("/")
            if name.lower() == MANIFEST:
                where = f"{label}/{entry.inner}"
                manifests[PurePosixPath(folder)] = parse_manifest(where, self._load(entry, where))
            else:
                files.append(entry)
        for entry in files:
            options = inherited
            for folder in reversed(PurePosixPath(entry.inner).parents if manifests else []):
                options = manifests[folder].over(options) if folder in manifests else options
            inner = entry.inner
            yield from self._file(entry, f"{path}/{inner}", f"{label}/{inner}", options, depth)

    def _file(
        self, entry: _Entry, path: str, label: str, manifest: Options, depth: int
    ) -> Iterator[Source]:
        if printable(path) != path:
            raise InputError(
                f"The path {printable(path)} is not UTF-8. Rename that file or folder."
            )
        options = self.options.over(manifest)
        source = Source(path, label, PurePosixPath(entry.inner.rpartition("/")[2]), None, options)
        # `only` names the files that are wanted, not the zips around them.
        is_tar = source.name.name.lower().endswith(_TAR_ENDINGS)
        if (is_tar or source.suffix == ".zip") and Options(exclude=options.exclude).selects(label):
            if depth == limits.ARCHIVE_DEPTH:
                raise source.error(f"zips are nested more than {depth} deep. Unpack it first.")
            unpack = _tar_entries if is_tar else _zip_entries
            members = unpack(self._load(entry, label, limits.ARCHIVE_BYTES), source)
            yield from self._entries(members, path, label, manifest, depth + 1)
            return
        if not options.selects(label):
            source.skipped = EXCLUDED
        elif source.suffix not in _READ_SUFFIXES:
            source.skipped = "not a type that is read; save results as text, xlsx, mat or zip"
        else:
            source.data = self._load(entry, label)
        yield source

    def _load(self, entry: _Entry, label: str, limit: int | None = None) -> bytes:
        limits.check_size(label, entry.size, limit or limits.FILE_BYTES)
        self.bytes += entry.size
        limits.check_size(f"The unpacked total at {label}", self.bytes, limits.TOTAL_BYTES)
        try:
            return entry.load()
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{label} cannot be read: {error}. Copy it again.") from None


def _disk_entry(file: Path, root: Path) -> _Entry:
    return _Entry(file.relative_to(root).as_posix(), file.stat().st_size, file.read_bytes)


def visible_files(root: Path) -> Iterator[Path]:
    """The regular files below `root` that are not hidden. Links to folders are not followed."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.")

    for folder, folders, names in os.walk(root, onerror=refuse):
        folders[:] = [name for name in folders if not is_hidden(name)]
        files = (Path(folder, name) for name in names if not is_hidden(name))
        yield from (file for file in files if file.is_file())


def _folder_entries(root: Path) -> Iterator[_Entry]:
    return (_disk_entry(file, root) for file in visible_files(root))


def open_zip(data: bytes, source: Source) -> zipfile.ZipFile:
    """Open a zip, or a workbook, whose members cannot unpack beyond their declared sizes."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise source.error("it is damaged or incomplete. Save or copy it again.") from None
    # zipfile bounds the output of these two methods only.
    bounded = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
    if any(m.compress_type not in bounded or m.flag_bits & 1 for m in archive.infolist()):
        raise source.error("it is encrypted or not compressed with Deflate. Unpack it first.")
    return archive


def _zip_entries(data: bytes, source: Source) -> Iterator[_Entry]:
    archive = open_zip(data, source)
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_size(f"{source.label}, unpacked,", unpacked, limits.TOTAL_BYTES)
    seen: set[str] = set()
    for member in archive.infolist():
        if inner := _inner_path(member.filename, not member.is_dir(), seen, source):
            yield _Entry(inner, member.file_size, partial(_unzip, archive, member))


def _tar_entries(data: bytes, source: Source) -> Iterator[_Entry]:
    """The regular files of a tar archive, in which COCO publishes its data. Links are left out."""
    seen: set[str] = set()
    try:
        archive = tarfile.open(fileobj=io.BytesIO(data))  # noqa: SIM115 - it holds only memory
        for count, member in enumerate(archive, 1):
            unpacked = member.offset_data + member.size
            limits.check_size(f"{source.label}, unpacked,", unpacked, limits.ARCHIVE_BYTES)
            if count > limits.FILES:
                raise source.error(f"it has over {limits.FILES:,} files. Split it.")
            is_file = member.isfile() and not member.issparse()
            if inner := _inner_path(member.name, is_file, seen, source):
                # A compressed stream can only be read quickly in its own order.
                content = (archive.extractfile(member) or io.BytesIO()).read()
                yield _Entry(inner, member.size, partial(bytes, content))
        # Only the end of a compressed stream shows that it is whole.
        assert archive.fileobj is not None
        archive.fileobj.read(limits.MIB)
    except (tarfile.TarError, OSError, EOFError, zlib.error):
        raise source.error("it is damaged or incomplete. Save or copy it again.") from None


def _inner_path(name: str, is_file: bool, seen: set[str], archive: Source) -> str | None:
    """A member's path in its archive, which is added to `seen`; None if it is not to be read."""
    inner = PureWindowsPath(name)
    if inner.anchor or ".." in inner.parts:
        raise archive.error(f"{name} points outside the {archive.suffix[1:]}. Pack it again.")
    if not is_file or any(map(is_hidden, inner.parts)):
        return None
    if inner.as_posix() in seen:
        raise archive.error(f"it holds {name} twice. Pack it again.")
    seen.add(inner.as_posix())
    return inner.as_posix()


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
