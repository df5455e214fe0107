"""Everything fits 80 by 24 in every language, and survives any other size."""

from functools import partial

import pytest

from engine.registry import new_game
from ninefold.play.draft import GAMES
from ninefold.play.words import LANGUAGES, _
from ninefold.terminal.screens.frame import KeyBar, Page
from ninefold.terminal.screens.lesson import LessonScreen
from ninefold.terminal.screens.menu import MenuScreen
from tests.ninefold.play.loop import eventually, on_loop
from tests.ninefold.play.rig import match_after
from tests.ninefold.terminal.rig import playing, prose_of, running, shown, text_of

LARGEST_TACHON = "tachon chars=10 size=8 kill=lost wasted=erase erase=dead"
MOST_RULES = "L2 S3 N3 D3 line=exact free=nearest send=mirror tiebreak=count"
SIZES = [(1, 1), (25, 5), (3, 50), (40, 12), (200, 60)]


async def survives_resizing(pilot):
    for size in SIZES:
        await pilot.resize_terminal(*size)
        assert [len(line) for line in shown(pilot.app).split("\n")] == [size[0]] * size[1]
    await pilot.resize_terminal(80, 24)


@pytest.mark.parametrize(("spec", "moves"), [("ultimate", "4,4"), ("triumph", "r6 0,0 r2"), (LARGEST_TACHON, "r6 a")])
@on_loop
async def test_a_game_and_its_help_are_as_they_were_after_resizing(context, spec, moves):
    context.profile.choose(evaluation=False)
    async with playing(context, spec, moves) as (pilot, _screen):
        before = shown(pilot.app)
        await survives_resizing(pilot)
        assert shown(pilot.app) == before
        await pilot.press("f1")
        await pilot.resize_terminal(3, 3)
        await pilot.press("escape")
        await pilot.resize_terminal(80, 24)
        assert shown(pilot.app) == before


@on_loop
async def test_a_study_is_as_it_was_after_resizing(context):
    async with playing(context, "S3 N3 T4", "13,13 12,12") as (pilot, _screen):
        await pilot.press("s")
        await eventually(lambda: pilot.app.screen.board.candidates and len(pilot.app.workers) == 1)
        before = text_of(pilot.app.screen.panel)
        await survives_resizing(pilot)
        assert text_of(pilot.app.screen.panel) == before


@pytest.mark.parametrize("opening", [MenuScreen, lambda _context: LessonScreen()], ids=["menu", "lesson"])
@on_loop
async def test_the_other_screens_are_as_they_were_after_resizing(context, opening):
    async with running(context, partial(opening, context)) as pilot:
        await pilot.press("n")
        before = shown(pilot.app)
        await survives_resizing(pilot)
        assert shown(pilot.app) == before


@on_loop
async def test_the_presets_that_are_said_to_fit_do(context):
    async with playing(context, "classic") as (_pilot, screen):
        fitting = set()
        for spec in set(GAMES) - {"triumph", "tachon"}:
            screen.board.take(new_game(spec))
            fitting |= {spec} if screen.board.window.whole else set()
    assert fitting == set(GAMES) - {"triumph", "tachon", "meta", "ultimate-cube"}


@on_loop
async def test_the_largest_tachon_shows_every_square(context):
    async with playing(context, LARGEST_TACHON, "r6 a") as (_pilot, screen):
        board = text_of(screen.board)
        assert (board.count("■"), board.count("×"), board.count("a b c d e f g h i j")) == (159, 1, 2)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("spec", [MOST_RULES, "renju", "triumph pressure=on six=on", LARGEST_TACHON])
@on_loop
async def test_the_help_and_the_way_to_it_are_not_cut(context, language, spec):
    context.profile.choose(language=language)
    async with playing(context, spec) as (pilot, screen):
        assert f"? {_('help')}  ^Q {_('quit')}" in text_of(screen.query_one(KeyBar))
        await pilot.press("question_mark")
        page, read = pilot.app.screen, ""
        while pilot.app.screen is page:
            read += prose_of(page.query_one(Page))
            offers_more = _("next") in text_of(page.query_one(KeyBar))
            await pilot.press("space")
            assert offers_more == (pilot.app.screen is page)
        for text in (*page.rules, *map(" ".join, page.keys)):
            assert " ".join(text.split()) in read


@pytest.mark.parametrize("language", LANGUAGES)
@on_loop
async def test_no_setting_is_cut_or_covered(context, language):
    context.profile.choose(language=language, look="bowling")
    for spec in ("L3 S4 N3 T4 free=nearest tiebreak=count", "S2 N4 T4", "renju", LARGEST_TACHON.replace("=8", "=2-8")):
        match_after(context, spec)
        async with running(context, partial(MenuScreen, context)) as pilot:
            form = pilot.app.screen.form
            for row in form.rows():
                assert f"{row.label} ◂ {row.value} ▸".removesuffix(" ◂  ▸") in prose_of(form)
