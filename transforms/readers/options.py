"""Options that decide how files are read, from the command line or a manifest beside them."""

import tomllib
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from ..errors import InputError
from ..suites.patterns import Pattern
from .patterns import FIELDS, check_pattern

MANIFEST = "cecatlas.toml"

_listed = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
_Pair = Annotated[str, Field(pattern=r"^.+=.+$")]
_Numbering = Annotated[str, Field(pattern=r"^(.+=)?1-(29|30)$")]
_Count = Annotated[int, Field(gt=0, lt=2**31)]
_PathPattern = Annotated[str, AfterValidator(check_pattern)]
_FORMS = {
    "rename": "OLD=NEW",
    "column": "ROLE=HEADER",
    "numbering": "[ALGORITHM=]1-29 or 1-30",
    "pattern": f"a path with * and some of {', '.join(f'{{{field}}}' for field in FIELDS)}",
}


class Options(BaseModel):
    """What the files do not say. A manifest's keys and the command's options share these names."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    algorithm: Annotated[str, Field(min_length=1)] | None = None
    rename: Annotated[tuple[_Pair, ...], _listed] = ()
    function: _Count | None = None
    dimension: _Count | None = None
    order: Literal["function-first", "dimension-first"] | None = None
    numbering: Annotated[tuple[_Numbering, ...], _listed] = ()
    runs_in: Literal["columns", "rows"] | None = None
    checkpoints: _Count | None = None
    budget: Annotated[int, Field(gt=0, lt=2**53)] | None = None
    numbers: Literal["errors", "values"] | None = None
    decimal: Literal["point", "comma"] | None = None
    layout: Literal["finals", "wide"] | None = None
    column: Annotated[tuple[_Pair, ...], _listed] = ()
    pattern: Annotated[tuple[_PathPattern, ...], _listed] = ()
    only: Annotated[tuple[str, ...], _listed] = ()
    exclude: Annotated[tuple[str, ...], _listed] = ()

    def over(self, other: "Options") -> "Options":
        """These options, with `other` supplying those that are not set."""
        return other.model_copy(update=self.model_dump(exclude_defaults=True))

    def selects(self, path: str) -> bool:
        """Whether `only` and `exclude` let a file through.

        A pattern matches any stretch of whole path components, whatever their letter case.
        """

        def matches(patterns: tuple[str, ...]) -> bool:
            return any(
                Pattern(f"*/{pattern.strip('/')}/*".casefold()).matches(f"/{path}/".casefold())
                for pattern in patterns
            )

        return (not self.only or matches(self.only)) and not matches(self.exclude)


def pairs(items: tuple[str, ...]) -> dict[str, str]:
    """`KEY=VALUE` items by their case-folded key, which is empty for an item without one."""
    split = (item.rpartition("=") for item in items)
    return {key.strip().casefold(): value.strip() for key, _, value in split}


def parse_options(given: dict[str, Any], origin: str = "Options") -> Options:
    """Validate options, taking `runs-in` for `runs_in`."""
    try:
        return Options.model_validate({k.lower().replace("-", "_"): v for k, v in given.items()})
    except ValidationError as error:
        fault = error.errors()[0]
        key = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            remedy = f"the options are {', '.join(Options.model_fields)}"
        else:
            remedy = f"write {_FORMS[key]}" if key in _FORMS else fault["msg"].lower()
        raise InputError(f"{origin}: {key} = {fault['input']!r} is not valid; {remedy}.") from None


def parse_manifest(path: str, data: bytes) -> Options:
    """The options in a manifest, which is plain TOML."""
    try:
        return parse_options(tomllib.loads(data.decode("utf-8-sig")), path)
    except (UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}.") from None
