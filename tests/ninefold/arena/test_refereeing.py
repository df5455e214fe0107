import re
import sys
from pathlib import Path
from random import Random

import pytest

from engine.errors import InputError
from engine.game import RESULT_WORDS
from engine.registry import new_game

EXAMPLE = Path(__file__).parents[3] / "examples" / "random_engine.py"


def replayed(record):
    game = new_game(record["game"]).restarted(record.get("fen"))
    game.play_words(record["moves"])
    return game


def said_to(name, log):
    return re.findall(rf"^\S+ game \d+ {name} > (.*)$", log.read_text(), re.MULTILINE)


def test_ninefold_plays_itself_beside_a_strangers_modules(arena):
    for name in ("engine", "cli", "arena", "random"):
        (arena.folder / f"{name}.py").write_text("raise SystemExit('the wrong module')")
    games = arena.play("match --game qubic --games 3 --each nodes=20 startup=120")
    assert [game["players"] for game in games] == [["ninefold", "ninefold-2"], ["ninefold-2", "ninefold"]] * 2
    for game in games:
        assert (game["game"], game["reason"], game["opening"]) == ("S4 N1 D3", "rules", 4)
        assert RESULT_WORDS[replayed(game).result] == game["result"]
        assert game["times"][:4] == game["values"][:4] == [None] * 4
        assert all(time > 0 for time in game["times"][4:])
        assert all(0 <= value <= 1 for value in game["values"][4:])
    assert not arena.processes()


def test_the_example_engine_plays_whole_games(arena):
    example = ["--engine", f"cmd='{sys.executable}' {EXAMPLE.name}", f"dir={EXAMPLE.parent}", "nodes=1"]
    book = ["4,4 3,3", "9/4x4/9/9/9/9/9/9/9 o 4,1", "9/4x4/9/9/9/9/9/9/9 o 4,1 moves 4,4"]
    for length, rng in enumerate(map(Random, range(8))):
        game = new_game("ultimate")
        for _ in range(5 * length):
            game.play(game.random_move(rng))
        book.append(game.fen())
    (arena.folder / "book").write_text("\n".join(book))
    games = arena.referee(f"match --openings book --rounds {len(book)}", example, arena.mock("mock"))
    assert {game["reason"] for game in games} == {"rules"}
    assert games[0]["players"] == ["random_engine", "mock"]


def test_the_conversation_is_plain_ugi_with_one_process_for_all_games(arena):
    (arena.folder / "book").write_text("xx./oo./x.o x -\n")
    engines = (
        arena.mock("a", "tc=40/500+0.5", "depth=3", "option.Big Book=a b", style="greedy"),
        arena.mock("b", "tc=600"),
    )
    result = arena.run("match --game classic --games 2 --openings book --log log", *engines)
    assert (
        said_to("a", arena.folder / "log")
        == [
            "ugi",
            "setoption name Big Book value a b",
            "isready",
            *["setoption name Game value S3 N1", "uginewgame", "isready"] * 2,  # the trial, and the first game
            "position fen xx1/oo1/x1o x -",
            "go p1time 500000 p2time 600000 p1inc 500 p2inc 0 movestogo 40 nodes 1 depth 3",
            *said_to("a", arena.folder / "log")[11:-1],
            "quit",
        ]
    )
    assert said_to("a", arena.folder / "log").count("ugi") == 1
    assert "engine a does not list the option Big Book" in result.stderr


@pytest.mark.parametrize(
    ("fault", "settings", "reason", "detail", "output"),
    [
        ("illegal", [], "illegal", "illegal move", "bestmove"),
        ("gibberish", [], "illegal", "\\x1b[2j", "bestmove"),
        ("crash", [], "crash", "exited with status 1", "out of cheese"),
        ("flood", [], "crash", "flooded", "yyy"),
    ],
)
def test_a_fault_loses_one_game_and_the_run_goes_on(arena, fault, settings, reason, detail, output):
    bad = arena.mock("bad", *settings, fault=fault, once="happened")
    first, second = arena.referee("match --game classic --games 2", bad, arena.mock("good"))
    assert (first["result"], first["reason"], first["offender"]) == ("p2win", reason, "p1")
    assert detail in first["detail"]
    assert any(output in line for line in first["output"])
    assert not replayed(first).over
    assert second["reason"] == "rules"
    assert not arena.processes()


@pytest.mark.parametrize(
    ("fault", "limit"), [("hang", "timeout=0.05"), ("hang", "tc=0.05"), ("late", "st=0.01"), ("silent", "startup=0.05")]
)
def test_silence_loses_on_time_once_for_each_game(arena, fault, limit):
    games = arena.referee("match --game classic --games 2", arena.mock("a"), arena.mock("b", limit, fault=fault))
    assert [(game["result"], game["reason"]) for game in games] == [("p1win", "time"), ("p2win", "time")]
    assert not arena.processes()


