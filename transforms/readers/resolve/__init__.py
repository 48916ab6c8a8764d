"""Step 3: labels become algorithms and problems, and each pair keeps one result."""
