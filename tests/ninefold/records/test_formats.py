import dataclasses
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
import sgfmill

from engine.errors import InputError
from engine.identity import VERSION
from engine.record import GameRecord
from ninefold.records import psq, sgf, sgf_stream
from ninefold.records.games import find_game, numbered_games, read_games
from ninefold.records.replay import load
from ninefold.records.results import Header
from tests.records import SAMPLES, random_record

HEADER = "Piskvorky 15x15, 11:11, 0\n"
OVERLINE = "".join(f"{x},1,0\n{2 * x},9,0\n" for x in (1, 2, 3, 5, 6, 4))


@pytest.mark.parametrize(
    "spec", ["classic", "codingame", "gomoku S20", "L5 S25 line=exact", "qubic", "S2 N2 D4", "renju"]
)
def test_sgf_keeps_a_game(read, spec):
    records = [random_record(spec, seed, from_position=seed == 1) for seed in range(3)]
    assert read(".sgf", "".join(map(sgf.write, records))) == records


@pytest.mark.parametrize("spec", ["gomoku", "gomoku S20 line=exact", "gomoku S5", "renju"])
def test_psq_keeps_a_game(read, spec):
    record = random_record(spec, 1)
    assert read(".PSQ", psq.write(record)) == [record]


def test_what_we_have_written_stays_readable():
    lost = GameRecord(
        *("S3 N2 tiebreak=count", ["né]w", "o\\ld"], ["4,4", "3,5", "0,8"], "p2win", "time"),
        fen="9/4x4/9/9/9/9/9/9/9 o 4,1",
        times=[None, 12.0, None],
        opening=1,
        number=7,
        offender=0,
    )
    assert list(read_games(SAMPLES / "ninefold-1.sgf")) == [lost]
    written = sgf.write(dataclasses.replace(lost, round=4, detail="was late"))
    assert written.replace(VERSION, "1.0.0") == (SAMPLES / "ninefold-1.sgf").read_text(encoding="utf-8")

    [record] = read_games(SAMPLES / "ninefold-1.psq")
    assert (record.game, record.moves, record.result) == ("L5 S15 N1 line=exact", ["7,7", "0,14"], "p2win")
    assert psq.write(dataclasses.replace(record, players=["7,up", "old"])) == (SAMPLES / "ninefold-1.psq").read_text()


def test_the_files_of_other_programs():
    [ultimate] = read_games(SAMPLES / "twogtp-ultimate.sgf")
    assert (ultimate.game, len(ultimate.moves), ultimate.result, ultimate.reason) == ("S3 N2", 53, "p1win", "rules")
    [qubic] = read_games(SAMPLES / "twogtp-qubic.sgf", "qubic")
    assert (len(qubic.moves), qubic.result) == (20, "p2win")
    forfeit, won = read_games(SAMPLES / "c-gomoku-cli.sgf")
    assert (forfeit.result, forfeit.reason, forfeit.offender, forfeit.times[5:]) == ("p1win", "time", 1, [None, 88])
    assert (won.game, won.players, won.moves[0], won.opening) == ("L5 S20 N1", ["rapfi", "Ninefold"], "18,7", 6)
    [record] = read_games(SAMPLES / "piskvork.psq")
    assert (record.moves[:2], record.times[2], record.result, record.reason) == (
        ["9,9", "0,19"],
        1500,
        "p1win",
        "rules",
    )
    assert record.players == ["pbrain-one.exe", "pbrain-two.exe"]


