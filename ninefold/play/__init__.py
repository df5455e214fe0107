"""What the terminal and the page share: a match, a series, lessons, narration, settings and words."""
