import threading
import warnings
from itertools import product

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import ninefold

GRIDS = ["ultimate", "codingame", "renju S7", "cube", "L3 S4 N1 T4", "S2 N3 T3"]
DICE = ["triumph pressure=on six=on", "tachon wasted=erase"]


@pytest.mark.parametrize("spec", ["ultimate", "cube", "L3 S4 N1 T4", *DICE])
def test_pettingzoos_own_tests(spec):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about a mask in a dictionary, which it forgives only in its own games
        api_test(ninefold.env(spec), num_cycles=100)
        seed_test(lambda: ninefold.env(spec), num_cycles=50)


def plainly_observed(game, team):
    """A grid's planes, from its view."""
    view = game.view()
    planes = np.zeros((*[view["shape"]["width"]] * view["shape"]["dimensions"], game.teams + 2), np.int8)
    for mark in view["marks"]:
        planes[(*mark["at"][::-1], (mark["team"] - team) % game.teams)] = 1
    for offer in view["legal"] if team == game.turn else ():
        planes[(*offer["at"][::-1], -2)] = 1
    planes[..., -1] = team == 0
    return planes


@pytest.mark.parametrize("spec", GRIDS)
def test_a_batch_follows_the_referee(spec):
    start = ninefold.Game(spec, seed=1)
    start.play(start.random_move())
    batch, games, ended = ninefold.Batch(start, 3, seed=1), [start.copy() for _ in range(3)], 0
    step = batch.reset()
    while ended < 4:
        for i, game in enumerate(games):
            assert step.turns[i] == game.turn
            assert np.array_equal(step.observations[i], plainly_observed(game, game.turn))
            assert np.array_equal(step.masks[i], step.observations[i][..., -2].ravel())
        assert np.array_equal(ninefold.observe(game, 1)[0], plainly_observed(game, 1))
        step = batch.step(actions := batch.random_actions())
        for i, game in enumerate(games):
            game.play(game.move_of(actions[i]))
            assert game.action_of(game.history[-1]) == actions[i]
            rewards = [
                0 if game.winner is None else 1 if team == game.winner else -1 / (game.teams - 1)
                for team in range(game.teams)
            ]
            assert (step.terminated[i], step.truncated[i]) == (game.over, False)
            assert list(step.rewards[i]) == pytest.approx(rewards)
            if game.over:
                games[i], ended = start.copy(), ended + 1


def test_what_is_seen_of_the_dice_games():
    game = ninefold.Game("triumph pressure=on", "x12,-,o5/-,x3,-/-,-,- o 4 9 -")
    seen, mask = ninefold.observe(game)
    assert (list(seen), list(mask)) == ([-12, 0, 5, 0, -3, 0, 0, 0, 0, 4, 0, 21, 0], [0] + [1] * 8)
    game = ninefold.Game("tachon x=2,3,5 o=4,1,2")
    assert not ninefold.observe(game)[1].any()
    game.play("r2 b")
    seen, mask = ninefold.observe(game)
    assert [list(row[:3]) for row in seen[:40].reshape(4, 10)] == [[2, 3, 5], [4, 0, 2], [2, 3, 5], [4, 1, 2]]
    assert (list(seen[40:]), list(mask)) == ([1, 0], [1, 0, 1] + [0] * 7)


@pytest.mark.parametrize("spec", DICE)
def test_the_dice_are_fair_and_follow_the_seed(spec):
    def rolls(seed):
        return ninefold.Batch(spec, 6000, seed=seed).reset().observations[:, 9 if "triumph" in spec else 40]

    assert np.array_equal(rolls(1), rolls(1)) and not np.array_equal(rolls(1), rolls(2))
    assert np.bincount(rolls(1))[1:] == pytest.approx([1000] * 6, abs=120)


@pytest.mark.parametrize("spec", DICE)
def test_games_with_dice_end_or_are_cut_short(spec):
    whole, short = ninefold.Batch(spec, 50, seed=1), ninefold.Batch(spec, 50, seed=1, max_actions=2)
    steps = [whole.step(whole.random_actions()) for _ in range(500)]
    assert {-1, 1} <= set(np.concatenate([step.rewards[step.terminated, 0] for step in steps]))
    assert all(step.masks.any(axis=1).all() for step in steps)
    assert [bool(short.step(short.random_actions()).truncated.all()) for _ in range(4)] == [False, True] * 2


