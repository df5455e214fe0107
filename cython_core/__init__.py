"""The compiled core: rules, evaluation, search and solvers. No text and no I/O."""

import os
from functools import cache
from importlib import import_module
from types import ModuleType

PLAYING = -1
DRAW = 4
"""A result is PLAYING, the winner (0 to 3) or DRAW; base.pxd has the same values."""


class TwoLinesError(ValueError):
    """A block that was set up holds lines of two teams. The arguments are its level and index."""


class IllegalGameError(ValueError):
    """A game that was given for training breaks the rules."""


@cache
def vectorised() -> bool:
    """Whether `load` gives the AVX2 builds. NINEFOLD_PORTABLE=1 turns them off."""
    from cython_core.cpu import has_avx2

    return os.environ.get("NINEFOLD_PORTABLE") != "1" and has_avx2()


@cache
def load(name: str) -> ModuleType:
    """The fastest build of a game's module that this processor can run."""
    if vectorised():
        try:
            return import_module(f"cython_core.avx2.{name}")
        except ModuleNotFoundError:  # a universal macOS build has no vector twins
            pass
    return import_module(f"cython_core.{name}")