@pytest.mark.parametrize("name", ["c-gomoku-cli.sgf", "ninefold-1.sgf", "piskvork.psq"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_game(read, name, encoding):
    text = "\n" + (SAMPLES / name).read_text(encoding="utf-8").replace("\n", "  \r\n\r\n")
    assert read(Path(name).suffix, text.encode(encoding)) == list(read_games(SAMPLES / name))


def test_sgf_setup_variations_and_encodings(read):
    text = "(;GM[4]SZ[9:9]CA[gbk]PB[棋]AB[aa:bb]AW[ii];AE[ab](;W[cc](;B[dd])(;B[ee]))(;W[ff]))".encode("gbk")
    [record] = read(".sgf", text)
    assert (record.fen, record.moves) == ("xx7/1x7/9/9/9/9/9/9/8o o -", ["2,2", "3,3"])
    assert (record.players, record.result) == (["棋", "white"], "none")
    assert read(".sgf", b"(;SZ[3]PW[Jos\xe9])")[0].players[1] == "José"


def test_psq_names_follow_who_began_and_the_league_is_the_rule(read):
    [record] = read(".psq", f"Piskvorky 15x15, 0:11, 1\n{OVERLINE}homo-1\nengine\n-1\n1,Standard2\n")
    assert (record.game, record.players, record.result) == ("L5 S15 N1 line=exact", ["engine", "homo-1"], "p2win")
    assert len(read(".psq", HEADER + OVERLINE, "gomoku line=exact")[0].moves) == 12


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".sgf", "", "is not SGF: no SGF data found"),
        (".sgf", "(;SZ[9];B[ee]", "is not SGF: unexpected end"),
        (".sgf", "(;SZ[19];B[dd])", "does not say which game .* give --game"),
        (".sgf", "(;GM[4]RU[2])", r"RU\[2\] is not freestyle .* --game"),
        (".sgf", "(;SZ[9:7])", "not the size of a square board"),
        (".sgf", "(;SZ[8]RU[S3 N2])", "the board has size 8, and S3 N2 needs 9"),
        (".sgf", "(;SZ[3])(;SZ[9];B[ee];W[aa])", r"game 2: move 2, \[aa\]: illegal move .* not ultimate, give --game"),
        (".sgf", "(;SZ[3];B[aa];B[bb])", "move 2 is B's, and it is W's turn"),
        (".sgf", "(;SZ[3];B[aa];W[tt])", "move 2 is a pass"),
        (".sgf", "(;SZ[3];B[ad])", r"\[ad\] is no cell"),
        (".sgf", "(;SZ[3];B[aa];AW[bb])", "stones are added or removed after move 1"),
        (".sgf", "(;SZ[3]AB" + "[aa:cc]" * 3000 + ")", "more than 2000 stones"),
        (".sgf", "(;GM[4];QSLB[aa])", "QSLB"),
        (".sgf", b"(;GM[4]PB[\x96]];B[aa])", "is not SGF: .* no CA .* --encoding"),
        (".rec", "10,10,0\n11,11,0\n9,9,0", "has two names"),
        (".rec", "a\nb\n20,3,0", "line 3: 20,3 is off the board of 20x20"),
        (".sav", "15\n15\n2\n7 7\n", "announces 2 moves, and 1 follow"),
        (".sav", "15\n20\n0\n", "the board is 20x15"),
        (".sav", "15\n15\n1\nh 8\n", "line 4: h is not a number"),
        (".psq", "8,8,0", "begins with a line such as"),
        (".psq", "Piskvorky 20x15, 0:0, 0", "the board is 20x15"),
        (".psq", HEADER + "0,8,0", "line 2: 0,8 is off the board"),
        (".psq", HEADER + "8,8,0\n\n8,8,0", "line 4: 8,8 is taken"),
        (".psq", HEADER + "8,8,0\n9;9;0\n7,7,0\n-1", "line 3: 9;9;0 is not a move"),
        (".psq", HEADER + OVERLINE + "a\nb\n-1\n1,Freestyle", "line 13: the game is over; .* line=exact"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_cause(read, suffix, text, message):
    with pytest.raises(InputError, match=message):
        read(suffix, text)


@pytest.mark.parametrize("name", ["ninefold-1.sgf", "twogtp-ultimate.sgf", "piskvork.psq"])
def test_a_damaged_file_is_read_or_refused(read, name):
    rng, refused = Random(name), 0
    for _ in range(200):
        data = bytearray((SAMPLES / name).read_bytes())
        for _ in range(rng.randrange(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.randrange(4)] = rng.choices(b"[]();:,\\BWAaz019-\n\0\x1b\xff", k=rng.randrange(4))
        try:
            read(Path(name).suffix, bytes(data))
        except InputError as error:
            assert str(error).isprintable()
            refused += 1
    assert 0 < refused < 200


def ending(record):
    return record.result, record.reason, record.offender


def stones(times):
    """Lines of a .psq file, on which nobody comes near to five."""
    return "".join(f"{1 + 2 * ply % 14},{1 + 2 * (ply // 7)},{time}\n" for ply, time in enumerate(times))


@pytest.mark.parametrize("opening", range(6))
@pytest.mark.parametrize("played", range(4))
@pytest.mark.parametrize("time", [0, 250])
def test_gomocups_judge_faults_the_side_to_move(read, opening, played, time):
    winner = 2 - played % 2  # counted from the brain that moved first after the opening
    [record] = read(".psq", f"{HEADER}{stones([0] * opening + [time] * played)}a\nb\n-1\n{winner},Freestyle15\n")
    loser = (opening + played) % 2
    assert (ending(record), read.warnings) == ((f"p{2 - loser}win", "unknown", loser), [])


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        ("a\nb\n-1", ("none", "rules", None)),
        ("0", ("none", "rules", None)),
        ("a\nb\n15", ("p1win", "time", 1)),
        ("-2", ("p1win", "crash", 1)),
        ("a\nb\n-1\n0,Renju", ("draw", "length", None)),
        ("1,1,80\na\nb\n-1\n1,Standard", ("p1win", "illegal", 1)),
        ("0,0,80\na\nb\n-1\n1,Standard", ("p1win", "illegal", 1)),
    ],
)
def test_the_ends_of_a_psq_file(read, tail, expected):
    [record] = read(".psq", HEADER + stones([9, 9, 9]) + tail)
    assert (ending(record), len(record.moves)) == (expected, 3)


@pytest.mark.parametrize(("suffix", "write"), [(".psq", psq.write), (".sgf", sgf.write)])
@pytest.mark.parametrize("reason", ["time", "illegal", "crash", "resignation", "unknown"])
def test_what_we_write_has_the_same_loser(read, suffix, write, reason):
    moves = ["0,0", "2,0", "4,0", "6,0"]
    for length, opening, loser in [(n, k, seat) for n in range(5) for k in range(n + 1) for seat in (0, 1)]:
        times = [None] * opening + [5.0] * (length - opening)
        record = GameRecord(
            "L5 S15 N1", ["a", "b"], moves[:length], f"p{2 - loser}win", reason, None, times, (), opening
        )
        [copy] = read(suffix, write(record))
        assert (copy.result, copy.offender, copy.reason == "resignation") == (
            record.result,
            loser,
            reason == "resignation",
        )
        assert not read.warnings
    [copy] = read(suffix, write(GameRecord("L5 S15 N1 line=exact", ["a", "b"], moves, "none")))
    assert (copy.game, copy.result) == ("L5 S15 N1 line=exact", "none")


@pytest.mark.parametrize("time", [10**400, float("inf"), -5])
def test_a_time_that_no_move_can_have_taken_is_left_out(time):
    record = GameRecord("L5 S15 N1", ["a", "b"], ["7,7"], "none", times=[time])
    assert ";B[hh])" in sgf.write(record) and "\n8,8,0\n" in psq.write(record)


def test_rec_and_sav_count_from_0(read):
    points = [point for x in range(5) for point in ((x, 2), (2 * x, 9))][:9]
    [rec] = read(".rec", "ann\r\nbob\r\n" + "".join(f"{x},{y},70\r\n" for x, y in points) + "0\r\n")
    [sav] = read(".sav", "15\n15\n9\n" + "".join(f"{y} {x}\n" for x, y in points))
    assert rec.moves == sav.moves == [f"{x},{y}" for x, y in points]
    assert (rec.game, rec.players, sav.game) == ("L5 S20 N1", ["ann", "bob"], "L5 S15 N1")
    assert ending(rec) == ending(sav) == ("p1win", "rules", None)
    assert ending(read(".rec", "ann\nbob\n3,3\n15")[0]) == ("p1win", "time", 1)


def test_a_record_that_ends_with_a_forbidden_move_is_won_by_o(read):
    points = [(5, 7), (0, 0), (6, 7), (2, 0), (7, 5), (4, 0), (7, 6), (6, 0), (7, 7)]  # the last makes two threes
    nodes = "".join(f";{'BW'[ply % 2]}[{chr(97 + x)}{chr(97 + y)}]" for ply, (x, y) in enumerate(points))
    files = {
        ".sgf": f"(;GM[4]RU[Renju]RE[B+]{nodes})",
        ".psq": HEADER + "".join(f"{x + 1},{y + 1},5\n" for x, y in points) + "0",
        ".sav": "15 15 9 " + " ".join(f"{y} {x}" for x, y in points),
    }
    for suffix, text in files.items():
        [record] = read(suffix, text, folder="renju")
        assert (ending(record), record.detail) == (("p2win", "illegal", 0), "played the forbidden move 7,7")
        assert len(load(dataclasses.replace(record, moves=[*record.moves, "7,7"]))[1]) == len(record.moves) == 8
    with pytest.raises(InputError, match="goes on after x played the forbidden move 7,7"):
        read(".sgf", f"(;GM[4]RU[4]{nodes};W[oo])")


@pytest.mark.parametrize(
    ("root", "spec", "game", "expected"),
    [
        ("GM[4]RU[Gomoku]RE[W+R]", None, "L5 S15 N1", ("p2win", "resignation", 0)),
        ("SZ[19]RU[ Standard ]RE[b+resign]", None, "L5 S19 N1 line=exact", ("p1win", "resignation", 1)),
        ("AP[Ninefold:1.0.0]RU[S3 N2]RE[B+F]GC[resigned]", None, "S3 N2", ("p1win", "resignation", 1)),
        ("RE[B+]", "gomoku S20", "L5 S20 N1", ("p1win", "unknown", 1)),
        ("RU[RIF]RE[?]", None, "L5 S15 N1 rule=renju", ("none", "rules", None)),
    ],
)
def test_an_sgf_root(read, root, spec, game, expected):
    [record] = read(".sgf", f"(;{root};B[ee])", spec)
    assert (record.game, ending(record)) == (game, expected)


def test_gomoku_quests_opening(read):
    [record] = read(".sgf", "(;GM[4]SZ[15];QPR[hh,ih,hj];QSLW[aa];B[bc])")
    assert record.moves == ["7,7", "8,7", "7,9", "0,0", "1,2"]


@pytest.mark.parametrize("chunk", [300, 1 << 16])
def test_each_game_is_decoded_before_it_is_parsed(read, monkeypatch, chunk):
    monkeypatch.setattr(sgf_stream, "CHUNK", chunk)
    names = {"Shift_JIS": ["表", "望"], "Big5": ["功", "也"], "GB2312": ["乗", "乚"], "UTF-8": ["é", "(:"]}
    codecs = {"GB2312": "gbk"}  # these two characters are only in its extension
    game = "(;PB[{}]PW[{}]{}SZ[3]C[{} :) CA[koi8-r\\] \\\\];B[aa](;W[bb])(;W[cc]))\n"
    data = b"(;SZ[3])" + b"".join(
        game.format(*pair, f"CA[{name}]", "long" * 200).encode(codecs.get(name, name)) for name, pair in names.items()
    )
    assert [record.players for record in read(".sgf", data * 3)] == [["black", "white"], *names.values()] * 3
    assert not read.warnings
    for name, pair in names.items():
        [record] = read(".sgf", game.format(*pair, "", "").encode(codecs.get(name, name)), encoding=name)
        assert (record.players, record.moves, read.warnings) == (pair, ["0,0", "1,1"], [])


def test_an_encoding_is_not_guessed(read):
    data = "(;SZ[3]PB[黑方])".encode("gbk")
    assert [record.players[0] for record in read(".sgf", data * 2)] == ["ºÚ·½"] * 2
    [warning] = read.warnings
    assert "no CA" in warning and "--encoding" in warning
    names = f"{HEADER}黑方\nb".encode("gbk")
    assert read(".psq", names)[0].players[0] == "ºÚ·½" and "--encoding" in read.warnings[0]
    assert (read(".psq", names, encoding="GBK")[0].players[0], read.warnings) == ("黑方", [])
    for suffix in (".sgf", ".psq"):
        for encoding, message in (("utf-8", "is not utf-8 text"), ("klingon", "unknown"), ("hex", "unknown")):
            with pytest.raises(InputError, match=message):
                read(suffix, data, encoding=encoding)


def test_a_collection_takes_the_memory_of_one_game(tmp_path):
    path = tmp_path / "games.sgf"
    path.write_text(f"(;SZ[3]C[{'x' * 50_000}];B[aa])" * 200)
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_games(path)) == 200
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
    finally:
        tracemalloc.stop()


