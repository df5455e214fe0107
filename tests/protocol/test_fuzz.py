"""Damaged lines, specs and position strings through the real process. NINEFOLD_FUZZ_ROUNDS asks for more."""

import os
from random import Random

import pytest

from engine.registry import new_game
from tests.driver import talk
from tests.specs import EVERY_KIND, random_walk

JUNK = [*"0123456789xots/,.-_= LSNDTr+#", "\0", "\x1b", "\u0663", "\xb2", "\u2028", "\x85", "9" * 30, "moves", "-1"]
LOOKS = ["board", "query area", "query blocks", "query line", "query count", "query turn", "undo", "undo 3", "help go"]
JOBS = ["go nodes 40", "genmove nodes 20", "solve movetime 1", "perft 1"]  # never damaged, so that they stay short
STATE = "query game\nquery fen\nquery history\n"


def damaged(line, rng):
    characters = list(line)
    for _ in range(rng.choice([0, 0, 1, 1, 2, 5])):
        at = rng.randrange(len(characters) + 1)
        characters[at : at + rng.randrange(3)] = rng.choices(JUNK, k=rng.randrange(3))
    return "".join(characters)


def lines_for(spec, rng):
    game = new_game(spec)
    for _ in random_walk(game, rng, most=rng.randrange(1, 70)):
        pass
    fen, words = game.fen(), " ".join(game.history_words())
    yield damaged(f"game {spec}", rng)
    yield f"game {spec}"
    for line in (f"position startpos moves {words}", f"play {words}", *[f"position fen {fen}"] * 4):
        yield damaged(line, rng)
        yield damaged(rng.choice(LOOKS), rng)
        yield rng.choice(JOBS)
    yield damaged(f"setoption name Search value {rng.choice(['auto', 'tree', 'playouts'])}", rng)


@pytest.mark.parametrize("seed", range(int(os.environ.get("NINEFOLD_FUZZ_ROUNDS", "2"))))
def test_a_line_is_carried_out_or_refused_whole(seed):
    rng = Random(seed)
    lines = [line for spec in EVERY_KIND for line in lines_for(spec, rng)]
    script = "".join(f"{line}\n{STATE}help quit\n" for line in lines)
    output = "\n".join(talk(script, "--option", "Hash=2", "--protocol", "ugi"))
    answers = [answer.strip("\n").split("\n") for answer in output.split("  quit  Exit")[:-1]]
    before = ["response S3 N2", "response 9/9/9/9/9/9/9/9/9 x -", "response"]
    for line, answer in zip(lines, answers, strict=True):
        if answer[0].startswith("error"):
            assert "internal" not in answer[0], line
            assert answer[0].isprintable(), line
            assert answer[1 + ("was refused" in answer[0]) :] == before, line
        before = answer[-3:]


def test_random_bytes_are_refused_line_by_line():
    noise = b"?" + Random(1).randbytes(200_000)
    *errors, last = talk(noise + b"\nquery count", "--protocol", "ugi")
    assert {line.split()[0] for line in errors if "query" not in line} <= {"error", "response"}
    assert last == "response 81"
