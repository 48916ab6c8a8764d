"""Updating the report. The drawing libraries are imported only if a page is out of date."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from ...models.errors import WarehouseError
from ...models.units import collection_fingerprints, fingerprint
from ...models.warehouse import Warehouse
from ..captioned import CaptionedTable
from .export import try_export
from .folder import PageFolder, page_folders, replace
from .glossary import Glossary
from .names import slug
from .page import Page
from .templates import fill

Exports = Iterable[tuple[str, list[dict[str, bytes] | str]]]
#: Takes each page's specifications, and yields each page with their `try_export`, in their order.
Exporter = Callable[[Mapping[str, Sequence[str]]], Exports]

LEADERBOARDS = "leaderboards.html"
_TITLES = {"study": "Landscapes", "collection": "Algorithms"}

_SUBJECTS = """
WITH inputs AS (
    SELECT scope AS name, hash(units) AS row_hash FROM units
    UNION ALL SELECT study, hash(units) FROM units, studies WHERE scope = 'requested'
    UNION ALL SELECT study, hash(definition) FROM studies
    UNION ALL SELECT collection, hash(data_checks) FROM data_checks
    UNION ALL SELECT collection, hash(source_files) FROM source_files
    UNION ALL SELECT collection, hash(changes) FROM changes
)
SELECT kind, name, sum(row_hash)::VARCHAR FROM (
    SELECT DISTINCT 'study' AS kind, study AS name FROM instances
    UNION ALL SELECT 'collection', collection FROM collections
) LEFT JOIN inputs USING (name)
GROUP BY kind, name ORDER BY name, kind DESC
"""


@dataclass(frozen=True)
class _Subject:
    """What one page is about, and a hash of everything that it is made from."""

    kind: str
    name: str
    fingerprint: str

    @property
    def title(self) -> str:
        return f"{_TITLES[self.kind]} of {self.name}"


def _export_here(pages: Mapping[str, Sequence[str]]) -> Exports:
    return ((page, list(map(try_export, specs))) for page, specs in pages.items())


def build_report(
    warehouse: Warehouse,
    folder: Path,
    exporter: Exporter = _export_here,
    pages: Sequence[str] | None = None,
) -> list[str]:
    """Build pages, remove those whose subject is gone, and write the index.

    Args:
        warehouse: What to report on.
        folder: Where the report lies. Its entry is `index.html`.
        exporter: What draws the figures; by default this process.
        pages: The folders of the pages to build; by default `stale_pages`.

    Returns:
        The folders of the pages that were built.

    Raises:
        WarehouseError: After all pages are written, if a figure could not be drawn.
    """
    subjects = _subjects(warehouse)
    asked = stale_pages(warehouse, folder) if pages is None else pages
    stale = [key for key in asked if key in subjects]
    _write_index(folder, subjects)
    for page in page_folders(folder):
        if page.path.name not in subjects:
            page.remove()
    if subjects:
        _write_vega(folder)
    if stale:
        _build_pages(warehouse, folder, subjects, stale, exporter)
    return stale


def write_leaderboards(folder: Path, tables: Sequence[CaptionedTable], mark: str) -> None:
    """Write the page of the shipped runs. `mark` says what it was made from."""
    replace(folder / LEADERBOARDS, fill("leaderboards", tables=tables) + _stamp(mark))


def has_leaderboards(folder: Path, mark: str) -> bool:
    path = folder / LEADERBOARDS
    return path.exists() and path.read_bytes().endswith(_stamp(mark))


def _stamp(mark: str) -> bytes:
    return f"\n<!-- {fingerprint(mark, _code_fingerprint())} -->\n".encode()


def stale_pages(
    warehouse: Warehouse, folder: Path, name: str | None = None, rebuild: bool = False
) -> list[str]:
    """List what `build_report` has to write or remove, for one study or collection or for all."""
    subjects = _subjects(warehouse)
    stale = [
        key
        for key, subject in subjects.items()
        if name in (None, subject.name)
        and (rebuild or not PageFolder(folder / key).is_current(subject.fingerprint))
    ]
    gone = [page.path.name for page in page_folders(folder) if page.path.name not in subjects]
    shared = ["index.html", *([_vega_name()] if subjects else [])]
    return stale + gone + [file for file in shared if not (folder / file).exists()]


def remove_pages(folder: Path, name: str) -> None:
    """Remove the pages of a study or collection, so that they are built again."""
    for kind in _TITLES:
        PageFolder(folder / _page_key(kind, name)).remove()


def page_fingerprints(warehouse: Warehouse, name: str | None) -> list[str]:
    """Hash what each page of a study or collection is made from."""
    return [each.fingerprint for each in _subjects(warehouse).values() if name in (None, each.name)]


def _subjects(warehouse: Warehouse) -> dict[str, _Subject]:
    """Return the pages that there should be, by the name of their folder."""
    with warehouse.reading():
        found, results = warehouse.read(_SUBJECTS), collection_fingerprints(warehouse)
    code = _code_fingerprint()
    return {
        _page_key(kind, name): _Subject(kind, name, fingerprint(code, inputs, results.get(name)))
        for kind, name, inputs in found.iter_rows()
    }


def _page_key(kind: str, name: str) -> str:
    return f"{kind}-{slug(name)}"


def _code_fingerprint() -> str:
    """Hash the report's own code, so that a new or edited section reaches the pages."""
    here = Path(__file__).parent
    files = [path for path in here.rglob("*") if path.suffix in (".py", ".jinja", ".css", ".js")]
    files += map(
        here.parent.joinpath,
        ("findings.py", "history.py", "performance/verdict.py", "audit/wording.py"),
    )
    code = b"".join(path.read_bytes() for path in sorted(files))
    return fingerprint(hashlib.sha256(code).hexdigest(), _vega_name())


