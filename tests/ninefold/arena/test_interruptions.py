"""Ctrl-C, kill -9 and a full disk: no process is left, and no game is lost or played twice."""

import json
import os
import signal
import sys

import psutil
import pytest

from engine.errors import InputError
from engine.record import GameRecord
from ninefold.arena.run import run

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, limits or terminals")
MATCH = "match --game classic --games 30 --concurrency 2 --out games.jsonl"


def essence(games):
    return [(game["number"], game["players"], game["moves"], game["result"]) for game in games]


def hung_match(arena):
    """A match in which one engine is in a move that would take ten minutes."""
    engines = arena.mock("a", "st=600", fault="hang", once="hung"), arena.mock("b")
    process = arena.start(MATCH, *engines)
    arena.wait_for(lambda: (arena.folder / "hung").exists() and len(arena.games()) >= 10)
    assert len(arena.processes()) >= 3
    return process, engines


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_does_not_wait_for_a_move_and_leaves_no_process(arena, number):
    process, _ = hung_match(arena)
    process.send_signal(number)
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (130, "Interrupted; the same command with --resume plays the rest\n")
    assert "a against b" in output
    assert {game["reason"] for game in arena.games()} == {"rules"}
    assert not arena.processes()


def test_after_a_kill_the_engines_go_and_resuming_plays_just_the_missing_games(arena):
    process, engines = hung_match(arena)
    assert "being written by another run" in arena.error(MATCH, *engines, "--resume")
    process.kill()
    arena.wait_for(lambda: not arena.processes())
    kept = arena.out.read_bytes()
    with arena.out.open("ab") as file:
        file.write(b'{"version":1,"number":30,"moves":["0,')
    arena.run(MATCH, *engines, "--resume --concurrency 1")
    assert arena.out.read_bytes().startswith(kept)
    resumed, seed = arena.games(), json.loads(kept.splitlines()[0])["settings"]["seed"]
    assert essence(resumed) == essence(arena.referee(MATCH, *engines, f"--seed {seed}"))
    assert len(resumed) == 30


def test_a_game_whose_referee_is_killed_is_played_again(arena):
    process, _ = hung_match(arena)
    parents = psutil.Process(int((arena.folder / "hung").read_text())).parents()  # on Windows, launchers among them
    next(parent for parent in parents if "ninefold.workers" in parent.cmdline()).kill()
    process.communicate(timeout=60)
    assert [(game["number"], game["reason"]) for game in arena.games()] == [(n, "rules") for n in range(1, 31)]
    if sys.platform == "darwin":  # there nothing can end a hung engine whose referee is gone
        for each in arena.processes():
            each.kill()
    arena.wait_for(lambda: not arena.processes())


@posix
def test_a_full_disk_stops_the_run_and_leaves_whole_lines(arena):
    import resource

    arena.environment["PYTHONDONTWRITEBYTECODE"] = "1"  # under the limit, Python would cache truncated modules
    engines = arena.mock("a"), arena.mock("b")
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))  # noqa: E731
    assert "cannot write games.jsonl: File too large" in arena.error(MATCH, *engines, preexec_fn=limit)
    assert arena.out.read_text().endswith("}\n")
    assert 0 < len(arena.games()) < 30
    assert "cannot write the log" in arena.error("match --log log", *engines, preexec_fn=limit)
    arena.run(MATCH, *engines, "--resume --concurrency 1")
    assert [game["number"] for game in arena.games()] == list(range(1, 31))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("command", ["match", "report games.jsonl", "analyse games.jsonl --nodes 1", "--help"])
def test_a_full_disk_behind_standard_output_is_one_error(arena, command):
    arena.out.write_text(GameRecord("S3 N1", ["a", "b"], ["1,1"], "draw").to_line())
    with open("/dev/full", "w") as full:
        assert arena.error(command, stdout=full) == "error cannot write to standard output: No space left on device"


@posix
@pytest.mark.parametrize("command", ["match", "report games.jsonl"])
def test_a_closed_standard_output_is_one_error(arena, command):
    arena.out.write_text(GameRecord("S3 N1", ["a", "b"], ["1,1"], "draw").to_line())
    assert arena.error(command, preexec_fn=lambda: os.close(1)).endswith("standard output: it is closed")


@pytest.mark.parametrize(
    "words",
    [
        "--openings book --out ./book",
        "run.toml --log run.toml",
        "--each cmd=./book --out book",
        "--each 'cmd=python -u -B book' --out book",
        "--each option.EvalFile=book --log book",
    ],
)
def test_a_run_does_not_write_to_its_own_inputs(arena, monkeypatch, words):
    files = {"book": "4,4\n", "run.toml": "rounds = 1\n"}
    for name, text in files.items():
        (arena.folder / name).write_text(text)
    monkeypatch.chdir(arena.folder)
    with pytest.raises(InputError, match="which the run needs as it is"):
        run(*arena.parse("match --overwrite", words))
    assert {path.name: path.read_text() for path in arena.folder.iterdir()} == files


def test_an_existing_file_is_left_alone(arena):
    arena.out.write_text("my thesis")
    assert "--overwrite" in arena.error(MATCH)
    assert "not a line of JSON" in arena.error(MATCH, "--resume")
    assert "cannot start" in arena.error(MATCH, "--overwrite --each cmd=./missing")
    assert arena.out.read_text() == "my thesis"


def test_a_log_is_added_to_a_log_and_to_no_other_file(arena):
    match = "match --game classic --games 2", arena.mock("a"), arena.mock("b")
    arena.out.write_text(game := GameRecord("S3 N1", ["a", "b"], ["1,1"], "draw").to_line())
    for more in "", "--check":
        assert "games.jsonl, which is not a log" in arena.error(*match, more, "--log games.jsonl")
    assert arena.out.read_text() == game
    for _ in range(2):
        arena.referee(*match, "--log log")
    assert (arena.folder / "log").read_text().count("a > ugi\n") == 2


@posix
def test_a_terminal_gets_a_live_view_in_which_names_stay_text(arena):
    import pexpect

    words = ["match", "--game", "classic", "--sprt", *arena.mock("[red]a", think=0.01), *arena.mock("b")]
    environment = arena.environment | {"TERM": "xterm-256color"}
    command = [*arena.command, *words]
    with pexpect.spawn(command[0], command[1:], env=environment, encoding="utf-8", timeout=60) as terminal:
        terminal.expect_exact("[red]a against b")
        terminal.expect_exact("━")
        terminal.sendintr()
        terminal.expect_exact("\x1b[?25h")  # the cursor is given back
        terminal.expect_exact("Interrupted")
        terminal.expect(pexpect.EOF)
        terminal.wait()
    assert terminal.exitstatus == 130
    assert not arena.processes()
