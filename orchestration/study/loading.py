"""Finding and reading a study file."""

import difflib
import json
import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from pydantic import BaseModel, ValidationError

from ...data import STUDIES
from ...transforms.errors import InputError
from ...transforms.usercode.references import renew
from ..home import Home
from .checks import check_study
from .sections import Study
from .variants import as_reference

if TYPE_CHECKING:
    from ...models.warehouse import Warehouse

StudyLike = str | Path | Mapping[str, Any] | Study

_study_folders: list[str] = []


def available_studies(home: Home) -> dict[str, Path]:
    """Map names to files: the built-in studies, and those in the home's `studies` folder."""
    folders = (STUDIES, home.studies)
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def study_name(file: Path) -> str:
    """Return the name that a study's rows would have, without checking the study."""
    try:
        return str(_read(file).get("name", file.stem))
    except (InputError, OSError):
        return file.stem


def name_of_study(reference: str, home: Home) -> str:
    """Return the name that a study's rows would have, given its file or the file's name."""
    return study_name(available_studies(home).get(reference, Path(reference).expanduser()))


def study_names(home: Home) -> dict[str, Path]:
    """Map the names that the available studies give themselves to their files."""
    return {study_name(file): file for file in available_studies(home).values()}


def load_study(given: StudyLike, home: Home | None = None, *, trial: bool = True) -> Study:
    """Read and check a study: a name, a TOML file, a dict of its keys or a `Study`.

    Nothing is written. The study's folder and the working folder become importable, for
    `module:function`. With `trial`, the study's own code is loaded afresh, and its functions are
    called once.

    Raises:
        InputError: One message that names the file and what is wrong in it.
    """
    file = _find(str(given), home or Home.locate()) if isinstance(given, str | Path) else None
    try:
        if isinstance(given, Study):
            study = given
        elif file:
            study = Study.model_validate({"name": file.stem, **_read(file)})
            study._file, study._folder = file.resolve(), file.resolve().parent
        else:
            study = Study.model_validate_json(json.dumps(given, default=_plain))
        study._folder = study._folder.resolve()
        _make_importable([study._folder, Path.cwd()])
        if trial:
            renew()
        study._code = {}
        check_study(study, trial)
    except ValidationError as error:
        raise InputError(f"{file or 'The study'}: {_describe(error)}") from None
    except InputError as error:
        raise InputError(f"{file or 'The study'}: {error}") from None
    return study


def find_study(name: str, home: Home, warehouse: "Warehouse") -> Study | None:
    """Load a study by the name in its rows, or return None if there is no such study.

    It is read from the file that it was last run from or, if it had none, as it was stored.
    """
    stored = warehouse.read("SELECT file, definition FROM studies WHERE study = ?", [name])
    named = [file for file in available_studies(home).values() if study_name(file) == name]
    if stored.is_empty():
        return load_study(named[0], home) if named else None
    file, definition = stored.row(0)
    if file and Path(file).is_file() and study_name(Path(file)) == name:
        return load_study(file, home, trial=False)
    study = Study.model_validate_json(definition)
    if file and Path(file).is_dir():
        study._folder = Path(file)
        return load_study(study, home, trial=False)
    # Its file is unknown or has moved. Another of the same name counts only if it says the same.
    for other in (load_study(each, home, trial=False) for each in named):
        if other.model_dump() == study.model_dump():
            return other
    if file or ".py:" in definition:
        raise InputError(f"The file of the study {name!r} is not known. Run it once from its file.")
    return load_study(study, home, trial=False)


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text, as TOML must be. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(str(error)) from None


def _plain(value: Any) -> Any:
    """Turn what Python code puts in a study into what a file would hold."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    if (reference := as_reference(value)) is not value:
        return reference
    raise InputError(f"{value!r} cannot be stored as a setting. Give text, numbers or lists.")


def _make_importable(folders: list[Path]) -> None:
    """Put folders at the end of `sys.path`, but before those of the studies loaded earlier."""
    others = [folder for folder in sys.path if folder not in _study_folders]
    own = [str(folder) for folder in folders if folder != STUDIES and str(folder) not in others]
    _study_folders[:] = dict.fromkeys([*own, *(f for f in _study_folders if f in sys.path)])
    sys.path[:] = [*others, *_study_folders]


def _find(reference: str, home: Home) -> Path:
    known = available_studies(home)
    path = known.get(reference, Path(reference).expanduser())
    if not path.is_file():
        raise InputError(
            f"There is no study {reference!r}. Give a TOML file, or one of: {', '.join(known)}."
        )
    return path


def _describe(error: ValidationError) -> str:
    """Word the first fault. Unknown keys come first: a misspelt key also leaves one missing."""
    faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    place, kind = faults[0]["loc"], faults[0]["type"]
    if kind == "extra_forbidden":
        known = _keys_at(place[:-1])
        close = difflib.get_close_matches(str(place[-1]).lower(), known, n=1)
        hint = f"Did you mean `{close[0]}`?" if close else f"Known keys: {', '.join(known)}."
        return f"unknown key `{_dotted(place)}`. {hint}"
    if kind == "missing":
        return f"`{_dotted(place)}` is missing."
    # A key that takes either of two forms fails once for each, under the form's own label.
    forms = [fault for fault in faults if fault["loc"][:-1] == place[:-1]]
    if any("[" in str(fault["loc"][-1]) for fault in forms):
        place = place[:-1]
    else:
        forms = faults[:1]
    wanted = ", or ".join(fault["msg"][0].lower() + fault["msg"][1:] for fault in forms)
    return f"`{_dotted(place)}` is {faults[0]['input']!r}: {wanted}."


def _dotted(place: tuple[int | str, ...]) -> str:
    return ".".join(part for part in place if isinstance(part, str))


def _keys_at(place: tuple[int | str, ...]) -> list[str]:
    section: Any = Study
    for part in place:
        if part in section.model_fields:
            annotation = section.model_fields[part].annotation
            options = (annotation, *get_args(annotation))
            section = next(o for o in options if isinstance(o, type) and issubclass(o, BaseModel))
    return list(section.model_fields)