def _build_pages(
    warehouse: Warehouse,
    folder: Path,
    subjects: Mapping[str, _Subject],
    stale: Sequence[str],
    exporter: Exporter,
) -> None:
    from .draft import Draft

    drafts, failed = {}, []
    for key in stale:
        subject = subjects[key]
        links = {
            other.title: f"../{other_key}/index.html"
            for other_key, other in subjects.items()
            if other.name == subject.name and other_key != key
        }
        page = Page(warehouse, subject.kind, subject.name)
        drafts[key] = Draft(page, subject.title, links, f"../{_vega_name()}")
    for key, exports in exporter({key: [*d.figures.values()] for key, d in drafts.items()}):
        draft = drafts.pop(key)
        files, failures = draft.finish(exports)
        # A page with a missing figure stays stale, so that the next build says so again.
        mark = "incomplete" if failures else subjects[key].fingerprint
        PageFolder(folder / key).store(mark, files, draft.summary)
        _write_index(folder, subjects)
        failed += [f"{key}/{failure}" for failure in failures]
    if failed:
        raise WarehouseError(f"These figures could not be drawn: {'; '.join(failed)}.")


def _write_index(folder: Path, subjects: Mapping[str, _Subject]) -> None:
    pages = [
        {"folder": key, "title": subject.title, **summary}
        for key, subject in subjects.items()
        if (summary := PageFolder(folder / key).record().get("summary"))
    ]
    leaderboards = LEADERBOARDS if (folder / LEADERBOARDS).exists() else None
    values = {"unbuilt": len(subjects) - len(pages), "leaderboards": leaderboards}
    replace(folder / "index.html", fill("index", pages=pages, glossary=Glossary(), **values))


def _vega_name() -> str:
    return f"vega-{version('vl-convert-python')}.js"


def _write_vega(folder: Path) -> None:
    """Store the one copy of Vega that all pages load."""
    if not (path := folder / _vega_name()).exists():
        import vl_convert

        replace(path, vl_convert.javascript_bundle().encode())  # pyright: ignore[reportCallIssue]
