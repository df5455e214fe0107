"""The page, and what the server does for it."""
