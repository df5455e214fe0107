"""`ninefold join` as people and scripts run it."""

import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from engine.record import GameRecord
from engine.registry import new_game
from ninefold.records.games import read_games
from tests.driver import NINEFOLD, PATIENCE
from tests.ninefold.play.rig import X_WINS
from tests.ninefold.rooms.rig import ServerProcess

QUICK = f"cmd={shlex.quote(shlex.quote(NINEFOLD))} nodes=20 option.Hash=1"
FAULTY = """
import sys
for line in sys.stdin:
    print({"ugi": "ugiok", "isready": "readyok", "go": "bestmove 7,7"}.get(line.split()[0], ""), flush=True)
"""


class Visitor:
    """One `ninefold join` on pipes."""

    def __init__(self, *words):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            [NINEFOLD, "join", *words], stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8"
        )

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines))
        self.process.stdin.flush()
        return self

    def expect(self, words):
        """The rest of the next line that has these words."""
        for line in self.process.stdout:
            if words in line:
                return line.partition(words)[2].strip()
        raise AssertionError(f"ended before {words!r}: {self.process.stderr.read()}")

    def finish(self, status=0):
        """End its input, and return the rest of its output, or its error."""
        self.process.stdin.close()
        output, errors = self.process.stdout.read(), self.process.stderr.read()
        assert (self.process.wait(PATIENCE), errors.count("\n")) == (status, status == 2), errors
        return errors or output


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("server")) as server:
        yield server.url


@pytest.fixture
def visit(tmp_path, monkeypatch):
    """Starts visitors who all share one home, as two terminals on one machine do."""
    monkeypatch.setenv("NINEFOLD_HOME", str(tmp_path))
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    with ExitStack() as stack:

        def start(*words):
            visitor = Visitor(*words)
            stack.enter_context(visitor.process)
            stack.callback(visitor.process.kill)
            return visitor

        yield start


def saved_games(home):
    return list(read_games(home / "games.jsonl"))


def test_two_scripts_play_and_chat_while_a_third_watches(url, visit, tmp_path):
    x = visit(url, "--create", "classic", "--name", "Ann")
    code = x.expect("invite code: ")
    o = visit(url, *code.split("-"), "--name", "[b]Bob").type("say ¡hola!\x1b[2J", *X_WINS[1::2])
    assert x.expect("[o] [b]Bob: ") == "¡hola!\\x1b[2J"
    watcher = visit(url, code)
    watcher.expect("You are watching.")
    x.type("9,9", *X_WINS[::2])
    outputs = [visitor.finish() for visitor in (x, o, watcher)]
    assert all(output.endswith("x has won\n") for output in outputs)
    assert "error " in outputs[0] and "[o] [b]Bob: ¡hola!" in outputs[2]
    assert saved_games(tmp_path) == [GameRecord("S3 N1", ["Ann", "[b]Bob"], X_WINS, "p1win")]
    assert not list((tmp_path / "seats").glob("*.json"))


@pytest.mark.skipif(sys.platform == "win32", reason="stops a process with a signal")
def test_the_result_is_the_last_line_for_one_who_hears_it_late(url, visit):
    x = visit(url, "--create", "classic")
    code = x.expect("invite code: ")
    o = visit(url, code).type(*X_WINS[1::2])
    o.expect("You play o.")
    watcher = visit(url, code)
    watcher.expect("You are watching.")
    watcher.process.send_signal(signal.SIGSTOP)
    x.type(*X_WINS[::2]).finish()
    o.finish()
    watcher.process.send_signal(signal.SIGCONT)
    output = watcher.finish()
    assert output.endswith("x has won\n") and output.count("has won") == 1


def test_a_game_outlives_a_killed_server_and_a_killed_client(visit, tmp_path):
    with ServerProcess(tmp_path) as server:
        x = visit(server.url, "--create", "classic").type(X_WINS[0])
        code = x.expect("invite code: ")
        o = visit(server.url, code).type(X_WINS[1])
        x.expect(X_WINS[1])
        server.kill()
        x.expect("reconnecting")
        o.process.kill()
        o.process.wait()
        server.start()
        x.type(X_WINS[2]).expect("Connected again.")
        visit(server.url, code, "--name", "Eve").expect("You are watching.")
        o = visit(server.url, code).type(X_WINS[3], "resign")
        o.expect("You play o.")
        x.expect("o resigns.")
        assert x.finish().endswith("x has won\n")
        o.finish()
    record = saved_games(tmp_path)[0]
    assert (record.moves, record.result, record.offender) == (X_WINS[:4], "p1win", 1)


@pytest.mark.parametrize(("spec", "limit"), [("L3 S4 T3", "st=0.01"), ("tachon chars=3 size=1-3", "tc=4/0.1+0.001")])
def test_engines_meet(url, visit, tmp_path, spec, limit):
    bots = [visit(url, "--create", spec, "--engine", f"{QUICK} {limit}")]
    code = bots[0].expect("invite code: ")
    bots += [visit(url, code, "--engine", QUICK) for _ in range(new_game(spec).teams - 1)]
    for bot in bots:
        bot.finish()
    (record,) = saved_games(tmp_path)  # once, for all who share the folder
    game = new_game(record.game)
    game.play_words(record.moves)
    assert game.over


def test_an_engine_that_cannot_start_takes_no_seat_and_one_that_fails_keeps_it(url, visit):
    x = visit(url, "--create", "classic").type("1,1")
    code = x.expect("invite code: ")
    assert "cannot start" in visit(url, code, "--engine", "./no-such-engine").finish(2)
    faulty = shlex.join([sys.executable, "-c", f"exec({FAULTY!r})"])
    assert "7,7" in visit(url, code, "--engine", faulty, "--name", "bot").finish(2)
    visit(url, code, "--engine", QUICK, "--name", "bot").expect("You play o.")
    x.expect("o (bot) is back.")


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["000-000-000-000-000"], "no room has"), (["1234"], "15 digits"), (["--create", "ultimat"], "ultimate")],
)
def test_a_mistake_is_one_error_line(url, visit, words, cause):
    assert cause in visit(url, *words).finish(2)


def test_a_server_that_is_not_there(visit, tmp_path):
    with ServerProcess(tmp_path) as server:
        pass
    assert visit(server.url, "--create", "classic").finish(2).startswith(f"error cannot reach {server.url}: ")


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_an_interrupt_ends_a_thinking_engine(url, visit):
    import psutil

    x = visit(url, "--create", "meta", "--engine", f"cmd={shlex.quote(NINEFOLD)} st=1000 option.Hash=1")
    visit(url, x.expect("invite code: "))
    x.expect("o is taken")
    (engine,) = psutil.Process(x.process.pid).children()
    x.process.send_signal(signal.SIGINT)
    assert x.process.wait(PATIENCE) != 0 and "Traceback" not in x.process.stderr.read()
    assert not engine.is_running()
