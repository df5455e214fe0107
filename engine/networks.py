"""`EvalFile`: reading a network's file, and which games it may judge."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from cython_core import load
from engine.errors import OptionError, one_of, printable, quoted

if TYPE_CHECKING:
    from cython_core.weights import Weights
    from engine.game import Game

NO_FILE = "<empty>"  # as UCI spells an empty string
MAX_MIB = 32
MAX_NAMED = 3  # games, in a message
KINDS = ("grid", "flat", "ultimate", "triumph", "tachon")


def read_network(path: str) -> Weights:
    """A file's network, which the core is sure to take."""
    from cython_core.weights import Weights, WeightsError  # not at the engine's start

    name = printable(path[-200:])
    if not os.path.isfile(path):
        raise OptionError(f"there is no network file {name}")
    try:
        with open(path, "rb") as file:
            data = file.read((MAX_MIB << 20) + 1)
        if len(data) > MAX_MIB << 20:
            raise WeightsError(f"is not a Ninefold network: it is larger than {MAX_MIB} MiB")
        weights = Weights.from_bytes(data)
        if weights.kind not in KINDS:
            raise WeightsError(f"is a network of the kind {quoted(weights.kind)}, and not {one_of(KINDS)}")
        if not fits_core(weights):
            raise WeightsError(f"does not have the shapes of this release's {weights.kind} network")
    except OSError as error:
        raise OptionError(f"cannot read {name}: {error.strerror}") from None
    except WeightsError as error:
        raise OptionError(f"{name} {printable(str(error))}") from None
    return weights


def fits_core(weights: Weights) -> bool:
    if weights.kind == "grid":
        from cython_core.grid_networks import arrays_of

        shapes = {name: ("F32", shape) for name, shape in load("grid").SHAPES.items()}
        return {name: array[:2] for name, array in arrays_of(weights).items()} == shapes
    try:
        compiled(weights)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=2)
def compiled(weights: Weights) -> Any:
    """What a kernel's Position takes as its network."""
    module = load(weights.kind)
    return module.checked(weights.packed) if weights.kind == "flat" else module.Network(weights.packed)


def suits(weights: Weights, game: Game) -> bool:
    return weights.kind in game.network_kinds() and (not weights.games or game.network_scope in weights.games)


def check_suits(weights: Weights, game: Game, advice: str) -> None:
    if not suits(weights, game):
        named = [quoted(each) for each in weights.games[:MAX_NAMED]] + ["others"] * (len(weights.games) > MAX_NAMED)
        suited = one_of(named) if named else f"the games that the {weights.kind} module plays"
        raise OptionError(f"the network suits {suited}, and not {game.spec}: {advice}")
