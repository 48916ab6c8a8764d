"""Materialising chosen assets, for tests and for the scripts that they start."""

from contextlib import closing

from cecatlas.orchestration.defs.launch import launch
from cecatlas.orchestration.runtime.session import Session
from cecatlas.orchestration.runtime.workers import Workers
from cecatlas.orchestration.study import load_study


def materialize(selection, home, *, study=None, config=None, workers=None, scheduler=None):
    """Materialise assets for a study, or else for every collection, and return their notes."""
    loaded = load_study(study, home) if study else None
    with closing(Workers(workers, scheduler)) as pool:
        session = Session(home, loaded.name if loaded else None, loaded, pool)
        launch(session, selection, config)
    return list(dict.fromkeys(session.notes))
