"""Nested grids: specs, moves, position strings and boards as text."""
