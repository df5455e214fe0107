"""A results file made readable: as text, JSON, CSV or one HTML page."""
