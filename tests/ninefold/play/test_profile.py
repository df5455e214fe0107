"""What is kept between runs, and what becomes of it when something goes wrong."""

import json
import os
import shutil
import subprocess
import sys
import threading

import pytest

from engine.record import GameRecord
from ninefold.play.lineup import PERSON, Lineup
from ninefold.play.profile import Preferences, Profile, Unfinished, config_folder, data_folder
from ninefold.play.referee import WinsAndLosses
from ninefold.records.games import read_games
from tests.driver import PATIENCE
from tests.ninefold.play.rig import HOT_SEAT, SAMPLES, TRIUMPH_FOR_X, X_WINS, match_after, saved_games, transcript

DOCUMENTS = ["settings.json", "leaderboard.json", "unfinished.json"]
RECORD = GameRecord("S3 N1", ["a", "b"], X_WINS, "p1win")
COUNTING = f"""
from engine.record import GameRecord
from ninefold.play.profile import Profile
from ninefold.play.referee import WinsAndLosses
profile = Profile.open()
print(flush=True)
input()
for _ in range(40):
    profile.count("easy", WinsAndLosses(wins=1))
    profile.finish("", {RECORD!r})
profile.flush()
"""


def read_all():
    profile = Profile.open()
    return profile, (profile.settings, profile.leaderboard(), profile.unfinished())


def write_all(profile, kept):
    profile.choose(sound=False)
    profile.count("easy", WinsAndLosses(wins=1))
    profile.keep(kept)
    profile.flush()


@pytest.fixture
def samples(home):
    """The files of version 1 are in the folder; this is what they hold."""
    shutil.copytree(SAMPLES, home, dirs_exist_ok=True)
    return read_all()[1]


def test_the_files_of_version_1_are_still_read(samples, home):
    settings, leaderboard, kept = samples
    assert settings == Preferences("journal", "en", False, False, Lineup("tachon size=2-6", (PERSON, "hard")))
    assert leaderboard == {"easy": WinsAndLosses(2, 1, 0), "hard": WinsAndLosses(0, 3, 1)}
    assert kept.state.lineup == Lineup("triumph", (PERSON, "easy"), series=True)
    assert kept.game().history_words() == TRIUMPH_FOR_X.split()[:-1]
    assert next(read_games(home / "games.jsonl")).moves == X_WINS


def test_a_swap2_game_of_version_2_is_still_read(context, home):
    lineup = {"game": "gomoku", "seats": ["person", "hard"], "series": False, "swap2": True}
    kept = {"version": 2, "id": "a", "lineup": lineup, "game": "L5 S15 N1", "moves": ["7,7", "0,0", "7,8"], "fen": None}
    kept |= {"given": False, "sides": {"stones": 3, "swapped": True}}
    (home / "unfinished.json").write_text(json.dumps(kept))
    match = context.resume(context.profile.unfinished())
    assert [seat.name for seat in match.seats] == ["Engine (hard)", "You"] and match.my_turn
    match.submit(match.game.parse_move("1,1"))
    context.profile.flush()
    assert json.loads((home / "unfinished.json").read_text()) == kept | {"moves": [*kept["moves"], "1,1"]}


def test_every_file_carries_its_version(context, home):
    match_after(context, "triumph", TRIUMPH_FOR_X, (PERSON, "easy"))
    match_after(context, "classic", "1,1")
    context.profile.flush()
    versions = {path.name: json.loads(path.read_text())["version"] for path in home.glob("*.json*")}
    assert versions == {"settings.json": 2, "unfinished.json": 2, "leaderboard.json": 1, "games.jsonl": 1}


