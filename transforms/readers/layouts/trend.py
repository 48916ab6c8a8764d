"""Whether numbers fall as a run's checkpoints do, or rise and fall as independent runs do."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

# Independent runs fall this often without a rise less than once in 200 times.
_CONVINCING_FALLS = 8
_SHORTEST_SERIES = 4


@dataclass(frozen=True)
class Trend:
    """How often a number is below, and above, the one before it."""

    falls: int
    rises: int

    @staticmethod
    def of(series: Iterable[np.ndarray]) -> "Trend":
        """Count over several series. Very short ones say too little."""
        long = [numbers for numbers in series if len(numbers) >= _SHORTEST_SERIES]
        falls = sum(int((numbers[1:] < numbers[:-1]).sum()) for numbers in long)
        return Trend(falls, sum(int((numbers[1:] > numbers[:-1]).sum()) for numbers in long))

    @property
    def is_progress(self) -> bool:
        """Whether they are checkpoints, perhaps of one run after another."""
        return self.falls >= _CONVINCING_FALLS and 4 * self.rises < self.falls

    @property
    def is_scatter(self) -> bool:
        """Whether they rise too often to be checkpoints."""
        return self.rises > 1 and 2 * self.rises > self.falls
