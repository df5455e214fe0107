from random import Random

import pytest

from engine.limits import Limits
from table.local import House
from table.profile import Profile
from table.words import use_language


@pytest.fixture(autouse=True)
def english_in_colour(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.delenv("NO_COLOR", raising=False)
    yield
    use_language("en")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The folder of this test's files, for it and for the processes that it starts."""
    monkeypatch.setenv("NINEFOLD_HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def house(home, monkeypatch):
    """With fixed dice, and an engine that hardly thinks."""
    for name in ("HINT", "GLANCE"):
        monkeypatch.setattr(f"table.thinking.{name}", Limits(nodes=300))
    profile = Profile.open()
    yield House(profile, Random(1), movetime=5)
    profile.flush()
