"""People at a keyboard: the terminal game, its lessons and settings, and online rooms."""
