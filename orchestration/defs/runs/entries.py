"""Computing the units of several optimisers, of which some may fail."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from ....models.units import Key
from ....transforms.errors import InputError
from ....transforms.optimizers.apart import OptimizerFailure
from ...runtime.step import Step

Task = TypeVar("Task")
Result = TypeVar("Result")


class EntriesFailed(InputError):
    """Some of the user's optimisers have failed. The others have finished.

    Attributes:
        messages: What went wrong, by the label of each that failed.
    """

    messages: Mapping[str, str]


def compute_entries(
    step: Step,
    description: str,
    function: Callable[[Task], Result],
    units: Mapping[Key, Sequence[Task]],
    own: Collection[str],
    cost: Callable[[Task], float] = lambda _: 1,
    failed: Iterable[OptimizerFailure] = (),
) -> Iterator[tuple[Key, list[Result]]]:
    """Do as `Step.compute`, but let a failure end only the work of its own optimiser.

    Args:
        units: The second value of each key is the optimiser's label.
        own: The labels of the user's optimisers.
        failed: The failures that are known already.

    Raises:
        EntriesFailed: After all else has been yielded.
    """
    failures = {failure.label: str(failure) for failure in failed}
    # A runner keeps one optimiser loaded, so each of the user's has its units together.
    left = dict(sorted(units.items(), key=lambda unit: unit[0][1] if unit[0][1] in own else ""))
    while left := {key: tasks for key, tasks in left.items() if key[1] not in failures}:
        try:
            for key, results in step.compute(
                description, function, dict(left), cost, lambda key: key[1] in own
            ):
                del left[key]
                yield key, results
        except OptimizerFailure as failure:
            failures[failure.label] = str(failure)
    if failures:
        others = {key[1] for key in units} - failures.keys()
        ending = (
            ["The other optimisers have finished, and their runs are stored."] if others else []
        )
        error = EntriesFailed("\n".join([*failures.values(), *ending]))
        error.messages = failures
        raise error
