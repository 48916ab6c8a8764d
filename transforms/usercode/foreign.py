"""The snapshots of optimisers in other languages."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from .matlab import matlab_files, matlab_optimizer
from .names import is_program, program_words, short_name
from .program import program_files, program_optimizer
from .snapshots import Loaded, Locate, Snapshot, read_files


@dataclass(frozen=True, kw_only=True, eq=False)
class ForeignFiles(Snapshot):
    """A MATLAB function with its helper files, or a program with the files that it is given."""

    reference: str
    can_keep_state: ClassVar[bool] = False

    @classmethod
    def read(cls, reference: str) -> Self:
        is_matlab = not is_program(reference)
        paths = (
            matlab_files(Path(reference)) if is_matlab else program_files(program_words(reference))
        )
        files, digest = read_files(paths), hashlib.sha256(short_name(reference).encode())
        for contents in files.values():
            digest.update(hashlib.sha256(contents).digest())
        return cls(files=files, digest=digest.hexdigest(), reference=reference)

    def is_current(self) -> bool:
        return self.read(self.reference).files == self.files

    def _fill(self, loaded: Loaded, locate: Locate) -> None:
        if not is_program(self.reference):
            loaded.content = matlab_optimizer(locate(Path(self.reference)))
            return
        words = program_words(self.reference)
        located = [str(locate(Path(word))) if Path(word) in self.files else word for word in words]
        loaded.content = program_optimizer(located)
