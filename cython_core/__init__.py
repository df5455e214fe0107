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
def vector_builds() -> list[str]:
    """Those that this processor can run, the fastest first. NINEFOLD_PORTABLE=1 turns them off."""
    from cython_core.cpu import has_avx2, has_avx512

    if os.environ.get("NINEFOLD_PORTABLE") == "1":
        return []
    return ["avx512"] * has_avx512() + ["avx2"] * has_avx2()


@cache
def load(name: str) -> ModuleType:
    """The fastest build of a game's module that this processor can run."""
    for build in vector_builds():
        try:
            return import_module(f"cython_core.{build}.{name}")
        except ModuleNotFoundError:  # not every module has every build, and a universal macOS one has none
            pass
    return import_module(f"cython_core.{name}")
