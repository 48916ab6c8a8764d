"""The ways in which a function, class or object can be read as an optimiser."""

import inspect
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from inspect import Parameter
from typing import Any

from . import libraries
from .origins import fixed_keywords, owner_of
from .roles import Role, Roles, assign_roles, clear_role, is_required

#: The form that needs no reading, `mine(f, bounds, budget, rng, **options)`.
STANDARD = (Role.FUNCTION, Role.BOUNDS, Role.BUDGET, Role.GENERATOR)
#: Methods that make a whole run, in order of preference.
_RUN_METHODS = (
    "optimize", "optimise", "minimize", "minimise", "solve", "run", "__call__", "search", "fit",
    "execute", "evolve", "opt", "start", "main", "train",
)  # fmt: skip
#: Methods that make one iteration.
STEP_METHODS = ("step", "iterate")
_FUNCTION = {Role.FUNCTION, Role.MEALPY_PROBLEM}
_PROBLEM = {Role.BOUNDS, Role.LOWER, Role.DIMENSION, Role.START, Role.NEVERGRAD_SPACE}
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


@dataclass(frozen=True)
class Call:
    """One call: of the optimiser itself if `method` is None, else of that method of the result."""

    method: str | None
    parameters: tuple[Parameter, ...]
    takes_any_option: bool
    roles: Roles


@dataclass(frozen=True)
class Reading:
    """How to run an optimiser.

    Attributes:
        calls: What is called, in order.
        by_position: The call starts with the four `STANDARD` arguments.
        ask_and_tell: The calls give an object that is then driven through `ask` and `tell`.
    """

    calls: tuple[Call, ...]
    by_position: bool = False
    ask_and_tell: bool = False

    @property
    def roles(self) -> Roles:
        return {name: role for call in self.calls for name, role in call.roles.items()}

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {each.name: each for call in self.calls for each in call.parameters}

    @property
    def is_standard(self) -> bool:
        """Whether the signature is the standard one, with nothing to guess."""
        names = list(self.roles)
        return self.by_position and (len(names) < 4 or clear_role(names[3]) == Role.GENERATOR)

    def has(self, *roles: Role) -> bool:
        """Whether a parameter has any of these roles."""
        return not set(roles).isdisjoint(self.roles.values())

    def missing(self, given: Collection[str]) -> list[str]:
        """The required parameters that have neither a role nor an option."""
        return [
            each.name
            for call in self.calls
            for each in call.parameters
            if is_required(each) and each.name not in call.roles and each.name not in given
        ]


def read(target: Any, given: Collection[str] = (), method: str | None = None) -> list[Reading]:
    """Return the possible readings, the likeliest first. There may be none.

    Args:
        target: The optimiser.
        given: The names of its options. An option replaces a role.
        method: The method of a class that makes a run, if the user has named it.
    """
    owner, given = owner_of(target), {*given, *fixed_keywords(target)}
    try:
        by_position = _by_position(target, given) if callable(target) else []
        if by_position and by_position[0].is_standard and not inspect.isclass(owner):
            return by_position
        by_name = [_without(each, given) for each in _by_name(target, owner, method)]
    except (TypeError, ValueError):  # It has no signature.
        return []
    has_method = any(len(each.calls) > 1 or each.ask_and_tell for each in by_name)
    return by_name if inspect.isclass(owner) and has_method else [*by_position, *by_name]


def _by_position(target: Any, given: Collection[str]) -> list[Reading]:
    """The standard form under any names, unless a name or a default says otherwise."""
    signature = inspect.signature(target)
    try:
        bound = signature.bind_partial(*STANDARD).arguments
    except TypeError:
        return []
    call = _call(None, signature)
    roles = {each.name: bound[each.name] for each in call.parameters if each.name in bound}
    for name, role in roles.items():
        named = Role.GENERATOR if clear_role(name) == Role.SEED else clear_role(name)
        unnamed = named is None and is_required(signature.parameters[name])
        if name in given or not (named == role or unnamed):
            return []
    return [Reading((replace(call, roles=roles),), by_position=True)]


