"""Study files: what they may say, and how they are found, read and checked."""

from .loading import (
    available_studies,
    find_study,
    load_study,
    name_of_study,
    study_name,
    study_names,
)
from .sections import AlgorithmsSection, FunctionSection, LandscapesSection, Study

__all__ = [
    "AlgorithmsSection",
    "FunctionSection",
    "LandscapesSection",
    "Study",
    "available_studies",
    "find_study",
    "load_study",
    "name_of_study",
    "study_name",
    "study_names",
]
