"""The specs that the flat kernel plays."""

from types import ModuleType

from cython_core import load
from engine.grid.spec import GridSpec


def kernel(spec: GridSpec) -> ModuleType | None:
    """The compiled module, ready to use, if it plays this spec."""
    if spec.depth > 1:  # spares the nested games the import
        return None
    module = load("flat")
    return module if module.fits(spec) else None
