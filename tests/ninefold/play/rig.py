"""Matches without a screen, and the command as a process on pipes."""

import json
import subprocess
from pathlib import Path

from engine.registry import new_game
from ninefold.play.lineup import PERSON, Lineup
from tests.driver import NINEFOLD, PATIENCE

SAMPLES = Path(__file__).with_name("version1")
HOT_SEAT = ("--seat", "person", "--seat", "person")
X_WINS = ["0,0", "0,1", "1,0", "1,1", "2,0"]
TRIUMPH_FOR_X = " r1 2,2 ".join(f"r6 {x},0" for x in (0, 0, 1, 1, 2, 2))


def match_after(context, spec, moves="", seats=()):
    """Between people, unless there are seats."""
    match = context.begin(Lineup(spec, seats or (PERSON,) * new_game(spec).teams))
    for word in moves.split():
        match.submit(match.game.parse_move(word))
    return match


def piped(script, *words):
    data = script if isinstance(script, bytes) else script.encode()
    return subprocess.run([NINEFOLD, *words], input=data, capture_output=True, timeout=PATIENCE)


def transcript(script, *words):
    """The lines that answer a script, which must end well."""
    done = piped(script, *words)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().splitlines()


def saved_games(home):
    return [json.loads(line) for line in (home / "games.jsonl").read_text().splitlines()]
