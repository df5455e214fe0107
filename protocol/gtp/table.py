"""A table of GTP commands."""

from collections.abc import Callable
from typing import NamedTuple

from engine.errors import CommandError, quoted
from protocol.goban import COLOURS
from protocol.gtp.match import GtpMatch
from protocol.native.words import Words

Action = Callable[[GtpMatch, Words], str | None]
"""Reads all of its words before it changes anything, and returns the response, which holds no empty line."""


class GtpCommand(NamedTuple):
    action: Action
    arguments: str


class CommandTable(dict[str, GtpCommand]):
    def command(self, name: str, arguments: str) -> Callable[[Action], Action]:
        def register(action: Action) -> Action:
            self[name] = GtpCommand(action, arguments)
            return action

        return register

    def plain(self, name: str) -> Callable[[Callable[[GtpMatch], str | None]], Action]:
        """For a command without arguments."""

        def register(answer: Callable[[GtpMatch], str | None]) -> Action:
            def action(match: GtpMatch, words: Words) -> str | None:
                words.end()
                return answer(match)

            return self.command(name, "")(action)

        return register


def colour_of(word: str) -> int | None:
    return next((team for team, name in enumerate(COLOURS) if word.lower() in (name, name[0])), None)


def read_colour(words: Words) -> int:
    word = words.take("COLOUR")
    team = colour_of(word)
    if team is None:
        raise CommandError(f"{quoted(word)} is no colour: use black, white, b or w")
    return team


def read_number(words: Words, name: str, least: float = 0) -> float:
    """With a fraction if wanted: the specification's times are whole seconds, but some controllers send tenths."""
    word = words.take(name)
    try:
        number = float(word) if word.isascii() and "_" not in word else None
    except ValueError:
        number = None
    if number is None or not least <= number < 2**31:
        raise CommandError(f"{name} must be a number from {least} to {2**31 - 1}, not {quoted(word)}")
    return number
