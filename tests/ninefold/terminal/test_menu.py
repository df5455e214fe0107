"""The menu, and the settings that it offers."""

from functools import partial
from random import Random

import pytest

from engine.grid.spec import PRESETS
from engine.registry import new_game
from ninefold.play.draft import GAMES, Draft
from ninefold.play.lineup import PERSON, Lineup
from ninefold.play.profile import Profile
from ninefold.terminal.screens.menu import MenuScreen
from tests.ninefold.terminal.rig import burst, on_loop, running, shown


def draft_of(spec):
    return Draft(Lineup.of(spec, new_game(spec)))


async def click_on(pilot, text):
    y, line = next((y, line) for y, line in enumerate(shown(pilot.app).splitlines()) if text in line)
    await pilot.click(offset=(line.index(text), y))


def test_every_preset_is_on_the_menu():
    assert set(GAMES) == {*PRESETS, "triumph", "tachon"}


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


@pytest.mark.parametrize("spec", ["renju", "meta", "triumph", "tachon"])
def test_any_run_of_changes_leaves_a_game_that_reads_back_the_same(spec):
    draft, rng = draft_of(spec), Random(2)
    for _ in range(150):
        name, choices = rng.choice(draft.settings())
        draft.change(name, value := rng.choice(choices))
        again = Draft(draft.lineup().checked(new_game(draft.spec, rng)))
        assert draft.values[name] == value
        assert all(again.values[name] == draft.values[name] for name, _choices in draft.settings())


@pytest.mark.parametrize(
    ("spec", "changes", "expected"),
    [
        ("gomoku", {"S": 25, "N": 2}, "L5 S16 N2"),
        ("meta", {"free": "nearest", "send": "mirror"}, "S3 N3 free=nearest send=mirror"),
        ("codingame", {"N": 1}, "S3 N1"),
        ("gomoku", {"line": "exact", "rule": "renju"}, "L5 S15 N1 rule=renju"),
        ("renju", {"T": 3}, "L5 S15 N1 T3"),
        ("triumph", {"pressure": "on", "six": "on"}, "triumph pressure=on six=on"),
        (
            "tachon",
            {"chars": 10, "sizes": "random", "most": 8, "kill": "lost", "wasted": "erase", "erase": "dead"},
            "tachon chars=10 size=2-8 kill=lost wasted=erase erase=dead",
        ),
    ],
)
def test_settings_spell_a_spec(spec, changes, expected):
    draft = draft_of(spec)
    for name, value in changes.items():
        draft.change(name, value)
    assert draft.spec == expected
