"""Finding the user's own line among those that were running."""

import inspect
import re
import traceback
from collections.abc import Iterable
from types import FrameType

from .scratch import with_original_paths
from .sources import is_users_file

_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d+) in')
_ESCAPE = re.compile(r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4})|U([0-9a-f]{8}))")


def users_line(error: BaseException) -> str:
    """Write `, in FILE at line N` for the last line of the user's that an error passed."""
    if isinstance(error, SyntaxError) and error.filename and is_users_file(error.filename):
        return _first_own_line([(error.filename, error.lineno or 1)])
    frames = reversed(list(traceback.walk_tb(error.__traceback__)))
    return vars(error).get("line_in_child") or _first_own_line(_places(frames))


def keep_line(error: BaseException) -> None:
    """Let `users_line` answer in another process, where the error has no traceback."""
    vars(error)["line_in_child"] = users_line(error)


def calling_line() -> str:
    """Write the same for the line of the user's that is now running."""
    return _first_own_line(_places(traceback.walk_stack(inspect.currentframe())))


def dumped_line(dump: str) -> str:
    """Write the same for a traceback of `faulthandler`, which escapes all but ASCII."""
    text = _ESCAPE.sub(lambda found: chr(int(found[found.lastindex or 0], 16)), dump)
    return _first_own_line((file, int(line)) for file, line in _DUMPED_FRAME.findall(text))


def _places(frames: Iterable[tuple[FrameType, int]]) -> Iterable[tuple[str, int]]:
    return ((frame.f_code.co_filename, line) for frame, line in frames)


def _first_own_line(places: Iterable[tuple[str, int]]) -> str:
    own = (place for place in places if is_users_file(place[0]))
    return next((f", in {with_original_paths(file)} at line {line}" for file, line in own), "")
