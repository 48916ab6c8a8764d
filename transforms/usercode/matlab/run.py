"""One run of a MATLAB function: its requests are answered until it ends."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError
from ..foreign_process import GRACE_SECONDS
from .batches import BatchLayout
from .interpreter import (
    FINISHED,
    NOT_REAL,
    ONE_VALUE,
    PAIR,
    RUN_ENDED,
    WHERE,
    Interpreter,
    InterpreterEnded,
)

_MISSING_FUNCTION = (
    ". If that is a function of yours, put its file in or below the folder of {}. If it is one of "
    "the Statistics Toolbox, install Octave's package, as with `apt install octave-statistics` or "
    "`pkg install -forge statistics`."
)


class MatlabRun:
    """Serves a function that has been started.

    Attributes:
        finished: Whether the function has ended, so that the interpreter can make another run.
    """

    def __init__(
        self, interpreter: Interpreter, files: list[Path], layout: BatchLayout, f: Any
    ) -> None:
        self.finished = False
        self._interpreter = interpreter
        self._path = files[0]
        self._files = {file.resolve(): file for file in files}
        self._layout = layout
        self._f = f
        self._layouts_seen: set[str] = set()

    def serve(self) -> None:
        """Return when the function does. What `f` raises ends the function and is passed on."""
        try:
            report = self._answer_requests()
        except InterpreterEnded:
            raise InputError(
                f"{self._interpreter.name} was running {self._path.name} when it "
                f"{self._interpreter.last_words()}"
            ) from None
        self.finished = True
        # What follows the last evaluation is often a plot or a table that only MATLAB can make.
        if report and self._f.evaluations < self._f.budget:
            raise InputError(self._described_error(report))
        self._layout.remember(self._layouts_seen)

    def _answer_requests(self) -> str:
        receive, send = self._interpreter.receive, self._interpreter.send
        dimension = self._f.dimension
        while True:
            rows, columns = PAIR.unpack(receive(PAIR.size))
            if rows == FINISHED:
                return self._interpreter.receive_text(columns)
            if rows == NOT_REAL:
                given = self._interpreter.receive_text(columns)
                raise self._refusal(
                    f"{self._path.name} must call the function with real numbers. It gave {given}"
                )
            numbers = np.frombuffer(receive(8 * int(rows * columns)))
            if len(numbers) == dimension and (rows == 1 or columns == 1):
                send(PAIR.pack(ONE_VALUE, self._evaluate(numbers)))
            else:
                send(self._batch_reply(numbers.reshape((int(rows), int(columns)), order="F")))

    def _batch_reply(self, matrix: Any) -> bytes:
        """Points in rows get a column of values, and points in columns get a row."""
        try:
            layout = self._layout.of(matrix, self._f.dimension, self._layouts_seen)
        except InputError as error:
            raise self._refusal(str(error)) from None
        points = matrix if layout == "rows" else matrix.T
        values = self._evaluate(points) if points.size else np.empty(0)
        shape = (len(values), 1) if layout == "rows" else (1, len(values))
        return PAIR.pack(*shape) + values.tobytes()

    def _evaluate(self, points: Any) -> Any:
        try:
            return self._f(points)
        except BaseException:
            self._layout.remember(self._layouts_seen)
            self._unwind()
            raise

    def _unwind(self) -> None:
        """Raise an error in the function. If it catches that and goes on, it is not `finished`."""
        timer = threading.Timer(GRACE_SECONDS, self._interpreter.kill)
        timer.start()
        try:
            with suppress(InterpreterEnded):
                self._interpreter.send(PAIR.pack(RUN_ENDED, 0))
                kind, size = PAIR.unpack(self._interpreter.receive(PAIR.size))
                if kind == FINISHED:
                    self._interpreter.receive_text(size)
                    self.finished = True
        finally:
            timer.cancel()
            timer.join()

    def _refusal(self, sentence: str) -> InputError:
        """An error about a call of the objective, which no `catch` in the function can hide."""
        self._interpreter.send(PAIR.pack(WHERE, 0))
        _, size = PAIR.unpack(self._interpreter.receive(PAIR.size))
        places = self._interpreter.receive_text(size).split("\0")
        return InputError(f"{sentence}{self._users_line(places)}.")

    def _described_error(self, report: str) -> str:
        identifier, message, *places = report.split("\0")
        message = message.strip()
        if identifier == "Octave:undefined-function":
            message = message.partition("\n")[0] + _MISSING_FUNCTION.format(self._path.name)
        elif "\n" not in message and not message.endswith((".", "!", "?")):
            message += "."
        place = self._users_line(places)
        return f"{self._path.name} failed in {self._interpreter.name}{place}: {message}"

    def _users_line(self, places: list[str]) -> str:
        """Name the innermost call that is in one of the user's files."""
        for place in filter(None, places):
            line, _, name = place.partition(" ")
            if int(line) > 0 and (file := self._files.get(Path(name).resolve())):
                return f" at line {line} of {file}"
        return ""
