"""What a set of results says about strength. Nothing here knows any game."""
