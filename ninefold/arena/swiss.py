"""Swiss pairing: each round, engines meet others who have scored about as well, and whom they have not met."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from engine.record import GameRecord
from ninefold.arena.fixtures import Table
from ninefold.records.results import Pairings

MAX_TRIES = 100_000  # tables, in the search for a round without a second meeting


class Swiss:
    """What the rounds so far mean for the next."""

    def __init__(self, teams: int) -> None:
        self.rounds = 0
        self._teams = teams
        self._twelfths: Counter[str] = Counter()  # of a point, so that equal scores are equal
        self._games: Counter[str] = Counter()
        self._byes: Counter[str] = Counter()
        self._met: Counter[frozenset[str]] = Counter()

    def add_game(self, record: GameRecord) -> None:
        for name, score in zip(record.players, record.scores, strict=True):
            self._twelfths[name] += round(12 * score)
            self._games[name] += 1

    def add_round(self, pairings: Pairings) -> None:
        self.rounds += 1
        self._byes.update(pairings.byes)
        self._met.update(frozenset(pair) for table in pairings.tables for pair in combinations(table, 2))

    def pair(self, names: Sequence[str]) -> Pairings:
        """Ranked by their mean score, so that neither a bye nor a late start counts for or against anybody."""
        ranked = sorted(names, key=self._mean, reverse=True)
        due_a_bye = sorted(ranked, key=lambda name: (self._byes[name], -ranked.index(name)))
        spare = len(names) % self._teams
        level = self._byes[due_a_bye[spare - 1]]
        choices = combinations([name for name in due_a_bye if self._byes[name] <= level], spare)
        tries = iter(range(MAX_TRIES))
        for byes in islice(choices, MAX_TRIES // len(names)):
            if tables := self._strangers([name for name in ranked if name not in byes], tries):
                return Pairings(self.rounds + 1, tables, byes)
        byes = tuple(due_a_bye[:spare])
        return Pairings(self.rounds + 1, self._least_met([name for name in ranked if name not in byes]), byes)

    def _mean(self, name: str) -> float:
        return self._twelfths[name] / self._games[name] if self._games[name] else 12 / self._teams

    def _meetings(self, table: Sequence[str]) -> int:
        return sum(self._met[frozenset(pair)] for pair in combinations(table, 2))

    def _strangers(self, ranked: Sequence[str], tries: Iterator[int]) -> list[Table] | None:
        """Seat the best with the next best who allow everybody else to be seated with strangers too."""
        if not ranked:
            return []
        first, *rest = ranked
        new = [name for name in rest if not self._met[frozenset((first, name))]]
        for others, _ in zip(combinations(new, self._teams - 1), tries, strict=False):
            if not self._meetings(others):
                tables = self._strangers([name for name in rest if name not in others], tries)
                if tables is not None:
                    return [(first, *others), *tables]
        return None

    def _least_met(self, ranked: list[str]) -> list[Table]:
        """Fill each seat in turn with the best of those who have met its table least."""
        tables = []
        while ranked:
            table = [ranked.pop(0)]
            while len(table) < self._teams:
                table.append(min(ranked, key=lambda name: self._meetings([*table, name])))
                ranked.remove(table[-1])
            tables.append(tuple(table))
        return tables
