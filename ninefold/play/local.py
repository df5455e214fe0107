"""A game on this machine: people at one keyboard, the engine, and its dice."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from functools import partial
from random import Random
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple
from uuid import uuid4

from cython_core import DRAW
from cython_core.weights import Weights
from engine.game import RESULT_WORDS, Game, Move
from engine.limits import DEFAULT_MOVETIME, Limits
from engine.networks import suits
from engine.record import GameRecord
from engine.registry import new_game
from engine.swap2 import Swap2
from engine.triumph.game import TriumphGame
from ninefold.play.lineup import PERSON, Lineup
from ninefold.play.match import Choice, Match, Seat
from ninefold.play.narration import Remark
from ninefold.play.opening import CHOICES, PLAYERS, Sides, Swap2Opening
from ninefold.play.profile import Profile, Unfinished, WinsAndLosses, total
from ninefold.play.thinking import Advisor, Searcher
from ninefold.play.words import _

if TYPE_CHECKING:
    from engine.solving.strategy import Proof

LONGEST_UNATTENDED_GAME = 10_000  # moves; two engines can keep a Triumph game going for ever


class PlayContext(NamedTuple):
    """What all the games of one run share."""

    profile: Profile
    rng: Random
    movetime: int = DEFAULT_MOVETIME
    pace: float = 0
    """Seconds that each of the engine's moves takes at least, so that the eye can follow."""
    weights: Weights | None = None
    """The engine's network in the games that it suits."""
    proof: Proof | None = None
    """The engine plays by it wherever it applies."""

    def weights_for(self, game: Game) -> Weights | None:
        return self.weights if self.weights and suits(self.weights, game) else None

    def begin(self, lineup: Lineup, game: Game | None = None) -> LocalMatch:
        """From the start, or from where a game stands."""
        self.profile.choose(last=lineup)
        return LocalMatch(self, lineup, game or new_game(lineup.spec, self.rng), given=game is not None)

    def resume(self, kept: Unfinished) -> LocalMatch:
        return LocalMatch(self, kept.lineup, kept.game(), kept.identity, kept.given, kept.sides)


