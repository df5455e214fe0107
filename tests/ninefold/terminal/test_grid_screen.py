"""Grids on the full screen, played with keys and with the mouse."""

import re
from random import Random

import pytest

from engine.game import RESULT_WORDS
from engine.grid.spec import parse_spec
from ninefold.play.lineup import PERSON
from ninefold.play.looks import LOOKS
from ninefold.terminal.boards.tracks import SCALES, TrackKind, tracks
from ninefold.terminal.screens.panel import wrapped
from tests.ninefold.play.loop import eventually, on_loop
from tests.ninefold.play.rig import X_WINS, saved_games
from tests.ninefold.terminal.rig import burst, playing, prose_of, shown, text_of

CENTRE_WON = "3,3 1,1 4,4 3,4 1,4 5,3 7,1 4,3 4,1 5,4 7,4 3,5 1,7 5,5"
"""By o, with its last move, which sends x to the bottom right."""


def place_of(board, word):
    return board.window.place(board.game.parse_move(word), board.game.spec.depth)


def cell(board, word):
    """The middle row of a cell, as it shows."""
    x, y, width, height = place_of(board, word)
    return text_of(board).split("\n")[y + height // 2][x : x + width]


def arrows_to(board, move):
    window, keys = board.window, []
    for track, back, on in ((window.across, "left", "right"), (window.down, "up", "down")):
        cells = [slot.start for slot in track.slots(0, track.size) if slot.kind is TrackKind.CELL]
        here, there = (cells.index(track.extent(each, track.spec.depth)[0]) for each in (board.cursor, move))
        keys += [on] * (there - here) + [back] * (here - there)
    return keys


@on_loop
async def test_a_game_between_two_people_is_played_saved_and_followed_by_another(context, home):
    async with playing(context, "classic") as (pilot, screen):
        await burst(pilot, "up", "left", "enter", "down", "enter", "up", "right", "space")
        await burst(pilot, "down", "enter", "up", "right", "enter")
        assert "✘ has won" in shown(pilot.app)
        assert [word for word in X_WINS if re.fullmatch(r"\*.*\*", cell(screen.board, word))] == ["0,0", "1,0", "2,0"]
        await pilot.press("n")
        assert "✘ to move anywhere" in shown(pilot.app)
    context.profile.flush()
    assert [(game["moves"], game["result"]) for game in saved_games(home)] == [(X_WINS, "p1win")]


@pytest.mark.parametrize(
    ("spec", "seats", "mouse"),
    [
        ("ultimate", (PERSON, "easy"), False),
        ("L3 S4 T4", (PERSON, "easy", PERSON, "hard"), True),
        ("cube", ("normal", PERSON), True),
        ("S2 N2 D4 T3", (PERSON, "easy", "max"), False),
    ],
)
@on_loop
async def test_a_whole_game_against_the_engine(context, home, spec, seats, mouse):
    rng = Random(5)
    async with playing(context, spec, seats=seats) as (pilot, screen):
        match, board, game = screen.match, screen.board, screen.match.game
        while not match.over:
            if match.my_turn:
                move, ply = game.random_move(rng), len(game.history)
                if mouse:
                    await pilot.click(board, place_of(board, game.format_move(move)).offset)
                else:
                    await burst(pilot, *arrows_to(board, move), "enter")
                assert game.history[ply] == move
            await eventually(lambda: match.my_turn or match.over)
        assert re.search("has won|is drawn", text_of(screen.status))
    context.profile.flush()
    [saved] = saved_games(home)
    assert (saved["moves"], saved["result"]) == (game.history_words(), RESULT_WORDS[game.result])


@on_loop
async def test_the_area_the_last_move_a_won_block_and_the_preview_show_without_colours(context):
    async with playing(context, "ultimate", CENTRE_WON) as (pilot, screen):
        board = screen.board
        await pilot.hover(board, place_of(board, "8,6").offset)
        expected = {"8,6": "[✘]", "7,7": " · ", "6,0": " ▫ ", "0,0": "   ", "7,1": " ✘ ", "5,5": "(●)"}
        assert {word: cell(board, word) for word in expected} == expected
        assert "█" in cell(board, "3,4")
        assert "8,6 sends ● to 6,0–8,2" in text_of(screen.status)
        await pilot.press("left", "down")
        assert "7,7 lets ● play anywhere" in text_of(screen.status)


@on_loop
async def test_a_refused_move_is_explained_and_changes_nothing(context):
    async with playing(context, "ultimate", "4,4") as (pilot, screen):
        for word, reason in (("0,0", "you must play in 3,3 to 5,5"), ("4,4", "that cell is taken")):
            await pilot.click(screen.board, place_of(screen.board, word).offset)
            assert f"Illegal move {word}: {reason}" in text_of(screen.status)
        assert screen.match.game.history_words() == ["4,4"]


@on_loop
async def test_a_resumed_game_shows_its_last_move(context):
    async with playing(context, "gomoku", "0,0 1,9") as (_pilot, screen):
        assert cell(screen.board, "1,9") == "(●)"


@on_loop
async def test_a_large_board_follows_the_allowed_area_and_home_comes_back_to_it(context):
    async with playing(context, "meta") as (pilot, screen):
        board, game = screen.board, screen.match.game

        def area_shows():
            return all(board.window.shows(game.spec.index_of(corner)) for corner in game.area())

        for word in ("26,26", "24,24", "18,18", "0,0"):
            screen.match.submit(game.parse_move(word))
            assert area_shows() and "◆" in text_of(screen.panel)
        await pilot.press("ctrl+right", "ctrl+right", "shift+down")
        assert not area_shows() and board.window.shows(board.cursor)
        await pilot.press("home")
        assert area_shows() and game.is_legal(board.cursor)


@on_loop
async def test_the_largest_board_can_be_played_and_its_slices_are_named(context):
    async with playing(context, "S16 N4 D4") as (pilot, screen):
        await pilot.press("enter", "enter")
        assert len(screen.match.game.history) == 2
        assert re.search(r"z=\d+ t=\d+", text_of(screen.board))


@on_loop
async def test_a_hint_and_the_evaluation_find_a_win_and_the_bar_can_be_hidden(context):
    async with playing(context, "classic", "0,0 0,1 1,0 1,1") as (pilot, screen):
        await eventually(lambda: "✘ 100%" in text_of(screen.panel))
        await pilot.press("v", "h")
        await eventually(lambda: "»" in cell(screen.board, "2,0"))
        assert "Evaluation" not in shown(pilot.app)
        await pilot.press("enter")
        assert screen.match.game.history_words() == X_WINS


@on_loop
async def test_keys_work_while_the_engine_thinks_and_undo_stops_it(context):
    async with playing(context._replace(movetime=3_600_000), "meta", seats=(PERSON, "max")) as (pilot, screen):
        await burst(pilot, "enter")
        before = text_of(screen.board)
        await burst(pilot, "right")
        assert text_of(screen.board) != before and "thinking" in text_of(screen.status)
        await burst(pilot, "enter")
        assert "It is not your turn" in text_of(screen.status)
        await burst(pilot, "u")
        assert screen.match.my_turn and screen.match.game.history == []


@on_loop
async def test_undo_takes_back_the_engines_replies_too(context):
    async with playing(context, "S5 T3", "0,0 1,0 2,0 0,1 1,1 2,1", (PERSON, "easy", "easy")) as (pilot, screen):
        await pilot.press("u")
        assert screen.match.game.history_words() == ["0,0", "1,0", "2,0"]
        await pilot.press("u", "u")
        assert "There is nothing to take back" in text_of(screen.status)


@on_loop
async def test_a_look_changes_glyphs_and_colours_and_moves_nothing(context):
    def outline(app):
        return re.sub(r"[^a-z0-9 \n]", "#", shown(app))

    context.profile.choose(evaluation=False)
    async with playing(context, "S3 N2 T4", "4,4 3,3 0,0 1,1") as (pilot, screen):
        pictures, outlines = {}, set()
        for _ in LOOKS:
            pictures[pilot.app.theme] = shown(pilot.app), screen.board.ground
            outlines.add(outline(pilot.app))
            await pilot.press("l")
    assert list(pictures) == list(LOOKS) and len(outlines) == 1
    assert all(len(set(part)) == len(LOOKS) for part in zip(*pictures.values(), strict=True))
    assert all(len(set(look.marks)) == 4 and set(look.marks) <= set(pictures[name][0]) for name, look in LOOKS.items())


@pytest.mark.parametrize("spec", ["classic", "meta", "ultimate-cube", "S2 N3 D3", "S2 N2 D4"])
def test_every_cell_has_one_place_at_every_scale(spec):
    spec = parse_spec(spec)
    for scale in SCALES:
        across, down = tracks(spec, scale)
        columns, rows = (
            [s for s in track.slots(0, track.size) if s.kind is TrackKind.CELL] for track in (across, down)
        )
        places = {column.part + row.part: (column.start, row.start) for column in columns for row in rows}
        assert sorted(places) == list(range(spec.cells))
        for move, place in places.items():
            assert (across.extent(move, spec.depth)[0], down.extent(move, spec.depth)[0]) == place


def test_each_level_of_nesting_has_its_own_divider():
    for scale in SCALES:
        for track in tracks(parse_spec("S2 N4"), scale):
            assert len({(digit.divider, digit.gap) for digit in track.digits}) == 4


def test_a_long_move_is_not_broken_inside_a_number():
    assert wrapped("plays 20351,1500,790,55138", 19) == ["plays 20351,1500,", "790,55138"]


@on_loop
async def test_a_game_that_nobody_can_win_says_so(context):
    async with playing(context, "classic", "0,0 1,1 2,2 1,0 1,2 0,2 2,0") as (pilot, screen):
        assert "Nobody" not in shown(pilot.app)
        await burst(pilot, *":2,1", "enter")
        assert "Nobody can win any more" in prose_of(screen.panel)


@pytest.mark.parametrize("spec", ["S4 N3", "S3 N3 D3", "L3 S4 N2 D4"])
@on_loop
async def test_the_view_of_a_window_paints_it_as_the_view_of_the_whole_board_does(context, monkeypatch, spec):
    rng = Random(3)
    async with playing(context, spec) as (_pilot, screen):
        board, game = screen.board, screen.match.game
        for _ in range(12):
            for _ in range(150):
                game.play(min(game.random_move(rng) for _ in range(3)))
            board.point(rng.choice(game.history))
            pictures = [text_of(board)]
            with monkeypatch.context() as patch:
                patch.setattr("ninefold.terminal.boards.grid.DEFAULT_CELLS", game.spec.cells)
                board.redraw()
            assert pictures == [text_of(board)]