@pytest.mark.skipif(sys.platform != "linux", reason="the folders are named by XDG's variables")
def test_the_folders_are_the_platforms():
    folders = [os.path.join(os.environ[f"XDG_{kind}_HOME"], "ninefold") for kind in ("CONFIG", "DATA")]
    assert [str(config_folder()), str(data_folder())] == folders


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_read_the_same_after_a_text_editor(samples, home, encoding):
    for name in DOCUMENTS:
        text = (home / name).read_text().replace("journal", " Journal").replace('"person"', '"PERSON"')
        text = text.replace("tachon size", "tachon\\r\\n\xa0size").replace('"game": "triumph', '"game": " triumph')
        (home / name).write_text(f"\n{text}\n", encoding=encoding, newline="\r\n")
    profile, values = read_all()
    assert values == samples and not profile.warnings


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        *((name, lambda text: text[: len(text) // 2]) for name in DOCUMENTS),
        ("settings.json", lambda text: ""),
        ("settings.json", lambda text: "[" * 100_000),
        ("settings.json", lambda text: text.replace("journal", "\\u001b[2J")),
        ("settings.json", lambda text: text.replace("size=2-6", "size=9")),
        ("leaderboard.json", lambda text: text.replace('"version": 1,', "")),
        ("leaderboard.json", lambda text: text.replace("3", "-3")),
        ("leaderboard.json", lambda text: text.replace("3", '"3"')),
        ("unfinished.json", lambda text: text.replace("r1", "0,0")),
        ("unfinished.json", lambda text: text.replace('"easy"', '"easy", "easy"')),
    ],
)
def test_a_damaged_file_is_set_aside_and_never_overwritten(samples, home, name, damage):
    damaged = damage((home / name).read_text())
    for number in (1, 2):
        (home / name).write_text(damaged)
        profile, _values = read_all()
        write_all(profile, samples[2])
        [warning] = profile.warnings
        assert f"{name} is damaged" in warning and f"{name}.damaged-{number}" in warning and warning.isprintable()
    assert [path.read_text() for path in home.glob("*.damaged-*")] == [damaged] * 2
    assert not read_all()[0].warnings


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_newer_file_is_left_as_it_is(samples, home, name):
    (home / name).write_text(newer := '{"version": 3}')
    profile, _values = read_all()
    write_all(profile, samples[2])
    assert (home / name).read_text() == newer and ["newer" in warning for warning in profile.warnings] == [True]


@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.parametrize(
    "theirs", ['{"version": 1, "games": 10, "engines": [], "sound": true}', '{"editor.tabSize": 4}']
)
def test_another_programs_file_is_left_as_it_is(samples, home, name, theirs):
    (home / name).write_text(theirs)
    profile, _values = read_all()
    write_all(profile, samples[2])
    assert (home / name).read_text() == theirs
    assert ["another program's" in warning for warning in profile.warnings] == [True]


def test_a_new_game_sets_the_unfinished_one_aside(context, home):
    disk = threading.Event()
    context.profile._disk.submit(disk.wait, PATIENCE)
    for spec, moves in ("classic", "0,0 0,1 1,0 1,1"), ("cube", "1,1,1"), ("qubic", "0,0,0 1,1,1"):
        match_after(context, spec, moves)
    disk.set()
    context.profile.flush()
    path = home / "set-aside.jsonl"
    assert [(game.moves, game.result) for game in read_games(path)] == [(X_WINS[:4], "none"), (["1,1,1"], "none")]
    assert transcript(X_WINS[4], "play", "--record", str(path), "--number", "1", *HOT_SEAT)[-1] == "x has won"
    assert context.profile.unfinished().moves == ("0,0,0", "1,1,1")


def test_a_write_that_fails_leaves_the_old_file_whole(samples, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    profile = Profile.open()
    monkeypatch.setattr(os, "fsync", full)
    write_all(profile, samples[2]._replace(moves=()))
    assert ["No space left" in warning for warning in profile.warnings] == [True] * 3
    assert read_all()[1] == samples


def test_a_game_goes_on_without_its_folder(context, home):
    (home / "file").touch()
    context = context._replace(profile=Profile(home / "file", home / "file"))
    assert match_after(context, "classic", " ".join(X_WINS)).result == 0
    context.profile.flush()
    assert any("games.jsonl" in warning for warning in context.profile.warnings)


def test_a_cut_line_does_not_swallow_the_next_game(context, home):
    (home / "games.jsonl").write_text('{"game":')
    context.profile.finish("", RECORD)
    context.profile.flush()
    assert (home / "games.jsonl").read_text() == '{"game":\n' + RECORD.to_line()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the size of files")
def test_a_game_that_finds_the_disk_full_leaves_the_others_readable(home):
    (home / "games.jsonl").write_text(RECORD.to_line())
    room = len(RECORD.to_line()) + 20
    limited = f"import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))\n" + COUNTING
    subprocess.run([sys.executable, "-B", "-c", limited], input=b"\n", capture_output=True, check=True)
    assert (home / "games.jsonl").read_text() == RECORD.to_line()


def test_two_copies_at_once_lose_no_result(home):
    pipe = subprocess.PIPE
    copies = [subprocess.Popen([sys.executable, "-c", COUNTING], stdin=pipe, stdout=pipe, bufsize=0) for _ in range(2)]
    for copy in copies:
        copy.stdout.readline()
    for copy in copies:
        copy.stdin.write(b"\n")
    for copy in copies:
        copy.communicate(timeout=PATIENCE)
    assert Profile.open().leaderboard() == {"easy": WinsAndLosses(wins=80)} and len(saved_games(home)) == 80


def test_two_copies_keep_each_others_settings_and_unfinished_game(context):
    other = context._replace(profile=Profile.open())
    mine = match_after(context, "classic", " ".join(X_WINS[:-1]))
    context.profile.flush()
    match_after(other, "cube", "1,1,1")
    other.profile.choose(look="mission")
    other.profile.flush()
    mine.submit(mine.game.parse_move(X_WINS[-1]))
    context.profile.choose(sound=False)
    context.profile.flush()
    settings, _leaderboard, kept = read_all()[1]
    assert (settings.look, settings.sound, kept.moves) == ("mission", False, ("1,1,1",))


def test_quick_moves_are_saved_once_and_not_played_through_again(context, monkeypatch):
    profile, disk, written = context.profile, threading.Event(), []
    match = match_after(context, "classic", "1,1")
    profile.flush()
    with monkeypatch.context() as patch:
        patch.setattr(Unfinished, "game", None)
        patch.setattr(os, "fsync", written.append)
        profile._disk.submit(disk.wait, PATIENCE)
        for word in ("0,0", "2,2"):
            match.submit(match.game.parse_move(word))
        match.undo()
        match.submit(match.game.parse_move("0,1"))
        disk.set()
        profile.flush()
    assert len(written) == 1 and Profile.open().unfinished().moves == ("1,1", "0,0", "0,1")


def test_an_unfinished_game_keeps_its_deal(context):
    match = match_after(context, "tachon chars=10 size=1-8", "r1 a")
    assert context.resume(context.profile.unfinished()).game.fen() == match.game.fen()
