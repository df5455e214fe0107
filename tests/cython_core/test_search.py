"""What every search promises, whichever game it is compiled for."""

from random import Random

import pytest

from engine.game import scores_of
from engine.limits import Limits
from tests.specs import SMALL_GRIDS, random_walk
from tests.tasks import SEARCHES, brute_force, session_for


def is_safe(game, move):
    """The move leaves no other team a win, at once or in one."""
    mover = game.turn
    game.play(move)
    safe = scores_of(game.result, game.teams)[mover] > 0 if game.over else game.core.winning_move() is None
    game.undo()
    return safe


@pytest.mark.parametrize("method", SEARCHES)
@pytest.mark.parametrize("spec", [*SMALL_GRIDS, "L3 S8 D4 T3"])
def test_takes_a_win_and_stops_one_with_no_time_at_all(spec, method):
    session = session_for(spec, Search=method)
    for seed in range(4):
        session.new_game()
        for game in random_walk(session.game, Random(seed), most=150):
            if len(game.history) % (1 + game.count() // 100):
                continue
            mover, move = game.turn, session.search(Limits(movetime=0)).move
            if game.core.winning_move() is not None:
                game.play(move)
                assert game.result == mover
                game.undo()
            elif not is_safe(game, move):
                assert not any(is_safe(game, other) for other in game.moves())


def can_be_held(game, move, turns):
    """After the move, the next `turns` teams can play so that none of them has a win in one."""
    game.play(move)
    held = (
        game.over
        or not turns
        or (game.core.winning_move() is None and any(can_be_held(game, reply, turns - 1) for reply in game.moves()))
    )
    game.undo()
    return held


@pytest.mark.parametrize("spec", ["L3 S5 T3", "L3 S4 T4", "L3 S5 T3 line=exact"])
def test_blocks_when_the_teams_after_it_could_not_block_everything(spec):
    session, forced = session_for(spec), 0
    for seed in range(25):
        session.new_game()
        for game in random_walk(session.game, Random(seed)):
            holding = [move for move in game.moves() if can_be_held(game, move, game.teams - 1)]
            if 0 < len(holding) < game.count() and game.core.winning_move() is None:
                forced += 1
                assert session.search(Limits(nodes=1)).move in holding
    assert forced > 20


@pytest.mark.parametrize("method", SEARCHES)
def test_finds_the_one_block_among_65536_moves(method):
    session = session_for("L4 S16 D4", Search=method)
    session.set_position(None, ["0,0,0,0", "9,3,9,5", "1,1,1,1", "3,12,7,7", "2,2,2,2"])
    assert session.game.format_move(session.search(Limits(nodes=1)).move) == "3,3,3,3"


@pytest.mark.parametrize("method", SEARCHES[:2])
def test_on_the_largest_board_it_looks_where_the_marks_are(method):
    session = session_for("L3 S16 N4 D4", Search=method)
    session.set_position(None, ["34952,34952,34952,34952"])
    session.set_position(session.game.fen().split()[0] + " x -", [])
    point = session.game.spec.point(session.search(Limits(nodes=2000)).move)
    assert max(abs(coordinate - 34952) for coordinate in point) == 1


def open_cells(game):
    return game.restarted(game.fen().rsplit(maxsplit=1)[0] + " -").count()


def ending(session, seed, cells):
    """A random game, taken back until at least so many cells are open."""
    session.new_game()
    game = session.game
    for _ in random_walk(game, Random(seed)):
        pass
    while game.history and open_cells(game) < cells:
        game.undo()
    return game


@pytest.mark.parametrize("method", SEARCHES)
@pytest.mark.parametrize("spec", ["classic", "L3 S4", "S2 N2", "L2 S3 N2 tiebreak=count", "codingame", "ultimate"])
def test_proofs_are_true_and_endings_are_played_exactly(spec, method):
    session = session_for(spec, Search=method)
    for seed in range(8):
        game = ending(session, seed, 7)
        truth, best = brute_force(game.core, {}), session.search(Limits(nodes=60_000))
        assert best.lines[0].mate is None or best.lines[0].value == truth
        game.play(best.move)
        assert 1 - brute_force(game.core, {}) == truth


def game_tree_size(game):
    size = 1
    for move in [] if game.over else game.moves():
        game.play(move)
        size += game_tree_size(game)
        game.undo()
    return size


@pytest.mark.parametrize("spec", ["classic", "codingame", "ultimate"])
def test_the_tree_search_proves_an_ending_in_as_many_visits_as_it_has_lines(spec):
    session, endings = session_for(spec, Search="tree"), 0
    for seed in range(40):
        game = ending(session, seed, 6)
        if open_cells(game) <= 7:
            endings += 1
            assert session.search(Limits(nodes=game_tree_size(game))).lines[0].value == brute_force(game.core, {})
    assert endings > 20


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("spec", ["ultimate", "L4 S9 T4"])
def test_a_full_tree_is_recycled(spec, threads):
    session = session_for(spec, Search="playouts", Hash=1, Threads=threads, MultiPV=3)
    for _ in range(3):
        best = session.search(Limits(nodes=40_000 if spec == "ultimate" else 8000))
        for line in best.lines:
            session.game.copy().play_all(line.moves)
        session.game.play(best.move)
    assert session._tool.laps >= 3


@pytest.mark.parametrize("threads", [2, 8, 128])
@pytest.mark.parametrize("method", SEARCHES)
@pytest.mark.parametrize(("spec", "moves", "truth"), [("L3 S4", "", 1), ("classic", "", 0.5), ("cube", "1,1,1", 0)])
def test_several_threads_in_little_memory_find_the_truth(spec, moves, truth, method, threads):
    session = session_for(spec, Search=method, Hash=1, Threads=threads)
    session.game.play_words(moves.split())
    line = session.search(Limits(nodes=400_000)).lines[0]
    assert line.value == pytest.approx(truth, abs=0.01 * (truth == 0.5))  # a full tree forgets its proofs of a draw
    session.game.play_all(line.moves)


def test_the_tree_is_kept_between_moves_and_dropped_for_a_new_game():
    session = session_for("ultimate", Search="tree", Hash=16)
    expected = session.search(Limits(nodes=30_000)).lines[0].moves
    words = [session.game.format_move(move) for move in expected[:2]]
    session.set_position(None, words)
    assert session.search(Limits(nodes=1)).lines[0].moves[:3] == expected[2:5]
    session.new_game()
    session.set_position(None, words)
    assert len(session.search(Limits(nodes=1)).lines[0].moves) == 1


@pytest.mark.parametrize("method", SEARCHES)
def test_a_quicker_mate_is_counted_in_rounds(method):
    session = session_for("classic", Search=method)
    session.set_position(None, ["0,0", "1,0", "1,1"])
    assert session.search(Limits(nodes=50_000)).lines[0][:2] == (0, -2)
    session.game.play_words(["2,2", "0,1", "0,2"])
    assert session.search(Limits(nodes=50_000)).lines[0][:2] == (1, 1)


@pytest.mark.parametrize("method", SEARCHES)
def test_two_lines_are_both_ends_of_an_open_three_in_any_direction(method):
    session = session_for("gomoku", Search=method, MultiPV=2)
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        before, first, middle, last, after = (f"{7 + k * dx},{7 + k * dy}" for k in range(-2, 3))
        session.set_position(None, [first, "0,0", middle, "14,0", last, "0,14"])
        lines = session.search(Limits(nodes=5000)).lines
        assert {(session.game.format_move(line.moves[0]), line.mate) for line in lines} == {(before, 2), (after, 2)}


@pytest.mark.parametrize("method", SEARCHES)
def test_the_lines_of_an_empty_board_are_near_its_centre(method):
    session = session_for("gomoku", Search=method, MultiPV=16)
    points = {session.game.spec.point(line.moves[0]) for line in session.search(Limits(nodes=24)).lines}
    assert len(points) == 16 and max(abs(place - 7) for point in points for place in point) <= 3


def test_the_easy_level_opens_near_the_centre():
    for seed in range(1, 20):
        session = session_for("gomoku", Level="easy", Seed=seed)
        assert max(abs(place - 7) for place in session.game.spec.point(session.search(Limits()).move)) <= 5
