"""Bot authors have files called `engine.py` and `protocol.py`, which Python finds before our packages.

The commands take those names for themselves. A library may not, since the user's own imports would get our modules. So
it borrows them while it loads every module inside the two packages: those are then found by their full names.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from ninefold.launch import ROOT, OwnNamesFirst

CONTESTED = ("engine", "protocol")
SYSTEM_BOUND = ("protocol.client.windows", "protocol.terminal")

_ours: dict[str, ModuleType] = {}
"""The packages whose names are somebody else's, while they are not borrowed."""


def is_hidden(name: str) -> bool:
    module = sys.modules.get(name)
    spec = getattr(module, "__spec__", None) if module else find_spec(name)
    found = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
    if not found or os.path.realpath(found) == os.path.realpath(os.path.join(ROOT, name, "__init__.py")):
        return False
    if spec and spec.submodule_search_locations:  # its modules' names would clash with ours too
        raise ImportError(
            f"{found} hides Ninefold's own package `{name}`: rename it, to my_{name} for example, "
            "or move it into another package",
            name=name,
            path=found,
        )
    return True


def modules_in(package: str) -> Iterator[str]:
    for path in sorted(Path(ROOT, package).rglob("*.py")):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        if name not in SYSTEM_BOUND:
            yield name


@contextmanager
def own_names() -> Iterator[None]:
    """Inside it, `engine` and `protocol` are ours."""
    hidden = [name for name in CONTESTED if is_hidden(name)]
    theirs = {name: sys.modules.pop(name) for name in hidden if name in sys.modules}
    sys.modules.update({name: _ours[name] for name in hidden if name in _ours})
    sys.meta_path.insert(0, OwnNamesFirst)
    try:
        for package in hidden:
            for name in modules_in(package):
                import_module(name)
        yield
    finally:
        sys.meta_path.remove(OwnNamesFirst)
        _ours.update({name: sys.modules.pop(name) for name in hidden if name in sys.modules})
        sys.modules.update(theirs)
