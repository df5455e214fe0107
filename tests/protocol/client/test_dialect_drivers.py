import json
import shlex
import sys

import pytest

from engine.registry import new_game
from protocol.client.clocks import Clocks
from protocol.client.driver import Clock, MoveLimits, open_driver
from protocol.client.faults import CannotStart, IllegalReply, Refusal, Timeout
from protocol.client.settings import parse_settings
from tests import transcript

PATIENT = ("startup=120", "timemargin=120000")
# Answers a line with the lines that a table holds for it, or else for its first word, or else for "*".
SCRIPTED = """
import json, sys
table = json.loads(sys.argv[1])
for line in map(str.strip, sys.stdin):
    print(table.get(line, table.get(line.split()[0], table.get("*", ""))), end="", flush=True)
"""
GTP = {"*": "=\n\n", "list_commands": "= time_settings\ntime_left\n\n"}


def driver_of(command, *settings, log=None):
    sent = None if log is None else lambda mark, line: log.append(line) if mark == ">" else None
    return open_driver(parse_settings([f"cmd={shlex.join(command)}", *PATIENT, *settings]), sent)


def scripted(table, *settings, log=None):
    return driver_of([sys.executable, "-c", f"exec({SCRIPTED!r})", json.dumps(table)], *settings, log=log)


def ask(driver, game, limits=None):
    return driver.choose(game, game.history_words(), limits or MoveLimits.of(driver.settings)).move


def game_at(spec, moves="", fen=None):
    game = new_game(spec).restarted(fen)
    game.play_words(moves.split())
    return game


@pytest.mark.parametrize("name", transcript.recorded("*-arena-*"))
def test_a_real_engine_is_told_what_it_understood(name):
    head, _ = transcript.load(name)
    with driver_of([sys.executable, "-P", transcript.__file__, name], *head["settings"].split()) as driver:
        if head["settings"] != "proto=codingame":
            driver.begin(new_game(head["game"]))  # the arena tries each engine before the first game
        for record in json.loads(head["games"]):
            moves = record["moves"].split()
            game = game_at(head["game"], " ".join(moves[: record["opening"]]))
            driver.begin(game)
            for move in moves[record["opening"] :]:
                if game.turn == record["seat"]:
                    assert ask(driver, game) == move
                game.play_words([move])
            assert game.over


@pytest.mark.parametrize(
    ("dialect", "spec", "opening", "fen"),
    [
        ("gtp", "S2 N2 D3", "0,0,0", None),
        ("gtp", "classic", "", "o2/1x1/3 o -"),
        ("gomocup", "gomoku S6 line=exact", "2,2 3,3", None),
        ("gomocup", "gomoku S5", "1,1", "xx3/5/5/5/4o o -"),
        ("codingame", "classic", "1,1 0,0 2,0", None),
    ],
)
def test_ninefold_is_driven_through_two_games(dialect, spec, opening, fen):
    words = ["--game", spec] if dialect == "codingame" else []
    command = [sys.executable, "-P", "-m", "ninefold", "--option", "Hash=1", *words]
    with driver_of(command, f"proto={dialect}", "nodes=50") as driver:
        for seat in (0, 1):
            game = game_at(spec, opening, fen)
            driver.begin(game)
            while not game.over:
                move = game.parse_move(ask(driver, game)) if game.turn == seat else game.moves()[0]
                assert game.is_legal(move)
                game.play(move)


@pytest.mark.parametrize(
    ("dialect", "spec", "fen", "reason"),
    [
        ("gtp", "meta", None, "does not fit a board of 25x25"),
        ("gtp", "classic", "x2/3/3 o -", "cannot start from a position"),
        ("gomocup", "L4 S9", None, "only for five in a row"),
        ("codingame", "ultimate", None, "only the games codingame and classic"),
        ("codingame", "classic", "x2/3/3 o -", "cannot start from a position"),
        ("ugi-a1", "qubic", None, "needs a 2D grid"),
    ],
)
def test_what_a_dialect_cannot_say_is_refused_before_the_game(dialect, spec, fen, reason):
    table = GTP | {"ugi": "ugiok\n", "isready": "readyok\n"}
    with scripted(table, f"proto={dialect}") as driver, pytest.raises(Refusal, match=reason):
        driver.begin(game_at(spec, fen=fen))


