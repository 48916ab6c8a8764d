"""The reference runs that ship in the package. The studies named `baselines-...` make them."""
