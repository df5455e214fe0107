"""What Gomoku's players expect: `h8`, Renju's forbidden cells, and Swap2."""

import re
from functools import partial

import pytest

from ninefold.play.lineup import PERSON, Lineup
from ninefold.play.profile import Profile
from ninefold.terminal.screens.menu import MenuScreen
from tests.ninefold.play.loop import eventually, on_loop
from tests.ninefold.play.rig import HOT_SEAT, transcript
from tests.ninefold.terminal.rig import burst, playing, running, shown, text_of
from tests.ninefold.terminal.test_grid_screen import cell, place_of

pytestmark = pytest.mark.usefixtures("home")
TWO_THREES = "f8 a1 g8 a3 h9 a5 h10 a7"
"""After which x may not play h8."""
SWAP2 = ("--opening-rule", "swap2")


@on_loop
async def test_a_move_is_typed_and_the_board_is_labelled_as_it_is_typed(context):
    context.profile.choose(notation="a1")
    async with playing(context, "gomoku") as (pilot, screen):
        await burst(pilot, *":H9", "backspace", "8", "enter", *":l1", "escape", *":0 14", "enter", *":u", "enter")
        assert screen.match.game.history_words() == ["7,7", "0,14"] and "U is no move" in text_of(screen.status)
        rows, (x, y, *_size) = text_of(screen.board).split("\n"), place_of(screen.board, "h8")
        assert (rows[y - 9][x + 1], rows[y].split("│")[0].strip()) == ("h", "8")
        assert "plays a1" in text_of(screen.panel)


@on_loop
async def test_a_roll_cannot_be_typed_in_a_game(context):
    async with playing(context, "triumph") as (pilot, screen):
        await burst(pilot, *":r6", "enter")
        assert not screen.match.game.history and "Roll first" in text_of(screen.status)


@pytest.mark.parametrize(("spec", "notation"), [("S16", "xy"), ("S25", "a1"), ("S5 N2", "a1"), ("meta", "a1")])
def test_the_last_labels_of_a_printed_board_can_be_typed(spec, notation):
    words = "play", spec, *HOT_SEAT, "--notation", notation
    board = transcript("", *words)[2:-1]
    column, row = board[0].split()[-1], board[-1].split()[0]
    move = column + row if column.islower() else f"{column},{row}"
    assert any(line.endswith("(x)") and line.split()[0] == row for line in transcript(move, *words))


@on_loop
async def test_a_forbidden_cell_is_marked_and_refused(context):
    async with playing(context, "renju", TWO_THREES) as (pilot, screen):
        await pilot.press("left")
        assert cell(screen.board, "h8") == " ⊘ " and text_of(screen.board).count("⊘") == 1
        await pilot.press("right")
        assert "7,7 is forbidden to ✘" in text_of(screen.status)
        await pilot.press("enter")
        assert "because it makes two threes" in text_of(screen.status) and len(screen.match.game.history) == 8


def test_forbidden_cells_are_listed_line_by_line():
    script = "\n".join([*TWO_THREES.split(), "h8"])
    lines = transcript(script, "play", "renju", *HOT_SEAT, "--notation", "a1", "--language", "es")
    assert lines[-3] == "prohibidas para x: h8" and lines[-1].endswith(
        "h8: está prohibida para x, porque forma un doble tres"
    )


def test_the_engine_takes_the_side_that_is_winning():
    lines = transcript("h8\na1\nh9\n", "play", *SWAP2, "--movetime", "200")
    assert lines[0] == "L5 S15 N1; 1: You, 2: Engine (normal)" and "Swap2: place stone 3 of 3" in lines
    assert "x: Engine (normal), o: You" in lines and lines[-1] == "o to move anywhere"


@on_loop
async def test_the_engine_opens_from_the_menu_and_a_key_takes_a_side(context):
    context.profile.choose(last=Lineup("renju", ("easy", PERSON), swap2=True))
    async with running(context, partial(MenuScreen, context)) as pilot:
        assert re.search("The opener .* Engine", shown(pilot.app))
        await pilot.press("enter")
        match = pilot.app.screen.match
        await eventually(lambda: match.my_turn)
        assert len(match.game.history) == 3 and "T place two more" in shown(pilot.app)
        await pilot.press("x")
        await eventually(lambda: len(match.game.history) == 4)
        assert match.my_turn and "▸✘ You" in shown(pilot.app)
    context.profile.flush()
    assert Profile.open().settings.last.swap2
