"""The verdict with which a collection's page opens."""

from ..performance.verdict import verdict_cautions, verdict_lines
from .page import Page

_TABLES = ("scores", "ranks", "signed_rank_tests")
_NOTES = "FROM analysis_notes WHERE collection = $name ORDER BY asset, note"


def verdict_of(page: Page) -> tuple[list[str], list[str]]:
    """Return who leads, and the cautions that go with it. A study of landscapes has neither."""
    if page.kind != "collection" or page.entrants.is_empty():
        return [], []
    tables = {name: page.read(f"FROM {name} WHERE collection = $name") for name in _TABLES}
    tables["analysis_notes"] = page.read(_NOTES)
    labels = dict(page.entrants.select("algorithm", "label").rows())
    return verdict_lines(tables, labels), verdict_cautions(tables["analysis_notes"], labels)
