"""Two named pipes to the interpreter.

MATLAB cannot read doubles from its standard input, and the optimiser prints to its standard output.
Both MATLAB and Octave open a named pipe like a file, and no port is opened.
"""

import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    import _winapi
    import msvcrt

    class Pipe:
        """One direction. The interpreter opens `name`, and Python uses `descriptor`."""

        def __init__(self, path: Path, reading: bool) -> None:
            self.name = rf"\\.\pipe\cecatlas-{secrets.token_hex(16)}-{path.name}"
            self._reading = reading
            mode = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
            local_only, size = 8, 2**16  # PIPE_REJECT_REMOTE_CLIENTS
            self._handle = _winapi.CreateNamedPipe(self.name, mode, local_only, 1, size, size, 0, 0)
            self.descriptor = msvcrt.open_osfhandle(self._handle, 0)

        def connect(self) -> None:
            """Wait until the interpreter has opened the pipe, or `release` is called."""
            with suppress(OSError):  # It has been opened already.
                _winapi.ConnectNamedPipe(self._handle, False)

        def release(self) -> None:
            """Let nothing wait for an interpreter that has ended."""
            with suppress(OSError):
                os.close(os.open(self.name, os.O_WRONLY if self._reading else os.O_RDONLY))

else:

    class Pipe:
        """One direction. The interpreter opens `name`, and Python uses `descriptor`."""

        def __init__(self, path: Path, reading: bool) -> None:
            self.name = str(path)
            os.mkfifo(path, 0o600)
            reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            writer = os.open(path, os.O_WRONLY)
            os.set_blocking(reader, True)
            # Holding the far end too keeps the pipe open while the interpreter starts.
            self.descriptor, self._far_end = (reader, writer) if reading else (writer, reader)

        def connect(self) -> None:
            """Nothing needs waiting for, since both ends are open."""

        def release(self) -> None:
            """Let nothing wait for an interpreter that has ended."""
            os.close(self._far_end)
