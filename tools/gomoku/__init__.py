"""What made cython_core/flat/gomoku.bin, and the figures of the flat kernel's search."""
