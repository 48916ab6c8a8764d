"""The parameters of a MATLAB function as a Python signature, and Python values as its arguments."""

import keyword
import re
from collections.abc import Mapping
from inspect import Parameter, Signature
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError
from .source import has_optional_parameters, parameter_names, read_code

# Code for the CEC suites passes the number of the function on to the handle, which ignores it.
_FUNCTION_NUMBER = re.compile(r"(func?|function|f)_?(num|no|number|id|index)", re.IGNORECASE)
_CEC_HANDLE = "fhd"


def read_signature(path: Path) -> Signature:
    """The function's parameters in their order, all to be given by keyword.

    A Python keyword gets an underscore, and `~` becomes `unused_<place>`. `varargin` takes a list.
    A default of None means that the argument is left out.
    """
    # The optimisers import the readers of users' code, so this cannot stand at the top.
    from ...optimizers.adapters.roles import assign_roles

    names = parameter_names(path)
    parameters = [_parameter(name, place, names) for place, name in enumerate(names, start=1)]
    if has_optional_parameters(read_code(path)):
        # MATLAB can leave out only the last arguments.
        passed = {"n", "N", *assign_roles([parameters])[0]}
        for place in reversed(range(1, len(parameters))):
            if parameters[place].name in passed:
                break
            if parameters[place].default is Parameter.empty:
                parameters[place] = parameters[place].replace(default=None)
    return Signature(parameters)


def _parameter(name: str, place: int, names: list[str]) -> Parameter:
    default: Any = Parameter.empty
    if name == "~":
        name, default = f"unused_{place}", 0
    elif name == "varargin":
        default = (1,) if _CEC_HANDLE in names else ()
    elif _FUNCTION_NUMBER.fullmatch(name):
        default = 1
    elif keyword.iskeyword(name):
        name += "_"
        while name in names:
            name += "_"
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default)


def argument_list(arguments: Mapping[str, Any], f: Any) -> str:
    """Write a cell array of the arguments, in which the objective `f` is `objective`."""
    named = dict(arguments)
    extra = named.pop("varargin", ())
    values = list(named.items())
    values += [("varargin", v) for v in (extra if isinstance(extra, list | tuple) else [extra])]
    while values and values[-1][1] is None:
        values.pop()
    written = ("objective" if value is f else expression(value, name) for name, value in values)
    return f"{{{','.join(written)}}}"


def expression(value: Any, name: str = "") -> str:
    """Write a value exactly, and in ASCII. Numbers become doubles, and a flat list is a row."""
    if isinstance(value, np.random.Generator):
        value = value.integers(2**32)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None:
        return "[]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Real):
        return repr(float(value))
    if isinstance(value, str | Path):
        return f"as_text({list(str(value).encode(errors='surrogateescape'))})"
    if isinstance(value, Mapping):
        fields = (f"{expression(str(k))},{{{expression(v, name)}}}" for k, v in value.items())
        return f"struct({','.join(fields)})"
    if isinstance(value, list | tuple):
        items = [expression(each, name) for each in value]
        if _is_row(value):
            return f"[{','.join(items)}]"
        if all(map(_is_row, value)) and len(set(map(len, value))) == 1:
            return f"[{';'.join(items)}]"
        return f"{{{','.join(items)}}}"
    raise InputError(
        f"The option {name} of a MATLAB function must be a number, text, a list or a table of "
        f"those, not {value!r}."
    )


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple | np.ndarray) and all(isinstance(v, Real) for v in value)
