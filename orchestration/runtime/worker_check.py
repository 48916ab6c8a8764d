"""What a cluster's worker runs around each task, to show that it has the coordinator's code.

This file is sent as text and imports nothing of cecatlas. It therefore runs on a worker with any
cecatlas or none, and with another Python, which pickled code could crash.
"""

import hashlib
import importlib.util
import pickle
import sys
from pathlib import Path
from typing import Any

import psutil
from distributed import get_worker

_CODE_FOLDERS = ("analytics", "models", "orchestration", "transforms")
#: Beside the modules of `transforms` lie the constants of problems, optimisers and encoders.
_DATA_SUFFIXES = (".json", ".npz", ".toml")


def python_version() -> str:
    """Return Python's major and minor version."""
    return f"{sys.version_info[0]}.{sys.version_info[1]}"


def hash_files() -> dict[str, str]:
    """Hash each file of cecatlas that a task can use, by its path in the package.

    The result is empty if cecatlas is not installed. Nothing is imported.
    """
    spec = importlib.util.find_spec("cecatlas")
    if spec is None or spec.origin is None:
        return {}
    root = Path(spec.origin).parent
    files = [Path(spec.origin)]
    files += [file for folder in _CODE_FOLDERS for file in (root / folder).rglob("*.py")]
    files += [file for file in (root / "transforms").rglob("*") if file.suffix in _DATA_SUFFIXES]
    names = [file.relative_to(root).as_posix() for file in files]
    # Editors leave hidden files, and Git on Windows changes the ends of lines.
    return {
        name: hashlib.sha256((root / name).read_bytes().replace(b"\r\n", b"\n")).hexdigest()
        for name in names
        if "/." not in name and "/__pycache__/" not in name
    }


def fingerprint(files: dict[str, str]) -> str:
    """Combine Python's version and the hashes of the files."""
    return hashlib.sha256(repr((python_version(), sorted(files.items()))).encode()).hexdigest()


def run_checked(expected: str, call: bytes) -> tuple[dict[str, Any] | None, Any]:
    """Make a pickled call if this worker has the expected fingerprint.

    The files are read before a worker's first task, and after a task that imported more of them.

    Returns:
        None and the call's result, or what the worker has in place of the expected code and None.
    """
    state = vars(get_worker())
    if state.get("cecatlas_fingerprint") != expected:
        if mismatch := _mismatch(expected, _replaced_since_start()):
            return mismatch, None
        state["cecatlas_fingerprint"] = expected
    result = pickle.loads(call)()
    if (imported := _imported()) != state.get("cecatlas_modules"):
        if mismatch := _mismatch(expected, []):
            state.pop("cecatlas_fingerprint", None)
            return mismatch, None
        state["cecatlas_modules"] = imported
    return None, result


def _mismatch(expected: str, replaced: list[str]) -> dict[str, Any] | None:
    files = hash_files()
    if fingerprint(files) == expected and not replaced:
        return None
    worker = get_worker()
    named = worker.address if worker.name == worker.address else f"{worker.name} ({worker.address})"
    return {"worker": named, "python": python_version(), "files": files, "replaced": replaced}


def _replaced_since_start() -> list[str]:
    """Name the imported modules whose files are newer than this process, as after an upgrade."""
    # Linux gives the time of its boot in whole seconds, so the start can seem a second early.
    started = psutil.Process().create_time() + 1
    files = {name: getattr(sys.modules.get(name), "__file__", None) for name in _imported()}
    return sorted(
        name
        for name, file in files.items()
        if file and (not Path(file).exists() or Path(file).stat().st_mtime > started)
    )


def _imported() -> set[str]:
    """Name the modules of cecatlas that this process has imported."""
    return {name for name in list(sys.modules) if name.startswith("cecatlas.")}
