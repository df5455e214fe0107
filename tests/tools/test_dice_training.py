"""The dice games' trainers, and their agreement with the core."""

from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

pytest.importorskip("scipy")

from cython_core import load
from engine.registry import new_game
from tests.specs import random_walk
from tools.dice import network, train_tachon, train_triumph


@pytest.mark.parametrize("name", ["triumph", "tachon"])
def test_the_core_computes_what_was_trained(name):
    weights, inputs, scores = network.random_weights(load(name).NETWORK_ROWS, np.random.default_rng(1)), [], []
    weights["value"] *= 5
    for game in random_walk(new_game(name), Random(1), most=30):
        position = load(name).Position(game.spec, *game.setup, load(name).Network(network.export(weights)))
        inputs.append(position.inputs())
        scores.append(position.standing(position.turn))
    assert np.std(scores) > 0.01
    assert network.gradients(weights, network.as_inputs(inputs), np.array(scores))[0] < 0.002**2


def test_fitting_to_exact_tables_learns(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "BATCH", 128)
    monkeypatch.setattr(train_tachon, "LARGE_DEALS", [])
    monkeypatch.setattr(train_tachon, "MOST_STATES", 60)
    monkeypatch.setattr(train_tachon, "RULES", ["kill=lost"])
    done = CliRunner().invoke(
        train_tachon.main, ["--out", tmp_path, "--deals", "2", "--positions", "300", "--steps", "300"]
    )
    assert float(done.output.split()[-1]) < 0.02
    assert load("tachon").Network((tmp_path / "lost-lose.bin").read_bytes())


def test_self_play_learns_that_locks_are_worth_having(tmp_path, monkeypatch):
    """Rounding differs by processor, and changes the games as another seed does. Twelve seeds gave 0.49 to 0.87."""
    monkeypatch.setattr(network, "BATCH", 256)
    monkeypatch.setattr(train_triumph, "ROUNDS", {new_game("triumph six=on").spec: 6})
    monkeypatch.setattr(train_triumph, "STEPS_PER_POSITION", 1 / 30)
    done = CliRunner().invoke(train_triumph.main, ["--out", tmp_path, "--positions", "3000"])
    assert done.exit_code == 0, done.output
    learnt = load("triumph").Network((tmp_path / "six.bin").read_bytes())

    def standing(team):
        game = new_game("triumph six=on").restarted("x12,x12,-/-,x12,-/-,-,x9".replace("x", team) + " x - 9 -")
        return load("triumph").Position(game.spec, *game.setup, learnt).standing(0)

    assert standing("x") - standing("o") > 0.25
