"""Who plays, the rules of a Triumph series, and its record."""

import asyncio
from random import Random

import pytest

from cython_core import DRAW
from engine.registry import new_game
from ninefold.play.lineup import PERSON, Lineup
from ninefold.play.profile import WinsAndLosses
from tests.ninefold.terminal.rig import TRIUMPH_FOR_X, eventually, match_after, on_loop, saved_games

DRAWN = (
    " ".join(f"r6 {x} r6 {o} " * 2 for x, o in (("0,0", "1,0"), ("2,0", "1,1"), ("0,1", "2,1"), ("1,2", "0,2")))
    + "r6 2,2 r1 2,2 r6 2,2 r1 2,2 r6 2,2"
)


def test_the_person_starts_a_series_at_easy_unless_seats_are_given():
    game = new_game("triumph")
    assert Lineup.of("triumph", game) == Lineup("triumph", (PERSON, "easy"), series=True)
    assert not Lineup.of("triumph", game, [PERSON, "easy"]).series


@pytest.mark.parametrize(
    ("seats", "result", "person_starts"),
    [
        ((PERSON, "easy"), 0, True),
        ((PERSON, "easy"), 1, False),
        ((PERSON, "easy"), DRAW, True),
        (("hard", PERSON), 0, False),
        (("hard", PERSON), 1, True),
        (("hard", PERSON), DRAW, False),
    ],
)
def test_the_winner_starts_the_next_game_at_a_level_drawn_anew(seats, result, person_starts):
    rng = Random(1)
    drawn = {Lineup("triumph", seats, series=True).after(result, rng).seats for _ in range(60)}
    assert drawn == {(PERSON, level) if person_starts else (level, PERSON) for level in ("easy", "normal", "hard")}


def test_outside_a_series_the_seats_stay():
    lineup = Lineup("triumph", (PERSON, "max"))
    assert lineup.after(1, Random(1)) == lineup


def test_only_triumph_between_a_person_and_the_engine_is_counted(context):
    match_after(context, "triumph", TRIUMPH_FOR_X, (PERSON, "easy"))
    match_after(context, "triumph", TRIUMPH_FOR_X, ("hard", PERSON))
    match_after(context, "triumph", TRIUMPH_FOR_X)
    match_after(context, "triumph", TRIUMPH_FOR_X, ("easy", "max"))
    match_after(context, "tachon chars=3 size=1", "r3 a b c", (PERSON, "easy"))
    last = match_after(context, "triumph", DRAWN, (PERSON, "easy"))
    assert context.profile.leaderboard() == {"easy": WinsAndLosses(wins=1, draws=1), "hard": WinsAndLosses(losses=1)}
    assert last.title == last.next_game().title == "won 1, lost 1, drawn 1"


def test_a_series_goes_on_after_an_interruption(context):
    first = context.begin(Lineup.of("triumph", new_game("triumph")))
    *most, winning = map(first.game.parse_move, ("r1 0,1 " + TRIUMPH_FOR_X).split())
    for move in most:
        first.submit(move)
    resumed = context.resume(context.profile.unfinished())
    resumed.submit(winning)
    assert resumed.result == 1 and resumed.next_game().lineup.seats[1] == PERSON


@on_loop
async def test_engines_alone_stop_at_a_limit(context, home, monkeypatch):
    monkeypatch.setattr("ninefold.play.local.LONGEST_UNATTENDED_GAME", 6)
    match = match_after(context, "triumph", seats=("easy", "easy"))
    engines = asyncio.create_task(match.run())
    await eventually(lambda: match.over)
    engines.cancel()
    assert context.profile.unfinished() is None
    assert [(len(game["moves"]), game["result"], game["reason"]) for game in saved_games(home)] == [
        (6, "draw", "length")
    ]
