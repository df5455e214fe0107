import asyncio
from random import Random

import pytest

from engine.limits import Limits
from ninefold.play.local import PlayContext
from ninefold.play.profile import Profile
from ninefold.play.words import use_language


@pytest.fixture(autouse=True)
def english_in_colour(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.delenv("NO_COLOR", raising=False)
    yield
    use_language("en")


async def until_idle(*_times):
    """Until the loop has nothing to run, now or within a frame."""
    loop = asyncio.get_running_loop()
    await asyncio.sleep(0)
    while loop._ready or any(
        not timer.cancelled() and timer.when() < loop.time() + 1 / 50 for timer in loop._scheduled
    ):
        await asyncio.sleep(0 if loop._ready else 0.002)


@pytest.fixture(autouse=True)
def patient_pilot(monkeypatch):
    """Textual's pilot takes little use of the processor to mean idle, and on a busy machine that is always so."""
    for module in ("app", "pilot"):
        monkeypatch.setattr(f"textual.{module}.wait_for_idle", until_idle)
    monkeypatch.setattr("textual.app.App.NOTIFICATION_TIMEOUT", 3600)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The folder of this test's files, for it and for the processes that it starts."""
    monkeypatch.setenv("NINEFOLD_HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def context(home, monkeypatch):
    """With fixed dice, and an engine that hardly thinks."""
    for name in ("HINT", "EVALUATION"):
        monkeypatch.setattr(f"ninefold.play.thinking.{name}", Limits(nodes=300))
    monkeypatch.setattr("ninefold.terminal.screens.study.SEARCHES", [Limits(nodes=2000)])
    profile = Profile.open()
    yield PlayContext(profile, Random(1), movetime=5)
    profile.flush()
