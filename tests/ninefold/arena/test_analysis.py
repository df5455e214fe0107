import json
import re

import pytest

from engine.record import GameRecord

# o answers the centre on an edge, which loses; x then lets the win go, and o hands it back.
BLUNDERS = GameRecord("S3 N1", ["ann", "bob"], ["1,1", "1,0", "1,2", "0,1", "0,2", "2,2", "2,0"], "p1win")


def test_mistakes_cost_what_they_throw_away(arena):
    arena.out.write_text(GameRecord("S4 N1", ["c", "d"], [], "none").to_line() + BLUNDERS.to_line())
    analysis = json.loads(arena.run("analyse games.jsonl --nodes 200000 --format json").stdout)
    assert analysis["number"] == 2
    assert [move["value"] for move in analysis["moves"]] == pytest.approx([0.5, 0, 0.5, 0, 1, 0, 1], abs=0.05)
    assert [move["cost"] for move in analysis["moves"]] == pytest.approx([0, 0.5, 0.5, 0.5, 0, 0, 0], abs=0.05)
    assert [player["mistakes"] for player in analysis["players"]] == [1, 2]
    text = arena.run("analyse games.jsonl --nodes 200000 --number 2").stdout
    assert re.search(r"^ +2  o 1,0 \?\? +0\.000  cost 0\.\d+, best [02],[02]$", text, re.MULTILINE)
    assert [move["mate"] for move in analysis["moves"]] == [None, -3, None, -2, 2, -1, 1]
    assert all(move["line"][0] == move["best"] for move in analysis["moves"])
    text = arena.run("analyse games.jsonl --nodes 200000 --notation a1").stdout
    assert re.search(r"3  x b1 \?\? .*\n +better:( [a-c][1-3]){5} \(x wins in 3\)\n.*\n +now x wins in 2\n", text)


def test_three_teams_from_a_position(arena):
    record = GameRecord("L3 S4 N1 T3", list("abc"), ["2,0"], "p1win", fen="xx2/oo2/tt2/4 x -")
    arena.out.write_text(record.to_line())
    [move] = json.loads(arena.run("analyse games.jsonl --nodes 1000 --format json").stdout)["moves"]
    assert (move["value"], move["cost"]) == (1, 0)


def test_what_cannot_be_analysed_is_named(arena):
    arena.out.write_text(BLUNDERS.to_line() + GameRecord("S3 N1", ["a", "b"], ["1,1", "1,1"], "draw").to_line())
    assert "game 2: illegal move 1,1" in arena.error("analyse games.jsonl")
    assert "no game 3; it holds 2 games" in arena.error("analyse games.jsonl --number 3")
    assert "ignores searchmoves" in arena.error("analyse games.jsonl --number 1", arena.mock("mock"))
