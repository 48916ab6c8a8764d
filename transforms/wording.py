"""Small pieces of English for messages, findings and captions."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """Write `1 problem`, `4,092 problems` or `2 summaries`."""
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def span(least: int, most: int) -> str:
    """Write `51` or `25 to 51`."""
    return f"{least:,}" if least == most else f"{least:,} to {most:,}"


def listing(names: Iterable[str], most: int = 5) -> str:
    """Write `a, b and c`, or `a, b and 7 more`."""
    names = list(names)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def tally(what: str, reused: int, made: int) -> str:
    """Write `Runs: 24 reused, 0 made.`"""
    return f"{what}: {reused:,} reused, {made:,} made."


def size_text(size: int) -> str:
    """Write a number of bytes as `12 kB` or `3.4 MB`."""
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{max(1, round(size / 1e3))} kB"
