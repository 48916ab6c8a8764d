"""Runs a user's optimiser as it was written.

`roles` knows the usual names of parameters, and `readings` applies them to a signature. `trials`
finds out what a signature does not say. `calling` then makes the call, with `objective` as `f`.
`libraries` and the `for_` modules hold what is particular to mealpy, Nevergrad, pycma and pymoo.
"""