def test_the_search_for_a_games_encoding_ends_with_the_game(read, monkeypatch):
    pattern, searched = sgf_stream.CHARSET_OR_END, []

    def search(data, start, end):
        found = pattern.search(data, start, end)
        searched.append((found.end() if found else min(end, len(data))) - start)
        return found

    monkeypatch.setattr(sgf_stream, "CHARSET_OR_END", SimpleNamespace(search=search))
    text = "(;SZ[3])(;SZ[3]AB[aa](;C[a]))\nno game\n" * 300
    assert len(read(".sgf", text)) == 600 and len(text) / 2 < sum(searched) < 2 * len(text)


def test_a_long_run_of_spaces_is_passed_once(read):
    """A pattern that tried each way to split it would take hours."""
    spaces = " " * 1_000_000
    assert read(".sgf", f"(;SZ[3]C[CA[{spaces}\\]];B[aa])")[0].moves == ["0,0"]
    with pytest.raises(InputError, match="is not a move"):
        read(".psq", f"{HEADER}a\nb\n-1\n1,{spaces}5")


def test_the_games_of_joined_files_are_numbered_on(tmp_path):
    def games(name, *numbers):
        return "".join(GameRecord("S3 N1", [name, str(n)], [], "draw", number=n).to_line() for n in numbers)

    path, header = tmp_path / "joined.jsonl", Header({}).to_line()
    path.write_text(header + games("a", 3, 2) + header + games("b", 1, 2) + games("c", 2, 1) + games("d", None, 1))
    assert [number for number, _ in numbered_games(path)] == [3, 2, 4, 5, 7, 6, 8, 9]
    assert find_game(path, 6)[1].players == ["c", "1"]
    with pytest.raises(InputError, match="no game 1; it holds 8 games, numbered up to 9"):
        find_game(path, 1)


def test_the_sgf_library_prints_no_warning_when_it_is_first_compiled(tmp_path):
    shutil.copytree(Path(sgfmill.__file__).parent, tmp_path / "sgfmill", ignore=shutil.ignore_patterns("__pycache__"))
    program = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import ninefold.records.sgf"
    done = subprocess.run([sys.executable, "-Wdefault", "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
