"""`dev`: Dagster's UI for a home."""

import os
import subprocess
import sys

from ..home import Home
from ..runtime.dagster_home import prepare_dagster_home


def serve(home: Home, port: int, replace_process: bool) -> subprocess.Popen[bytes]:
    """Start the server, which listens on this machine only."""
    home.open()
    prepare_dagster_home(home)
    command = [sys.executable, "-m", "dagster", "dev", "-m", "cecatlas.orchestration.definitions"]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    environment = os.environ | {"CECATLAS_HOME": str(home.root), "DAGSTER_HOME": str(home.dagster)}
    if replace_process:
        os.execve(sys.executable, command, environment)
    return subprocess.Popen(command, env=environment)
