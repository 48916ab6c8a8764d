"""`auto`: chooses and chains our optimisers by the dimension, the budget and the run's progress."""

from .schedule import ALGORITHM

__all__ = ["ALGORITHM"]