class LocalMatch(Match):
    def __init__(
        self,
        context: PlayContext,
        lineup: Lineup,
        game: Game,
        identity: str | None = None,
        given: bool = False,
        sides: Sides | None = None,
    ) -> None:
        """`given` says that it began at a position that somebody chose, and so counts on no leaderboard."""
        seats = zip(lineup.names(), lineup.seats, strict=True)
        super().__init__(game, [Seat(name, seat == PERSON) for name, seat in seats])
        self.context, self.lineup = context, lineup
        weights = context.weights_for(game)
        self.advisor = Advisor(game.teams, weights)
        self._identity = identity or uuid4().hex
        self._given = given
        self._players = lineup.players()
        self._thinkers = [
            None if seat == PERSON else Searcher(seat, context.rng.getrandbits(62) + 1, weights)
            for seat in lineup.seats
        ]
        self._opening = Swap2Opening(game) if lineup.swap2 and not sides else None
        self._sides: Sides | None = None
        if sides:
            self._take_sides(sides)
        self._words = game.history_words()
        """Kept in step, for it is saved after every move."""
        self._moved = asyncio.Event()
        self._ranked = isinstance(game, TriumphGame) and lineup.duel and not given
        self._record = total(*context.profile.leaderboard().values()) if self._ranked else WinsAndLosses()
        self._update()

    async def run(self) -> None:
        while True:
            self._moved.clear()
            if self.busy:
                await self._engine_move()
            else:
                await self._moved.wait()

    async def _engine_move(self) -> None:
        """Given up if a move is taken back meanwhile."""
        thought, undone = asyncio.create_task(self._think()), asyncio.create_task(self._moved.wait())
        try:
            await asyncio.wait([thought, undone], return_when=asyncio.FIRST_COMPLETED)
        finally:
            thought.cancel()
            undone.cancel()
        if not self._moved.is_set():
            moves = thought.result()
            if self._opening and self._opening.wanted is None:
                self._choose(self._opening, len(moves))
            for move in moves:
                self.submit(move)

    async def _think(self) -> list[Move]:
        """One move; or in Swap2 the stones of an answer."""
        due, limits = monotonic() + self.context.pace, Limits(movetime=self.context.movetime)
        thinker = self._thinkers[self.actor]
        assert thinker
        if self._opening:
            moves = await thinker.consider(self.game, lambda mind, stop: Swap2(mind.game).choose(mind, limits, stop))
        elif self.context.proof and (move := self.context.proof.move(self.game)) is not None:
            moves = [move]
        else:
            move = (await thinker.search(self.game, limits)).move
            moves = [] if move is None else [move]
        await asyncio.sleep(due - monotonic())
        return moves

    @property
    def sides_chosen(self) -> bool:
        return self._opening is None

    @property
    def actor(self) -> int:
        return self._opening.rule.player if self._opening else self.game.turn

    @property
    def choices(self) -> list[Choice]:
        opening = self._opening
        if opening is None or opening.wanted is not None or not self.my_turn:
            return []
        offered = ((stones, *CHOICES[stones][:2]) for stones in opening.rule.choices)
        return [Choice(word, _(meaning), partial(self._choose, opening, stones)) for stones, word, meaning in offered]

    def _choose(self, opening: Swap2Opening, stones: int) -> None:
        opening.wanted = stones
        said = _(CHOICES[stones][2]).format(player=_(PLAYERS[self.actor]))
        self.log.append(Remark(None, said, loud=not self.seats[self.actor].local))
        self._go_on()

    def _take_sides(self, sides: Sides) -> None:
        self._opening, self._sides = None, sides
        if sides.swapped:
            self.seats, self._players, self._thinkers = self.seats[::-1], self._players[::-1], self._thinkers[::-1]

    def status(self) -> Remark:
        if self._opening:
            who = "Swap2" if self.my_turn and self.lineup.duel else self.seats[self.actor].name
            return Remark(None, f"{who}: {self._opening.request()}")
        return super().status()

    def roll(self) -> None:
        self.submit(self.game.random_move(self.context.rng))

    def submit(self, move: Move) -> None:
        self.log += self.narrator.play(move)
        self._words.append(self.game.format_move(move))
        if PERSON not in self.lineup.seats and not self.over and len(self.game.history) >= LONGEST_UNATTENDED_GAME:
            self.verdict = DRAW
        self._go_on()

    def _go_on(self) -> None:
        if self._opening and (sides := self._opening.advance()):
            self._take_sides(sides)
            self.log.append(Remark(None, self.seating()))
        self._save()
        self._update()

    @property
    def can_undo(self) -> bool:
        return self._opening.begun if self._opening else self._undoable() > 0

    def undo(self) -> None:
        self.game.undo(self._undoable())
        if self._opening:
            self._opening.reset()
        del self._words[len(self.game.history) :]
        self.log.append(Remark(None, _("taken back")))
        self._save()
        self._update()

    def _undoable(self) -> int:
        if self._opening:
            return min(self._opening.placed, 1)
        count = self.narrator.undoable([seat.local for seat in self.seats])
        return 0 if self._sides and len(self.game.history) - count < self._sides.stones else count

    @property
    def series(self) -> bool:
        return self.lineup.series

    def next_game(self) -> LocalMatch | None:
        if not self.over:
            return None
        lineup = self.lineup.after(self.result, self.context.rng)
        return LocalMatch(self.context, lineup, new_game(lineup.spec, self.context.rng))

    def _update(self) -> None:
        self.busy = not self.over and self._thinkers[self.actor] is not None
        if self._ranked:
            self.title = _("won {wins}, lost {losses}, drawn {draws}").format(**self._record._asdict())
        self._moved.set()
        self.changed()

    def _save(self) -> None:
        profile, spec, words = self.context.profile, str(self.game.spec), tuple(self._words)
        fen = self.game.start_fen
        if self.over:
            reason = "rules" if self.game.over else "length"
            record = GameRecord(spec, self._players, words, RESULT_WORDS[self.result], reason, fen)
            if sides := self._sides:
                record = replace(record, opening=sides.stones, opener=int(sides.swapped))
            profile.finish(self._identity, record)
            if self._ranked:
                self._count()
        elif PERSON in self.lineup.seats:
            profile.keep(Unfinished(self._identity, self.lineup, spec, words, fen, self._given, self._sides))

    def _count(self) -> None:
        person = self.lineup.seats.index(PERSON)
        game = WinsAndLosses(*(int(self.result == result) for result in (person, 1 - person, DRAW)))
        self._record = total(self._record, game)
        self.context.profile.count(self.lineup.seats[1 - person], game)
