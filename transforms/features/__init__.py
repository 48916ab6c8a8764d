"""Feature sets: ELA, DoE2Vec, probing runs and users' own, behind one interface."""

from .built_in import Doe2Vec, Ela
from .feature_set import FeatureSet, FeatureValues
from .own import OwnFeatureSet
from .probe import Probe

__all__ = ["Doe2Vec", "Ela", "FeatureSet", "FeatureValues", "OwnFeatureSet", "Probe"]
