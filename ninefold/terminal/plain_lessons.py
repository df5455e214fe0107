"""The lessons line by line."""

import asyncio

from engine.errors import MoveError
from engine.game import TEAM_LETTERS
from ninefold.files.console import say
from ninefold.play.lessons import STEPS, Attempt, Demo, farewell, first_step
from ninefold.play.words import _
from ninefold.terminal.lines import Lines


def teach(lesson: int) -> None:
    """From this lesson to the last, to `quit`, or to the end of input."""

    async def course() -> None:
        lines = Lines()
        for place in range(first_step(lesson), len(STEPS)):
            attempt = Attempt(place)
            say(f"\n{attempt.heading()}\n{_(attempt.step.text)}")
            if isinstance(attempt.step, Demo):
                demonstrate(attempt)
            elif not await examine(attempt, lines):
                return
        say(farewell())

    asyncio.run(course())


def demonstrate(attempt: Attempt) -> None:
    while not attempt.done:
        move, team, told = attempt.next_move(), TEAM_LETTERS[attempt.game.turn], len(attempt.said)
        attempt.play(move)
        played = _("plays {move}").format(move=attempt.game.format_move(move))
        say(" ".join([f"{team} {played}.", *attempt.said[told:]]))
    say(attempt.narrator.picture())


async def examine(attempt: Attempt, lines: Lines) -> bool:
    """False if the pupil leaves."""
    how = _("You are {team}. Type a move such as {move}, or one of: hint, quit.")
    how = how.format(team=TEAM_LETTERS[attempt.game.turn], move=attempt.narrator.example())
    say(f"{attempt.narrator.picture()}\n{how}")
    while not attempt.done:
        line = (await lines.peek() or "quit").lower()
        lines.drop()
        if line == "quit":
            return False
        if line == "hint":
            say(_("hint: {move}").format(move=attempt.game.format_move(attempt.next_move())))
            continue
        try:
            attempt.play(attempt.narrator.parse(line, otherwise=how))
            say(" ".join(attempt.said))
        except MoveError as error:
            say(f"error {error}")
    return True
