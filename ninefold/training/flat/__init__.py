"""The network of the flat kernel: Gomoku's, or any other two teams' on one block."""
