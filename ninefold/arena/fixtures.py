"""Who plays whom in each numbered game. A run that grows gets new numbers, and no game ever changes its own."""

import bisect
import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.record import GameRecord

Table = tuple[str, ...]


class Field(NamedTuple):
    """A round robin or a gauntlet."""

    names: Sequence[str]
    gauntlet: bool
    rounds: int | None  # None: without end

    def tables(self, teams: int) -> Iterator[Table]:
        tables = itertools.combinations(self.names, teams)
        return itertools.takewhile(lambda table: table[0] == self.names[0] or not self.gauntlet, tables)

    def has(self, record: GameRecord) -> bool:
        """Whether it provides for the game's players and round."""
        is_in_time = self.rounds is None or (record.round or 0) <= self.rounds
        return is_in_time and all(name in self.names for name in record.players)


def circle_of(table: Table, round_: int) -> Table:
    """Turning the seats keeps who follows whom, which matters with three or four, so the rounds vary that."""
    first, *others = table
    orders = list(itertools.permutations(others))
    return (first, *orders[round_ % len(orders)])


def seating_of(record: GameRecord) -> Table:
    """As the game began, before any swap."""
    return tuple(reversed(record.players) if record.opener else record.players)


@dataclass(frozen=True, slots=True)
class _Block:
    """Rounds that have the same tables. Each table plays a round's opening once for each way of turning its seats."""

    first: int  # game
    first_round: int  # from 0
    rounds: int | None
    tables: Sequence[Table]


class Fixtures:
    def __init__(self, teams: int, last: int = 0) -> None:
        self.teams = teams
        self.last: int | None = last  # the highest number; None if there is no end
        self._singles: dict[int, tuple[int, Table]] = {}  # they come before all blocks
        self._blocks: list[_Block] = []
        self._rounds_of: dict[frozenset[str], int | None] = {}  # how many each table of a field has been given

    def add_field(self, field: Field) -> None:
        """Number the games of a field that earlier ones did not have, round after round."""
        had = {table: self._rounds_of.get(frozenset(table), 0) for table in field.tables(self.teams)}
        due = {
            table: rounds
            for table, rounds in had.items()
            if rounds is not None and rounds < (field.rounds or rounds + 1)
        }
        for start, end in itertools.pairwise([*sorted(set(due.values())), field.rounds]):
            assert start is not None
            self.add_rounds(start, end and end - start, [table for table, rounds in due.items() if rounds <= start])
        self._rounds_of |= dict.fromkeys(map(frozenset, due), field.rounds)

    def add_rounds(self, first_round: int, rounds: int | None, tables: Sequence[Table]) -> None:
        assert self.last is not None
        self._blocks.append(_Block(self.last + 1, first_round, rounds, tables))
        self.last = rounds and self.last + rounds * len(tables) * self.teams

    def add_game(self, round_: int, seating: Table) -> None:
        assert self.last is not None and not self._blocks
        self.last += 1
        self._singles[self.last] = round_, seating

    def seating(self, number: int) -> tuple[int, Table]:
        """A game's round, from 0, and its players in seat order."""
        if number in self._singles:
            return self._singles[number]
        block = self._blocks[bisect.bisect(self._blocks, number, key=lambda block: block.first) - 1]
        sitting, turned = divmod(number - block.first, self.teams)
        round_, table = divmod(sitting, len(block.tables))
        round_ += block.first_round
        circle = circle_of(block.tables[table], round_)
        return round_, circle[turned:] + circle[:turned]

    def numbers(self, names: Collection[str]) -> Iterator[int]:
        """Of the games that these can play among themselves."""
        yield from self._present_singles(names)
        for block in self._blocks:
            offsets = [index * self.teams + turn for index in self._present(block, names) for turn in range(self.teams)]
            starts = itertools.count(block.first, len(block.tables) * self.teams)
            for start in itertools.islice(starts, block.rounds if offsets else 0):
                yield from (start + offset for offset in offsets)

    def count(self, names: Collection[str]) -> int | None:
        """How many `numbers` there are."""
        sittings = sum((block.rounds or 0) * len(self._present(block, names)) for block in self._blocks)
        return None if self.last is None else sittings * self.teams + len(self._present_singles(names))

    def _present_singles(self, names: Collection[str]) -> list[int]:
        return [number for number, (_, seating) in self._singles.items() if all(name in names for name in seating)]

    @staticmethod
    def _present(block: _Block, names: Collection[str]) -> list[int]:
        return [index for index, table in enumerate(block.tables) if all(name in names for name in table)]
