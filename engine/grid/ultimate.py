"""The specs that the ultimate kernel plays."""

from types import ModuleType

from engine.grid.spec import GridSpec


def kernel(spec: GridSpec) -> ModuleType | None:
    """The compiled module, ready to use, if it plays this spec."""
    return None
