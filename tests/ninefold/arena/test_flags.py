from pathlib import Path

import click
import pytest

from engine.errors import InputError


@pytest.fixture(autouse=True)
def run_toml(arena):
    (arena.folder / "run.toml").write_text('game = "classic"\nrounds = 7\nout = "games.jsonl"\nresume = true')


def test_the_file_may_follow_an_engines_settings(arena):
    plan, _ = arena.parse("match --each nodes=5 args=bot.toml run.toml")
    assert (plan.rounds, plan.engines[0].nodes, plan.engines[0].args) == (7, 5, ("bot.toml",))


def test_a_flag_replaces_its_alternative_in_the_file(arena):
    plan, venue = arena.parse("match run.toml --games 4 --overwrite")
    assert (plan.rounds, venue.resume, venue.overwrite) == (2, False, True)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("run.toml --games 2 --rounds 2", "either --games or --rounds, not both"),
        ("--openings book --opening-moves 0", "either --openings or --opening-moves, not both"),
        ("-engine cmd=./bot", "write --engine, with two dashes"),
        ("qubic", "a game goes after --game"),
        ("--extend", "--extend needs --out"),
        ("--extend --out gmaes.jsonl", "cannot extend gmaes.jsonl: there is no such file"),
        ("--opening-rule swap2 --opening-moves 3", "either --opening-rule or --opening-moves"),
        ("--opening-rule swap2", "Swap2 needs two teams, one block"),
        ("--out games.SGF", "--out gets JSON lines"),
        ("--out games.jsonl --log ./games.jsonl", "the same file"),
    ],
)
def test_a_mistake_is_named(arena, words, complaint):
    with pytest.raises((InputError, click.UsageError), match=complaint):
        arena.parse("match", words)


@pytest.mark.parametrize("tables", ["[each]\ncmd = './bot'", "[[engine]]\ncmd = './bot'\n" * 2])
def test_a_files_commands_are_found_from_its_folder(arena, tables):
    (arena.folder / "cup").mkdir()
    (arena.folder / "cup/run.toml").write_text(tables)
    plan, _ = arena.parse("match cup/run.toml")
    assert [engine.dir for engine in plan.engines] == [str(arena.folder / "cup")] * 2


def test_the_file_that_release_1_0_documented_is_still_read(arena):
    (arena.folder / "old").touch(0o755)
    plan, venue = arena.parse("tournament", [Path(__file__).with_name("samples") / "version1.toml"])
    assert (plan.game, plan.rounds, venue.out.name) == ("L3 S5 N1 T3", 10, "league.jsonl")
    assert [engine.name for engine in plan.engines] == ["max", "hard", "old"]
    assert dict(plan.engines[1].options) == {"Level": "hard"} and all(engine.tc for engine in plan.engines)
