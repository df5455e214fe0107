"""A run that grows, moves, or is paired as it goes."""

import json
import shutil
from collections import Counter
from concurrent.futures import Future
from itertools import combinations, permutations
from pathlib import Path
from random import Random

import pytest

from engine.errors import InputError
from engine.record import GameRecord
from ninefold.arena import commands
from ninefold.arena import run as running
from ninefold.arena.fixtures import Field, Fixtures
from ninefold.arena.swiss import Swiss
from ninefold.records.games import numbered_games, read_games

SAMPLE = Path(__file__).with_name("samples") / "version1.jsonl"


class Instant:
    """In place of the referees: the name that sorts first wins at once."""

    def __init__(self, concurrency):
        pass

    def capacity(self):
        return 1

    def try_engines(self, job):
        return []

    def ask(self, action, job):
        names, future = [engine.name for engine in job.engines], Future()
        result = f"p{names.index(min(names)) + 1}win"
        future.set_result(GameRecord(job.spec, names, job.opening.moves, result, number=job.number, round=job.round))
        return future

    def close(self):
        pass


@pytest.fixture
def league(arena, monkeypatch):
    """Runs a tournament of engines with one-letter names, and returns the games that it added."""
    monkeypatch.setattr(running, "LocalReferees", Instant)
    monkeypatch.chdir(arena.folder)

    def league(names, words):
        before = arena.games()
        engines = [word for name in names for word in ("--engine", f"name={name}")]
        commands.tournament.main([*engines, "--out", "games.jsonl", *words.split()], standalone_mode=False)
        return [game for game in arena.games() if game not in before]

    return league


def fixtures_of(games):
    return sorted((game["round"], "".join(game["players"])) for game in games)


def round_robin(names, rounds):
    return {(round_, "".join(pair)) for round_ in range(1, rounds + 1) for pair in permutations(names, 2)}


def cut(path, lines):
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:lines]))


def test_a_league_takes_rounds_entrants_and_withdrawals(arena, league, capfd):
    assert len(league("abc", "--rounds 2")) == 12
    cut(arena.out, 8)  # stopped after the first game of round 2
    had = set(fixtures_of(arena.games()))
    for names, rounds in [("dac", 3), ("abcd", 3), ("abcd", 4)]:
        capfd.readouterr()
        added = fixtures_of(league(names, f"--rounds {rounds} --extend"))
        assert added == sorted(round_robin(names, rounds) - had)
        had |= set(added)
        assert capfd.readouterr().out.startswith(f"{len(had)} games")
        text = arena.out.read_text()
        assert not league(names, f"--rounds {rounds} --resume") and arena.out.read_text() == text
    games = arena.games()
    assert len({(game["round"], *game["moves"]) for game in games}) == 4
    assert sorted(number for number, _ in numbered_games(arena.out)) == [game["number"] for game in games]
    assert [game["number"] for game in games] == list(range(1, 49))


@pytest.mark.parametrize("swiss", ["", "--swiss"])
def test_an_extended_run_resumes_from_any_line(arena, league, swiss):
    league("abc", f"--rounds 1 {swiss}")
    first = len(arena.out.read_text().splitlines())
    league("bcde", f"--rounds 2 --extend {swiss}")
    whole, games = arena.out.read_text(), arena.games()
    for lines in range(first + 1, whole.count("\n")):
        arena.out.write_text(whole)
        cut(arena.out, lines)
        league("bcde", f"--rounds 2 --resume {swiss}")
        assert arena.games() == games


@pytest.mark.parametrize("teams", [2, 3])
def test_however_a_field_changes_each_game_gets_one_number(teams):
    for rng in map(Random, range(20)):
        fixtures, rounds = Fixtures(teams), 1
        for _ in range(4):
            names, rounds = rng.sample("abcdef", rng.randint(teams, 6)), rounds + rng.randrange(3)
            fixtures.add_field(Field(names, False, rounds))
            games = [fixtures.seating(number) for number in fixtures.numbers(names)]
            wanted = {
                (round_, frozenset(table)): teams for round_ in range(rounds) for table in combinations(names, teams)
            }
            assert Counter((round_, frozenset(table)) for round_, table in set(games)) == wanted
            assert fixtures.count(names) == len(games) == len(set(games))


