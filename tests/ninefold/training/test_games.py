"""Self-play's games, which need no PyTorch."""

from random import Random

import numpy as np
import pytest

from cython_core import PLAYING
from cython_core import plies as codec
from cython_core.weights import shipped
from engine.registry import new_game
from engine.triumph.notation import LOCK, Setup, format_fen
from ninefold.training.dice import triumph
from ninefold.training.dice.exact import Oracle
from ninefold.training.dice.games import dice_positions, inputs_of
from ninefold.training.games import PLY
from tests.ninefold.training.rig import episodes_of, games_of

PLAYERS = [
    *(("default", spec) for spec in ("L3 S4 N2 T3", "S2 N3", "L3 S5 N1 T4")),
    *(("gomoku", "L5 S20 N1"), ("renju", "L5 S9 N1 rule=renju"), ("ultimate-count", "S3 N2 tiebreak=count")),
]


def test_values_look_back_as_far_as_a_move_that_was_made_at_random():
    plies = np.zeros(6, PLY)
    plies["searched"], plies["explored"] = [0, 1, 1, 1, 0, 1], [0, 0, 1, 0, 0, 0]
    plies["values"][:, 0] = [0, 0.5, 0.6, 0.6, 0, 1]
    codec.look_back(plies, 0.5)
    assert plies["values"][:, 0] == pytest.approx([0, 0.55, 0.6, 0.8, 0, 1])


@pytest.mark.parametrize(("network", "spec"), PLAYERS)
def test_the_games_follow_the_rules_repeat_from_a_seed_and_are_kept_whole(network, spec):
    episodes, ranked = episodes_of(shipped(network), spec, 4, 100), 0
    for (plies, result, _), again in zip(episodes, episodes_of(shipped(network), spec, 4, 100), strict=True):
        game = new_game(spec)
        for ply in plies:
            assert ply["values"].sum() == pytest.approx(ply["searched"], abs=1e-4)
            assert all(map(game.is_legal, ply["ranked"][: ply["count"]].tolist()))
            assert sorted(gaps := ply["gaps"][: ply["count"]].tolist()) == gaps
            ranked += ply["count"] > 1
            game.play(int(ply["move"]))
        assert result == game.result or (game.result == PLAYING and network in ("gomoku", "renju"))
        assert np.array_equal(plies, again.plies)

        codec.decode(codec.encode(plies, game.teams), game.teams, read := np.empty_like(plies))
        listed = np.arange(16) < plies["count"][:, None]
        assert read["values"] == pytest.approx(plies["values"], abs=1e-4)
        assert np.array_equal(read["values"] == 1, plies["values"] == 1)
        assert all(np.array_equal(read[name], plies[name]) for name in ("move", "count", "searched", "explored"))
        assert all(np.array_equal(read[name][listed], plies[name][listed]) for name in ("ranked", "gaps"))
    assert ranked


def test_any_bytes_are_read_as_plies_or_refused():
    rng, refused = np.random.default_rng(1), 0
    for _ in range(2000):
        try:
            codec.decode(rng.bytes(rng.integers(12)), 2, plies := np.empty(rng.integers(1, 3), PLY))
            assert plies["count"].max() <= 16
        except ValueError:
            refused += 1
    assert 1000 < refused < 2000


@pytest.mark.parametrize(("network", "spec"), [("triumph-six", "triumph six=on"), ("tachon-keep-lose", "tachon")])
def test_a_dice_game_has_a_value_before_each_roll(network, spec):
    games = games_of(shipped(network), str(new_game(spec).spec), 3)
    inputs, turns = inputs_of(games)
    errors = []
    for at, game in zip(games.positions, dice_positions(games), strict=True):
        assert (game.chance, game.turn, game.core.inputs()) == (True, turns[at], inputs[at].tobytes())
        errors.append(abs(games.plies["values"][at, 0] - game.core.expected_scores()[0]))
    assert np.mean(errors) < 0.05


def test_a_game_of_triumph_that_nobody_can_win_has_no_lesson():
    cells = tuple(LOCK * side for side in (1, -1, 1, 1, -1, -1, -1, 1, 0))
    game = new_game("triumph").restarted(format_fen(Setup(cells)))
    assert not game.over and not len(triumph.play_game(game.copy(), game.core, Random(1), 1).plies)


def test_the_exact_tables_teach_a_mirrored_ending_its_own_value():
    rng = Random(2)
    ending = next(triumph.endings("triumph pressure=on", 2, rng))
    starts, values = set(), set()
    for plies, _, setup in triumph.exact_games(ending, [triumph.PRESSED] * 6 + [30, 29, 25, 24, 20, 13], rng):
        game = ending.restarted(setup.partition("\n")[2])
        starts.add(tuple(abs(piece) == LOCK for piece in game.core.fields()[0]))
        values.add(exact := Oracle(game, 16).value(game.core))
        assert plies["values"][0, game.turn] == pytest.approx(exact, abs=1e-3)
    assert len(starts) > 1 and len(values) > 6


def test_shuffling_gives_each_position_once():
    games = games_of(shipped("default"), "S2 N3", 20)
    samples = list(games.shuffled(50, np.random.default_rng(1), per_game=3))
    assert np.array_equal(np.sort(np.concatenate([sample.plies for sample in samples])), games.positions)
    assert all(len(set(sample.games)) > 5 and 40 < len(sample.plies) < 60 for sample in samples)
