"""A page, from the warehouse to the bytes of its files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl
import polars.selectors as cs

from ..captioned import RECONSTRUCTION_NOTE
from ..tables import render
from . import specs
from .explorer import explorer_of
from .facts import facts_of
from .glossary import Glossary
from .names import slug
from .page import Page
from .parts import Figure, ReportTable, Section
from .reasons import without_data
from .sections import sections_of
from .templates import fill
from .verdict import verdict_of

#: A longer table is cut short on the page. Its CSV file is whole.
_TABLE_ROWS = 500
_INDEX_FINDINGS = 4


@dataclass
class View:
    """A figure or a table on its page.

    Attributes:
        json: A figure's specification and rows.
        cells: A table's cells, as text and as the value to sort by.
        absent: Why it is not shown.
    """

    item: Figure | ReportTable
    stem: str
    footnote: str | None = None
    json: str | None = None
    cells: list[list[tuple[str, Any]]] = field(default_factory=list)
    absent: str | None = None


class Draft:
    """A page whose sections are run, and whose figures are still to be drawn.

    Args:
        page: The page.
        title: Its heading.
        links: The addresses of related pages, by title.
        script: The address of Vega.

    Attributes:
        figures: Each figure's Vega-Lite specification, by the stem of its files.
    """

    def __init__(self, page: Page, title: str, links: Mapping[str, str], script: str) -> None:
        with page.warehouse.reading():
            self.sections = {n: s for n, s in sections_of(page).items() if _has_content(s)}
            self.verdict, self.cautions = verdict_of(page)
            self.facts, self.explorer = facts_of(page), explorer_of(page)
            self.description = page.study.get("description", "")
            self.labels = page.entrants["label"].to_list() if page.kind == "collection" else []
            self.layout = {"title": title, "links": links, "script": script}
            self.problem_sets = page.problem_sets
        self.files = dict(self.explorer.files) if self.explorer else {}
        self.figures: dict[str, str] = {}
        self.views = {
            name: [self._view(i) for i in section.items if isinstance(i, Figure) or len(i.rows)]
            for name, section in self.sections.items()
        }

    def finish(
        self, exports: Sequence[dict[str, bytes] | str]
    ) -> tuple[dict[str, bytes], list[str]]:
        """Return the page's files, and a line for each figure that could not be drawn.

        Args:
            exports: For each of `figures`, its files or else why it has none.
        """
        files, failures = dict(self.files), []
        by_stem = {view.stem: view for views in self.views.values() for view in views}
        for stem, drawn in zip(self.figures, exports, strict=True):
            view = by_stem[stem]
            if not isinstance(drawn, str):
                files |= {f"{stem}.{suffix}": content for suffix, content in drawn.items()}
            elif _has_undefined_column(view.item.rows.frame):
                view.absent = f"is left out: {without_data(stem)}"
            else:
                view.absent = f"could not be drawn: {drawn}"
                failures.append(f"{stem} ({drawn})")
        said = [text for s in self.sections.values() for text in (*s.findings, *s.notes)]
        files["index.html"] = fill(
            "page",
            **self.layout,
            page=self,
            glossary=Glossary(),
            leaders=specs.LEADERS,
            footnote=_footnote([*self.verdict, *self.cautions, *said]),
            state=specs.for_script({"labels": self.labels, "leaders": specs.LEADERS}),
        )
        return files, failures

    @property
    def summary(self) -> dict[str, Any]:
        """What the index says about the page."""
        firsts = [section.findings[0] for section in self.sections.values() if section.findings]
        findings = self.verdict or firsts[:_INDEX_FINDINGS]
        return {
            "description": self.description,
            "facts": self.facts,
            "findings": findings,
            "cautions": self.cautions,
            "footnote": _footnote([*findings, *self.cautions]),
        }

    def _view(self, item: Figure | ReportTable) -> View:
        view = View(item, slug(item.name))
        if not len(item.rows):
            view.absent = f"is left out: {without_data(view.stem)}"
            return view
        spec = specs.specification(item) if isinstance(item, Figure) else {}
        # A chart's axes may name more algorithms than its rows do.
        view.footnote = _footnote([str(spec), *_texts(item.rows.frame)])
        self.files[f"{view.stem}.csv"] = render(item.rows.frame, "csv").encode()
        if isinstance(item, ReportTable):
            view.cells = _cells(item)
            return view
        spec = specs.with_footnote(spec, view.footnote)
        rows = specs.drawn_rows(item, spec)
        self.figures[view.stem] = specs.for_export(*specs.of_leaders(spec, rows, self.labels))
        view.json = specs.for_page(spec, specs.embedded(rows, self.labels))
        return view


def _has_content(section: Section) -> bool:
    has_items = any(isinstance(item, Figure) or len(item.rows) for item in section.items)
    return bool(section.findings or section.notes or has_items)


def _has_undefined_column(frame: pl.DataFrame) -> bool:
    return any(
        column.null_count() == frame.height for column in specs.finite(frame).select(cs.float())
    )


def _texts(frame: pl.DataFrame) -> list[str]:
    columns = frame.select(cs.string())
    return [text for column in columns for text in column.drop_nulls().unique()]


def _footnote(texts: Iterable[str]) -> str | None:
    return RECONSTRUCTION_NOTE if any("†" in text for text in texts) else None


def _cells(table: ReportTable) -> list[list[tuple[str, Any]]]:
    def text(column: str, value: Any) -> str:
        if value is None:
            return ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list):
            return ", ".join(text(column, item) for item in value)
        usual = {float: ".4g", int: ","}.get(type(value), "")
        return format(value, table.formats.get(column, usual))

    rows = table.rows.frame.head(_TABLE_ROWS).iter_rows(named=True)
    return [[(text(column, value), value) for column, value in row.items()] for row in rows]
