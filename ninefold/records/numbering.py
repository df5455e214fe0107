"""A number for each game of a file that no other game there has, even where several files were joined."""

from engine.record import GameRecord
from ninefold.records.results import Header


class Numbers:
    """A set of numbers from 1. Games end nearly in order, so it is kept as an unbroken run and a few stragglers."""

    def __init__(self) -> None:
        self._all_up_to = 0
        self._beyond: set[int] = set()

    def __contains__(self, number: int) -> bool:
        return number <= self._all_up_to or number in self._beyond

    def add(self, number: int) -> None:
        self._beyond.add(number)
        while self._all_up_to + 1 in self._beyond:
            self._all_up_to += 1
            self._beyond.remove(self._all_up_to)


class Numbering:
    """The first run's games keep their numbers, and each later run's go on from the highest before it."""

    def __init__(self) -> None:
        self.highest = 0
        self._before = 0
        self._seen = Numbers()

    def begin(self, header: Header | None = None) -> None:
        """A run begins here, unless the header extends the one before it."""
        if not (header and header.extends):
            self._before, self._seen = self.highest, Numbers()

    def number(self, record: GameRecord) -> int:
        """Of the file's next game."""
        if not record.number or record.number < 0:
            self.highest += 1
            self.begin()
            return self.highest
        if record.number in self._seen:  # a run whose settings are not in the file
            self.begin()
        self._seen.add(record.number)
        self.highest = max(self.highest, self._before + record.number)
        return self._before + record.number
