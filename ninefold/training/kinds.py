"""The kinds of network. Each is named for the compiled module that runs it, and has a player and a model."""

from collections.abc import Callable, Iterator
from importlib import import_module
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from cython_core.weights import Weights
from ninefold.training.games import Episode

if TYPE_CHECKING:
    from ninefold.training.model import Model

Player = Callable[[Weights, str, int, Random], Iterator[Episode]]
"""Plays one game after another of a spec, with so many nodes a move."""


class NetworkKind(NamedTuple):
    """Its modules are imported only when needed: workers play without PyTorch."""

    player: str
    model: str
    search: str
    """What gives the games their values, as a corpus names it."""
    nodes: int


KINDS = {
    "grid": NetworkKind("grid.selfplay", "grid.model", "gumbel", 80),
    "flat": NetworkKind("flat.selfplay", "flat.model", "alphabeta", 2000),
    "ultimate": NetworkKind("ultimate.selfplay", "ultimate.model", "alphabeta", 2000),
    "triumph": NetworkKind("dice.triumph", "dice.model", "td", 1),
    "tachon": NetworkKind("dice.tachon", "dice.model", "exact", 1),
}


def model_of(kind: str) -> type["Model"]:
    model: type[Model] = import_module(f"ninefold.training.{KINDS[kind].model}").Network
    return model


def player_of(kind: str) -> Player:
    play: Player = import_module(f"ninefold.training.{KINDS[kind].player}").play
    return play
