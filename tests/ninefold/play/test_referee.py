"""The rules of a match: seats, a series and its leaderboard, a rematch, Swap2, taking back and resigning."""

import asyncio
from random import Random

import pytest

from cython_core import DRAW
from engine.errors import MoveError
from engine.registry import new_game
from ninefold.play.lineup import PERSON, Lineup
from ninefold.play.referee import MatchState, Referee, WinsAndLosses
from tests.ninefold.play.loop import eventually, on_loop
from tests.ninefold.play.rig import TRIUMPH_FOR_X, X_WINS, match_after, saved_games

FIVE_FOR_X = "h9 a3 h10 a5 h11 a7 h12"
"""After x at h8."""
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


@pytest.mark.parametrize(
    ("spec", "moves", "seats", "then"),
    [
        ("classic", " ".join(X_WINS), (PERSON, "max"), ("max", PERSON)),
        ("L2 S3 T3", "0,0 2,2 0,2 1,0", (PERSON, "easy", "hard"), ("easy", "hard", PERSON)),
    ],
)
def test_in_a_rematch_the_seats_move_round_by_one(context, spec, moves, seats, then):
    assert match_after(context, spec, moves, seats).next_game().lineup == Lineup(spec, then)


@pytest.mark.parametrize(
    ("spec", "seats", "result", "scores", "entry"),
    [
        ("triumph", ("hard", PERSON), "p1win", [1, 0], ("hard", WinsAndLosses(losses=1))),
        ("S4 T3", ("easy", PERSON, PERSON), "draw", [0.5, 0, 0.5], None),
    ],
)
def test_a_resignation_ends_the_game_for_good(spec, seats, result, scores, entry):
    referee = Referee(new_game(spec), MatchState(Lineup(spec, seats)))
    with pytest.raises(MoveError):
        referee.resign(0)
    referee.resign(referee.resigner)
    record = referee.record()
    assert (record.result, record.reason, record.offender, record.scores) == (result, "resignation", 1, scores)
    assert (referee.leaderboard_entry(), referee.resigner, referee.can_undo) == (entry, None, False)
    with pytest.raises(MoveError, match="over"):
        referee.play(referee.game.moves()[:1])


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
    monkeypatch.setattr("ninefold.play.referee.LONGEST_UNATTENDED_GAME", 6)
    match = match_after(context, "triumph", seats=("easy", "easy"))
    engines = asyncio.create_task(match.run())
    await eventually(lambda: match.over)
    engines.cancel()
    assert context.profile.unfinished() is None
    assert [(len(game["moves"]), game["result"], game["reason"]) for game in saved_games(home)] == [
        (6, "draw", "length")
    ]


def test_a_win_from_a_given_position_counts_on_no_leaderboard(context):
    game = new_game("triumph")
    game.play_words(TRIUMPH_FOR_X.split()[:-2])
    context.begin(Lineup("triumph", (PERSON, "easy")), game).submit(game.parse_move("r6"))
    match = context.resume(context.profile.unfinished())
    match.submit(game.parse_move("2,0"))
    assert match.result == 0 and context.profile.leaderboard() == {}


@pytest.mark.parametrize(
    ("answers", "opener", "stones"),
    [("x o15", "p2", 3), ("o o15", "p1", 3), ("two o15 o1 x m15", "p1", 5), ("two o15 o1 o m15", "p2", 5)],
)
def test_every_way_through_swap2_survives_a_stop_at_any_step(context, home, answers, opener, stones):
    match = context.begin(Lineup("gomoku", (PERSON, PERSON), swap2=True))
    for word in f"h8 a1 c1 {answers} {FIVE_FOR_X}".split():
        if choices := {choice.word: choice for choice in match.choices}:
            match.choose(choices[word])
        else:
            match.offer(match.game.parse_move(word))
            before = match.seats, match.status()
            match = match if match.over else context.resume(context.profile.unfinished())
            assert (match.seats, match.status()) == before
    context.profile.flush()
    [saved] = saved_games(home)
    assert (saved["result"], saved["opener"], saved["opening"]) == ("p1win", opener, stones)
    assert saved["players"][int(opener[1]) - 1] == "person-1"


def test_only_an_answer_that_is_under_way_can_be_taken_back(context):
    match = context.begin(Lineup("gomoku", (PERSON, PERSON), swap2=True))
    for move in (0, 1, 2):
        assert match.can_undo == (move > 0)
        match.offer(move)
    with pytest.raises(MoveError, match="choose first: x, o, two"):
        match.offer(3)
    assert not match.can_undo
    match.choose(match.choices[2])
    match.offer(3)
    match.undo()
    match.choose(match.choices[0])
    assert [seat.name for seat in match.seats] == ["Player 2", "Player 1"] and not match.can_undo
    match.offer(3)
    match.undo()
    assert match.game.history == [0, 1, 2]
