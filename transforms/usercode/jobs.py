"""What a caller asks of a child process."""

import os
import sys
from dataclasses import dataclass, field
from enum import Enum, auto

#: Without a time limit, work is ended when it has made no progress for this many seconds.
STALL_SECONDS = 300.0
#: Loading code and its libraries may take this long, however short the limit of a run is.
LOADING_SECONDS = 30.0


class Reach(Enum):
    """What the user's code can change."""

    #: It works in the caller's folder, and what it prints goes to stderr.
    FILES = auto()
    #: It works in the caller's folder, and what it prints is dropped.
    FILES_SILENTLY = auto()
    #: It works in a throwaway copy of that folder, and what it prints is dropped.
    COPY = auto()
    #: It works in an empty throwaway folder, and what it prints is dropped.
    EMPTY_FOLDER = auto()


@dataclass(frozen=True)
class Limits:
    """When a child is killed.

    Attributes:
        timeout: The seconds for each run.
        memory: Gigabytes. By default half of what is free when it starts.
        is_total: Whether the timeout is for all of the work, loading included.
    """

    timeout: float | None = None
    memory: float | None = None
    is_total: bool = False


@dataclass(frozen=True)
class Setting:
    """What a runner is started with. It serves further jobs for as long as this stays the same.

    Attributes:
        token: That of the snapshot which it runs.
    """

    token: str
    reach: Reach = Reach.FILES
    folder: str = field(default_factory=os.getcwd)
    path: list[str] = field(default_factory=lambda: list(sys.path))
    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))


@dataclass(frozen=True)
class Job:
    """A pickled function of no arguments, with where and for how long it may run.

    Attributes:
        seconds_left: What is left of a total time limit.
    """

    work: bytes
    setting: Setting
    limits: Limits
    seconds_left: float | None = None
