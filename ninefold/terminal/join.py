"""`ninefold join` from start to end: find a seat, hand the room to a front end, and save the game."""

import asyncio
from contextlib import AsyncExitStack, ExitStack
from typing import NamedTuple

from engine.errors import InputError
from engine.registry import new_game
from ninefold.files.console import say
from ninefold.play.profile import Profile, data_folder
from ninefold.rooms.address import parse_url
from ninefold.rooms.bot import Bot, BotMatch, engine_settings
from ninefold.rooms.client import RoomClient
from ninefold.rooms.codes import new_token, parse_code
from ninefold.rooms.match import OnlineMatch
from ninefold.rooms.messages import VERSION, Create, Join
from ninefold.rooms.seats import SavedSeat, SavedSeats
from ninefold.rooms.text import MAX_NAME, clean_name, harmless
from ninefold.terminal.lines import Lines, show_warnings
from ninefold.terminal.plain import PlainGame


class JoinRequest(NamedTuple):
    """What the user asked for, as typed. It has a code or a spec."""

    url: str
    code: str | None
    spec: str | None
    name: str | None
    engine: str | None
    watch: bool
    plain: bool


class NoLines(Lines):
    """An engine's game leaves standard input alone, so that it can run in the background or in a script's loop."""

    async def peek(self) -> None:
        return None


def join(request: JoinRequest, profile: Profile) -> None:
    with ExitStack() as stack:
        stack.callback(show_warnings, profile)
        stack.callback(profile.flush)
        bot = None if request.engine is None else stack.enter_context(Bot(engine_settings(request.engine)))
        asyncio.run(_join(request, profile, bot))


async def _join(request: JoinRequest, profile: Profile, bot: Bot | None) -> None:
    url = parse_url(request.url)
    name = request.name or (bot and harmless(bot.settings.name)[:MAX_NAME])
    name = clean_name(name) if name else None
    saved = SavedSeats(data_folder() / "seats", url, profile.warnings.append)
    async with AsyncExitStack() as stack:
        stack.callback(saved.release)
        greeting = _greeting(request, name, saved)
        if bot:
            await _try_out(bot, url, greeting)
            profile.warnings.extend(bot.warnings)
        client = RoomClient(url, greeting)
        stack.push_async_callback(client.close)
        await client.enter()
        view = client.view
        if view.seat is not None and client.token:
            saved.keep(view.code, view.seat, SavedSeat(view.names[view.seat], client.token))
        try:
            if bot:
                await bot.begin(view.game)
                await PlainGame(BotMatch(client, bot), NoLines(), {}, profile).play()
            else:
                await _present(OnlineMatch(client), request.plain, profile)
        finally:
            if view.seat is not None and (record := view.record()) and saved.end(view.code):
                profile.finish(view.code, record)


def _greeting(request: JoinRequest, name: str | None, saved: SavedSeats) -> Create | Join:
    if request.spec is not None:
        new_game(request.spec)  # a mistake is named before the network is touched
        return Create(VERSION, " ".join(request.spec.split()), name or "", new_token())
    code = parse_code(request.code or "")
    token = None if request.watch else saved.claim(code, name) or new_token()
    return Join(VERSION, code, name or "", token, request.watch)


async def _try_out(bot: Bot, url: str, greeting: Create | Join) -> None:
    """An engine that cannot start, or cannot play this game, must not use up a seat."""
    if isinstance(greeting, Create):
        await bot.begin(new_game(greeting.game))
        return
    watcher = RoomClient(url, Join(VERSION, greeting.code, greeting.name, greeting.token, watch=True))
    try:
        await watcher.enter()
    finally:
        await watcher.close()
    await bot.begin(watcher.view.game)


async def _present(match: OnlineMatch, plain: bool, profile: Profile) -> None:
    if plain:

        def resign(rest: str) -> None:
            if rest:
                raise InputError("resign stands alone on its line")
            match.resign()

        await PlainGame(match, Lines(), {"say": match.client.say, "resign": resign}, profile).play()
    else:
        from ninefold.terminal.screens.room import room_app  # Textual is slow to import

        await room_app(match, profile).launch_async()
        if not match.over:
            say(match.title)  # the screen is gone, and with it the way back in
