"""The adapter that a message offers when an optimiser cannot be read."""

from typing import Any

from ...usercode.names import name_of
from .readings import Call, Reading
from .roles import Role, is_required

_EXPRESSIONS = {
    Role.FUNCTION: "f",
    Role.BOUNDS: "bounds",
    Role.LOWER: "bounds[:, 0]",
    Role.UPPER: "bounds[:, 1]",
    Role.DIMENSION: "len(bounds)",
    Role.BUDGET: "budget",
    Role.POPULATION: "30",
    Role.ITERATIONS: "budget // 30",
    Role.START: "rng.uniform(*bounds.T)",
    Role.GENERATOR: "rng",
}


def example_adapter(target: Any, reading: Reading | None) -> str:
    """Write two lines that call the optimiser, with `...` for what is not known."""
    calls = "".join(map(_written, reading.calls)) if reading else "(f, ...)"
    return f"    def adapter(f, bounds, budget, rng):\n        {name_of(target)}{calls}"


def _written(call: Call) -> str:
    known = {name: _EXPRESSIONS[role] for name, role in call.roles.items() if role in _EXPRESSIONS}
    names = [each.name for each in call.parameters if is_required(each) or each.name in known]
    arguments = ", ".join(f"{name}={known.get(name, '...')}" for name in names)
    return f".{call.method}({arguments})" if call.method else f"({arguments})"
