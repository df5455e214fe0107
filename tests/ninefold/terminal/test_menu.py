"""The menu."""

from functools import partial

from ninefold.play.lineup import PERSON, Lineup
from ninefold.play.profile import Profile
from ninefold.terminal.screens.menu import MenuScreen
from tests.ninefold.play.loop import on_loop
from tests.ninefold.terminal.rig import burst, running, shown


async def click_on(pilot, text):
    y, line = next((y, line) for y, line in enumerate(shown(pilot.app).splitlines()) if text in line)
    await pilot.click(offset=(line.index(text), y))


@on_loop
async def test_a_game_is_set_up_left_and_continued(context):
    async with running(context, partial(MenuScreen, context)) as pilot:
        await burst(pilot, "down", "tab", "right", "down", "left", "down", "down", "down", "right")
        await burst(pilot, *["down"] * 3, "left", "left", "enter")
        lineup = Lineup("L3 S4 N1 T3", (PERSON, PERSON, "normal"))
        assert pilot.app.screen.match.lineup == lineup
        await pilot.press("enter", "escape")
        assert "▸Unfinished game" in shown(pilot.app)
        await pilot.press("enter")
        assert pilot.app.screen.match.game.history_words() == ["2,2"]
        await pilot.press("escape", "down", "enter")
        assert (pilot.app.screen.match.lineup, pilot.app.screen.match.game.history) == (lineup, [])


@on_loop
async def test_the_mouse_sets_the_look_the_sound_and_the_language_for_good(context):
    async with running(context, partial(MenuScreen, context)) as pilot:
        for text in ("Toy Block Table", "  on  ", "7,7", "English", "Tachón", "iguales", "Tachón"):
            await click_on(pilot, text)
        assert "debe tirar" in shown(pilot.app) and "size=2-6" in pilot.app.screen.match.lineup.spec
    context.profile.flush()
    assert Profile.open().settings[:3] == ("bowling", "es", False) and Profile.open().settings.notation == "a1"


@on_loop
async def test_the_lessons_open_from_the_menu_and_lead_back(context):
    async with running(context, partial(MenuScreen, context)) as pilot:
        await pilot.press("up", "up", "enter")
        assert "Lesson 1" in shown(pilot.app)
        await pilot.press("escape")
        assert "▸Lessons" in shown(pilot.app)
