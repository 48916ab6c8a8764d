"""A CSV file with a row for each evaluation, from which a run can be taken up again."""

import csv
import io
import math
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from ..errors import InputError
from ..objective import FloatArray


def is_same_value(a: float, b: float) -> bool:
    """Whether two evaluations agree, apart from the rounding of sums in another order."""
    return math.isclose(a, b, rel_tol=1e-9) or (math.isnan(a) and math.isnan(b))


class EvaluationLog:
    """Reads the rows that a file has. The file is not changed until it is opened.

    It is locked from here until `close`, through a hidden file beside it.

    Attributes:
        earlier: The values that the file held, by the bytes of their points.
    """

    def __init__(self, path: Path, function_name: str, dimension: int) -> None:
        self.path, self._file = path, None
        self._titles = [*(f"x{j + 1}" for j in range(dimension)), f"value of {function_name}"]
        path.parent.mkdir(parents=True, exist_ok=True)
        real = path.resolve()
        self._lock = FileLock(real.with_name(f".{real.name}.lock"), blocking=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(
                f"{path} is in use by another run of solve. Wait for that, or name another log."
            ) from None
        try:
            self._read_rows(function_name, dimension)
        except BaseException:
            self.close()
            raise

    def _read_rows(self, function_name: str, dimension: int) -> None:
        path = self.path
        content = path.read_bytes() if path.exists() else b""
        # What follows the last line break is a row that a kill has cut short.
        self._whole = content.rfind(b"\n") + 1
        rows = list(csv.reader(content[: self._whole].decode("utf-8-sig", "replace").splitlines()))
        if rows[:1] != [self._titles] and not self._header().startswith(content):
            raise InputError(
                f"{path} is not a log of {function_name} in {dimension} dimensions: its first "
                f"line should be {','.join(self._titles)}. Name another file."
            )
        self.earlier = dict(self._read(n, row) for n, row in enumerate(rows[1:], 2) if row)

    def open(self) -> None:
        """Get ready for new rows. Call this before paying for one, since it can fail."""
        if self._file:
            return
        self._file = self.path.open("ab", buffering=0)
        self._file.truncate(self._whole)
        if not self._whole:
            self._file.write(self._header())

    def add(self, point: FloatArray, value: float) -> None:
        """Hand a row to the operating system at once, so that a kill cannot lose it."""
        assert self._file is not None
        self._file.write(f"{','.join(map(repr, point.tolist()))},{value!r}\n".encode())

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._lock.release()

    def _header(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerow(self._titles)
        return text.getvalue().encode()

    def _read(self, line: int, row: list[str]) -> tuple[bytes, float]:
        try:
            numbers = np.array(row, np.float64).reshape(len(self._titles))
        except ValueError:
            raise InputError(
                f"{self.path}, line {line}: a row must be {len(self._titles)} numbers."
            ) from None
        return numbers[:-1].tobytes(), float(numbers[-1])
