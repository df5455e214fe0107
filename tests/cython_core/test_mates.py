"""That `go` proves the wins that it sees, finds the quickest, and resists longest; and that `go mate` is exact."""

from random import Random

import pytest

from cython_core.job import Job
from engine.limits import Limits
from tests.cython_core.test_stopping import ends_within
from tests.cython_core.test_tactics import assert_ends_as_it_says, session_after
from tests.driver import talk
from tests.specs import quiet_ending
from tests.tasks import session_for
from verifier.rules import Rules, X, members, union

ENDINGS = [
    *(("L3 S4", 13), ("L4 S6", 13), ("L4 S6 line=exact", 12), ("renju S6", 12), ("cube", 18), ("qubic", 12)),
    *(("L3 S5 line=exact", 14), ("codingame", 14), ("ultimate", 14), ("L2 S3 N2", 50)),
    *(("L4 S7 line=caro", 14), ("L3 S6 line=caro-exact", 14), ("caro S7", 13)),
]
LONGEST = 4  # rounds, which brute force can follow


def quickest(game, winner, known):
    """In the winner's moves; None if that is more than LONGEST."""
    plies = (2 * rounds - (game.turn == winner) for rounds in range(1, LONGEST + 1))
    return next((n for n, most in enumerate(plies, 1) if ends_within(game.core, winner, most, known)), None)


@pytest.mark.parametrize(("spec", "empty_cells"), ENDINGS)
def test_mates_are_those_of_brute_force(spec, empty_cells):
    session, rng, mates = session_for(spec, Search="alphabeta"), Random(spec), 0
    for _ in range(12):
        session.game = game = quiet_ending(spec, empty_cells, rng)
        win, loss = (quickest(game, winner, {}) for winner in (game.turn, 1 - game.turn))
        for rounds in rng.sample(range(1, LONGEST + 1), LONGEST):
            best = session.search(Limits(mate=rounds))
            assert_ends_as_it_says(game, best.lines[0])
            is_found = 0 < (best.lines[0].mate or 0) <= rounds
            assert is_found == (win is not None and win <= rounds) == (not best.has_no_mate), game.fen()
        if win or loss:
            session.forget()
            line = session.search(Limits(nodes=1_000_000)).lines[0]
            assert_ends_as_it_says(game, line)
            assert line.mate == (win or -loss), game.fen()
            mates += 1
    assert mates or spec == "renju S6"


@pytest.mark.parametrize(
    ("spec", "marks"), [("gomoku", 14), ("renju", 16), ("caro", 16), ("gomoku S20 line=exact", 14)]
)
def test_far_moves_change_no_mate(spec, marks):
    """The general rule, that a mate holds against every move, on boards where the search lists only the near ones."""
    session, rng, seen = session_for(spec), Random(spec), 0
    while seen < 3:
        session.new_game()
        game = session.game
        while len(game.history) < marks and not game.over:
            if game.is_legal(move := game.spec.index_of([rng.randint(4, 10), rng.randint(4, 10)])):
                game.play(move)
        line = None if game.over else session.search(Limits(nodes=5000)).lines[0]
        if line and (line.mate or 0) in range(3, 6):
            game.play(line.moves[0])
            for reply in game.moves():
                game.play(reply)
                assert 0 < session.search(Limits(mate=line.mate - 1)).lines[0].mate < line.mate, game.fen()
                game.undo()
            seen += 1


def test_a_search_to_a_depth_ends_in_a_lost_game():
    """The line of a loss may come out longer than its proof, and the two must not undo each other for ever."""
    rng, most = Random(1), 1_000_000
    for _ in range(20):
        far = rng.sample(["0,0", "14,0", "0,14", "14,14", "7,0", "0,7", "14,7", "7,14"], 3)
        y, x = rng.randint(4, 10), rng.randint(3, 8)
        core, position = session_after(" ".join(f"{cell} {x + n},{y}" for n, cell in enumerate(far))).game.kernel()
        search, job = core.AlphaBeta(bytearray(1 << 20)), Job(bytearray(1), max_depth=7, max_nodes=most)
        search.start(position, job)
        search.run(0)
        assert job.nodes < most // 2 and search.lines()[0][0] < 0.05


def wins_by_fours(rules, team, own, other, seen):
    """A plain solver, by the checker's rules."""

    def gaps(side, mine, theirs, lacking):
        lines = [line & ~mine for line, ends in rules.lines[-1] if not (line & theirs or ends & mine * (side == X))]
        return union(cells for cells in lines if cells.bit_count() == lacking)

    if (own, other) in seen:
        return False
    seen.add((own, other))
    threats = gaps(1 - team, other, own, 1)
    for cell in members(gaps(team, own, other, 2) & (threats or -1) if threats.bit_count() < 2 else 0):
        after, wins = own | 1 << cell, gaps(team, own | 1 << cell, other, 1)
        if team == X and rules.is_foul(own, other, cell):
            continue
        if wins.bit_count() > 1 or (team != X and rules.is_foul(other, after, wins.bit_length() - 1)):
            return True
        if wins_by_fours(rules, team, after, other | wins, seen):
            return True
    return False


def test_every_win_by_fours_is_proven():
    rules, rng, session, lengths = Rules("L5 S11 N1 rule=renju"), Random(1), session_for("renju S11"), []
    while len(lengths) < 25:
        cells, team = rng.choices("xo.", (0.13, 0.13, 0.74), k=121), rng.randrange(2)
        x, o = (sum(1 << cell for cell, mark in enumerate(cells) if mark == each) for each in "xo")
        if any((line & own).bit_count() > 3 for line, _ in rules.lines[-1] for own in (x, o)):
            continue
        if wins_by_fours(rules, team, *(x, o)[:: -1 if team else 1], set()):
            session.set_position(f"{''.join(cells)} {'xo'[team]} -", [])
            line = session.search(Limits(nodes=10_000)).lines[0]
            assert line.mate > 0, session.game.fen()
            assert_ends_as_it_says(session.game, line)
            lengths.append(line.mate)
    assert max(lengths) > 4


@pytest.mark.parametrize(
    ("moves", "most"),
    [
        ("g10e7j9f8g9k8j7f10i7f7", 20),  # it needs a quiet move
        ("d7g14e5h6k3e13e7b5e12m6h3h14l12l11h10j11l3d5e9f6i7k11f10j10g5k10", 7),  # fours that do not help each other
        ("h9j7j6k7g9k11j8f10i11g5i8g6", 4),  # and a longer win is found first
    ],
)
def test_a_puzzle_of_renju(moves, most):
    session = session_after(moves, "renju")
    line = session.search(Limits(nodes=100_000)).lines[0]
    assert 0 < line.mate <= most
    assert_ends_as_it_says(session.game, line)


def test_go_mate_says_when_there_is_none():
    setup = "setoption name Notation value a1\ngame renju\nplay h9j7j6k7g9k11j8f10i11g5i8g6\n"
    *_, none, _, move = talk(setup + "go mate 3")
    assert none == "info string there is no mate in 3" and move.startswith("bestmove")
    *_, info, move = talk(setup + "setoption name Level value easy\nsetoption name Search value tree\ngo mate 4")
    assert "mate 4 " in info and move.startswith("bestmove i7")


@pytest.mark.parametrize("spec", ["ultimate T3", "triumph"])
def test_go_mate_needs_a_grid_of_two_teams(spec):
    assert talk(f"game {spec}\ngo mate 2")[0].startswith("error mate is for grids of two teams")
