"""Adapters that let other people's engines play in the arena, as UGI engines."""
