"""Keeping what a user's code prints out of a command's results."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Send all that is printed in the block to stderr, also by C code and by child processes.

    The working folder is restored too, so that the command's files go where they were asked for.
    """
    sys.stdout.flush()
    stdout, folder = os.dup(1), Path.cwd()
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(stdout, 1)
        os.close(stdout)
        os.chdir(folder)
