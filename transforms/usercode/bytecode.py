"""What a function takes from outside itself, according to its bytecode."""

import dis
import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple

# With these, a function reaches variables that its code does not name.
_LOOKS_UP_BY_TEXT = {"globals", "eval", "exec"}
_GLOBAL_STEPS = {"LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL"}


class Bytecode(NamedTuple):
    """A function's code, with that of the functions inside it.

    Attributes:
        digest: A hash that its file, lines and comments do not change.
        global_names: The global variables that it names.
        imports: The level, the module and the imported names of each `import` in it.
    """

    digest: bytes
    global_names: frozenset[str]
    imports: tuple[tuple[int, str, tuple[str, ...]], ...]


@lru_cache(maxsize=4096)
def bytecode_of(code: CodeType) -> Bytecode:
    steps = [step for each in _nested(code) for step in dis.get_instructions(each)]
    steps = [step for step in steps if step.opname != "EXTENDED_ARG"]
    imports = tuple(
        (steps[k - 2].argval, step.argval, steps[k - 1].argval or ())
        for k, step in enumerate(steps)
        if step.opname == "IMPORT_NAME"
    )
    names = frozenset(step.argval for step in steps if step.opname in _GLOBAL_STEPS)
    parts = [
        (each.co_code, each.co_names, each.co_varnames, list(map(_constant, each.co_consts)))
        for each in _nested(code)
    ]
    return Bytecode(hashlib.sha256(ascii(parts).encode()).digest(), names, imports)


def used_variables(function: FunctionType) -> dict[str, object]:
    """Return the global variables that a function may use."""
    names, variables = bytecode_of(function.__code__).global_names, function.__globals__
    if names & _LOOKS_UP_BY_TEXT:
        names |= _reachable_by_text(function)
    return {name: variables[name] for name in sorted(names & variables.keys())}


def imported_inside(function: FunctionType) -> list[str]:
    """Return the absolute names of all that a function may import when it runs."""
    package, names = function.__globals__.get("__package__") or "", []
    for level, module, members in bytecode_of(function.__code__).imports:
        base = package.rsplit(".", level - 1)[0] if level else ""
        parts = ".".join(filter(None, [base, module])).split(".")
        names += [".".join(parts[: k + 1]) for k in range(len(parts))]
        names += [".".join([*parts, member]) for member in members]
    return names


def _reachable_by_text(function: FunctionType) -> set[str]:
    """A script or notebook also holds results, so only its code and what the text names count."""
    variables = {k: v for k, v in function.__globals__.items() if not k.startswith("__")}
    if function.__globals__.get("__name__") != "__main__":
        return set(variables)
    constants = [each.co_consts for each in _nested(function.__code__)]
    words = set(re.findall(r"\w+", repr([constants, function.__defaults__])))
    return words | {
        name
        for name, value in variables.items()
        if isinstance(value, ModuleType)
        or (isinstance(value, FunctionType | type) and value.__module__ == "__main__")
    }


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _constant(value: object) -> object:
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    return None if isinstance(value, CodeType) else value
