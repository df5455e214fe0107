import sys
from pathlib import Path

import pytest

from engine.errors import InputError
from protocol.client.settings import TimeControl, parse_settings


def test_a_command_is_split_as_a_shell_would_and_nothing_is_expanded():
    settings = parse_settings(["cmd=python3 -u 'my bot.py' $HOME;ls #1", 'args=--x="a b"', "Option.Hash Size=a=b"])
    assert settings.command == ["python3", "-u", "my bot.py", "$HOME;ls", "#1", "--x=a b"]
    assert (settings.name, settings.options) == ("my bot", (("Hash Size", "a=b"),))


def test_ninefold_needs_no_path(monkeypatch):
    monkeypatch.setenv("PATH", "")
    own = [sys.executable, "-P", str(Path(__file__).parents[3] / "ninefold" / "launch.py")]
    assert parse_settings([]).command == parse_settings(["cmd=ninefold"]).command == own


@pytest.mark.parametrize(
    ("text", "control"),
    [("10", TimeControl(10)), ("1+0.01", TimeControl(1, 0.01)), ("40/1:30+2", TimeControl(90, 2, 40)), ("inf", None)],
)
def test_time_controls(text, control):
    assert parse_settings([f"tc={text}"]).tc == control


def test_later_words_win():
    settings = parse_settings(["tc=1", "option.hash=1", "nodes=5", "st=2", "option.Hash=2", "tc=3"])
    assert (settings.tc, settings.st, settings.nodes, settings.options) == (TimeControl(3), 2, 5, (("Hash", "2"),))
    assert parse_settings(["tc=1", "st=2", "tc=inf", "st=inf"]) == parse_settings([])


@pytest.mark.parametrize(
    ("word", "complaint"),
    [
        ("./bot", "not KEY=VALUE"),
        ("node=1", "did you mean nodes"),
        ("cmd=", "must be a command"),
        ("cmd='a", "every quote closed"),
        ("proto=xboard", "one of ugi"),
        ("option.A=1\nquit", "control character"),
        ("name=\x1b[2J", "control character"),
        *((f"tc={text}", "SECONDS") for text in ("", "0", "-1", "1+", "0/1", "nan", "1e99", "1+x")),
        *((f"nodes={text}", "whole number") for text in ("0", "1.5", "9" * 30)),
    ],
)
def test_bad_words_are_refused(word, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_settings([word])
