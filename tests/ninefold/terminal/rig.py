"""The terminal game under Textual's pilot."""

import gc
from contextlib import asynccontextmanager

import pytest
from textual import events

from engine.limits import Limits
from ninefold.terminal.app import TerminalApp
from ninefold.terminal.screens.menu import screen_for
from tests.ninefold.play.loop import until_idle
from tests.ninefold.play.rig import match_after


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


@asynccontextmanager
async def piloting(app, **options):
    """Textual's pilot takes little use of the processor to mean idle, and on a busy machine that is always so."""
    with pytest.MonkeyPatch.context() as patch:
        for module in ("app", "pilot"):
            patch.setattr(f"textual.{module}.wait_for_idle", lambda *_times: until_idle())
        patch.setattr(app, "NOTIFICATION_TIMEOUT", 3600)
        patch.setattr("ninefold.terminal.screens.study.SEARCHES", [Limits(nodes=2000)])
        patch.setattr("textual.screen.UPDATE_PERIOD", 0.001)  # or each key would wait for a frame
        usual = gc.get_threshold()
        gc.set_threshold(50_000)  # Textual makes so much that collecting it would take a fifth of the time
        try:
            async with app.run_test(size=(80, 24), **options) as pilot:
                yield pilot
        finally:
            gc.set_threshold(*usual)


def running(context, first_screen):
    return piloting(TerminalApp(context.profile, first_screen))


@asynccontextmanager
async def playing(context, spec, moves="", seats=()):
    """The pilot, and the game's screen."""
    match = match_after(context, spec, moves, seats)
    async with running(context, lambda: screen_for(context, match)) as pilot:
        await pilot.pause()
        yield pilot, pilot.app.screen
