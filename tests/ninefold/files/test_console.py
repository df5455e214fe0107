import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-Pc", r"from ninefold.files.console import say; say('T\xfa', 'yo')"]


@pytest.fixture(autouse=True)
def ascii_locale(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")


def test_a_pipe_gets_utf8_whatever_the_locale():
    assert subprocess.check_output(COMMAND) == "Tú\nyo\n".encode()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
def test_a_terminal_gets_the_characters_that_it_has():
    import pexpect

    with pexpect.spawn(COMMAND[0], COMMAND[1:]) as terminal:
        assert terminal.read() == b"T?\r\nyo\r\n"
