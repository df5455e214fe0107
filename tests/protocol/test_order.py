"""Jobs, what waits for them and what does not, and how the process ends."""

import os
import signal
import subprocess

import pytest

from tests.driver import NINEFOLD, PATIENCE, QUICK_TO_REPORT, Engine, replies

pexpect = pytest.importorskip("pexpect") if os.name == "posix" else None
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")

FOR_EVER = "go movetime 999999999"


def first_words(script):
    return [line.split()[0] for line in replies(script)]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("go nodes 9000\nperft 3\nquery count\nisready", ["bestmove", "perft", "response", "readyok"]),
        ("go infinite", ["bestmove"]),
        ("go infinite\nquery count", ["bestmove", "response"]),
        ("go infinite\nisready\nisready\nstop\nisready", ["readyok", "readyok", "bestmove", "readyok"]),
        ("go infinite\nquit\nquery count", ["bestmove"]),
        ("go wrong\nisready", ["error", "readyok"]),
        ("game ultimate T3\nsolve\nisready", ["error", "readyok"]),
        (f"{FOR_EVER}\nsolve\nperft 30\nplayouts 99999999999\nbench\nstop", ["bestmove", "unsolved", *["stopped"] * 3]),
        ("stop\nperft 6\nquit", ["perft"]),
        (f"{FOR_EVER}\n" + "undo\n" * 20_000 + "stop", ["bestmove", *["error"] * 20_000]),
    ],
    ids=lambda value: repr(value)[:50],
)
def test_order(script, expected):
    assert first_words(script) == expected


def test_after_a_handshake_quit_stops_but_all_is_answered():
    assert first_words(f"ugi\n{FOR_EVER}\nquery count\n{FOR_EVER}\nquit")[-3:] == ["bestmove", "response", "bestmove"]


@pytest.mark.parametrize("job", [FOR_EVER, "solve", "perft 30", "playouts 99999999999"])
def test_isready_is_answered_during_a_job(job):
    with Engine("--option", "Threads=2") as engine:
        engine.send(f"{job}\nisready")
        assert all(line.startswith("info") for line in engine.until("readyok")[:-1])
        engine.send("stop\nisready")
        assert engine.until("readyok")[-2].split()[0] in ("bestmove", "unsolved", "stopped")


def test_go_infinite_waits_even_when_it_knows_the_answer():
    with Engine("--game", "classic") as engine:
        engine.send("play 0,0 0,1 1,0 1,1\ngo infinite")
        engine.until("info")
        engine.send("isready")
        assert not any(line.startswith("bestmove") for line in engine.until("readyok"))
        engine.send("stop")
        assert engine.until("bestmove")[-1] == "bestmove 2,0"


@pytest.mark.parametrize("job", [FOR_EVER, "perft 30"])
def test_it_leaves_quietly_when_its_reader_has_gone(job):
    pipe = subprocess.PIPE
    with subprocess.Popen(QUICK_TO_REPORT, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        process.stdin.write(f"{job}\n".encode())
        process.stdin.flush()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_piped_search(number):
    with Engine() as engine:
        engine.send(f"{FOR_EVER}\nisready")
        engine.until("readyok")
        engine.process.send_signal(number)
        engine.until("bestmove")
        assert engine.process.wait(PATIENCE) == 128 + number


@pytest.fixture
def terminal():
    child = pexpect.spawn(NINEFOLD, encoding="utf-8", timeout=PATIENCE, env=os.environ | {"TERM": "xterm"})
    child.delaybeforesend = None
    child.expect_exact("ninefold> ")
    yield child
    child.close(force=True)


def start_search(terminal):
    terminal.sendline("go infinite")
    terminal.expect("info depth")


def ends_with(terminal, status):
    terminal.expect(pexpect.EOF)
    assert "Traceback" not in terminal.before
    assert terminal.wait() == status


@posix_only
def test_a_terminal_takes_isready_stop_and_ctrl_c_in_mid_search(terminal):
    start_search(terminal)
    terminal.sendline("isready")
    assert terminal.expect(["readyok", "bestmove"]) == 0
    terminal.sendline("stop")
    terminal.expect(r"bestmove \d,\d[\s\S]*ninefold> ")
    start_search(terminal)
    terminal.sendintr()
    terminal.expect(r"bestmove \d,\d[\s\S]*ninefold> ")
    terminal.sendline("quit")
    ends_with(terminal, 0)


@posix_only
def test_a_terminal_ends_in_mid_search_at_the_end_of_input(terminal):
    start_search(terminal)
    terminal.sendeof()
    terminal.expect("bestmove")
    ends_with(terminal, 0)


@posix_only
def test_a_terminal_ends_in_mid_search_at_sigterm(terminal):
    start_search(terminal)
    terminal.kill(signal.SIGTERM)
    ends_with(terminal, 128 + signal.SIGTERM)


@posix_only
def test_a_terminal_completes_and_remembers(terminal):
    terminal.send("que\tcou\t\n")
    terminal.expect(r"response 81[\s\S]*ninefold> ")
    terminal.send("\x1b[A\n")
    terminal.expect("response 81")
