"""What an author is told of a bot's bug."""

import re
import shlex
import sys

import pytest

from engine.registry import new_game
from protocol.client.driver import MoveLimits, open_driver
from protocol.client.faults import Crash, IllegalReply, Timeout
from protocol.client.hints import hint
from protocol.client.settings import parse_settings, settings_words


def script(text):
    return f"cmd={shlex.join([sys.executable, '-S', '-c', text])}"


def test_a_forfeit_is_explained_and_its_command_replays_it(arena):
    bad = arena.mock("bad one", fault="endgame")
    told = arena.run("match --games 2 --out games.jsonl", bad, arena.mock("good")).stderr.split("bad one forfeited")[1]
    moves = " ".join(arena.games()[0]["moves"])
    game = new_game("ultimate")
    game.play_words(moves.split())
    assert f"after 20 moves: {game.fen()}" in told and all(line.rstrip() in told for line in game.board().splitlines())
    assert re.search(rf"< bestmove \S+\n +> position startpos moves {moves}\n +> go nodes 1\n", told)
    assert "standard error:\n    too many marks\n" in told

    _, *command = shlex.split(re.search("ninefold replay .*", told)[0])
    shown = arena.run(command, status=1).stdout
    assert shown.count("> go nodes 1") == 9 and shown.endswith("bad one exited with status 1\n")
    assert arena.run("replay games.jsonl --number 1", bad, status=1).stdout.endswith("status 1\n")
    assert "made no fault" in arena.run("replay games.jsonl", arena.mock("mended")).stdout


def test_check_reports_every_engines_problems_and_plays_no_game(arena):
    engines = [arena.mock("good"), arena.mock("late", fault="endgame"), arena.mock("picky", fault="refuse")]
    done = arena.run("tournament --check --seed 1 --out games.jsonl", *engines, "--engine cmd=./gone", status=2)
    assert [line.split(" (")[0] for line in done.stdout.splitlines() if not line.startswith(" ")] == [
        "good: ok in 4 positions",
        "late: exited with status 1",
        "picky: refused the game S3 N2: I only play chess",
        "gone: cannot start: No such file or directory: ./gone",
    ]
    assert done.stderr == "error 3 of the 4 engines failed the check: late, picky, gone\n"
    assert not arena.out.exists() and not arena.processes()


@pytest.mark.parametrize(
    ("proto", "fault", "dialogue", "stderr", "expected"),
    [
        ("ugi", Timeout, ["> ugi"], [], "flush .* give its proto"),
        ("ugi", Timeout, ["> isready", "< readyok", "> go"], [], "flush .* Python$"),
        ("ugi", Timeout, ["> go", "< bestmove 1,1 (no newline)"], [], "end with a newline"),
        ("ugi", Timeout, ["> ugi", "< UNKNOWN"], [], "proto=gomocup"),
        ("ugi", Timeout, ["> ugi", "< ? unknown command"], [], "proto=gtp"),
        ("ugi", Timeout, ["> ugi", "< 4 4"], [], "proto=codingame"),
        ("ugi", IllegalReply, ["< ugiok", "> go", "< bestmove e5"], [], "proto=ugi-a1"),
        (
            "ugi",
            Crash,
            ["> ugi"],
            ["ValueError: invalid literal for int() with base 10: 'ugi'"],
            "not seem to know UGI",
        ),
        ("gomocup", Timeout, ["> START 15", "< error unknown command start"], [], "proto=ugi$"),
        ("ugi", Timeout, ["> go", "< info depth 1"], [], "^None$"),
        ("ugi", Timeout, ["< readyok", "> go", "< 4,4"], [], "^None$"),
        ("ugi-a1", Crash, ["> ugi", "< ugiok"], [], "^None$"),
    ],
)
def test_hints(proto, fault, dialogue, stderr, expected):
    assert re.search(expected, str(hint(proto, fault(), dialogue, stderr)))


def test_a_bot_that_does_not_flush_is_told_so(arena):
    arena.environment.pop("PYTHONUNBUFFERED", None)
    mute = ["--engine", "name=mute", script("print('ugiok'); import time; time.sleep(600)"), "startup=0.05"]
    done = arena.run("match --games 1 --quiet", mute, arena.mock("good"))
    assert re.fullmatch("warning: engine mute did not answer ugi .* must flush its output .*\n", done.stderr)


def test_codingames_list_is_shuffled_by_the_seed():
    first_listed = script("input(); print([input() for _ in range(int(input()))][0], flush=True)")
    settings, game = parse_settings([first_listed, "proto=codingame", "st=120"]), new_game("codingame")

    def move(seed):
        with open_driver(settings) as driver:
            driver.seed = seed
            driver.begin(game)
            return driver.choose(game, [], MoveLimits.of(settings)).move

    assert move("1") == move("1") != move("2")


def test_settings_can_be_written_back():
    words = [
        "cmd=python 'my bot.py'",
        "args=-x 'a b'",
        "dir=/bots",
        "proto=gtp",
        "tc=40/1:30+0.5",
        "option.Big Book=a=b",
    ]
    assert parse_settings(settings_words(parse_settings(words))) == parse_settings(words)
