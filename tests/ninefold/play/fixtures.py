"""For the folders whose tests play: each one's conftest.py takes what it needs."""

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


@pytest.fixture
def context(home, monkeypatch):
    """With fixed dice, and an engine that hardly thinks."""
    for name in ("HINT", "EVALUATION"):
        monkeypatch.setattr(f"ninefold.play.thinking.{name}", Limits(nodes=300))
    profile = Profile.open()
    yield PlayContext(profile, Random(1), movetime=5)
    profile.flush()
