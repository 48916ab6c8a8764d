"""Changing settings by the options of a command or the arguments of a method."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ...transforms.errors import InputError

Settings = TypeVar("Settings", bound=BaseModel)


def changed(settings: Settings, **options: Any) -> Settings:
    """Apply the options that are not None, and refuse a bad one by its flag."""
    given = {name: value for name, value in options.items() if value is not None}
    known = type(settings).model_fields
    if unknown := sorted(set(given) - set(known)):
        raise InputError(f"There is no setting {unknown[0]!r}. Choose from: {', '.join(known)}.")
    try:
        return settings.model_validate(settings.model_dump() | given)
    except ValidationError as error:
        fault = error.errors()[0]
        flag = str(fault["loc"][0]).replace("_", "-")
        raise InputError(f"--{flag} cannot be {fault['input']}. {fault['msg']}.") from None
