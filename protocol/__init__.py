"""The dialects: a line in, calls on a Session, lines out."""
