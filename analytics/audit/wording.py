"""The audit's findings as people read them."""

from pathlib import PurePosixPath

import polars as pl

from ...transforms.wording import counted

#: The findings in order, with each algorithm's label.
QUERY = """
SELECT kind, label AS algorithm, problems, problem, source, evidence, effect
FROM audit_findings JOIN entrants USING (collection, algorithm)
WHERE collection = $name ORDER BY finding
"""
CAVEAT = "A finding says what the numbers show, not why. Most have harmless causes."
HEADINGS = {
    "numbering": "Functions may be numbered differently",
    "last_row": "The last row is far below the one before",
    "shared_runs": "Another algorithm has the same runs",
    "repeated_runs": "Runs are repeated",
    "evaluation_counts": "Evaluation counts are at odds with the errors",
    "below_optimum": "Values lie below the optimum",
    "placeholder": "Numbers look like placeholders",
    "rising_error": "Errors rise",
}


def verdict(findings: pl.DataFrame) -> str:
    if findings.is_empty():
        return "The audit found nothing that looks wrong."
    algorithms = counted(findings["algorithm"].n_unique(), "algorithm")
    return f"The audit has {counted(findings.height, 'finding')} on {algorithms}. {CAVEAT}"


def paragraphs(findings: pl.DataFrame) -> list[list[str]]:
    """For each finding, its heading and its sentences."""
    return [
        [
            f"{row['algorithm']}: {HEADINGS[row['kind']].lower()}, "
            f"on {counted(row['problems'], 'problem')}",
            f"On {row['problem']}" + (f", see {_short(row['source'])}." if row["source"] else "."),
            row["evidence"],
            row["effect"],
        ]
        for row in findings.iter_rows(named=True)
    ]


def _short(source: str) -> str:
    return "/".join(PurePosixPath(source).parts[-2:])
