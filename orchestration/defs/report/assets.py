"""The HTML report. It follows every other asset, and builds only the pages that are stale."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache, partial

from pydantic import BaseModel

from ....analytics.performance.leaderboard import leaderboard, leaderboard_tables
from ....analytics.report.build import (
    LEADERBOARDS,
    build_report,
    has_leaderboards,
    page_fingerprints,
    stale_pages,
    write_leaderboards,
)
from ....analytics.report.export import try_export
from ....models import reference
from ....models.units import Key, fingerprint
from ...runtime.asset import Asset, Frames, Work


class ReportConfig(BaseModel):
    """`rebuild` builds every page, even if its inputs are as they were."""

    rebuild: bool = False


class Report(Asset):
    """`report/index.html`, with a page per study and collection and their figures as files."""

    name = "report"
    group = "report"
    keys = ("page",)
    reads_rows = True
    Config = ReportConfig

    def plan(self) -> Work:
        """Pages are files, so each keeps its own fingerprint in its folder."""
        rebuild = ReportConfig(**self.step.config).rebuild
        pages = stale_pages(self.warehouse, self.step.session.home.report, self.scope, rebuild)
        if not has_leaderboards(self.step.session.home.report, _shipped_mark()):
            pages.append(LEADERBOARDS)
        return Work({(page,): "" for page in pages})

    def compute(self, keys: Sequence[Key]) -> Iterator[tuple[Key, Frames]]:
        exporter = partial(self.step.compute, "Figures", try_export)
        pages = [page for (page,) in keys]
        if LEADERBOARDS in pages:
            tables = leaderboard_tables(leaderboard(reference.collections()))
            write_leaderboards(self.step.session.home.report, tables, _shipped_mark())
        build_report(self.warehouse, self.step.session.home.report, exporter, pages)
        yield from ()

    def data_version(self) -> str:
        return fingerprint(page_fingerprints(self.warehouse, self.scope))


@cache
def _shipped_mark() -> str:
    return hashlib.sha256(reference.table_files()["ranks"].read_bytes()).hexdigest()
