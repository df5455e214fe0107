"""What is left of a run whose file has lost a line that numbers its games: a round's pairings, or an extension.

A game is then known by its round, its table and who sat first, and those that are missing get new numbers.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from engine.errors import InputError
from engine.record import GameRecord
from ninefold.arena.fixtures import Field, Fixtures, Table, circle_of, seating_of
from ninefold.arena.plan import Plan
from ninefold.arena.swiss import Swiss
from ninefold.records.results import Pairings


class Ledger:
    def __init__(self, plan: Plan, field: Field) -> None:
        self.rounds = 0  # the highest of any game
        self.is_outgrown = False  # whether games have followed that the latest settings do not provide for
        self._plan, self._field = plan, field
        self._highest = 0
        self._seatings: defaultdict[int, dict[frozenset[str], list[Table]]] = defaultdict(dict)  # by round, from 0
        self._entrants: dict[int, Sequence[str]] = {}  # as each round began

    def add_field(self, field: Field) -> None:
        self._field, self.is_outgrown = field, False

    def add(self, record: GameRecord) -> None:
        """Raises InputError for a game that cannot be the run's."""
        plan, seating, table = self._plan, seating_of(record), frozenset(record.players)
        if not (record.number and record.round and 1 <= record.round <= record.number and len(table) == plan.teams):
            raise InputError("is from another run")
        if record.round > (plan.rounds or record.round):
            raise InputError(f"has a game of round {record.round}, and the last is now {plan.rounds}")
        tables = self._seatings[record.round - 1]
        sits_twice = plan.swiss and any(other != table and other & table for other in tables)
        if sits_twice or any(other[0] == seating[0] for other in tables.get(table, ())):
            raise InputError("is repeated, or from another run")
        tables.setdefault(table, []).append(seating)
        self._entrants.setdefault(record.round - 1, self._field.names)
        self.rounds, self._highest = max(self.rounds, record.round), max(self._highest, record.number)
        self.is_outgrown |= not self._field.has(record)

    def remainder(self, swiss: Swiss | None) -> Fixtures:
        """The plan's games that are not in the file. `swiss` has had all the games, and is now told of their rounds."""
        plan, fixtures = self._plan, Fixtures(self._plan.teams, self._highest)
        everybody = [] if swiss else list(plan.field.tables(plan.teams))
        for round_ in range(self.rounds):
            for table in self._paired(swiss, round_) if swiss else everybody:
                for seating in self._missing(round_, table):
                    fixtures.add_game(round_, seating)
        if not swiss and plan.rounds != self.rounds:
            fixtures.add_rounds(self.rounds, plan.rounds and plan.rounds - self.rounds, everybody)
        return fixtures

    def _missing(self, round_: int, table: Table) -> Iterator[Table]:
        played = self._seatings[round_].get(frozenset(table), [])
        circle = played[0] if played else circle_of(table, round_)
        firsts = {seating[0] for seating in played}
        return (circle[turn:] + circle[:turn] for turn in range(len(circle)) if circle[turn] not in firsts)

    def _paired(self, swiss: Swiss, round_: int) -> Sequence[Table]:
        """The tables that the games show, and new ones for those whom they leave without a seat."""
        plan, tables = self._plan, [seatings[0] for seatings in self._seatings[round_].values()]
        entrants = self._entrants[min(later for later in self._entrants if later >= round_)]
        if self.is_outgrown and round_ + 1 == self.rounds:
            entrants = plan.field.names
        seated = {name for table in tables for name in table}
        spare = [name for name in plan.field.names if name in entrants and name not in seated]
        rest = swiss.pair(spare) if len(spare) >= plan.teams else Pairings(round_ + 1, [], spare)
        swiss.add_round(pairings := Pairings(round_ + 1, [*tables, *rest.tables], rest.byes))
        return pairings.tables
