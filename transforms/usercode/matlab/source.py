"""Reads the text of a MATLAB file: its parameters, and the names of the functions that it calls."""

import re
from codecs import BOM_UTF8
from pathlib import Path

from ...errors import InputError

_NAME = r"[A-Za-z]\w*"
# A quote that follows a value is the transpose operator.
_STRING = r"""(?<![\w)\]}.'"])'(?:[^'\n]|'')*'|"(?:[^"\n]|"")*\""""
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|\.\.\..*\n?|[%#].*", re.ASCII)
_HEADER = re.compile(
    rf"\s*function\b\s*(?:(\[[^\]]*\]|{_NAME})\s*=)?\s*({_NAME})[ \t]*(?:\(([^)]*)\))?", re.ASCII
)
_DOTTED_NAME = re.compile(rf"(?<![\w.]){_NAME}(?:\.{_NAME})*", re.ASCII)
_ASSIGNMENT = re.compile(rf"\s*(?:(?:par)?for\b[\s(]*)?(?:({_NAME})|\[([\w\s,~]*)\])\s*=(?!=)(.*)")
_RUNS_TEXT = re.compile(r"\b(eval|evalc|evalin|str2func|inline|run)\b")
_SEEDING = re.compile(r"""\brng\b|\brandn?\s*\(\s*['"](state|seed|twister)""")
_CLOCK = re.compile(r"\b(clock|cputime|now|shuffle)\b")


def read_text(path: Path) -> str:
    """The file with Unix line ends. Names are ASCII, so Latin-1 serves for any encoding."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    return re.sub(r"\r\n?", "\n", data.removeprefix(BOM_UTF8).decode("latin-1"))


def read_code(path: Path) -> str:
    """The file without comments, and with continued lines joined."""
    lines, depth = [], 0
    for line in read_text(path).split("\n"):
        depth += line.strip() in ("%{", "#{")
        if not depth:
            lines.append(line)
        elif line.strip() in ("%}", "#}"):
            depth -= 1
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or " ", "\n".join(lines))


def parameter_names(path: Path) -> list[str]:
    """The parameters of the file's first function as they are written, `~` and `varargin` too."""
    code = read_code(path)
    header = _HEADER.match(code)
    if header is None:
        kind = "a class" if re.match(r"\s*classdef\b", code) else "a script"
        raise InputError(
            f"{path.name} is {kind}. Name a file that begins with a function, such as "
            "`function best = search(N, Max_iter, lb, ub, dim, fobj)`."
        )
    if not re.fullmatch(_NAME, path.stem, re.ASCII):
        raise InputError(f"MATLAB cannot call a file named {path.name}. Rename it {header[2]}.m.")
    names = [name.strip() for name in (header[3] or "").split(",") if name.strip()]
    for name in names:
        if name != "~" and (not re.fullmatch(_NAME, name, re.ASCII) or names.count(name) > 1):
            raise InputError(
                f"The parameters of {path.name} must be distinct names, which `{name}` is not."
            )
    return names


def has_optional_parameters(code: str) -> bool:
    """Whether the first function looks at which arguments it was given."""
    pattern = r"""\bnargin\b|\bexist\s*\(.*['"]var['"]|^\s*arguments\s*$"""
    return re.search(pattern, _functions(code.lstrip())[0], re.MULTILINE) is not None


def seeds_from_clock(code: str) -> bool:
    """Whether the code both seeds a generator and reads the clock."""
    return bool(_SEEDING.search(code) and _CLOCK.search(code))


def called_names(code: str) -> set[str]:
    """The names that may be those of other files, with their dots, as in `package.function`.

    A name too many only adds a file, so a name counts unless it is plainly a variable or a
    function of this file.
    """
    called, local = set(), set()
    for function in _functions(code):
        variables = set()
        if header := _HEADER.match(function):
            local.add(header[2])
            variables.update(re.findall(_NAME, header[3] or ""))
            function = function[header.end() :]
        called |= _names_in_strings(function)
        for statement in re.split(r"[;\n]", re.sub(_STRING, "''", function)):
            assignment = _ASSIGNMENT.match(statement)
            names = _DOTTED_NAME.findall(assignment[3] if assignment else statement)
            called.update(name for name in names if name.partition(".")[0] not in variables)
            if assignment:
                variables.update(re.findall(_NAME, assignment[1] or assignment[2]))
    return called - local


def _functions(code: str) -> list[str]:
    return [each for each in re.split(r"(?m)^(?=[ \t]*function\b)", code) if each]


def _names_in_strings(code: str) -> set[str]:
    """Strings that are one name, as for `feval`, and all names in strings that are run."""
    names = set()
    for line in code.split("\n"):
        for string in re.findall(_STRING, line):
            text = string[1:-1]
            if _RUNS_TEXT.search(line) or _DOTTED_NAME.fullmatch(text):
                names.update(_DOTTED_NAME.findall(text))
    return names
