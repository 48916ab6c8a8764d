"""What the options, the sheet's name and the path say of a table, as far as its layout needs."""

from dataclasses import dataclass
from functools import cached_property

from ..conventions import Conventions
from ..files.sources import Source
from ..labels import Label, is_acronym, parse_label
from ..resolve.names import names_a_function


@dataclass(frozen=True)
class Surroundings:
    """One sheet of one file.

    Attributes:
        sheet: The sheet's name; empty for a text file.
        position: The sheet's function, if the workbook has one sheet for each.
    """

    source: Source
    suite: Conventions
    sheet: str = ""
    position: int | None = None

    @cached_property
    def labels(self) -> list[Label]:
        """The sheet's name and the file's."""
        return [parse_label(self.sheet), parse_label(self.source.name.stem)]

    @cached_property
    def names_function(self) -> bool:
        """Whether the sheet is about one function."""
        source = self.source
        if source.options.function or self.position or self.labels[0].function is not None:
            return True
        if source.fields is not None:
            return "function" in source.fields
        return names_a_function(source, self.suite)

    @property
    def names_problem(self) -> bool:
        """Whether its dimension is known too, so that it can hardly be anything but results."""
        is_fixed = len(self.suite.dimensions) == 1 or self.suite.own_dimensions is not None
        return self.names_function and (is_fixed or bool(self.dimensions))

    @cached_property
    def names_run(self) -> bool:
        in_labels = any(label.values("run") for label in (*self.labels, *self.source.folders[:1]))
        return in_labels or "run" in (self.source.fields or {})

    @cached_property
    def dimensions(self) -> set[int]:
        """The numbers that may be its dimension."""
        given = (self.source.options.dimension, (self.source.fields or {}).get("dimension"))
        tagged = (label.dimension for label in (*self.labels, *self.source.folders))
        bare = (text for label in self.labels for text in label.values("number"))
        return {int(number) for number in (*given, *tagged, *bare) if number}

    @cached_property
    def statistic(self) -> str | None:
        """The statistic that the sheet or the file is named after."""
        return self.labels[0].statistic or self.labels[1].statistic

    @cached_property
    def closing_words(self) -> list[Label]:
        """The sheet's name, and the part of the file's that cannot belong to an algorithm's."""
        stem = self.labels[1]
        numbers = [token for token in stem.tokens if token.kind in {"number", "function"}]
        if self.names_function and numbers and parse_label(stem.text[: numbers[0].start]).name:
            stem = parse_label(stem.text[numbers[0].start :])
        return [self.labels[0], stem]

    @property
    def names_other_measure(self) -> bool:
        """Whether it is named after ranks, times or the like, and no option says otherwise."""
        if self.source.options.layout or self.source.fields is not None:
            return False
        closing = (
            label for label in self.closing_words if not is_acronym(label.text.partition("_")[0])
        )
        return "other" in self.labels[1].values("other") or any(
            label.values("other") or ("evaluations" in label.values("key") and not label.measure)
            for label in closing
        )