@pytest.mark.parametrize(
    ("names", "words", "complaint"),
    [
        ("abc", "--resume --rounds 3", "^without --extend, .* --rounds was 2 and is now 3$"),
        ("abd", "--resume --rounds 2", "^without --extend, .* engine d is new; engine c is missing$"),
        ("abc", "--extend --games 2", "^cannot extend .* --games was 4 and is now 2$"),
        ("abc", "--extend --rounds 3 --each nodes=5", "nodes of engine 1 was not set"),
        ("abc", "--extend --rounds 3 --swiss", "--swiss was not set"),
    ],
)
def test_what_may_not_change_is_named_as_it_was_given(arena, league, names, words, complaint):
    league("abc", "--rounds 2")
    before = arena.out.read_text()
    with pytest.raises(InputError, match=complaint):
        league(names, words)
    assert arena.out.read_text() == before


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"number": 9999}, "line 7 has game 9999, and the run's games are numbered from 1 to 6"),
        ({"number": 0}, "line 7 has game 0"),
        ({"players": ["a", "z"]}, "line 7 is from another run: this one's game 6 is c - b, in round 1"),
    ],
)
def test_a_game_that_is_not_the_runs_is_refused(arena, league, change, complaint):
    last = league("abc", "--rounds 1")[-1]
    cut(arena.out, 6)
    arena.out.write_text(arena.out.read_text() + json.dumps(last | change) + "\n")
    with pytest.raises(InputError, match=complaint):
        league("abc", "--rounds 1 --resume")


def test_a_run_of_the_first_release_is_extended(arena, league):
    shutil.copy(SAMPLE, arena.out)
    words = "--game classic --games 8 --each nodes=30 --engine name=new --engine name=old option.Level=easy"
    commands.match.main([*words.split(), "--sprt", "--extend", "--out", "games.jsonl"], standalone_mode=False)
    assert arena.out.read_text().startswith(SAMPLE.read_text())
    assert [game["number"] for game in arena.games()] == list(range(1, 9))


@pytest.mark.parametrize("is_old", [False, True])
def test_a_run_is_resumed_after_its_folder_has_moved(arena, league, is_old):
    (arena.folder / "here/bots").mkdir(parents=True)
    toml = "rounds = 1\nout = 'cup.jsonl'\n[[engine]]\ncmd = './a'\n[[engine]]\ncmd = './b'\ndir = 'bots'\n"
    (arena.folder / "here/cup.toml").write_text(toml)
    commands.match.main(["here/cup.toml"], standalone_mode=False)
    out = (arena.folder / "here").rename(arena.folder / "there") / "cup.jsonl"
    cut(out, 2)
    if is_old:
        out.write_text(out.read_text().replace('"folder":', '"unknown":'))
    commands.match.main(["there/cup.toml", "--resume"], standalone_mode=False)
    assert out.read_text().count('"moves"') == 2
    (arena.folder / "there/cup.toml").write_text(toml.replace("bots", "others"))
    with pytest.raises(InputError, match="dir of engine 2 was"):
        commands.match.main(["there/cup.toml", "--resume"], standalone_mode=False)


def entrants(*paths):
    return " ".join(f"--engine cmd={path}" for path in paths)


@pytest.mark.parametrize("is_old", [False, True])
def test_a_namesake_keeps_its_name_when_another_comes_or_goes(arena, league, is_old):
    league("z", f"--rounds 1 {entrants('alice/bot', 'bob/bot')}")
    if is_old:  # as release 2.0 named them
        text = arena.out.read_text().replace('"alice/bot"', '"bot"').replace('"bob/bot"', '"bot-2"')
        arena.out.write_text(text.replace('["bot"]', '["alice/bot"]').replace('["bot-2"]', '["bob/bot"]'))
    alice, bob = ("bot", "bot-2") if is_old else ("alice/bot", "bob/bot")
    assert not league("z", f"--rounds 1 --resume {entrants('alice/bot', 'bob/bot')}")
    for paths, names in (
        (["bob/bot"], {bob}),
        (["eve/bot"], {"eve/bot"}),
        (["eve/bot", "alice/bot"], {"eve/bot", alice}),
    ):
        added = league("z", f"--rounds 2 --extend {entrants(*paths)}")
        assert {name for game in added for name in game["players"]} == {"z", *names}
    with pytest.raises(InputError, match="nodes of engine 2 was not set"):
        league("z", "--rounds 2 --extend --engine cmd=alice/bot nodes=5")


@pytest.mark.parametrize("shared", ["ninefold", "x"])
def test_one_program_with_several_settings_keeps_its_numbers(league, shared):
    each = "--each name=x" * (shared == "x")
    league("", f"--rounds 1 {each} --engine nodes=1 --engine nodes=2 --engine nodes=3")
    added = league("", f"--rounds 2 {each} --extend --engine nodes=3 --engine nodes=2")
    assert fixtures_of(added) == [(2, f"{shared}-2{shared}-3"), (2, f"{shared}-3{shared}-2")]


