"""Triumph and Tachón on the full screen."""

import pytest

from engine.game import RESULT_WORDS
from ninefold.play.lineup import PERSON
from ninefold.play.referee import WinsAndLosses
from tests.ninefold.play.loop import eventually, on_loop
from tests.ninefold.play.rig import TRIUMPH_FOR_X, saved_games
from tests.ninefold.terminal.rig import burst, playing, prose_of, shown, text_of

THIRTY_MOVES = "r3 0,0 r3 0,0 " * 14 + "r5 0,0 r4 2,2 "


@pytest.mark.parametrize(
    ("spec", "seats"),
    [("triumph six=on", (PERSON, PERSON)), ("tachon chars=3 size=2-4 kill=lost wasted=erase", (PERSON, "easy"))],
)
@on_loop
async def test_a_whole_game(context, home, spec, seats):
    async with playing(context, spec, seats=seats) as (pilot, screen):
        match, game = screen.match, screen.match.game
        while not match.over:
            length = len(game.history)
            await burst(pilot, "space" if game.chance else str(game.moves()[-game.turn] + 1))
            assert len(game.history) > length
            await eventually(lambda: match.my_turn or match.over)
        assert "has won" in text_of(screen.status)
    context.profile.flush()
    [saved] = saved_games(home)
    assert (saved["moves"], saved["result"]) == (game.history_words(), RESULT_WORDS[game.result])


@on_loop
async def test_a_second_space_spends_nothing_and_keys_in_a_burst_keep_their_order(context):
    async with playing(context, "triumph") as (pilot, screen):
        await burst(pilot, "space", "space", "left", "enter", "space", "9", "u")
        assert screen.match.game.history_words()[1::2] == ["0,1", "2,2"]
        assert "never taken back" in text_of(screen.status)


@on_loop
async def test_the_mouse_rolls_and_plays(context):
    async with playing(context, "triumph") as (pilot, screen):
        [(die, _roll)] = screen.board.buttons
        await pilot.click(screen.board, die.offset)
        await pilot.click(screen.board, screen.board.places[2].offset)
        assert screen.match.game.history_words()[1:] == ["2,0"]


@on_loop
async def test_the_counter_is_always_there_and_pressure_is_announced_once(context):
    async with playing(context, "triumph pressure=on", THIRTY_MOVES.removesuffix("2,2 ")) as (pilot, screen):
        assert "Move 30" in text_of(screen.board) and not pilot.app._notifications
        await pilot.press("9")
        assert "Move 31" in text_of(screen.board) and "Pressure is" in text_of(screen.board)
        await pilot.press("space", "2", "space", "3")
        assert [note.message.split("!")[0] for note in pilot.app._notifications] == ["Pressure starts"]
        assert "Move 33" in text_of(screen.board) and "pressure takes 1" in prose_of(screen.panel)


@on_loop
async def test_a_lock_refuses_and_a_win_reaches_the_leaderboard(context):
    async with playing(context, "triumph", TRIUMPH_FOR_X.removesuffix("2,0"), (PERSON, "hard")) as (pilot, screen):
        assert text_of(screen.board).count("LOCKED") == 2
        await pilot.press("1")
        assert "a 12 is locked for good" in text_of(screen.status)
        await pilot.press("3")
        assert text_of(screen.board).count("* LOCKED *") == 3 and "won 1, lost 0, drawn 0" in shown(pilot.app)
        await pilot.press("escape", "up", "enter")
        assert [line.split()[1:-1] for line in shown(pilot.app).splitlines() if "hard" in line] == [["hard", *"100"]]
    assert context.profile.leaderboard() == {"hard": WinsAndLosses(wins=1)}


@on_loop
async def test_z_takes_back_one_pip_but_neither_the_roll_nor_an_ended_turn(context):
    async with playing(context, "tachon", "r3") as (pilot, screen):
        game = screen.match.game
        await pilot.press("1", "2")
        assert "20 of 20 left" in text_of(screen.board) and "18 of 20 left" in text_of(screen.board)
        await pilot.press("z")
        assert game.history_words() == ["r3", "a"]
        await pilot.press("z", "z")
        assert game.history_words() == ["r3"] and "never a roll" in text_of(screen.status)
        await pilot.press("enter", "right", "enter", "5", "z")
        assert game.history_words() == ["r3", "b", "c", "e"]


@on_loop
async def test_m_silences_the_bell(context, monkeypatch):
    async with playing(context, "tachon size=1", "r3") as (pilot, _screen):
        rings = []
        monkeypatch.setattr(pilot.app, "bell", lambda: rings.append(1))
        await pilot.press("1")
        assert len(rings) == 1
        await pilot.press("m", "2")
        assert len(rings) == 1 and not context.profile.settings.sound
