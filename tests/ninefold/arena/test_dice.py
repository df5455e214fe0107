import json
import re

import pytest

from engine.record import GameRecord


def rolls(game):
    return [move for move in game["moves"] if re.fullmatch(r"r\d", move)]


def test_each_round_has_a_deal_and_dice_of_its_own_which_both_seats_share(arena):
    games = arena.play("match --game 'tachon size=2-8' --games 6 --seed 1", arena.mock("a"), arena.mock("b"))
    assert {game["reason"] for game in games} == {"rules"}
    assert len({game["game"] for game in games}) == len({tuple(rolls(game)[:8]) for game in games}) == 3
    for first, second in zip(games[::2], games[1::2], strict=True):
        assert (first["game"], rolls(first)) == (second["game"], rolls(second))
        assert re.match(r"tachon x=[2-8,]{9} o=", first["game"])
    assert arena.run("report games.jsonl").stdout.startswith("6 games of tachon size=2-8\n")


def test_the_increment_is_paid_once_a_turn_and_length_counts_turns(arena):
    match = "match --game 'tachon size=8' --games 2 --seed 1 --max-moves 6 --log log --each tc=1000+1000"
    game, _ = arena.referee(match, arena.mock("a"), arena.mock("b"))
    assert (game["result"], game["reason"], len(rolls(game))) == ("draw", "length", 6)
    clocks = re.findall(r"game 1 a > go p1time (\d+)", (arena.folder / "log").read_text())
    expected = [turn for turn, roll in enumerate(rolls(game)[::2], 1) for _ in range(int(roll[1]))]
    assert len(expected) > 3
    assert [round(int(clock) / 10**6) for clock in clocks] == expected


def test_an_extra_turn_in_triumph_is_a_turn(arena):
    games = arena.referee("match --game 'triumph six=on' --seed 1 --max-moves 15", arena.mock("a"), arena.mock("b"))
    assert any("r6" in game["moves"] for game in games)
    assert {(len(game["moves"]), game["reason"]) for game in games} == {(30, "length")}


def test_luck_is_exact_where_rolls_pass_the_turn(arena):
    # Each side needs a 1. Whoever is to roll wins with p = 1/6 + 5/6 * (1 - p), so p = 6/11.
    arena.out.write_text(
        GameRecord("tachon chars=3", ["a", "b"], ["r4", "r1", "a"], "p2win", fen="1,0,0/1,0,0 x -").to_line()
    )
    analysis = json.loads(arena.run("analyse games.jsonl --nodes 100 --format json").stdout)
    assert [move["value"] for move in analysis["moves"]] == pytest.approx([5 / 11, 1, 1], abs=0.002)
    assert [move["luck"] for move in analysis["moves"][:2]] == pytest.approx([-1 / 11, 5 / 11], abs=0.002)
    assert [player["score_without_luck"] for player in analysis["players"]] == pytest.approx(
        [6 / 11, 5 / 11], abs=0.002
    )
    assert "Without luck" in arena.run("analyse games.jsonl --nodes 100").stdout
