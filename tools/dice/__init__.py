"""What made the dice games' networks, and the figures of their solvers and searches."""
