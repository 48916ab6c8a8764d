"""A study's name belongs to the file that it was run from, for as long as that file has it."""

import json
from pathlib import Path

from ....data import STUDIES
from ....transforms.errors import InputError
from ....transforms.wording import counted
from ...runtime.session import Session
from ...runtime.step import Step
from ...study import Study, study_name
from .assets import Runs, require_own_collection

_STORED = """
SELECT file, definition, (SELECT count(DISTINCT problem) FROM instances WHERE study = $name)
FROM studies WHERE study = $name AND file IS NOT NULL
"""


def require_own_name(session: Session) -> None:
    """Refuse a study that would replace what another file, or an ingest, has under its name."""
    if (study := session.given_study) is None:
        return
    require_own_collection(session.warehouse, study)
    for file, definition, problems in session.warehouse.read(_STORED, {"name": study.name}).rows():
        if not _is_another_file(Path(file), study):
            continue
        stored, own = json.loads(definition), study.model_dump(mode="json")
        if runs := Runs(Step(session)).lost_runs():
            loss = counted(runs, "run")
        elif problems and any(stored.get(key) != own[key] for key in ("seed", "landscapes")):
            loss = f"features of {counted(problems, 'problem')}"
        else:
            continue
        raise InputError(
            f"The name {study.name!r} belongs to {file}, and this study would replace its {loss}. "
            "Give this one another `name`. If it is meant to take the place of that file, delete "
            "that file or give it another `name`."
        )


def _is_another_file(file: Path, study: Study) -> bool:
    """A built-in study is the same one in every installation."""
    is_built_in = study.origin.parent == STUDIES and file.parts[-3:] == study.origin.parts[-3:]
    if is_built_in or not file.is_file() or file.samefile(study.origin):
        return False
    return study_name(file) == study.name