def test_a_codingame_run_of_an_earlier_release_resumes(arena, league):
    league("ab", "--game codingame --rounds 1 --each proto=codingame tc=2+0.02")
    cut(arena.out, 2)
    assert len(league("ab", "--game codingame --rounds 1 --each proto=codingame --resume")) == 1


def test_an_empty_file_is_not_extended(arena, league):
    arena.out.touch()
    with pytest.raises(InputError, match="holds no run"):
        league("ab", "--extend")


DAMAGE = {
    "cut": lambda line: line[:50] + "\n",
    "deleted": lambda line: "",
    "misspelt": lambda line: line.replace('"c"', '"k"').replace('"seed":1', '"seed":7'),
    "settings": lambda line: line.replace('"a","tc"', '"a","tz"').replace('"extends"', '"extands"'),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("kind", ["", "--swiss", "--swiss --game=S4_T3"])
def test_a_league_goes_on_after_any_line_of_pairings_or_settings_is_damaged(arena, league, capfd, kind, damage):
    def play(names, words):
        engines = [word for name in names for word in ("--engine", f"name={name}")]
        flags = [word.replace("_", " ") for word in f"--out games.jsonl --seed 1 {kind} {words}".split()]
        commands.tournament.main([*engines, *flags], standalone_mode=False)

    def games():
        return list(read_games(arena.out, warn=lambda _: None))

    def seats(records):
        return Counter((game.round, *game.players) for game in records)

    play("abc", "--rounds 1")
    play("dcab", "--rounds 2 --extend")
    play("abcde", "--rounds 3 --extend")
    lines, whole = arena.out.read_text().splitlines(keepends=True), games()
    for place in (place for place, line in enumerate(lines) if place and '"moves":' not in line):
        for end in place + 2, len(lines) - 3, len(lines):
            arena.out.write_text(
                kept := "".join([*lines[:place], DAMAGE[damage](lines[place]), *lines[place + 1 : end]])
            )
            capfd.readouterr()
            play("abcde", "--rounds 3 --extend")
            now, text = games(), arena.out.read_text()
            assert text.startswith(kept) and capfd.readouterr().out.startswith(f"{len(now)} games")
            assert len({game.number for game in now}) == len(seats(now)) == len(now)
            if not kind or end == len(lines):
                assert seats(now) == seats(whole)
            else:  # the later pairings may differ, but each table plays from every seat
                assert set(Counter((game.round, *sorted(game.players)) for game in now).values()) == {
                    len(now[0].players)
                }
                assert sum(game.round == 3 for game in now) == sum(game.round == 3 for game in whole)
            play("abcde", "--rounds 3 --resume")
            assert arena.out.read_text() == text


def test_a_league_goes_on_from_its_extension_when_its_first_line_is_damaged(arena, league):
    league("ab", "--rounds 1")
    league("abc", "--rounds 1 --extend")
    cut(arena.out, 6)
    arena.out.write_text(arena.out.read_text().replace('"settings"', '"settnigs"', 1))
    league("abc", "--rounds 1 --resume")
    assert fixtures_of(arena.games()) == sorted(round_robin("abc", 1))


def test_swiss_winners_meet_winners(league, capfd):
    games = league("aebfcgdh", "--swiss --rounds 3")
    tables = [sorted({"".join(sorted(game["players"])) for game in games if game["round"] == n}) for n in (1, 2, 3)]
    assert tables[:2] == [["ae", "bf", "cg", "dh"], ["ab", "cd", "ef", "gh"]]
    assert "ac" in tables[2] and len(games) == 24
    assert "Round 1: a - e, b - f, c - g, d - h\n" in capfd.readouterr().out


@pytest.mark.parametrize(("teams", "entrants", "fresh"), [(2, 2, 1), (2, 7, 4), (2, 12, 6), (3, 10, 2), (4, 18, 2)])
def test_swiss_seats_everybody_shares_the_byes_and_avoids_rematches(teams, entrants, fresh):
    names, swiss, rng = [f"e{number}" for number in range(entrants)], Swiss(teams), Random(1)
    byes, met = Counter(dict.fromkeys(names, 0)), Counter()
    for round_ in range(1, entrants + 3):
        swiss.add_round(pairings := swiss.pair(names))
        assert sorted([*pairings.byes, *(name for table in pairings.tables for name in table)]) == sorted(names)
        for table in pairings.tables:
            swiss.add_game(GameRecord("", table, [], f"p{rng.randint(1, teams)}win"))
            met.update(combinations(sorted(table), 2))
        byes.update(pairings.byes)
        assert max(byes.values()) - min(byes.values()) <= 1
        assert round_ > fresh or max(met.values()) == 1
