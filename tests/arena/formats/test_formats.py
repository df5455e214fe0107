import dataclasses
import json
from pathlib import Path
from random import Random

import pytest

from arena.formats import psq, sgf
from arena.formats.games import read_games
from arena.formats.gomoku_openings import reader_for
from arena.report.write import write_report
from engine import VERSION
from engine.errors import InputError
from engine.game import RESULT_WORDS
from engine.record import GameRecord
from engine.registry import new_game

SAMPLES = Path(__file__).with_name("samples")
HEADER = "Piskvorky 15x15, 11:11, 0\n"
OVERLINE = "".join(f"{x},1,0\n{2 * x},9,0\n" for x in (1, 2, 3, 5, 6, 4))


@pytest.fixture
def read(tmp_path):
    def read(suffix, text, spec=None):
        path = tmp_path / f"game{suffix}"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(read_games(path, spec))

    return read


def random_record(spec, seed, from_position=False):
    game, rng = new_game(spec), Random(seed)
    while not game.over:
        game.play(game.random_move(rng))
        if from_position and len(game.history) == 3 and not game.start_fen:
            game = game.restarted(game.fen())
    times = [float(rng.randrange(999)) for _ in game.history]
    words = game.history_words()
    return GameRecord(str(game.spec), ["a", "b"], words, RESULT_WORDS[game.result], fen=game.start_fen, times=times)


@pytest.mark.parametrize("spec", ["classic", "codingame", "gomoku S20", "L5 S25 line=exact", "qubic", "S2 N2 D4"])
def test_sgf_keeps_a_game(read, spec):
    records = [random_record(spec, seed, from_position=seed == 1) for seed in range(3)]
    assert read(".sgf", "".join(map(sgf.write, records))) == records


@pytest.mark.parametrize("spec", ["gomoku", "gomoku S20 line=exact", "gomoku S5"])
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
        (".sgf", "(;GM[4]RU[4])", r"RU\[4\] is neither freestyle"),
        (".sgf", "(;SZ[9:7])", "not the size of a square board"),
        (".sgf", "(;SZ[8]RU[S3 N2])", "the board has size 8, and S3 N2 needs 9"),
        (".sgf", "(;SZ[3])(;SZ[9];B[ee];W[aa])", r"game 2: move 2, \[aa\]: illegal move .* not ultimate, give --game"),
        (".sgf", "(;SZ[3];B[aa];B[bb])", "move 2 is B's, and it is W's turn"),
        (".sgf", "(;SZ[3];B[aa];W[tt])", "move 2 is a pass"),
        (".sgf", "(;SZ[3];B[ad])", r"\[ad\] is no cell"),
        (".sgf", "(;SZ[3];B[aa];AW[bb])", "stones are added or removed after move 1"),
        (".sgf", "(;SZ[3]AB" + "[aa:cc]" * 3000 + ")", "more than 2000 stones"),
        (".psq", "8,8,0", "begins with a line such as"),
        (".psq", "Piskvorky 20x15, 0:0, 0", "the board is 20x15"),
        (".psq", HEADER + "0,8,0", "line 2: 0,8 is off the board"),
        (".psq", HEADER + "8,8,0\n\n8,8,0", "line 4: 8,8 is taken"),
        (".psq", HEADER + "8,8,0\n9;9;0\n7,7,0\n-1", "line 3: 9;9;0 is not a move"),
        (".psq", HEADER + "8,8,0\na\nb\n-1\n1,Renju", "Renju, whose rules"),
        (".psq", HEADER + OVERLINE, "line 13: the game is over; .* line=exact"),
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


@pytest.mark.parametrize(
    ("spec", "lines", "openings"),
    [
        ("gomoku S20", ["0,0", "8,-3, 6,-4"], ["10,10", "18,7 16,6"]),
        ("gomoku", ["0,0,1,1", "2,2 , 3,3,"], ["7,7 8,8", "9,9 10,10"]),
        ("gomoku", ["h8i9a15", "O1 j10"], ["7,7 8,8 0,14", "14,0 9,9"]),
    ],
)
def test_c_gomoku_cli_openings(spec, lines, openings):
    start = new_game(spec)
    read_line = reader_for(start, lines)
    assert [" ".join(read_line(start, line).history_words()) for line in lines] == openings


def test_our_own_openings_are_not_taken_for_offsets():
    assert reader_for(new_game("gomoku"), ["7,7", "7,7 8,8", "x14/15 o -", "startpos moves 1,1"]) is None
    assert reader_for(new_game("qubic"), ["1,1,1 2,2,2"]) is None
    assert reader_for(new_game("ultimate"), ["4,4, 3,3"]) is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("8,-3", "8,-3 from the centre is off the board of 15x15"),
        ("0,0, 1", "not such pairs"),
        ("h8h8", "h8: illegal move 7,7"),
    ],
)
def test_a_bad_opening_is_quoted_as_the_file_spells_it(line, message):
    start = new_game("gomoku")
    with pytest.raises(InputError, match=message):
        reader_for(start, [line])(start, line)


def test_a_match_from_offsets_is_written_and_analysed_in_each_format(arena):
    (arena.folder / "book.txt").write_text("0,0, 1,-1\n")
    games = arena.play(
        "match --game 'gomoku S7' --games 2 --openings book.txt --max-moves 6", arena.mock("a"), arena.mock("b")
    )
    assert [game["moves"][:2] for game in games] == [["3,3", "4,2"]] * 2
    write_report(arena.out, None, arena.folder / "games.sgf", overwrite=False)
    write_report(arena.out, None, arena.folder / "first.psq", overwrite=False, number=1)
    assert [record.moves for record in read_games(arena.folder / "games.sgf")] == [game["moves"] for game in games]
    for file in ("games.sgf --number 1", "first.psq"):
        analysis = json.loads(arena.run(f"analyse {file} --nodes 10 --format json").stdout)
        assert (analysis["game"], [move["move"] for move in analysis["moves"]]) == ("L5 S7 N1", games[0]["moves"])


def test_another_referees_games_have_standings(tmp_path):
    write_report(SAMPLES / "c-gomoku-cli.sgf", None, tmp_path / "standings.json", overwrite=False)
    assert json.loads((tmp_path / "standings.json").read_text())["reasons"] == {"rules": 1, "time": 1}


def test_analyse_is_told_the_game_that_a_file_does_not_name(arena):
    arguments = ["analyse", SAMPLES / "twogtp-qubic.sgf", "--nodes", "10"]
    assert "give --game" in arena.error(arguments)
    assert arena.run(arguments, "--game qubic").stdout.startswith("Game 1, S4 N1 D3, ")


@pytest.mark.parametrize(
    ("record", "form", "number", "message"),
    [
        (random_record("classic", 1), "psq", None, "game 2 cannot be written as psq: .* only five in a row"),
        (random_record("gomoku", 1, from_position=True), "psq", 2, "began from a position"),
        (random_record("tachon", 1), "sgf", None, "game 2 cannot be written as sgf: .* not a grid"),
        (random_record("classic", 1), "sgf", 3, "no game 3; it holds 2 games"),
        (random_record("classic", 1), "csv", 1, "--number picks a game to write as sgf or psq"),
    ],
)
def test_a_game_that_a_format_cannot_hold_leaves_no_file(tmp_path, record, form, number, message):
    results = tmp_path / "games.jsonl"
    results.write_text(random_record("gomoku", 1).to_line() + record.to_line())
    with pytest.raises(InputError, match=message):
        write_report(results, form, tmp_path / "copy", overwrite=False, number=number)
    assert list(tmp_path.iterdir()) == [results]
