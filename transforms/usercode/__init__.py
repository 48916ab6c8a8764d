"""Running users' code as it is now, and apart from ours."""