@pytest.mark.parametrize(
    ("dialect", "spec", "table", "fault", "words"),
    [
        ("gtp", "gomoku", GTP | {"boardsize": "? unacceptable\nsize\n\n"}, Refusal, "boardsize 15: unacceptable size"),
        ("gtp", "gomoku", GTP | {"genmove": "= RESIGN\n\n"}, IllegalReply, "resigned"),
        ("gtp", "gomoku", GTP | {"genmove": "= pass\n\n"}, IllegalReply, "'pass', which is no cell"),
        ("gomocup", "gomoku", {"START": "ERROR only 20\n"}, Refusal, "refused START 15: ERROR only 20"),
        ("gomocup", "gomoku", {"START": "OK\n", "BEGIN": "ERROR no memory\n"}, Refusal, "BEGIN: ERROR no memory"),
        ("codingame", "codingame", {"81": "hello\n"}, IllegalReply, "not a row and a column"),
    ],
)
def test_a_fault_is_named(dialect, spec, table, fault, words):
    with scripted(table, f"proto={dialect}") as driver, pytest.raises(fault, match=words):
        driver.begin(game_at(spec))
        ask(driver, game_at(spec))


@pytest.mark.parametrize(
    ("limits", "lines"),
    [
        (MoveLimits(120, clock=Clock(59.9, 1)), ["time_settings 59 0 0", "time_left w 59 0"]),
        (MoveLimits(120, clock=Clock(60, 0, 40)), ["time_settings 0 60 40", "time_left w 60 40"]),
        (MoveLimits(120, movetime=2.5), ["time_settings 0 2 1", "time_left w 2 1"]),
        (MoveLimits(120, movetime=5, clock=Clock(900, 0)), ["time_settings 0 5 1", "time_left w 5 1"]),
        (MoveLimits(120, movetime=5, clock=Clock(25, 0, 10)), ["time_settings 0 2 1", "time_left w 2 1"]),
        (MoveLimits(120, movetime=5, clock=Clock(2.5, 0, 10)), ["time_settings 0 1 4", "time_left w 1 4"]),
        (MoveLimits(120, nodes=5), []),
    ],
)
def test_gtp_time_is_rounded_down_to_seconds(limits, lines):
    log, game = [], game_at("gomoku", "0,0")
    with scripted(GTP | {"genmove": "thinking\n=7 j1\r\n\r\n"}, "proto=gtp", "option.level=3", log=log) as driver:
        driver.begin(game)
        assert ask(driver, game, limits) == "8,14"
    assert log[1:] == ["level 3", "boardsize 15", "clear_board", "play b A15", *lines, "genmove w", "quit"]


def test_a_gomocup_engine_may_suggest_and_need_not_restart():
    table = {"START": "OK - fine\n", "RESTART": "UNKNOWN\n", "DONE": "DEBUG 1,1\nSUGGEST 3,4\n", "PLAY": "3,4\n"}
    log, game = [], game_at("gomoku S5 line=exact", "4,4", "xx3/o4/5/5/5 o -")
    with scripted(table, "proto=gomocup", log=log) as driver:
        driver.begin(game)
        driver.begin(game)
        assert ask(driver, game, MoveLimits(120, nodes=9, clock=Clock(5, 0))) == "3,4"
    start = ["START 5", "INFO rule 1"]
    limits = ["INFO timeout_match 5000", "INFO timeout_turn 5000", "INFO max_node 9", "INFO time_left 5000"]
    board = ["BOARD", "1,0,1", "0,1,2", "0,0,1", "4,4,2", "DONE"]
    assert log == [*start, "RESTART", "END", *start, *limits, *board, "PLAY 3,4", "END"]


