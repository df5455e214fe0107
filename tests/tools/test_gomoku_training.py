"""The Gomoku trainer, and its agreement with the kernel."""

from random import Random

import numpy as np

from cython_core import load
from engine.registry import new_game
from tools.gomoku import model, train
from tools.gomoku.selfplay import Player, play_game

KERNEL = load("flat")


def pooled(weights, position):
    rows = np.empty((4 * train.SPEC.cells, 2), np.uint16)
    position.write_inputs(rows, np.empty(train.SPEC.cells, np.uint8))
    sums = (weights["rows"][0][rows[:, 0]] + weights["rows"][1][rows[:, 1]]).reshape(-1, 4, model.FEATURES).sum(axis=1)
    return (sums + weights["bias"]).clip(0, model.MAX_FEATURE / model.FEATURE_UNIT).sum(axis=0)


def test_the_kernel_computes_the_network_that_was_exported():
    vector = model.random_weights(np.random.default_rng(1)) * 3
    rows = model.parts(vector)["rows"]
    rows[:] = np.rint(rows * model.FEATURE_UNIT) / model.FEATURE_UNIT
    weights, position = model.parts(vector), KERNEL.Position(train.SPEC, weights=model.export(vector))
    bare, scores = pooled(weights, position), []
    for move in play_game(train.SPEC, b"", Player(100), Random(1), train.MEMORY).moves:
        position.play(move)
        pool = (pooled(weights, position) - bare) * model.POOL_SCALE
        scores.append(200 * np.maximum(weights["to_hidden"] @ pool + weights["hidden_bias"], 0) @ weights["to_score"])
        assert abs(position.evaluation() - scores[-1]) < 3
    assert np.std(scores) > 30


def test_the_shipped_network_sees_what_an_open_three_is_worth():
    game = new_game("gomoku")
    game.play_words(["7,7", "0,0", "8,7", "14,0", "9,7", "0,14"])
    assert game.kernel()[1].evaluation() > 300
