"""The publications that a comparison cites."""

import re
from functools import cache
from importlib import resources

_ENTRY = re.compile(r"^@\w+\{([^,]+),.*?^\}$", re.M | re.S)


@cache
def entries() -> dict[str, str]:
    """Each entry of `references.bib`, by its key."""
    text = resources.files(str(__package__)).joinpath("references.bib").read_text(encoding="ascii")
    return {found[1]: found[0] for found in _ENTRY.finditer(text)}


def algorithm_key(method: str) -> str:
    return f"alg:{method.removeprefix('minionpy:').lower()}"


class Citations:
    """Keeps the entries that a text cites."""

    def __init__(self) -> None:
        self.keys: dict[str, None] = {}

    def cite(self, key: str) -> str:
        """The LaTeX that follows a name; nothing if there is no such entry."""
        if key not in entries():
            return ""
        self.keys[key] = None
        return rf"~\cite{{{key}}}"

    def bibliography(self) -> str:
        return "\n\n".join(entries()[key] for key in self.keys) + "\n"