@pytest.mark.parametrize(
    "actions", [[0, 9], [0, -1], [0], [0.0, 1.0], [1, 4], [0, 2**64 - 1], [True, False], [0, [1]], None, "01"]
)
def test_a_bad_step_changes_no_game(actions):
    batch = ninefold.Batch("classic", 2)
    batch.step([8, 4])
    with pytest.raises(ninefold.MoveError):
        batch.step(actions)
    assert batch.step([0, 0]).masks.sum() == 14


NO_NUMBERS = [True, np.True_, np.array([True]), 1.0, float("nan"), "1", [1], np.array([1, 2]), {}, object(), -1, 10**30]


@pytest.mark.parametrize("action", [*NO_NUMBERS, None, 4, 9], ids=lambda action: type(action).__name__)
def test_a_bad_action_changes_nothing_in_an_environment(action):
    env = ninefold.env("classic")
    env.reset()
    env.step(4)
    with pytest.raises(ninefold.MoveError):
        env.step(action)
    assert (env.unwrapped.game.history, env.agent_selection) == (["1,1"], "player_1")


def test_a_bad_argument_is_named():
    env, batch, game = ninefold.env("classic", max_actions=1), ninefold.Batch("classic", 1), ninefold.Game("classic")
    env.reset()
    env.step(0)
    seeds = [[1], np.array([1, 2]), {}, object()]
    for cause, values, calls in (
        ("count", [*NO_NUMBERS, None], [lambda bad: ninefold.Batch("classic", bad)]),
        ("max_actions", NO_NUMBERS, [lambda bad: ninefold.env("classic", max_actions=bad)]),
        ("max_actions", NO_NUMBERS, [lambda bad: ninefold.Batch("classic", 1, max_actions=bad)]),
        ("team", NO_NUMBERS, [lambda bad: ninefold.observe(game, bad)]),
        ("an action", NO_NUMBERS, [game.move_of]),
        ("must be None", NO_NUMBERS, [env.step]),
        ("undo", NO_NUMBERS, [game.undo]),
        ("an agent is", [*NO_NUMBERS, "player_2"], [env.observe, env.action_space, env.observation_space]),
        ("seed", seeds, [env.reset, batch.reset, lambda bad: ninefold.Batch(game, 1, seed=bad)]),
        ("a spec is text", [None, 3, b"classic"], [ninefold.env, ninefold.Game, lambda bad: ninefold.Batch(bad, 1)]),
        ("position string is text", [3, b"3/3/3 x -"], [lambda bad: ninefold.Game("classic", bad)]),
        ("takes a Game", ["classic", None], [ninefold.observe]),
        ("render_mode", ["rgb_array", 1], [lambda bad: ninefold.env("classic", bad)]),
    ):
        for call, value in product(calls, values):
            with pytest.raises(ninefold.InputError, match=cause):
                call(value)


def test_numpys_numbers_are_as_good_as_pythons():
    plain, given = (ninefold.Batch("tachon", kind(9), seed=kind(1), max_actions=kind(5)) for kind in (int, np.int64))
    assert np.array_equal(plain.reset().observations, given.reset().observations)
    assert np.array_equal(plain.reset(2).observations, given.reset(np.uint8(2)).observations)


def test_the_limits_of_size():
    for call in (
        lambda: ninefold.env("S5 N4"),
        lambda: ninefold.Batch("ultimate", 0),
        lambda: ninefold.Batch("S4 N4", 1025),
        lambda: ninefold.Batch("renju", 4097),
        lambda: ninefold.Batch("classic", 1, max_actions=0),
    ):
        with pytest.raises(ninefold.InputError, match=r"65,536|1,024|4,096|max_actions"):
            call()
    assert ninefold.Batch("S4 N4", 2).reset().masks.sum() == 2 * 65_536


def test_batches_on_threads_play_as_they_do_alone():
    def play(results):
        batch = ninefold.Batch("ultimate", 500, seed=1)
        results.append(sum(batch.step(batch.random_actions()).rewards[:, 0] for _ in range(100)))

    results = []
    threads = [threading.Thread(target=play, args=(results,)) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    play(results)
    assert results[0].any() and all(np.array_equal(result, results[0]) for result in results)
