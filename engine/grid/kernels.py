"""Which compiled module, and which of its searches, plays a grid best."""

from types import ModuleType

from cython_core import load
from engine.grid import flat, ultimate
from engine.grid.spec import GridSpec

NARROW_BLOCK = 9  # children


def kernel_for(spec: GridSpec) -> ModuleType:
    """Its `Position` is made as the general grid's is, and takes the same moves."""
    return ultimate.kernel(spec) or flat.kernel(spec) or load("grid")


def best_method(spec: GridSpec) -> str:
    """What `Search=auto` means; docs/benchmarks.md has the matches that settled it."""
    wide = spec.depth > 1 and spec.side**spec.dimensions > NARROW_BLOCK
    return "tree" if wide or spec.teams > 2 else "alphabeta"
