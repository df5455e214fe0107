"""How bad a move was: the one scale of `ninefold analyse` and the page's review."""

MARKS = ((0.2, "??"), (0.1, "?"), (0.05, "?!"))  # the least cost of each


def mark_of(cost: float, given: bool) -> str:
    """From how much more the best move was worth. A move that was `given` in an opening is nobody's mistake."""
    return "" if given else next((mark for least, mark in MARKS if cost >= least), "")