def test_a_clock_runs_down_over_the_moves_and_a_margin_forgives(arena):
    slow, forgiven = (
        arena.mock("slow", "tc=0.1", think=0.04),
        arena.mock("b", "tc=0.001", "timemargin=60000", think=0.002),
    )
    for game in arena.referee("match --games 2", slow, forgiven):
        seat = game["players"].index("slow")
        assert (game["reason"], game["offender"]) == ("time", f"p{seat + 1}")
        assert sum(game["times"][4 + seat :: 2]) <= 100


def test_a_second_bestmove_is_not_taken_for_the_next_move(arena):
    games = arena.referee("match --game classic --games 2", arena.mock("a", fault="twice"), arena.mock("b"))
    assert [game["reason"] for game in games] == ["rules", "rules"]


def test_with_three_teams_the_others_share_a_forfeit(arena):
    engines = arena.mock("a", fault="crash"), arena.mock("b"), arena.mock("c")
    result = arena.run("match --game 'S4 T3' --games 3 --out games.jsonl", *engines)
    assert [game["scores"] for game in arena.games()] == [[0, 0.5, 0.5], [0.5, 0.5, 0], [0.5, 0, 0.5]]
    assert re.search(r"^3  a .* crash 3$", result.stdout, re.MULTILINE)


def test_the_largest_board_is_drawn_for_length(arena):
    games = arena.referee("match --game 'S16 N4 D4' --games 2 --max-moves 9", arena.mock("a"), arena.mock("b"))
    assert [(len(game["moves"]), game["result"], game["reason"]) for game in games] == [(9, "draw", "length")] * 2


@pytest.mark.parametrize(
    ("settings", "behaviour", "complaint"),
    [
        (["cmd=./missing"], {}, "engine b cannot start: .*missing"),
        (["dir=nowhere"], {}, "engine b cannot start"),
        ([f"cmd='{sys.executable}' missing.py"], {}, "engine b exited with status 2; its last output: .*missing.py"),
        (["option.Bad=1"], {}, "engine b refused an option: no option Bad"),
        ([], {"fault": "refuse"}, "engine b refused the game S3 N2: I only play chess"),
    ],
)
def test_an_unusable_engine_is_named_with_the_cause(arena, settings, behaviour, complaint):
    with pytest.raises(InputError, match=complaint):
        arena.referee("match", arena.mock("b", *settings, **behaviour), arena.mock("a"))


def test_a_book_that_an_engine_cannot_follow_is_refused_before_any_game(arena):
    (arena.folder / "book").write_text("1,1\nx2/3/3 o -\n")
    match = "match --game classic --rounds 2 --openings book --out games.jsonl"
    assert "engine b writes moves as a1" in arena.error(match, arena.mock("a"), arena.mock("b", "proto=ugi-a1"))
    assert not arena.out.exists()
    assert not arena.processes()


def test_a_test_that_gets_only_identical_games_ends_undecided(arena):
    match = "match --game classic --sprt elo0=0 elo1=100 --opening-moves 0 --quiet"
    *_, repeats, verdict = arena.run(match, arena.mock("new", style="greedy"), arena.mock("old")).stdout.splitlines()
    assert repeats.startswith("Identical games: 200 of the 202") and verdict.endswith("undecided")


def test_a_test_stops_when_it_decides_and_is_not_resumed(arena):
    match = "match --game classic --seed 1 --sprt elo0=0 elo1=100 --concurrency 2 --out games.jsonl --resume"
    match += " --opening-moves 3"
    engines = arena.mock("new", style="greedy"), arena.mock("old")
    verdict = arena.run(match, *engines).stdout.splitlines()[-1]
    assert verdict.endswith("H1 accepted")
    before = arena.out.read_bytes()
    assert arena.run(match, *engines).stdout.splitlines()[-1] == verdict
    assert arena.run("report games.jsonl").stdout.splitlines()[-1] == verdict
    assert arena.out.read_bytes() == before
    assert not arena.processes()


def test_a_tournament_from_a_file_keeps_more_engines_than_stay_alive(arena):
    command = arena.mock("any")[2].removeprefix("cmd=")
    entrants = "".join(f"[[engine]]\nname = 'e{n}'\n" for n in range(9))
    (arena.folder / "cup.toml").write_text(
        f'game = "S2"\ngames = 50\ngauntlet = true\n[each]\ncmd = """{command}"""\nnodes = 1\nstartup = 120\n{entrants}'
    )
    games = arena.referee("tournament cup.toml --games 2")
    assert [sorted(game["players"]) for game in games] == [["e0", f"e{n // 2}"] for n in range(2, 18)]
    assert not arena.processes()
