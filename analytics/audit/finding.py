"""One thing that looks wrong in one algorithm's results."""

from dataclasses import dataclass

import polars as pl

from ..performance.results import Results


@dataclass(frozen=True)
class Finding:
    """It states what was seen, and never why.

    Attributes:
        problems: Where it was seen, the clearest case first.
        evidence: A sentence with the numbers.
        otherwise: How else the results could be read, as the start of a sentence.
        altered: The collection as it would then be. Without it, the problems are left out.
    """

    kind: str
    algorithm: str
    problems: list[str]
    evidence: str
    otherwise: str = "Without these problems"
    altered: Results | None = None


def by_algorithm(cases: pl.DataFrame) -> list[tuple[str, list[str], pl.DataFrame]]:
    """Each algorithm with its problems and its rows, in the rows' order."""
    return [
        (str(algorithm), own["problem"].unique(maintain_order=True).to_list(), own)
        for (algorithm,), own in cases.group_by("algorithm", maintain_order=True)
    ]
