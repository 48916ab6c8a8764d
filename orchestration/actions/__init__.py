"""What the methods of `Atlas` do: a module or a folder for each command."""
