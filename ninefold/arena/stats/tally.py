"""Counting games as they come, keeping nothing of them but a hash, by which a repeat is known."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import permutations
from operator import add
from typing import NamedTuple

from engine.errors import InputError
from engine.game import TEAM_LETTERS
from engine.record import GameRecord

MAX_PLAYERS = 256
STALE_ROUNDS = 100  # repeats in a row, after which no new game is to be expected
KEPT_EFFECTS = 4096
TWELFTHS = 12  # every share of a point among up to four teams is a whole number of them, so sums stay exact

Group = tuple[tuple[int, ...], tuple[int, ...], int]
"""The players at a table in rising order, the twelfths that each took from one round, and its number of games."""
PAIRS: list[Group] = [((0, 1), (first, 2 * TWELFTHS - first), 2) for first in range(0, 2 * TWELFTHS + 1, TWELFTHS // 2)]


@dataclass(slots=True)
class Count:
    """Somebody's results, against one opponent or all."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    twelfths: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.twelfths / TWELFTHS

    def add(self, twelfths: int) -> None:
        self.twelfths += twelfths
        if twelfths == TWELFTHS:
            self.wins += 1
        elif twelfths:
            self.draws += 1
        else:
            self.losses += 1


class _Effect(NamedTuple):
    """What one result between the same players in the same seats adds to a tally."""

    seats: list[int]
    table: tuple[int, ...]
    shares: tuple[int, ...]
    counts: list[tuple[Count, int]]


@dataclass(slots=True)
class _Start:
    """The groups that one table has played from one opening."""

    outcomes: Counter[Group]
    distinct: int

    def weights(self) -> dict[Group, float]:
        """They add up to the distinct groups, and are shared out as often as each outcome came."""
        total = self.outcomes.total()
        return {group: count * self.distinct / total for group, count in self.outcomes.items()}


