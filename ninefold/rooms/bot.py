"""An engine in a seat. It runs on the player's machine, and to the server it is a client like any other."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Self, TypeVar

from engine.errors import InputError, MoveError, quoted
from engine.game import Game, Move
from ninefold.rooms.client import RoomClient
from ninefold.rooms.match import OnlineMatch
from protocol.client.clocks import Clocks
from protocol.client.driver import open_driver
from protocol.client.faults import CannotStart, EngineFault, IllegalReply
from protocol.client.settings import EngineSettings, parse_settings, split_command

DEFAULT_SECONDS = 1.0  # a move
T = TypeVar("T")


def engine_settings(text: str) -> EngineSettings:
    """From a command, or from the arena's settings, as in `cmd=./bot proto=gtp st=0.5`."""
    try:
        words = split_command(text) if re.match(r"\s*[\w.]+=", text) else (f"cmd={text}",)
    except ValueError:
        raise InputError(f"--engine {quoted(text)} has a quote that is not closed") from None
    settings = parse_settings(words)
    limited = settings.tc or settings.st or settings.nodes or settings.depth
    return settings if limited else replace(settings, st=DEFAULT_SECONDS)


class Bot:
    """A driver's calls block, so they run in a thread: always the same one, which its process must not outlive."""

    def __init__(self, settings: EngineSettings) -> None:
        self.settings = settings
        self._driver = open_driver(settings)
        self._thread = ThreadPoolExecutor(1, "engine")
        self._clocks = Clocks(())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._driver.abandon.set()
        self._thread.submit(self._close)
        self._thread.shutdown()

    @property
    def warnings(self) -> list[str]:
        return [f"engine {self.settings.name} {warning}" for warning in self._driver.warnings]

    async def begin(self, game: Game) -> None:
        self._clocks = Clocks([self.settings] * game.teams)
        await self._call(self._driver.begin, game.copy())

    async def choose(self, game: Game) -> Move:
        return await self._call(self._choose, game.copy())

    async def _call(self, work: Callable[[Game], T], game: Game) -> T:
        try:
            return await asyncio.wrap_future(self._thread.submit(work, game))
        except EngineFault as fault:
            raise CannotStart.because(self.settings.name, fault, self._driver.last_output) from None

    def _choose(self, game: Game) -> Move:
        """A room has no clocks, so the limits only pace the engine: it may be `timeout` seconds late."""
        seat = game.turn
        limits = self._clocks.limits(seat)
        if limits.clock or limits.movetime:
            limits = limits._replace(allowed=limits.allowed + self.settings.timeout)
        reply = self._driver.choose(game, game.history_words(), limits)
        try:
            game.play_words([reply.move])
        except MoveError as error:
            raise IllegalReply(f"answered with no legal move: {error}") from None
        self._clocks.charge(seat, reply.seconds)
        if game.turn != seat or game.chance:
            self._clocks.end_turn(seat)
        return game.history[-1]

    def _close(self) -> None:
        self._driver.abandon.clear()
        self._driver.close()


class BotMatch(OnlineMatch):
    at_keyboard = False

    def __init__(self, client: RoomClient, bot: Bot) -> None:
        super().__init__(client)
        self._bot = bot

    async def run(self) -> None:
        tasks = [asyncio.create_task(super().run()), asyncio.create_task(self._take_turns())]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _take_turns(self) -> None:
        client = self.client
        while True:
            await client.until(lambda: client.may_act)
            if self.game.chance:
                self.roll()
            else:
                move = await self._bot.choose(self.game)
                if client.view.my_turn:  # unless someone resigned meanwhile
                    self.submit(move)
