"""What looks wrong in a collection's results."""

from ...audit.wording import CAVEAT, HEADINGS, QUERY, verdict
from ..page import Page
from ..parts import ReportTable, Section

KIND, ORDER = "collection", 78


def section(page: Page) -> Section:
    findings = page.query(QUERY)
    kinds = findings.frame["kind"].unique(maintain_order=True)
    meanings = " ".join(f"`{kind}`: {HEADINGS[kind].lower()}." for kind in kinds)
    table = ReportTable("audit_findings", "What looks wrong", f"{CAVEAT} {meanings}", findings)
    said = verdict(findings.frame)
    return Section("Audit", [said], [table]) if len(findings) else Section("Audit", notes=[said])
