"""The specs that the ultimate kernel plays."""

from types import ModuleType

from cython_core import load
from engine.grid.spec import GridSpec


def kernel(spec: GridSpec) -> ModuleType | None:
    """The compiled module, ready to use, if it plays this spec. `free`, `line` and `send` change nothing there."""
    if (spec.side, spec.length, spec.depth, spec.dimensions, spec.teams) != (3, 3, 2, 2, 2):
        return None
    module = load("ultimate")
    module.shipped_network(spec.tiebreak)
    return module
