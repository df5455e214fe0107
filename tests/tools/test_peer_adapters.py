"""The adapters, in the real arena: a move that was translated wrongly would be illegal or lose at once."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.driver import NINEFOLD, PATIENCE

ROOT = Path(__file__).parents[2]
FIRST_MOVE_PEER = """
import sys
from engine.registry import new_game
for line in sys.stdin:
    command, *numbers = line.split()
    if command == "NEW":
        game = new_game("codingame")
    elif command == "APPLY":
        game.play(9 * int(numbers[0]) + int(numbers[1]))
    else:
        game.play(game.moves()[0])
        print(*divmod(game.history[-1], 9), flush=True)
"""


def adapter(name, *words):
    return [sys.executable, "-m", f"tools.peers.{name}", *words]


def converse(command, script):
    done = subprocess.run(command, input=script, capture_output=True, text=True, cwd=ROOT, timeout=PATIENCE)
    return done.returncode, (done.stdout + done.stderr).splitlines()


def reasons(command, spec, folder):
    out = folder / "games.jsonl"
    peer = ["name=peer", f"cmd={shlex.join(command)}", "st=0.002", "timemargin=60000", "startup=100"]
    flags = ["--game", spec, "--games", "2", "--seed", "1", "--quiet", "--out", out]
    subprocess.run([NINEFOLD, "match", *flags, "--engine", *peer, "--engine", "nodes=50"], cwd=ROOT, check=True)
    return [game["reason"] for game in map(json.loads, out.read_text().splitlines()) if "moves" in game]


def test_crossfish_protocol_follows_whole_games(tmp_path):
    peer = tmp_path / "peer.py"
    peer.write_text(FIRST_MOVE_PEER)
    assert reasons(adapter("crossfish", sys.executable, str(peer)), "codingame", tmp_path) == ["rules"] * 2


def test_the_beginner_follows_whole_games_and_refuses_a_cube(tmp_path):
    assert reasons(adapter("beginner"), "ultimate", tmp_path) == ["rules"] * 2
    refusal = "error this player knows only grids of two dimensions"
    assert converse(adapter("beginner"), "setoption name Game value qubic\n") == (0, [refusal])


def test_a_missing_peer_is_named():
    status, lines = converse(adapter("crossfish", "no-such-peer"), "")
    assert status == 1
    assert len(lines) == 1 and "no-such-peer" in lines[0]


def test_openspiel_follows_whole_games_with_free_moves(tmp_path):
    pytest.importorskip("pyspiel")
    assert reasons(adapter("openspiel"), "ultimate", tmp_path) == ["rules"] * 2


def test_openspiel_sees_our_board_and_refuses_what_it_cannot_play():
    pytest.importorskip("pyspiel")
    script = """setoption name Game value L3 S3 N1 D3
    position startpos moves 0,1,2 0,0,0 1,1,2 2,2,1
    go movetime 60000
    setoption name Game value codingame
    go nodes 5
    """
    assert converse(adapter("openspiel"), script) == (
        0,
        [
            "bestmove 2,1,2",
            "error OpenSpiel does not play S3 N2 tiebreak=count",
            "error this peer takes only movetime: give it st=SECONDS",
            "bestmove none",
        ],
    )
