"""The kinds of network. Each is named for the compiled module that runs it, and has a player and a model."""

from collections.abc import Callable, Iterator
from importlib import import_module
from random import Random
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from cython_core.weights import Weights
from ninefold.training.games import Episode, Games

if TYPE_CHECKING:
    from ninefold.training.model import Model

Player = Callable[[Weights, str, int, Random], Iterator[Episode]]
"""Plays one game after another of a spec, with so many nodes a move."""


class NetworkKind(NamedTuple):
    """Modules, which are imported only when needed: a cluster's workers play without PyTorch."""

    player: str
    model: str
    nodes: int


KINDS = {
    "grid": NetworkKind("ninefold.training.grid.selfplay", "ninefold.training.grid.model", 80),
    "flat": NetworkKind("ninefold.training.flat.selfplay", "ninefold.training.flat.model", 1000),
    "ultimate": NetworkKind("ninefold.training.ultimate.selfplay", "ninefold.training.ultimate.model", 600),
    "triumph": NetworkKind("ninefold.training.dice.triumph", "ninefold.training.dice.model", 1),
    "tachon": NetworkKind("ninefold.training.dice.tachon", "ninefold.training.dice.model", 1),
}


def new_model(kind: str) -> "Model":
    model: Model = import_module(KINDS[kind].model).Network(kind)
    return model


def player_of(kind: str) -> Player:
    play: Player = import_module(KINDS[kind].player).play
    return play


def self_play(weights: Weights, spec: str, nodes: int, seconds: float, seed: int) -> Games:
    """At least one game, and more until the time is up."""
    end, episodes = monotonic() + seconds, []
    for episode in player_of(weights.kind)(weights, spec, nodes, Random(seed)):
        episodes.append(episode)
        if monotonic() >= end:
            break
    return Games.of(spec, episodes)
