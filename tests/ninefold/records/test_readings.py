"""A file that names no rule, or does not show who wrote it, gets no result on which its readings differ."""

import dataclasses

import pytest

from ninefold.records import sgf
from ninefold.records.games import find_game
from tests.protocol.dialects.test_gtp import gtp
from tests.records import SAMPLES, random_record

FREESTYLE, EXACT, RENJU = "L5 S{} N1", "L5 S{} N1 line=exact", "L5 S{} N1 rule=renju"
FAR = [(2 * n, 14) for n in range(7)]
SIX = [(x, 0) for x in (0, 1, 2, 4, 5, 3)]
SIDES = {".sgf": 15, ".psq": 15, ".sav": 15, ".rec": 20}
TWO_READINGS = (SAMPLES / "two-readings.psq").read_text()


def in_turn(black, white):
    return [(black, white)[ply % 2][ply // 2] for ply in range(min(2 * len(black), 2 * len(white) + 1))]


FIVE = in_turn([(x, 0) for x in range(5)], FAR[:4])
TWO_THREES = in_turn([(5, 7), (6, 7), (7, 5), (7, 6), (7, 7)], FAR[:4])
BLACK_SIX, WHITE_SIX = in_turn(SIX, FAR[:5]), in_turn(FAR[:6], SIX)


def written(suffix, points, root=""):
    if suffix == ".sgf":
        nodes = (f";{'BW'[ply % 2]}[{chr(97 + x)}{chr(97 + y)}]" for ply, (x, y) in enumerate(points))
        return f"(;SZ[15]{root}{''.join(nodes)})"
    if suffix == ".psq":
        return "Piskvorky 15x15, 11:11, 0\n" + "".join(f"{x + 1},{y + 1},5\n" for x, y in points) + "0"
    if suffix == ".rec":
        return "ann\nbob\n" + "".join(f"{x},{y},5\n" for x, y in points)
    return f"15 15 {len(points)} " + " ".join(f"{y} {x}" for x, y in points)


@pytest.mark.parametrize("suffix", SIDES)
@pytest.mark.parametrize(
    ("points", "spec", "result"),
    [
        (FIVE, FREESTYLE, "p1win"),
        (FIVE[:-1], FREESTYLE, "none"),
        ([*TWO_THREES, (14, 0)], FREESTYLE, "none"),
        ([*BLACK_SIX, (14, 0)], EXACT, "none"),
    ],
)
def test_readings_that_agree_are_not_spoken_of(read, suffix, points, spec, result):
    [record] = read(suffix, written(suffix, points))
    assert (record.game, record.result, len(record.moves)) == (spec.format(SIDES[suffix]), result, len(points))
    assert not read.warnings


@pytest.mark.parametrize("suffix", SIDES)
@pytest.mark.parametrize(
    ("points", "kept", "results", "said"),
    [
        (TWO_THREES, 9, ["none", "p2win", "none"], "makes two threes"),
        (BLACK_SIX, 10, ["p1win", "p2win", "none"], "makes an overline"),
        (WHITE_SIX, 11, ["p2win", "p2win", "none"], "it is unfinished"),
    ],
)
def test_readings_that_differ_give_no_result_until_the_rule_is_named(read, suffix, points, kept, results, said):
    text = written(suffix, points)
    [record], [doubt] = read(suffix, text), read.warnings
    assert (record.result, record.offender, len(record.moves)) == ("none", None, kept)
    assert len(record.times) in (0, kept) and said in doubt and "--game" in doubt
    assert [reading.record.result for reading in doubt.readings] == results
    for name, expected in doubt.readings:
        assert name in doubt and (read(suffix, text, name), read.warnings) == ([expected], [])


@pytest.mark.parametrize(
    ("points", "root", "spec", "result"),
    [
        (TWO_THREES, "RE[B+R]", FREESTYLE, "p1win"),
        (BLACK_SIX, "GM[4]RE[B+]", FREESTYLE, "p1win"),
        (BLACK_SIX, "GM[4]RE[W+]", RENJU, "p2win"),
        (BLACK_SIX, "GM[4]RU[0]RE[W+]", FREESTYLE, "p1win"),
        (BLACK_SIX, "RU[Gomoku]", FREESTYLE, "p1win"),
    ],
)
def test_a_stated_result_or_rule_settles_it(read, points, root, spec, result):
    [record] = read(".sgf", written(".sgf", points, root))
    assert (record.game, record.result, read.warnings) == (spec.format(15), result, [])


def test_a_loser_that_was_only_inferred_settles_nothing(read):
    text = written(".psq", TWO_THREES).replace(",5\n", ",0\n", 1)[:-1] + "a\nb\n-1\n1,Winter cup"
    assert (read(".psq", text)[0].result, len(read.warnings)) == ("none", 1)


@pytest.mark.parametrize(
    ("folder", "spec", "result"),
    [("Standard2", EXACT, "none"), ("2017-renju", RENJU, "p2win"), ("Fastgame", FREESTYLE, "p1win")],
)
def test_a_leagues_folder_is_believed_with_a_word_only_where_that_matters(read, folder, spec, result):
    assert (read(".psq", written(".psq", FIVE), folder=folder)[0].game, read.warnings) == (spec.format(15), [])
    [record], [doubt] = read(".psq", written(".psq", BLACK_SIX), folder=folder), read.warnings
    assert (record.game, record.result) == (spec.format(15), result) and "after its folder" in doubt
    assert read(".psq", written(".psq", FIVE), folder="nonstandard")[0].game == FREESTYLE.format(15)


def test_ultimate_has_a_reading_with_the_tiebreak(read):
    pairs = ((random_record("ultimate", seed), random_record("codingame", seed)) for seed in range(50))
    drawn, counted = next(pair for pair in pairs if pair[0].result != pair[1].result)
    text = sgf.write(dataclasses.replace(drawn, result="none")).replace("RU[S3 N2]", "")
    [record], [doubt] = read(".sgf", text), read.warnings
    assert record.result == "none" and [reading.record for reading in doubt.readings] == [drawn, counted]
    assert (read(".sgf", text.replace("RE[Void]", "RE[0]")), read.warnings) == ([drawn], [])


def test_only_the_wanted_games_doubt_is_told(tmp_path):
    (path := tmp_path / "games.sgf").write_text("".join(written(".sgf", each) for each in (BLACK_SIX, WHITE_SIX, FIVE)))
    warnings = []
    assert [find_game(path, number, warn=warnings.append)[0] for number in (3, None, 2)] == [3, 3, 2]
    assert len(warnings) == 1 and "games.sgf, game 2 names no rule" in warnings[0]


def test_a_psq_file_of_either_writer_has_two_readings(read):
    [record], [doubt] = read(".psq", TWO_READINGS), read.warnings
    assert (record.result, len(record.moves)) == ("none", 3)
    assert "two readings: Bob has won if Ninefold 1.0.0 did, and Ann if Gomocup's" in doubt
    for remark, result in (", black forfeited", "p2win"), (", white forfeited", "p1win"):
        assert remark in doubt
        assert (read(".psq", TWO_READINGS.strip() + remark)[0].result, read.warnings) == (result, [])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("Ann\nBob", "ANN17.zip\npbrain-bob.exe"), ("Freestyle", "Freestyle15"), ("Freestyle", "Renju"), ("2,F", "1,F")],
)
def test_a_psq_file_that_shows_its_writer_or_needs_not_has_one_reading(read, ours, theirs):
    assert (read(".psq", TWO_READINGS.replace(ours, theirs))[0].result, read.warnings) == ("p1win", [])


def test_gtp_asks_for_the_rule_unless_it_is_playing_one():
    load = f"loadsgf {SAMPLES / 'renlib-export.sgf'}"
    refused, why, *rest = gtp([load, "ninefold-explain", "ninefold-game renju", load, "ninefold-game"], "ultimate")
    assert refused == "? cannot load file" and "as renju white has won" in why and "ninefold-game" in why
    assert rest == ["=", "=", "= L5 S15 N1 rule=renju"]
