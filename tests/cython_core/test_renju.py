"""Renju against known positions and against the rules written out plainly."""

from functools import cache
from pathlib import Path
from random import Random

import pytest

from cython_core import DRAW, PLAYING
from engine.errors import InputError
from engine.memory import allocate
from engine.registry import new_game
from tests.driver import replies
from tests.tasks import finished

DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
VECTORS = Path(__file__).parents[1] / "vectors/renju.tsv"


def along(cell, direction, steps):
    return cell[0] + steps * direction[0], cell[1] + steps * direction[1]


def run_through(marks, cell, direction):
    run = {cell}
    for sign in (1, -1):
        steps = sign
        while along(cell, direction, steps) in marks:
            run.add(along(cell, direction, steps))
            steps += sign
    return frozenset(run)


def makes_five(marks, cell):
    return any(len(run_through(marks, cell, direction)) == 5 for direction in DIRECTIONS)


def fours(marks, empty, cell, direction):
    """Each four through a marked cell, with the number of its ends."""
    found = {}
    for end in empty & {along(cell, direction, steps) for steps in range(-4, 5)}:
        run = run_through(marks, end, direction)
        if len(run) == 5 and cell in run:
            found[run - {end}] = found.get(run - {end}, 0) + 1
    return found


def is_forbidden(marks, empty, cell, recurse=True):
    if makes_five(marks, cell):
        return False
    marks, empty = marks | {cell}, empty - {cell}
    if any(len(run_through(marks, cell, direction)) > 5 for direction in DIRECTIONS):
        return True
    if sum(len(fours(marks, empty, cell, direction)) for direction in DIRECTIONS) > 1:
        return True

    def extensions(direction):
        near = empty & {along(cell, direction, steps) for steps in range(-3, 4)}
        straight = ((more, fours(marks | {more}, empty - {more}, cell, direction)) for more in near)
        return [more for more, found in straight if any(ends == 2 and more in four for four, ends in found.items())]

    def counts(more):
        return not recurse or not (makes_five(marks, more) or is_forbidden(marks, empty, more))

    threes = [found for found in map(extensions, DIRECTIONS) if found]
    return len(threes) > 1 and sum(any(map(counts, found)) for found in threes) > 1


def cells_of(game, team):
    return frozenset(p for p in map(game.spec.point, range(game.spec.cells)) if game.mark_at(p) == team)


def unfinished(side, rng, weights, turn="x"):
    """A random position, with `weights` for x, o and empty cells."""
    while True:
        rows = "/".join("".join(rng.choices("xo.", weights, k=side)) for _ in range(side))
        try:
            game = new_game(f"renju S{side}").restarted(f"{rows} {turn} -")
        except InputError:
            continue
        if not game.over:
            return game


def test_known_positions():
    rows = [line.split("\t") for line in VECTORS.read_text().splitlines()[1:]]
    assert len(rows) == 100
    for fen, cells in rows:
        game = new_game("renju").restarted(fen)
        assert [game.format_move(move) for move in game.forbidden()] == [c for c in cells.split() if c != "-"], fen


def test_fouls_follow_the_plain_rules_through_false_threes():
    rng, rescued = Random(1), 0
    for _ in range(80):
        game = unfinished(9, rng, (rng.uniform(2, 4), 0.3, 7))
        marks, empty = cells_of(game, 0), cells_of(game, None)
        expected = {cell for cell in empty if is_forbidden(marks, empty, cell)}
        assert set(map(game.spec.point, game.forbidden())) == expected, game.fen()
        assert set(map(game.spec.point, game.moves())) == empty - expected
        assert game.count() == len(empty - expected)
        rescued += sum(is_forbidden(marks, empty, cell, recurse=False) for cell in empty - expected)
    assert rescued > 20


def test_only_o_wins_with_an_overline():
    game = new_game("renju S6").restarted("xxx.xx/....../....../....../....../ooo.oo o -")
    assert game.fouls() == {3: "an overline"}
    game.play_words(["3,5"])
    assert (game.result, len(game.line())) == (1, 5)
    assert game.restarted("xxxxxx/....../....../....../....../...... o -").result == PLAYING


def test_x_with_no_legal_move_draws():
    game = new_game("renju S6").restarted("xxx.xx/ooxxoo/xxooxx/ooxxoo/xxooxx/ooxxo. o -")
    game.play_words(["5,5"])
    assert game.result == game.restarted(game.fen()).result == DRAW


def test_the_search_wins_by_forcing_a_foul():
    marks = "5,7 8,8 6,7 9,9 7,5 10,10 7,6 0,0 11,11"  # o's four at 6,6 must be blocked at 7,7, which makes two threes
    assert replies(f"game renju\nplay {marks}\ngo nodes 2000\nsolve\n") == ["bestmove 6,6", "solved 1 6,6"]


def exact_value(game):
    @cache
    def value(_fen):
        if game.over:
            return 0.5 if game.result == DRAW else 0
        best = 0
        for move in game.moves():
            game.play(move)
            best = max(best, 1 - value((cells_of(game, 0), cells_of(game, 1))))
            game.undo()
        return best

    return value(None)


@pytest.mark.parametrize("turn", "xo")
def test_the_solver_and_the_search_agree_with_brute_force(turn):
    rng, values = Random(turn), []
    while len(values) < 30:
        game = unfinished(7, rng, (5, 3.5, 1.4), turn)
        if len(cells_of(game, None)) > 7 or game.core.winning_move() is not None or not game.forbidden():
            continue
        values.append(exact_value(game))
        solved, move = finished(game.solver(allocate(1)), game.kernel()[1]).answer()
        searched, _, line = finished(game.searcher("alphabeta", allocate(1)), game.kernel()[1], max_depth=30).lines()[0]
        assert solved == searched == values[-1], game.fen()
        assert game.is_legal(move)
        game.copy().play_all(line)
    assert len(set(values)) > 1


@pytest.mark.parametrize("method", ["alphabeta", "tree", "playouts"])
def test_every_line_of_a_search_is_legal(method):
    rng = Random(2)
    for number in range(40):
        game = unfinished(11, rng, (2, 1, 9), "xo"[number % 2])
        search = finished(game.searcher(method, allocate(1)), game.kernel()[1], max_nodes=400, multipv=3)
        for _, mate, line in search.lines():
            twin = game.copy()
            twin.play_all(line)
            if method == "alphabeta" and mate:
                assert twin.result == (game.turn if mate > 0 else 1 - game.turn), game.fen()


@pytest.mark.parametrize("spec", ["renju line=exact", "renju T3", "L4 S15 rule=renju", "L5 S5 N2 rule=renju"])
def test_the_rule_is_refused_where_it_means_nothing(spec):
    assert replies(f"game {spec}")[0].startswith("error rule=renju ")
