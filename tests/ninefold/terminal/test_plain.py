"""The game line by line, on pipes."""

import os
import re
import subprocess
import sys

import pytest

from protocol.lines import MAX_LINE_BYTES
from tests.driver import NINEFOLD, PATIENCE
from tests.ninefold.play.rig import HOT_SEAT, SAMPLES, X_WINS, piped, saved_games, transcript

pytestmark = pytest.mark.usefixtures("home")
CLEAN = "0,0\n2,2\nundo\n0,1\n1,0\n1,1\nhint\n2,0\n"


def errors(lines):
    return [line for line in lines if line.startswith("error ")]


def test_a_whole_game_is_saved_for_analyse(home):
    lines = transcript(CLEAN, "play", "classic", *HOT_SEAT)
    assert {"taken back", "hint: 2,0"} <= set(lines) and lines[-1] == "x has won" and not errors(lines)
    assert all(line.isascii() and line.isprintable() for line in lines)
    assert [game["moves"] for game in saved_games(home)] == [X_WINS] and not (home / "unfinished.json").exists()
    analysis = piped("", "analyse", str(home / "games.jsonl"))
    assert analysis.returncode == 0 and b"x 2,0" in analysis.stdout


@pytest.mark.parametrize(
    "script",
    [
        "\ufeff# a game\r\n0,0\r\n\r\n  2, 2 \r\nUNDO\r\n0 1\r\n\t1,0\r1,1\r\n2,0".encode(),
        CLEAN.replace("hint\n", "").encode("utf-16"),
    ],
    ids=["untidy", "utf-16"],
)
def test_a_script_reads_the_same_however_it_was_saved(home, script):
    assert not errors(transcript(script, "play", "CLASSIC", "--seat", "Person", "--seat", "PERSON"))
    assert [game["moves"] for game in saved_games(home)] == [X_WINS]


def test_a_bad_line_is_one_error_and_changes_nothing():
    bad = [b"undo", b"4,4", b"4,4", b"0,0", b"9,9", b"\x1b[2J\xff", b"7" * (MAX_LINE_BYTES + 1), b"3,3"]
    lines = transcript(b"\n".join(bad), "play", *HOT_SEAT)
    causes = ["nothing to take back", "is taken", "must play in 3,3 to 5,5", "9,9 is no", r"\x1b[2j", "longer than"]
    assert all(cause in line for cause, line in zip(causes, errors(lines), strict=True))
    assert [line for line in lines if " plays " in line] == ["x plays 4,4", "o plays 3,3"]


def test_a_coordinate_may_be_typed_as_the_board_labels_it():
    lines = transcript("A,e\n11 7\nF,0\n", "play", "gomoku", *HOT_SEAT)
    assert [line for line in lines if " plays " in line] == ["x plays 10,14", "o plays 11,7"]
    assert len(errors(lines)) == 1


def test_a_script_waits_for_the_engines_and_a_game_is_resumed():
    first = transcript("4,4\nquit\n0,0\n", "play", "S9", "T3", "--movetime", "5")
    assert [line[0] for line in first if " plays " in line] == ["x", "o", "t"]
    second = transcript("", "play", "--resume")
    assert second[-11:] == first[-11:] and second[0] == "S9 N1 T3; x: You, o: Engine (normal), t: Engine (normal)"


def test_engines_play_each_other_with_no_input(home):
    lines = transcript("", "play", "tachon", "chars=3", "--seat", "easy", "--seat", "max", "--movetime", "2")
    assert re.fullmatch("[xo] has won", lines[-1])
    assert saved_games(home)[0]["players"] == ["ninefold-easy", "ninefold-max"]


def test_a_seed_repeats_the_deal_and_the_dice():
    one, again, other = (transcript("a\n" * 3, "play", "tachon size=1-8", *HOT_SEAT, "--seed", n) for n in "112")
    assert one == again != other


def test_a_series_offers_its_next_game(home):
    (home / "unfinished.json").write_bytes((SAMPLES / "unfinished.json").read_bytes())
    lines = transcript("2,0\nNext\n", "play", "--resume")
    sequel = lines[lines.index("x has won") + 1 :]
    assert sequel[0] == "won 1, lost 0, drawn 0"
    assert re.fullmatch(r"triumph; x: You, o: Engine \((easy|normal|hard)\)", sequel[2]) and "undo" not in sequel[3]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["S99"], "not 99"),
        (["T3", *HOT_SEAT], "has 3 teams"),
        (["--seat", "wizard"], "wizard"),
        (["--resume"], "no unfinished game"),
        (["--resume", "cube"], "give neither"),
        (["--resume", "--moves", "4,4"], "where the unfinished game stands"),
        (["--moves", "4,4 0,0"], "must play in 3,3 to 5,5"),
        (["--position", "x"], "too short"),
        (["--record", "missing.sgf"], "missing.sgf"),
        (["--moves", "4,4", "--ply", "2"], "past the end"),
        (["--number", "2"], "need --record"),
        (["--study", *HOT_SEAT], "leave out --seat"),
        (["classic", "--moves", " ".join(X_WINS), *HOT_SEAT], "game is over"),
        (["ultimate", "--opening-rule", "swap2"], "Swap2 needs"),
    ],
)
def test_a_bad_flag_is_one_error_and_saves_nothing(home, words, cause):
    done = piped("", "play", *words)
    assert (done.returncode, done.stdout) == (2, b"") and not list(home.iterdir())
    assert cause in done.stderr.decode() and b"Traceback" not in done.stderr


def test_the_language_is_remembered_and_spoken_in_any_locale(monkeypatch):
    assert transcript("", "play", "--language", "es")[0] == "S3 N2; x: Tú, o: Motor (normal)"
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert transcript("", "play")[0] == "S3 N2; x: Tú, o: Motor (normal)"


def test_it_does_not_load_textual(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    loaded = piped("", "play").stderr
    assert b"ninefold.play.narration" in loaded and b"textual" not in loaded


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_cannot_be_written_ends_it_without_a_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as gone, open("/dev/full", "wb") as full:
        said = [
            subprocess.run([NINEFOLD, "play"], input=b"", stdout=out, stderr=subprocess.PIPE, timeout=PATIENCE).stderr
            for out in (gone, full)
        ]
    assert said == [b"", b"error cannot write to standard output: No space left on device\n"]


def test_a_game_that_nobody_can_win_says_so():
    lines = transcript("0,0\n1,1\n2,2\n1,0\n1,2\n0,2\n2,0\n2,1\n", "play", "classic", *HOT_SEAT)
    assert [line for line in lines if "nobody" in line] == lines[-1:] == ["x to move anywhere; nobody can win any more"]


@pytest.mark.parametrize(("language", "words"), [("en", "most of the largest blocks"), ("es", "más bloques mayores")])
def test_help_at_the_plain_prompt_gives_the_rules(home, language, words):
    lines = transcript("help\nquit\n", "play", "codingame", "--language", language, *HOT_SEAT)
    assert any(words in line for line in lines)
