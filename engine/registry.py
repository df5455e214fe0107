"""From a spec to a game. A family's module is imported only when it is asked for."""

from __future__ import annotations

import re
from importlib import import_module
from random import Random
from typing import TYPE_CHECKING

from engine.errors import SpecError, quoted

if TYPE_CHECKING:
    from engine.game import Game

DEFAULT_GAME = "S3 N2"
MAX_SPEC_LENGTH = 1000
FAMILIES = {"triumph": "engine.triumph.game", "tachon": "engine.tachon.game"}
"""By the word that starts the spec; any other spec is a grid. Each module has `from_spec(text, rng) -> Game`."""


def new_game(spec: str, rng: Random | None = None) -> Game:
    """The game that a spec names, at its start. `rng` deals whatever the spec leaves to chance."""
    if len(spec) > MAX_SPEC_LENGTH:
        raise SpecError(f"a spec may not be longer than {MAX_SPEC_LENGTH} characters: {quoted(spec)}")
    text = re.sub(r" ?= ?", "=", " ".join(spec.lower().split()))
    text = re.sub("^tach(\xf3|o\u0301)n", "tachon", text)
    if not text:
        raise SpecError(f"the spec is empty: name a game, such as {DEFAULT_GAME}")
    family = import_module(FAMILIES.get(re.split("[ ,]", text, maxsplit=1)[0], "engine.grid.game"))
    game: Game = family.from_spec(text, rng or Random())
    return game


def is_dealt(spec: str) -> bool:
    """Whether a spec leaves sizes to chance."""
    rng = Random(0)
    new_game(spec, rng)
    return rng.getstate() != Random(0).getstate()
