"""Step 1: files, folders and archives become sheets of text cells."""
