"""Tic Tac Triumph: a die, nine cells, and pieces that lock at 12."""
