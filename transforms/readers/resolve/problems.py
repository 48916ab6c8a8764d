"""Turn functions and dimensions into the suite's problems."""

from ...errors import InputError
from ..conventions import Conventions
from ..options import pairs
from ..results import Result, grouped
from .algorithms import folded
from .names import Name


def place(results: list[Result], suite: Conventions) -> list[Result]:
    """Set each result's problem, and leave out those that the competition does not use."""
    for result in results:
        result.dimension = result.dimension or _assumed_dimension(result, suite)
    if suite.numbering:
        labelled = (result for result in results if result.form != "key")
        for family in grouped(labelled, lambda result: (folded(result), result.layout)):
            _decide_numbering(family, suite)
    for result in (result for result in results if result.function is None):
        _leave_out(result, f"F2 of the numbering 1-30, which {suite.name} does not have")
    results = [result for result in results if result.function is not None]
    entrants = {result.algorithm for result in results if _is_problem(result, suite)}
    placed = []
    for result in results:
        assert result.function is not None
        assert result.dimension is not None
        if _is_problem(result, suite):
            result.problem = suite.key(result.function, result.dimension, result.variant)
            placed.append(result)
        elif (
            result.algorithm in entrants
            and result.function in suite.functions
            and suite.may_have(result.dimension)
        ):
            remedy = f"--only FILE --dimension {result.dimension} would load it"
            unused = f"dimension {result.dimension}, which {suite.name} does not use"
            _leave_out(result, f"{unused}; {remedy}")
        else:
            raise _no_such_problem(result, suite)
    for source in {result.source for result in placed}:
        source.skipped = None
    return placed


def _leave_out(result: Result, reason: str) -> None:
    """Skip a file, or note it if the file has other results too."""
    result.source.skipped = reason
    result.source.note(f"left out: {reason}")


def _decide_numbering(family: list[Result], suite: Conventions) -> None:
    """Choose between the numbering 1-30, which has F2, and 1-29, which closes the gap."""
    first, functions = family[0], {result.function or 0 for result in family}
    evident = suite.evident_numbering(functions)
    if first.form == "1-29" and 30 not in functions:
        evident = "1-29"
    for result in family:
        given = pairs(result.source.options.numbering)
        numbering = given.get(folded(result)) or given.get("") or evident
        if numbering is None:
            found = "F1 to F29 and no F30" if suite.numbering == "1-30" else "no F2"
            raise first.source.error(
                f"{first.algorithm} has {found}, which fits both numberings of the CEC 2017 "
                f"functions. Give --numbering {first.algorithm}=1-30 if its F3 is Zakharov's "
                f"function, or --numbering {first.algorithm}=1-29 if its F2 is."
            )
        by_opfunu = ", as in opfunu" if result.form == numbering and not given else ""
        result.source.note(f"functions are numbered {numbering}{by_opfunu}")
        if (
            numbering != suite.numbering
            and isinstance(result.function, int)
            and result.function > 1
        ):
            is_dropped = (numbering, result.function) == ("1-30", 2)
            result.function = (
                None if is_dropped else result.function + (1 if numbering == "1-29" else -1)
            )


def _assumed_dimension(result: Result, suite: Conventions) -> int:
    own = suite.own_dimensions
    if own and isinstance(result.function, int) and result.function in own:
        return own[result.function]
    if len(suite.dimensions) == 1:
        result.source.note(f"the dimension is {suite.dimensions[0]}, the only one of {suite.name}")
        return suite.dimensions[0]
    raise result.source.error("nothing says which dimension it is for. Give --dimension.")


def _is_problem(result: Result, suite: Conventions) -> bool:
    if not suite.suite:
        return True
    if not isinstance(result.function, int) or result.function not in suite.functions:
        return False
    if suite.own_dimensions:
        return suite.suite.info(result.function, result.dimension or 0) is not None
    is_keyed = result.form == "key" and result.layout == "long table"
    return is_keyed or result.dimension in (*suite.dimensions, result.source.options.dimension)


def _no_such_problem(result: Result, suite: Conventions) -> InputError:
    name, remedies = Name(result.source, int(result.layout != "run matrix")), ["Check --suite"]
    if result.function in suite.functions and not suite.own_dimensions:
        remedies.append(f"accept another dimension with --dimension {result.dimension}")
    if len(name.numbers) > 1 and result.source.fields is None:
        remedies.append(f"say what its name holds, in the form --pattern {name.pattern()}")
    return result.source.error(
        f"{suite.name} has no function {result.function} in dimension {result.dimension}: it has "
        f"F1 to F{len(suite.functions)} in dimensions {', '.join(map(str, suite.dimensions))}. "
        f"{', or '.join(remedies)}."
    )
