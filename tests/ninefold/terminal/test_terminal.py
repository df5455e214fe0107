"""The installed command on a real terminal."""

import io
import re
import signal
from contextlib import contextmanager

import pytest

from tests.driver import NINEFOLD, PATIENCE
from tests.ninefold.play.rig import HOT_SEAT, X_WINS, saved_games

termios = pytest.importorskip("termios", reason="pexpect needs a POSIX terminal")
pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.usefixtures("home")

UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
CTRL_Q, F1 = "\x11", "\x1bOP"
COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:[34][0-8]|9[0-7]|10[0-7])[;m]")


@pytest.fixture(autouse=True)
def xterm(monkeypatch):
    """With its size exported, as some shells do, which must not outweigh a resize."""
    for name, value in (("TERM", "xterm-256color"), ("COLUMNS", "80"), ("LINES", "24")):
        monkeypatch.setenv(name, value)


@contextmanager
def terminal(*words, status=0):
    """The block must make the program end. It must then have undone all that it did to the terminal."""
    with pexpect.spawn(NINEFOLD, list(words), timeout=PATIENCE, encoding="utf-8", dimensions=(24, 80)) as child:
        child.logfile_read, child.delaybeforesend, child.ptyproc.delayafterclose = io.StringIO(), None, 0
        yield child
        child.expect(pexpect.EOF)
        cooked = termios.ECHO | termios.ICANON | termios.ISIG
        assert termios.tcgetattr(child.child_fd)[3] & cooked == cooked
        assert child.wait() == status
    output = child.logfile_read.getvalue()
    modes = dict(re.findall(r"\x1b\[\?(\d+)([hl])", output))
    assert {mode for mode, state in modes.items() if state == "h"} <= {"7", "25"}  # wrapping, and the cursor
    assert modes.get("25", "h") == modes.get("7", "h") == "h" and "Traceback" not in output


def test_a_whole_game_with_keys_the_mouse_and_a_resize(home):
    with terminal("play", "classic", *HOT_SEAT) as child:
        child.expect("to move anywhere")
        child.send(f"{UP}{LEFT}\r{DOWN}\r{UP}{RIGHT}\r")
        child.expect("plays 1,0")
        child.send("\x1b[<0;29;12M\x1b[<0;29;12m")
        child.expect("plays 1,1")
        child.setwinsize(40, 120)
        child.expect("Moves .{0,40}─{22}")
        child.send(f"{UP}{RIGHT}\r")
        child.expect("has won")
        child.send(CTRL_Q)
    assert [game["moves"] for game in saved_games(home)] == [X_WINS]
    assert COLOUR.search(child.logfile_read.getvalue()) and "\a" in child.logfile_read.getvalue()


def test_a_whole_game_of_dice_from_the_menu(home):
    with terminal("play", "--movetime", "1") as child:
        child.expect("Choose a game")
        child.send(f"{UP * 3}\t{LEFT * 2}{DOWN * 2}{LEFT * 3}{DOWN * 4}{LEFT * 2}\r")
        child.expect("Player 2")
        while child.expect(["has won", pexpect.TIMEOUT], timeout=0.05):
            child.send(" 123")
        child.send(CTRL_Q)
    assert saved_games(home)[0]["game"].startswith("tachon x=1,1,1 o=1,1,1 ")


@pytest.mark.parametrize(
    ("words", "keys", "sign"),
    [
        (["play", "meta", "--seat", "max", "--seat", "person", "--movetime", "3600000"], F1, "Help"),
        (["learn", "dimensions"], "n", "may also"),
    ],
    ids=["help while thinking", "lesson"],
)
def test_ctrl_q_quits_from_anywhere(words, keys, sign):
    with terminal(*words) as child:
        child.expect("quit")
        child.send(keys)
        child.expect(sign)
        child.send(CTRL_Q + "\r" * 5)


def test_a_signal_restores_the_terminal_and_keeps_the_game():
    with terminal("play", *HOT_SEAT, status=128 + signal.SIGTERM) as child:
        child.expect("to move anywhere")
        child.send("\r")
        child.expect("plays 4,4")
        child.kill(signal.SIGTERM)
    with terminal("play", "--resume", "--plain") as child:
        child.expect("o to move in 3,3 to 5,5")
        child.sendline("3,3")
        child.expect("x to move in 0,0 to 2,2")
        child.sendeof()
    assert "\x1b" not in child.logfile_read.getvalue()


def test_no_color_sends_none_even_with_a_message_about_a_damaged_file(home, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    (home / "settings.json").write_text("[red]")
    with terminal("play", "ultimate") as child:
        child.expect("damaged")
        child.send("l\r")
        child.expect("plays 4,4")
        child.send(CTRL_Q)
    assert not COLOUR.search(child.logfile_read.getvalue())


@pytest.mark.parametrize(("name", "value"), [("TERM", "dumb"), ("PYTHONIOENCODING", "latin-1")])
def test_a_terminal_that_cannot_show_the_screen_gets_lines(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with terminal("play") as child:
        child.expect("Type a move|NINEFOLD")
        assert child.after == "Type a move"
        child.sendline("quit")


def test_a_game_is_pasted_into_a_study_which_is_left_while_the_engine_thinks():
    with terminal("play", "gomoku", "--study", "--notation", "a1") as child:
        child.expect("move 0 of 0")
        child.send("\x1b[200~h8i9j10\x1b[201~")
        child.expect("h8i9j10")
        child.send("\r")
        child.expect("move 3 of 3")
        child.send(",")
        child.expect("move 2 of 3")
        child.expect(r"depth \d")
        child.send(CTRL_Q)
