"""Placing a new optimiser among the reference runs."""
