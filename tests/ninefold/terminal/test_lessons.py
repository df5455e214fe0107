"""Both front ends get a pupil through the lessons."""

import pytest

from ninefold.play.lessons import STEPS, Attempt, Exercise, farewell
from ninefold.play.words import LANGUAGES, _
from ninefold.terminal.screens.frame import Page
from ninefold.terminal.screens.lesson import LessonScreen
from tests.ninefold.play.loop import eventually, on_loop
from tests.ninefold.play.rig import transcript
from tests.ninefold.terminal.rig import burst, prose_of, running, shown

TASKS = [place for place, (_lesson, step) in enumerate(STEPS) if isinstance(step, Exercise)]


def wrong_move(place):
    return next(move for move in range(Attempt(place).game.spec.cells) if not Attempt(place).play(move))


@pytest.mark.parametrize("language", LANGUAGES)
@on_loop
async def test_the_whole_course_on_the_screen_with_every_text_in_view(context, language, monkeypatch):
    monkeypatch.setattr("ninefold.terminal.screens.lesson.SECONDS_TO_READ", 3600)
    context.profile.choose(language=language)
    async with running(context, LessonScreen) as pilot:
        screen = pilot.app.screen

        def all_shows():
            texts = _(screen.attempt.step.text), *screen.attempt.said, *[farewell()] * screen.finished
            return screen.board.window.whole and all(text in prose_of(screen.query_one(Page)) for text in texts)

        for place in range(len(STEPS)):
            assert screen.attempt.place == place
            if place in TASKS:
                screen.board.point(wrong_move(place))
                await burst(pilot, "enter")
                assert screen.attempt.said and not screen.attempt.done and all_shows()
            await burst(pilot, "h", "enter")
            assert screen.attempt.done and all_shows()
            await burst(pilot, "enter")
        assert pilot.app.return_code == 0


@on_loop
async def test_a_demonstration_plays_by_itself_and_can_be_seen_again(context, monkeypatch):
    for name in ("SECONDS_TO_READ", "SECONDS_TO_AIM", "SECONDS_PER_CELL"):
        monkeypatch.setattr(f"ninefold.terminal.screens.lesson.{name}", 0)
    async with running(context, lambda: LessonScreen(2)) as pilot:
        screen = pilot.app.screen
        await eventually(lambda: screen.attempt.done)
        first = screen.attempt
        await pilot.press("r")
        await eventually(lambda: screen.attempt.done)
        assert screen.attempt is not first and "Lesson 3: Dimensions (1/5)" in shown(pilot.app)
        await pilot.press("2", "b")
        assert "Lesson 1: The allowed area (5/5)" in shown(pilot.app)


def test_the_whole_course_line_by_line(home):
    attempts = map(Attempt, TASKS)
    answers = [attempt.game.format_move(attempt.next_move()) for attempt in attempts]
    lines = transcript("\n".join(["0,0", "what", answers[0], "5,5", "HINT", *answers[1:]]), "learn")
    assert sum(line.startswith("Yes") for line in lines) == len(TASKS) and lines[-1] == farewell()
    for start in ("Not 0,0: you must play in 6,0", "error what is no move", "5,5 would send them to 6,6", "hint: 3,5"):
        assert any(line.startswith(start) for line in lines), start
