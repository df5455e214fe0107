"""A command's arguments, taken one at a time."""

from collections.abc import Collection, Container

from engine.errors import CommandError, one_of, quoted, suggestion
from engine.numbers import number_in

MAX_NUMBER = 2**63 - 1


class Words:
    def __init__(self, words: list[str], usage: str) -> None:
        self._words = words
        self._at = 0
        self._usage = usage

    def __bool__(self) -> bool:
        return self._at < len(self._words)

    def take(self, name: str) -> str:
        if not self:
            raise CommandError(f"{name} is missing: use {self._usage}")
        self._at += 1
        return self._words[self._at - 1]

    def keyword(self, name: str, choices: Collection[str]) -> str:
        if not self:
            raise CommandError(f"{name} is missing: use {one_of(choices)}")
        word = self.take(name)
        if word.lower() not in choices:
            raise CommandError(f"unknown {name} {quoted(word)}: {suggestion(word, choices)}")
        return word.lower()

    def integer(self, name: str, least: int = 0, most: int = MAX_NUMBER, default: int | None = None) -> int:
        if not self and default is not None:
            return default
        return number_in(self.take(name) if self else "", name, least, most, CommandError)

    def until(self, keywords: Container[str]) -> list[str]:
        """The words before the next of these, which is left to take."""
        start = self._at
        while self and self._words[self._at].lower() not in keywords:
            self._at += 1
        return self._words[start : self._at]

    def rest(self) -> list[str]:
        start, self._at = self._at, len(self._words)
        return self._words[start:]

    def end(self) -> None:
        if self:
            raise CommandError(f"unexpected {quoted(self._words[self._at])}: use {self._usage}")
