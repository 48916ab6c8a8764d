"""Step 2: the cells of a file become results."""
