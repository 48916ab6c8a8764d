"""Add `signatures.json` to a release's folder. Run it with that release's Python.

`interface.json` names each parameter. This file adds what a caller also relies on: which of them
may be given by position, which by name, and which must be given at all.
"""

import inspect
import json
import pkgutil
import sys
from pathlib import Path


def describe(function):
    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return {
        "positional": [p.name for p in named if p.kind != p.KEYWORD_ONLY],
        "by_name": [p.name for p in named if p.kind != p.POSITIONAL_ONLY],
        "more_keywords": any(p.kind == p.VAR_KEYWORD for p in parameters),
        "required": [p.name for p in named if p.default is p.empty],
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    names = json.loads((folder / "interface.json").read_text())["python"]
    lines = [
        f" {json.dumps(name)}: {json.dumps(describe(value))}"
        for name, value in zip(names, map(pkgutil.resolve_name, names), strict=True)
        if names[name] or inspect.isfunction(value)
    ]
    (folder / "signatures.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