def _by_name(target: Any, owner: Any, method: str | None) -> Iterator[Reading]:
    asks = hasattr(owner, "ask") and hasattr(owner, "tell") and method is None
    is_class = inspect.isclass(owner)
    if asks and not is_class:
        yield Reading((), ask_and_tell=True)
        return
    first = [_constructor(target, owner)] if is_class else []
    if not is_class and callable(target):
        options = [[_call(None, inspect.signature(target))]]
    else:
        names = [method] if method else [*_RUN_METHODS, *STEP_METHODS]
        options = [[*first, call] for name in names if (call := _method(owner, name))]
        options += [first] * is_class
    for calls in options:
        reading = _with_roles(calls, owner)
        if reading.has(*_FUNCTION) and not reading.has(Role.NEVERGRAD_SPACE):
            yield from _meanings_of_n(reading)
            return
    reading = _with_roles(first or next(iter(options), []), owner)
    if asks or (not is_class and callable(target) and reading.has(*_PROBLEM - {Role.START})):
        yield from _meanings_of_n(replace(reading, ask_and_tell=True))


def _call(method: str | None, signature: inspect.Signature) -> Call:
    parameters = signature.parameters.values()
    named = tuple(each for each in parameters if each.kind not in _VARIADIC)
    return Call(method, named, any(p.kind == Parameter.VAR_KEYWORD for p in parameters), {})


def _constructor(target: Any, owner: type) -> Call:
    """The call of a class. One that only passes `**kwargs` on has its base's parameters too."""
    call = _call(None, inspect.signature(target))
    for base in owner.__mro__[1:-1]:
        roles = assign_roles([call.parameters])[0].values()
        if not call.takes_any_option or {Role.FUNCTION, Role.ITERATIONS, *_PROBLEM} & {*roles}:
            break
        inherited = _call(None, inspect.signature(base))
        parameters = {each.name: each for each in (*inherited.parameters, *call.parameters)}
        call = replace(inherited, parameters=tuple(parameters.values()))
    return call


def _completed(call: Call, owner: Any) -> Call:
    """Name what a library takes through `**kwargs`, so that any other option is refused."""
    hidden = libraries.hidden_parameters(owner, call.method)
    if hidden is None:
        return call
    names = {each.name for each in call.parameters}
    more = [each for each in hidden if each.name not in names and call.takes_any_option]
    return replace(call, parameters=(*call.parameters, *more), takes_any_option=False)


def _method(owner: Any, name: str) -> Call | None:
    stored = inspect.getattr_static(owner, name, None)
    if stored is None or not inspect.isroutine(function := getattr(owner, name)):
        return None
    if inspect.isclass(owner) and not any(name in vars(base) for base in owner.__mro__):
        return None  # Every class has the `__call__` of its type.
    takes_self = inspect.isclass(owner) and inspect.isfunction(stored)
    return _call(name, inspect.signature(partial(function, None) if takes_self else function))


def _with_roles(calls: list[Call], owner: Any) -> Reading:
    calls = [_completed(call, owner) for call in calls]
    assigned = [
        libraries.special_roles(owner, [each.name for each in call.parameters], roles)
        for call, roles in zip(calls, assign_roles([c.parameters for c in calls]), strict=True)
    ]
    reading = Reading(tuple(replace(c, roles=r) for c, r in zip(calls, assigned, strict=True)))
    if reading.has(*_FUNCTION) or not reading.has(*_PROBLEM, Role.BUDGET):
        return reading
    # A function under a name of its own comes first, as in `search(sphere, lb, ub)`.
    unknown = set(reading.missing(())) - {"n", "N"}
    firsts = [call.parameters[0].name for call in reversed(reading.calls) if call.parameters]
    name = next((name for name in firsts if name in unknown), None)
    if name is None or hasattr(owner, "ask"):
        return reading
    return _with_role(reading, name, Role.FUNCTION)


def _meanings_of_n(reading: Reading) -> list[Reading]:
    """`n` is the size of the population or the dimension, whichever has no other name."""
    name = next((name for name in reading.missing(()) if name in ("n", "N")), None)
    named = {*reading.roles.values(), *map(clear_role, reading.parameters)}
    free = [role for role in (Role.POPULATION, Role.DIMENSION) if role not in named]
    return [_with_role(reading, name, role) for role in free] if name and free else [reading]


def _with_role(reading: Reading, name: str, role: Role) -> Reading:
    calls = (
        replace(call, roles=call.roles | {p.name: role for p in call.parameters if p.name == name})
        for call in reading.calls
    )
    return replace(reading, calls=tuple(calls))


def _without(reading: Reading, given: Collection[str]) -> Reading:
    def kept(roles: Roles) -> Roles:
        return {n: r for n, r in roles.items() if n not in given or r == Role.PYCMA_OPTIONS}

    return replace(reading, calls=tuple(replace(c, roles=kept(c.roles)) for c in reading.calls))
