"""What the parameters of an optimiser stand for, going by their usual names."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import cache
from inspect import Parameter
from numbers import Real


class Role(Enum):
    """What is passed for a parameter. The value is how a reading prints it."""

    FUNCTION = "the function"
    BOUNDS = "the bounds"
    LOWER = "the lower bounds"
    UPPER = "the upper bounds"
    DIMENSION = "the dimension"
    BUDGET = "the budget"
    ITERATIONS = "enough to spend the budget"
    POPULATION = "30"
    START = "a random point in the box"
    STEP = "a quarter of the box's width"
    GENERATOR = "a seeded NumPy generator"
    SEED = "the seed"
    FALSE = "False"
    TRUE = "True"
    NONE = "None"
    EMPTY = "()"
    NEVERGRAD_SPACE = "the box with a random start"
    MEALPY_PROBLEM = "the function and the box"
    PYCMA_OPTIONS = "the box and the seed"


Roles = dict[str, Role]

_COUNT = "(max|maximum|total)?(n|num|nb|no|noof|numof|numberof)?"
_OF = "(obj|objective|fit|fitness|cost|loss|target|test|benchmark|eval|evaluate|evaluation|opt)"
_SIDE = "(b|bounds?|boundary|limits?|lim|range|vals?|values?|x|pos|position)"
_MEMBERS = (
    "pop|population|swarm|colony|pack|flock|(search)?agents?|particles?|individuals|wolves|whales"
    "|bats|bees|ants|fireflies|nests|hawks|birds|moths|salps"
)
# Names are matched in lower case and without underscores.
_CLEAR_NAMES = {
    Role.FUNCTION: f"{_OF}?(fn|fun|func|funct|fct|fcn|function)|{_OF}f|f{_OF}|fhd|objective"
    "|problem|evaluate|evaluator|blackbox",
    Role.BOUNDS: "(x|var|variable|param|search|box)?(bounds?|bnds|boundaries|limits|ranges)|box"
    "|domain|search(space|range)",
    Role.LOWER: f"x?lbs?|xl|lbounds?|lower|(lower|low|min){_SIDE}|(x|var|pos|bounds?)(min|low)",
    Role.UPPER: f"x?ubs?|xu|ubounds?|upper|(upper|up|high|max){_SIDE}"
    "|(x|var|pos|bounds?)(max|high|up)",
    Role.DIMENSION: f"({_COUNT}|problem)(dims?|dimensions?|dimensionality|vars?|variables)(size)?"
    "|(problem|individual)size|nx|(n|num)(params|features)",
    Role.BUDGET: f"(max|total|eval|evaluation|fe)?budget|max(fun|eval|feval)|{_COUNT}"
    "(f|fun|func|function|fitness)?(evals|evaluations|fes?|fevs?|calls)(max|limit)?|evalmax",
    Role.ITERATIONS: f"{_COUNT}(its?|itrs?|iters?|iterations?|gens|generations?|epochs?|cycles?)"
    "(max|total|num|no|count|limit)?|(max|n|num)(gen|steps)|genmax",
    Role.POPULATION: f"({_COUNT}|size)({_MEMBERS})(size|no|num|count|number)?|np|ps",
    Role.START: "x0|xstart|xinit|(init|initial|start|starting)(x|point|guess|solution|position)",
    Role.STEP: "sigma0",
    Role.GENERATOR: "p?rng|(random)?generator",
    Role.SEED: "(random|rng|rand)?seed|randomstate",
    Role.FALSE: "maximi[sz](e|ation)",
    Role.TRUE: "minimi[sz](e|ation)",
    Role.NEVERGRAD_SPACE: "parametrization",
}
# These may mean something else. They count only where no clear name has the role.
_UNCLEAR_NAMES = {
    Role.FUNCTION: "f|fitness|cost|loss|obj|benfunctions?|fhandle|funhandle|fname|fitfunhandle",
    Role.LOWER: "l|lo|low|lows|mins?|vrmin|popmin|down",
    Role.UPPER: "u|hi|high|highs|up|maxs?|vrmax|popmax",
    Role.DIMENSION: "d|nd|(vars?|variables?)(no|num|number)",
    Role.BUDGET: "(n|num)?(samples|trials)",
    Role.ITERATIONS: "t|g|gen|steps|[tg]max|max[tg]|maxtime|miter|itemax|maxite|itern|ni",
    Role.POPULATION: "lambda|solutions?no|nothieves|whitesharks",
    Role.START: "x|mean|start|init|initial",
    Role.STEP: "sigma",
}
# Neighbours that mean something only together, in MATLAB code that is widely copied.
_NAMES_IN_A_ROW = (
    {"M": Role.ITERATIONS, "c": Role.LOWER, "d": Role.UPPER, "dim": Role.DIMENSION},
    {"lo": Role.LOWER, "hi": Role.UPPER, "m": Role.DIMENSION, "fitness": Role.FUNCTION},
)
# These are passed only because they have no default.
_UNUSED_NAMES = {
    Role.FALSE: "verbose|disp|display|debug|plot|show",
    Role.NONE: "callback|opts",
    Role.EMPTY: "args",
}
# An author's own default for these is kept.
_ONLY_IF_REQUIRED = {Role.POPULATION, Role.START, Role.STEP}
_COUNTS = {Role.DIMENSION, Role.BUDGET, Role.ITERATIONS}
_BOX = {Role.BOUNDS, Role.LOWER, Role.UPPER}


@cache
def clear_role(name: str) -> Role | None:
    """The role that a name has wherever it stands."""
    return _match(name, _CLEAR_NAMES)


def is_required(parameter: Parameter) -> bool:
    return parameter.default is parameter.empty


def assign_roles(calls: Sequence[Sequence[Parameter]]) -> list[Roles]:
    """Give roles to the parameters of a function, or of a constructor and a method."""
    clear = [_assign(call, _CLEAR_NAMES, set()) | _in_a_row(call) for call in calls]
    taken = {role for roles in clear for role in roles.values()}
    found = [a | _assign(call, _UNCLEAR_NAMES, taken) for a, call in zip(clear, calls, strict=True)]
    everything = {name: role for roles in found for name, role in roles.items()}
    required = {each.name for call in calls for each in call if is_required(each)}
    unwanted = _unwanted(everything, required)
    return [
        {p.name: role for p in call if is_required(p) and (role := _match(p.name, _UNUSED_NAMES))}
        | {name: role for name, role in roles.items() if name not in unwanted}
        for roles, call in zip(found, calls, strict=True)
    ]


def _match(name: str, patterns: Mapping[Role, str]) -> Role | None:
    plain = name.lower().replace("_", "")
    return next((role for role, pattern in patterns.items() if re.fullmatch(pattern, plain)), None)


def _assign(call: Sequence[Parameter], patterns: Mapping[Role, str], taken: set[Role]) -> Roles:
    """Give each role that is not taken to one parameter, a required one if possible."""
    roles: Roles = {}
    for parameter in sorted(call, key=lambda each: not is_required(each)):
        role = _match(parameter.name, patterns)
        if role is None or role in taken or (role in roles.values() and role != Role.DIMENSION):
            continue
        needs_no_default = patterns is _UNCLEAR_NAMES and role not in {Role.FUNCTION, *_BOX}
        if is_required(parameter) or (not needs_no_default and _fits(role, parameter.default)):
            roles[parameter.name] = role
    return roles


def _in_a_row(call: Sequence[Parameter]) -> Roles:
    required = " ".join(each.name for each in call if is_required(each))
    return next((row for row in _NAMES_IN_A_ROW if f" {' '.join(row)} " in f" {required} "), {})


def _fits(role: Role, default: object) -> bool:
    """Whether a default agrees with the role, as `F=0.5` and a counter `evals=0` do not."""
    if role == Role.FUNCTION:
        return default is None or callable(default)
    if role in _COUNTS:
        is_number = isinstance(default, Real) and not isinstance(default, bool)
        return default is None or (is_number and not 0 <= float(default) < 1)  # pyright: ignore
    if role in (Role.TRUE, Role.FALSE):
        return isinstance(default, bool)
    return role not in _ONLY_IF_REQUIRED and not isinstance(default, str | bool)


def _unwanted(roles: Roles, required: set[str]) -> set[str]:
    """The parameters whose role the others make doubtful or needless."""
    present = set(roles.values())
    optional = {name: role for name, role in roles.items() if name not in required}
    needless = {Role.ITERATIONS} if Role.BUDGET in present else set()
    needless |= {Role.SEED} if Role.GENERATOR in present else set()
    needless |= {Role.LOWER, Role.UPPER} if Role.BOUNDS in present - {*optional.values()} else set()
    doubtful = set() if Role.START in present else {Role.STEP}
    if not {Role.LOWER, Role.UPPER} <= present:
        doubtful |= {Role.LOWER, Role.UPPER}
    elif not needless & _BOX:
        needless.add(Role.BOUNDS)
    return {name for name, role in optional.items() if role in needless} | {
        name for name, role in roles.items() if role in doubtful
    }