@dataclass(slots=True)
class Crosstable:
    """Everything that the standings of one game are made from. A player is an index into `names`.

    A group of games that repeats an earlier one move for move is no new evidence. It counts in the scores, and
    adds nothing to the sum of `groups` or of `pairs`. It does shift their weight towards its outcome, among the groups
    of its opening: for engines that play at random, a game that comes often would otherwise count as a rare one.
    """

    names: dict[str, int] = field(default_factory=dict)
    games: int = 0
    specs: list[str] = field(default_factory=list)  # the name of the game, once it is known
    reasons: Counter[str] = field(default_factory=Counter)
    results: Counter[str] = field(default_factory=Counter)
    totals: defaultdict[int, Count] = field(default_factory=lambda: defaultdict(Count))
    # [a, b] counts a game as a win for a if a scored more than b, so it means the same at a table of any size
    versus: defaultdict[tuple[int, int], Count] = field(default_factory=lambda: defaultdict(Count))
    forfeits: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    pairs: list[int] = field(default_factory=lambda: [0] * 5)  # in which player 0 took 0, ½, … 2 from player 1
    unfinished: int = 0  # games without a result, which count for nothing else
    _effects: dict[tuple[object, ...], _Effect] = field(default_factory=dict)  # a long file repeats a few
    _closed: defaultdict[Group, float] = field(default_factory=lambda: defaultdict(float))
    _starts: dict[int, Group | _Start] = field(default_factory=dict)  # by hash; most have only one group
    _shared: dict[Group, Group] = field(default_factory=dict)  # one copy of each, for those
    _open: dict[tuple[int | None, tuple[int, ...]], tuple[Group, int, int]] = field(default_factory=dict)  # hashes too
    _seen: set[int] = field(default_factory=set)  # the hashes of the closed groups
    _repeats_in_a_row: int = 0

    @property
    def is_stale(self) -> bool:
        """Whether the engines have long played nothing but repeats, so that a test would never end."""
        return self._repeats_in_a_row >= STALE_ROUNDS

    def begin_run(self) -> None:
        """The rounds that follow are not those that had the same numbers before."""
        for waiting in self._open.values():
            self._close(*waiting)
        self._open.clear()

    def enter(self, name: str) -> int:
        """The player of that name, who is added if new."""
        if name not in self.names and len(self.names) == MAX_PLAYERS:
            raise InputError(f"one game has more than {MAX_PLAYERS} different players, which is the most that is rated")
        return self.names.setdefault(name, len(self.names))

    def name_game(self, spec: str) -> None:
        self.specs = [spec]

    def add(self, record: GameRecord) -> int | None:
        """Count a game. If it completes a new pair between players 0 and 1, return that pair's index in `pairs`."""
        if not self.specs:
            self.name_game(record.game)
        if record.result == "none":
            self.unfinished += 1
            return None
        key = (record.result, record.offender, *record.players)
        effect = self._effects.get(key)
        if effect is None:
            if len(self._effects) == KEPT_EFFECTS:
                self._effects.clear()
            effect = self._effects[key] = self._effect_of(record)
        self.games += 1
        self.reasons[record.reason] += 1
        self.results[record.result] += 1
        if record.offender is not None:
            self.forfeits[effect.seats[record.offender]][record.reason] += 1
        for count, twelfths in effect.counts:
            count.add(twelfths)
        # A record in which nobody moved, such as a bare result, shows no play that could be a repeat.
        played = tuple(record.moves) if len(record.moves) > record.opening else self.games
        digest = hash((key, record.game, record.fen, played))
        # Under Swap2 the opening and the seats are the engines' own doing.
        given = (*record.players, *record.moves[: record.opening]) if record.opener is None else effect.table
        start = hash((record.game, record.fen, given))
        return self._add_to_group(record.round, effect.table, effect.shares, digest, start)

    def groups(self) -> dict[Group, float]:
        """The weight of each outcome of a group, the unfinished groups included."""
        weights = self._closed.copy()
        for group in {digest: group for group, digest, _ in self._open.values() if digest not in self._seen}.values():
            weights[group] += 1
        return {group: rounded for group, weight in weights.items() if (rounded := round(weight, 9))}

    def _effect_of(self, record: GameRecord) -> _Effect:
        # Another program's record of self-play has one name in several seats.
        seats = [
            self.enter(name if record.players.count(name) == 1 else f"{name} as {TEAM_LETTERS[seat]}")
            for seat, name in enumerate(record.players)
        ]
        shares = sorted(zip(seats, [round(score * TWELFTHS) for score in record.scores], strict=True))
        counts = [(self.totals[player], share) for player, share in shares]
        counts += [
            (self.versus[player, other], TWELFTHS * (1 + (share > theirs) - (share < theirs)) // 2)
            for (player, share), (other, theirs) in permutations(shares, 2)
        ]
        return _Effect(seats, tuple(player for player, _ in shares), tuple(share for _, share in shares), counts)

    def _close(self, group: Group, digest: int, start: int) -> bool:
        """False for a repeat."""
        is_new = digest not in self._seen
        self._repeats_in_a_row = 0 if is_new else self._repeats_in_a_row + 1
        if is_new:
            self._seen.add(digest)
        earlier = self._starts.get(start)
        if earlier is None and is_new:
            self._starts[start] = self._shared.setdefault(group, group)
            self._closed[group] += 1
        elif earlier is not None:
            self._starts[start] = played = earlier if isinstance(earlier, _Start) else _Start(Counter([earlier]), 1)
            before = played.weights()
            played.outcomes[group] += 1
            played.distinct += is_new
            for outcome, weight in played.weights().items():
                self._closed[outcome] += weight - before.get(outcome, 0)
        return is_new

    def _add_to_group(
        self, number: int | None, table: tuple[int, ...], shares: tuple[int, ...], digest: int, start: int
    ) -> int | None:
        """A group's hashes are the sums of its games', which may end in any order."""
        group = table, shares, 1
        if waiting := self._open.pop((number, table), None):
            (_, earlier, games), others, starts = waiting
            group, digest, start = (table, tuple(map(add, earlier, shares)), games + 1), digest + others, start + starts
        if number is not None and group[2] < len(table):
            self._open[number, table] = group, digest, start
            return None
        if not self._close(group, digest, start) or number is None or table != (0, 1):
            return None
        # Whole pairs follow the weights: without repeats, the one that is furthest behind is this pair's own.
        index = max(range(len(PAIRS)), key=lambda each: self._closed.get(PAIRS[each], 0) - self.pairs[each])
        self.pairs[index] += 1
        return index
