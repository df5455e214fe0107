"""What is special to the Ultimate kernel, against brute force on the general grid and between its two builds."""

import math
from importlib import import_module
from random import Random

import pytest

import cython_core
from cython_core import DRAW, PLAYING, load
from cython_core.weights import shipped
from engine.grid.spec import parse_spec
from tests.tasks import brute_force, finished

KERNEL, GRID = load("ultimate"), load("grid")


@pytest.fixture(params=["ultimate", "codingame"], scope="module")
def spec(request):
    return parse_spec(request.param)


def random_game(spec, rng):
    position, moves = GRID.Position(spec), []
    while position.result == PLAYING:
        moves.append(position.random_move(rng.getrandbits(64)))
        position.play(moves[-1])
    return moves


def after(module, spec, moves):
    position = module.Position(spec)
    position.play_all(moves)
    return position


def endings(spec, count, most_cells):
    """The moves to positions with few open cells, each the earliest such of its game."""
    rng = Random(most_cells)
    while count:
        moves, position = random_game(spec, rng), GRID.Position(spec)
        for length, move in enumerate(moves[:-1], 1):
            position.play(move)
            blocks = [block for block in range(9) if position.result_at(1, block) == PLAYING]
            if sum(position.result_at(2, 9 * b + c) == PLAYING for b in blocks for c in range(9)) <= most_cells:
                count -= 1
                yield moves[:length]
                break


def random_play_odds(position):
    """The exact chances of x, o and a draw."""
    if position.result != PLAYING:
        return [position.result == result for result in (0, 1, DRAW)]
    children = []
    for move in position.moves():
        position.play(move)
        children.append(random_play_odds(position))
        position.undo()
    return [sum(column) / len(children) for column in zip(*children, strict=True)]


def test_the_search_tries_exactly_the_moves_that_allow_no_line_at_once(spec):
    rng, lines_only, dropped = Random(1), parse_spec("ultimate"), 0
    for _ in range(150):
        position, judge = KERNEL.Position(spec), GRID.Position(lines_only)
        for move in random_game(spec, rng):
            if judge.winning_move() is None:
                safe = []
                for reply in judge.moves():
                    judge.play(reply)
                    safe += [reply] * (judge.winning_move() is None)
                    judge.undo()
                is_last = sum(judge.result_at(1, block) == PLAYING for block in range(9)) == 1
                safe = judge.moves() if is_last and spec.tiebreak == "count" else safe
                assert sorted(position.policy()) == (safe or judge.moves()[:1])
                dropped += judge.count() - len(safe)
            position.play(move)
            judge.play(move)
    assert dropped > 1000


def test_the_evaluation_does_not_depend_on_the_way_to_a_position(spec):
    rng, position = Random(2), KERNEL.Position(spec)
    for _ in range(20):
        moves = random_game(spec, rng)[:-1]
        position.play_all(moves)
        while moves:
            if rng.random() < 0.4:
                marks = [(move, number % 2) for number, move in enumerate(moves)]
                fresh = KERNEL.Position(spec, marks, len(moves) % 2, moves[-1])
                assert (position.policy(), position.evaluate(), position.key) == (
                    fresh.policy(),
                    fresh.evaluate(),
                    fresh.key,
                )
            position.undo()
            moves.pop()


def test_blocks_share_a_pattern_only_if_every_move_keeps_them_alike():
    futures = {}
    for own in range(512):
        for other in range(512):
            if not own & other and (pattern := KERNEL.pattern_of(own, other)) > 3:
                cells = [1 << cell for cell in range(9) if not (own | other) >> cell & 1]
                future = [(c, KERNEL.pattern_of(own | c, other), KERNEL.pattern_of(own, other | c)) for c in cells]
                assert futures.setdefault(pattern, future) == future
    assert len(futures) > 8000


def test_lanes_play_uniformly_random_games(spec):
    games = 100_003  # the last lanes are left over
    for seed, moves in enumerate(endings(spec, 25, 7)):
        tally = finished(KERNEL.Playouts(games), after(KERNEL, spec, moves), seed=seed).tally
        assert sum(tally) == games
        for result, chance in zip((0, 1, DRAW), random_play_odds(after(GRID, spec, moves)), strict=True):
            assert abs(tally[result] - games * chance) <= 5 * math.sqrt(games * chance * (1 - chance))


def test_proofs_and_finished_searches_agree_with_brute_force(spec):
    values = set()
    solver, searcher = KERNEL.ProofSearch(bytearray(1 << 18)), KERNEL.AlphaBeta(bytearray(1 << 18))
    for moves in endings(spec, 100, 12):
        judge, position = after(GRID, spec, moves), after(KERNEL, spec, moves)
        truth = brute_force(judge, known := {})
        values.add(truth)
        searched, _, line = finished(searcher, position).lines()[0]
        for value, move in (finished(solver, position).answer(), (searched, line[0])):
            judge.play(move)
            assert value == truth == 1 - brute_force(judge, known)
            judge.undo()
    assert values == {0, 0.5, 1}


def test_a_selective_search_claims_only_wins_and_losses_that_the_general_solver_proves(spec):
    claims, searcher = 0, KERNEL.AlphaBeta(bytearray(1 << 18))
    for moves in endings(spec, 60, 20):
        value, mate, _ = finished(searcher, after(KERNEL, spec, moves), max_nodes=2000).lines()[0]
        if mate is not None:
            claims += 1
            assert finished(GRID.ProofSearch(bytearray(1 << 22)), after(GRID, spec, moves)).answer()[0] == value
    assert claims > 15


@pytest.mark.skipif(not cython_core.vector_builds(), reason="only the portable build runs here")
def test_all_builds_give_the_same_answers(spec):
    def answers(module):
        rng = Random(3)
        for _ in range(6):
            moves = random_game(spec, rng)
            for length in range(0, len(moves), 7):
                position = after(module, spec, moves[:length])
                yield position.evaluate(), position.policy(), finished(module.Playouts(500), position).tally
                for search in (module.AlphaBeta, module.TreeSearch):
                    yield finished(search(bytearray(1 << 18)), position, max_nodes=1000).lines()

    portable = list(answers(import_module("cython_core.ultimate")))
    for build in cython_core.vector_builds():
        assert list(answers(import_module(f"cython_core.{build}.ultimate"))) == portable


def test_the_shipped_network_knows_the_game(spec):
    """With one ply of search it beats a hundred random playouts a move by far."""
    score = 0
    for game in range(20):
        position = KERNEL.Position(spec)
        while position.result == PLAYING:
            if position.turn == game % 2:
                search = finished(KERNEL.AlphaBeta(bytearray(1 << 12)), position, max_depth=1)
            else:
                search = finished(KERNEL.TreeSearch(bytearray(1 << 17), False), position, max_nodes=100, seed=game)
            position.play(search.lines()[0][2][0])
        score += 0.5 if position.result == DRAW else position.result == game % 2
    assert score >= 17


@pytest.mark.parametrize(
    "damage", [lambda d: b"", lambda d: d[:-1], lambda d: d + b"0", lambda d: d.replace(b"1", b"2", 1)]
)
def test_a_file_of_another_size_or_version_is_refused(damage):
    with pytest.raises(ValueError, match="not a network"):
        KERNEL.Network(damage(shipped("ultimate-count").packed))
