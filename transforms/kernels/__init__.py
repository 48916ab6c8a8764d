"""What the compiled suites and features share to work on eight numbers at once."""
