"""The terminal game under Textual's pilot, and as a process on pipes."""

import asyncio
import functools
import json
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events

from engine.registry import new_game
from ninefold.play.lineup import PERSON, Lineup
from ninefold.terminal.app import TerminalApp
from ninefold.terminal.screens.menu import screen_for
from tests.driver import NINEFOLD, PATIENCE

SAMPLES = Path(__file__).with_name("version1")
HOT_SEAT = ("--seat", "person", "--seat", "person")
X_WINS = ["0,0", "0,1", "1,0", "1,1", "2,0"]
TRIUMPH_FOR_X = " r1 2,2 ".join(f"r6 {x},0" for x in (0, 0, 1, 1, 2, 2))


def on_loop(test):
    """Run an `async def` test; only a hang reaches its time limit."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(asyncio.wait_for(test(*args, **kwargs), PATIENCE))

    return run


async def eventually(condition):
    while not condition():
        await asyncio.sleep(0.005)


def shown(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def text_of(drawing):
    return "\n".join(strip.text for strip in drawing.render_lines(drawing.size.region))


def prose_of(drawing):
    """Its text with the line breaks undone."""
    return " ".join(text_of(drawing).replace(drawing.look.frame[5], " ").split())


async def burst(pilot, *keys):
    """Keys with no pause between them, as a slow line delivers them."""
    for key in keys:
        pilot.app.post_message(events.Key(key, key if len(key) == 1 else None))
    await pilot.pause()


def match_after(context, spec, moves="", seats=()):
    """Between people, unless there are seats."""
    match = context.begin(Lineup(spec, seats or (PERSON,) * new_game(spec).teams))
    for word in moves.split():
        match.submit(match.game.parse_move(word))
    return match


def running(context, first_screen):
    return TerminalApp(context.profile, first_screen).run_test(size=(80, 24))


@asynccontextmanager
async def playing(context, spec, moves="", seats=()):
    """The pilot, and the game's screen."""
    match = match_after(context, spec, moves, seats)
    async with running(context, lambda: screen_for(context, match)) as pilot:
        await pilot.pause()
        yield pilot, pilot.app.screen


def piped(script, *words):
    data = script if isinstance(script, bytes) else script.encode()
    return subprocess.run([NINEFOLD, *words], input=data, capture_output=True, timeout=PATIENCE)


def transcript(script, *words):
    """The lines that answer a script, which must end well."""
    done = piped(script, *words)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().splitlines()


def saved_games(home):
    return [json.loads(line) for line in (home / "games.jsonl").read_text().splitlines()]
