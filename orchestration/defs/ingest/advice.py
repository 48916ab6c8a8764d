"""Rewording the readers' advice for the inbox, where options are the keys of a manifest."""

import json
import re

from ....transforms.readers.options import MANIFEST, Options

_FLAGS = "|".join(name.replace("_", "-") for name in Options.model_fields)
_CHOICES = "columns|rows|errors|values|point|comma|finals|wide|function-first|dimension-first"
# A value is quoted, a pair, a number, a placeholder in capitals or one of the choices.
_VALUE = rf'"[^"]*"|[^\s=]+=[^\s,;)]*[^\s,;).]|\d+\b|[A-Z]+\b|(?:{_CHOICES})\b'
_OPTION = re.compile(rf"(?<![\w-])--({_FLAGS})\b(?: ({_VALUE}))?")
_ELSEWHERE = {
    r"--suite a name of your own": "its folder in the inbox a name of your own",
    r"Give --suite (\S+)\.": r"Move it to inbox/\1/.",
    r"Give another --suite": "Move it to another suite's folder",
    r"--suite would": "that suite's folder would",
    r"--suite": "the name of its folder in the inbox",
    r"--only FILE --collection NAME": "`cecatlas ingest`, with a collection of its own,",
    r"Name another with --collection": "Ingest these files with `cecatlas ingest`, into another",
}


def for_the_inbox(message: str, folder: str) -> str:
    """Turn each `--option VALUE` into a manifest's key, and say where the manifest goes."""
    for flag, wording in _ELSEWHERE.items():
        message = re.sub(flag, wording, message)
    message, options = _OPTION.subn(_as_key, message)
    if not options:
        return message
    return (
        f"{message} Such keys go in a file {MANIFEST}. Put that and this drop's files in a folder "
        f"or zip of their own: directly in inbox/{folder}/ it would change every other drop too."
    )


def _as_key(option: re.Match[str]) -> str:
    key, value = option[1].replace("-", "_"), option[2]
    if value is None:
        return f"`{key}`"
    text = json.dumps(value.strip('"'), ensure_ascii=False)
    return f"`{key} = {value if value.isdigit() or value == 'N' else text}`"
