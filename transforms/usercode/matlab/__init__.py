"""A MATLAB function as a Python function, whose parameters the adapters match by name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError
from .arguments import argument_list, read_signature
from .batches import BatchLayout
from .interpreter import Interpreter
from .run import MatlabRun
from .source import read_code, read_text, seeds_from_clock
from .tree import matlab_files, path_folders

__all__ = ["matlab_files", "matlab_optimizer"]


def matlab_optimizer(path: Path) -> Callable[..., None]:
    """A function that takes the parameters of a .m file by keyword, and runs the file.

    The first call starts MATLAB or Octave, which later calls reuse. Each call is seeded from
    NumPy's global generator, and works in the current folder. What the file prints is dropped.
    Its attribute `matlab_layouts` is the set of the layouts that its batches have shown.
    """
    path = path.absolute()
    signature = read_signature(path)
    files = matlab_files(path)
    keeps_seed = any(seeds_from_clock(read_code(file)) for file in files if file.suffix == ".m")
    layout = BatchLayout(path.name, read_text(path))
    idle: list[Interpreter] = []

    def search(**given: Any) -> None:
        bound = signature.bind(**given)
        bound.apply_defaults()
        f = next((value for value in given.values() if hasattr(value, "evaluations")), None)
        if f is None:
            raise InputError(f"{path.name} has no parameter for the function to minimise.")
        arguments = argument_list(bound.arguments, f)
        _refuse_hidden(files)
        seed = int(np.random.randint(2**32, dtype=np.int64))  # noqa: NPY002
        interpreter = idle.pop() if idle else None
        if interpreter is None or not interpreter.is_usable:
            interpreter = Interpreter(path_folders(files), keeps_seed)
        run = MatlabRun(interpreter, files, layout, f)
        try:
            interpreter.start(path.stem, seed, arguments)
            run.serve()
        finally:
            if run.finished:
                idle.append(interpreter)
            else:
                interpreter.close()

    search.__name__ = search.__qualname__ = path.stem
    vars(search).update(__signature__=signature, matlab_layouts=layout.in_earlier_runs)
    return search


def _refuse_hidden(files: list[Path]) -> None:
    """MATLAB looks in the working folder before the path, and would run another file in silence."""
    folders = path_folders(files)
    for file in files:
        other = Path.cwd() / file.name
        if file.parent in folders and other.is_file() and other.read_bytes() != file.read_bytes():
            raise InputError(
                f"{other} would be run in place of {file}, because MATLAB looks in the working "
                "folder first. Work in another folder."
            )