def test_a_bot_that_ignores_the_list_cannot_be_given_an_opening():
    game = game_at("codingame", "0,0 1,1")
    with scripted({"1": "4 4\n"}, "proto=codingame") as driver, pytest.raises(CannotStart, match="--opening-moves 0"):
        driver.begin(game)
        ask(driver, game)


def test_a_gomocup_engine_gets_a_pause_after_its_move_for_which_it_is_not_charged(monkeypatch):
    hour, slept = 3600, []
    monkeypatch.setattr("protocol.client.gomocup.PAUSE", hour)
    monkeypatch.setattr("protocol.client.gomocup.GomocupDriver._moved_at", -hour)
    monkeypatch.setattr("protocol.client.gomocup.sleep", slept.append)
    monkeypatch.setattr("protocol.client.gomocup.monotonic", lambda: sum(slept))
    monkeypatch.setattr("protocol.client.process.perf_counter", lambda: sum(slept))
    table = {"START": "OK\n", "RESTART": "OK\n", "BEGIN": "7,7\n", "TURN": "9,9\n"}
    with scripted(table, "proto=gomocup") as driver:
        driver.begin(game := game_at("gomoku"))
        game.play_words([ask(driver, game), "8,8"])
        assert sum(slept) == 0
        reply = driver.choose(game, game.history_words(), MoveLimits.of(driver.settings))
        assert (sum(slept), reply.seconds) == (hour, 0)
        driver.begin(game_at("gomoku"))
        assert sum(slept) == 2 * hour


def limits_of(driver):
    return Clocks([driver.settings] * 2).limits(0)


@pytest.mark.parametrize(
    ("dialect", "table", "lines"),
    [
        ("ugi", {"go": "bestmove 7,7\n"}, ["go p1time 120000 p2time 120000 p1inc 0 p2inc 0 movetime 5000"]),
        ("gomocup", {"BEGIN": "7,7\n"}, ["INFO timeout_match 120000", "INFO timeout_turn 5000"]),
    ],
)
def test_an_engine_is_told_both_its_clock_and_its_time_for_a_move(dialect, table, lines):
    log, table = [], table | {"ugi": "ugiok\n", "isready": "readyok\n", "START": "OK\n"}
    with scripted(table, f"proto={dialect}", "tc=120", "st=5", log=log) as driver:
        driver.begin(game := game_at("gomoku"))
        ask(driver, game, limits_of(driver))
    assert set(lines) <= set(log)


@pytest.mark.parametrize("dialect", ["ugi", "ugi-a1", "gtp", "gomocup", "codingame"])
@pytest.mark.parametrize("limits", [("tc=0.02", "st=600"), ("st=0.02", "tc=600")])
def test_the_nearer_of_the_two_deadlines_holds(dialect, limits, monkeypatch):
    monkeypatch.setattr("protocol.client.codingame.FIRST_TURN_MS", 1)
    mute = GTP | {"genmove": ""} if dialect == "gtp" else {"ugi": "ugiok\n", "isready": "readyok\n", "START": "OK\n"}
    with scripted(mute, f"proto={dialect}", "timemargin=0", *limits) as driver:
        driver.begin(game := game_at("codingame" if dialect == "codingame" else "gomoku"))
        with pytest.raises(Timeout, match=r"no answer in 0\.020 s"):
            ask(driver, game, limits_of(driver))


@pytest.mark.parametrize("dialect", ["ugi", "gtp", "gomocup"])
def test_ninefold_keeps_to_the_nearer_of_the_two(dialect):
    """By the other alone it would think for hours, and run out of the margin."""
    with driver_of([sys.executable, "-P", "-m", "ninefold", "--option", "Hash=1"], f"proto={dialect}") as driver:
        for seconds, left in (0.05, 10**6), (10**6, 0.5):
            driver.begin(game := game_at("gomoku", "7,7 0,0"))
            clock = Clock(left, 0)
            assert ask(driver, game, MoveLimits(60, seconds, clocks=[clock] * 2, clock=clock))
