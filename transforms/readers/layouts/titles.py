"""What a column's title, or the labels in its cells, say that it holds."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ..labels import is_total_label, parse_label
from ..vocabulary import KEYS, MEASURES, STATISTIC_WORDS

#: Roles that tell rows apart.
KEY_ROLES = {*KEYS} - {"budget", "fe_term", "runs"}
#: What `--column` accepts.
ROLES = [*KEYS, *MEASURES, *STATISTIC_WORDS, "ignore"]
STACK = " / "
_FUNCTION_VALUE = re.compile(
    r"f[\W_]*(x|best|min|val|value|final)\W*|(best|min|final)[\W_]*f", re.I
)
_FUNCTION = re.compile(r"f(?:[\W_]*(?:id|no|num))?\W*|no\W*", re.I)
_NO_RESULT = re.compile(r"p(?:[\W_]*values?)?|h|np|f\W*x?\*\W*", re.I)
_SPELLINGS = {
    r"(?<![a-z])p[\W_]?values?": "pvalue",
    r"(?<![a-z])s\.\s?d\.?|\bst\.? dev\.?": "sd",
    r"problem[\W_]*size": "dim",
    r"\(x\)$": "",
}
_DESCRIBED = re.compile(r"count|n|q[13]|(25|50|75)\s?%", re.I)
_STATISTIC_OF_F = re.compile(r"^f[\W_]+(?=[a-z]+$)|(?<=[a-z])[\W_]+f$", re.I)


@lru_cache(maxsize=8192)
def title_role(title: str) -> str | None:
    """A role of `KEYS`, `numbers` for errors, values and statistics, `other`, or None."""
    if STACK in title:
        return "other" if title_role(title.rpartition(STACK)[2]) == "other" else None
    if _FUNCTION.fullmatch(title):
        return "function"
    if re.fullmatch(r"(random|rng)[\W_]*(seed|state)", title, re.I):
        return "seed"
    if _NO_RESULT.fullmatch(title):
        return "other"
    label = parse_label(plain_title(title))
    keys = set(label.values("key"))
    if others := label.values("other"):
        begins_a_name = others == ["maybe"] and label.tokens[-1].kind == "name"
        return None if begins_a_name else "other"
    if label.name or not all(token.is_word for token in label.tokens):
        return None
    if keys & {"evaluations", "checkpoint"} and label.statistic:
        return "budget" if label.statistic == "worst" and "evaluations" in keys else "other"
    if "evaluations" in keys:
        return "evaluations"
    if label.measure or label.statistic:
        return "other" if keys & {"run", "seed"} and not label.measure else "numbers"
    if keys & {"runs"} or len(keys) == 1:
        return "runs" if "runs" in keys else keys.pop()
    return next((key for key in ("instance", "seed", "dimension", "function") if key in keys), None)


@lru_cache(maxsize=8192)
def plain_title(title: str) -> str:
    """A title in the vocabulary's words: `f(x)`, `mean f` and `S.D.` are spelled out."""
    if _FUNCTION_VALUE.fullmatch(title):
        return "fbest"
    return _STATISTIC_OF_F.sub(" value ", respelled(title))


@lru_cache(maxsize=8192)
def respelled(title: str) -> str:
    for spelling, word in _SPELLINGS.items():
        title = re.sub(spelling, word, title, flags=re.I)
    return title


def stacked(one: str, other: str) -> str:
    """One title for two that stand above each other. A name comes first, set off by `STACK`."""
    names = [title for title in (one, other) if title and title_role(title) != "numbers"]
    if len(names) == 1 and one and other:
        return f"{names[0]}{STACK}{other if names[0] == one else one}"
    return f"{one} {other}".strip()


def cells_role(cells: Sequence[str]) -> str | None:
    """What a column of labels such as `F3`, `Run 2` or `Mean` holds; None if they are a series."""
    ignored = {"", *beside_statistics(cells)}
    distinct = [cell for cell in dict.fromkeys(cells) if cell not in ignored]
    labels = [parse_label(cell) for cell in distinct]
    proper = [label for label in labels if not is_total_label(label.text) and not label.statistic]
    if sum(is_statistic_label(cell) for cell in distinct) * 2 > len(distinct):
        return "statistic"
    if proper and all(label.function is not None for label in proper):
        return "function"
    for kind in ("evaluations", "checkpoint", "run", "dimension"):
        if 2 * sum(bool(label.values(kind)) for label in proper) > len(proper):
            return kind
    return "algorithm" if proper and not is_series([label.text for label in proper]) else None


def statistic_of(cell: str) -> str | None:
    """The statistic that is all that a label names."""
    return parse_label(plain_title(cell)).statistic if title_role(cell) == "numbers" else None


def is_statistic_label(cell: str) -> bool:
    return statistic_of(cell) is not None


def beside_statistics(cells: Sequence[str]) -> set[str]:
    """Labels such as `Rank` or `25%`, in a column that also has a mean."""
    labels = {cell for cell in set(cells) if not cell.isdecimal()}
    if "mean" not in map(statistic_of, labels):
        return set()
    return {cell for cell in labels if _DESCRIBED.fullmatch(cell) or title_role(cell) == "other"}


def is_series(labels: Sequence[str]) -> bool:
    """Whether most labels differ in a number alone, as `V1`, `V2`, ... and `1%`, `2%`, ... do."""
    templates = Counter(re.sub(r"\d[\d.]*(e[-+]?\d+)?", "0", label.casefold()) for label in labels)
    template, count = templates.most_common(1)[0]
    return "0" in template and count > 1 and count >= len(labels) - 2 and 2 * count > len(labels)
