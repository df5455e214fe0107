"""`EvalFile`, and the files that it loads."""

import json
import subprocess
from pathlib import Path
from random import Random

import pytest

from cython_core import load
from cython_core.grid_networks import SPECIALISTS, shipped_for
from cython_core.weights import SHIPPED, Array, Weights, shipped
from engine.errors import OptionError
from engine.grid import flat, spec, ultimate
from engine.networks import read_network, suits
from engine.registry import new_game
from tests.driver import NINEFOLD, field, replies, talk
from tests.engine.stored import gomoku_of_release_2

FOLDER = Path(SHIPPED)
DEFAULT = (FOLDER / "default.nnue").read_bytes()


def blank(games=("L3 S4 N2",)):
    """It finds every position even."""
    arrays = {name: array._replace(data=bytes(len(array.data))) for name, array in shipped("default").arrays.items()}
    return Weights("grid", games, arrays)


@pytest.fixture
def even(tmp_path):
    (path := tmp_path / "An even.nnue").write_bytes(blank().to_bytes())
    return path


def values(script, *flags):
    """The value of each search, and the errors."""
    lines = talk(script, "--option", "Seed=1", *flags)
    return [line if line.startswith("error") else field(line, "value") for line in lines if "bestmove" not in line]


GO = "position startpos moves 5,5 5,6 5,9 5,4\ngo nodes 20\n"


def test_the_file_is_used_until_the_option_is_emptied(even):
    load, unload = f"setoption name EvalFile value {even}\n", "setoption name evalfile value <empty>\n"
    own, loaded, again = values(f"game L3 S4 N2\n{GO}{load}{GO}{unload}{GO}")
    assert loaded == "0.500000" != own == again


def test_the_file_may_come_before_its_game(even):
    assert values(f"game L3 S4 N2\n{GO}", "--option", f"EvalFile={even}") == ["0.500000"]
    answers = replies("ugi\nisready\ngo nodes 1\n", "--option", f"EvalFile={even}")[-3:]
    assert answers[0::2] == ["readyok", "bestmove none"]
    assert answers[1].startswith("error the network suits L3 S4 N2, and not S3 N2")


def test_a_game_and_a_file_that_do_not_suit_each_other_are_refused(even):
    refusal, value = values(f"game L3 S4 N2\nsetoption name EvalFile value {even}\ngame meta\n{GO}")
    assert (refusal[:48], value) == ("error the network suits L3 S4 N2, and not S3 N3:", "0.500000")
    assert "and not S3 N3" in replies(f"game meta\nsetoption name EvalFile value {even}\n")[0]
    assert "and not triumph" in replies(f"game triumph\nsetoption name EvalFile value {FOLDER}/default.nnue\n")[0]


def with_header(change):
    end = 8 + int.from_bytes(DEFAULT[:8], "little")
    header = json.loads(DEFAULT[8:end])
    change(header)
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + DEFAULT[end:]


BAD_FILES = {
    "empty": (b"", "not a Ninefold network"),
    "text": (b"game ultimate\n" * 9, "not a Ninefold network"),
    "other model": (with_header(lambda header: header.pop("__metadata__")), "not a Ninefold network"),
    "cut in the header": (DEFAULT[:100], "cut short or damaged"),
    "cut": (DEFAULT[:-1], "cut short or damaged"),
    "lengthened": (DEFAULT + b"\n", "cut short or damaged"),
    "one bit": (DEFAULT[:-9] + bytes([DEFAULT[-9] ^ 1]) + DEFAULT[-8:], "cut short or damaged"),
    "renamed": (with_header(lambda header: header["__metadata__"].update(games="S3 N3")), "cut short or damaged"),
    "newer": (with_header(lambda header: header["__metadata__"].update(version="3")), "format version 3"),
    "other kind": (Weights("chess", (), {}).to_bytes(), "of the kind chess"),
    "other shapes": (Weights("grid", (), {"policy": Array("F32", (1,), bytes(4))}).to_bytes(), "the shapes"),
    "other kernel's": (Weights("ultimate", (), shipped("gomoku").arrays).to_bytes(), "the shapes"),
    "huge": (DEFAULT + bytes(32 << 20), "larger than 32 MiB"),
}


@pytest.mark.parametrize("name", [*BAD_FILES, "missing", "folder"])
def test_a_bad_file_gets_one_error_and_the_last_one_stays(even, name):
    data, cause = BAD_FILES.get(name, (None, "there is no network file"))
    path = even.with_name(name)
    if name == "folder":
        path.mkdir()
    elif data is not None:
        path.write_bytes(data)
    loads = "".join(f"setoption name EvalFile value {each}\n" for each in (even, path))
    error, value = values(f"game L3 S4 N2\n{loads}{GO}")
    assert cause in error
    assert value == "0.500000"


def test_no_change_to_the_header_goes_unnoticed(tmp_path):
    """Its notes on training are left out: the engine does not read them."""
    rng, path, whole = Random(1), tmp_path / "net", Weights("grid", (), shipped("default").arrays).to_bytes()
    for _ in range(500):
        data = bytearray(whole)
        at = rng.randrange(whole.index(b"]}}") + 3)
        data[at] = rng.choice([byte for byte in b'019-[]{}",:.e\xff' if byte != data[at]])
        path.write_bytes(data)
        with pytest.raises(OptionError):
            read_network(str(path))
        path.unlink()  # ext4 waits for the disk when a file is written over


@pytest.mark.parametrize("game", ["L3 S4 N3 T3", "L4 S9 T4", "ultimate", "gomoku"])
def test_wild_weights_still_give_legal_moves(tmp_path, game):
    rng = Random(1)
    wild = {name: array._replace(data=rng.randbytes(len(array.data))) for name, array in blank().arrays.items()}
    (tmp_path / "net").write_bytes(Weights("grid", (), wild).to_bytes())
    answers = replies(
        "genmove nodes 300\n" * 12 + "query history", "--game", game, "--option", f"EvalFile={tmp_path}/net"
    )
    assert answers[-1].split()[1:] == [line.removeprefix("bestmove ") for line in answers[:-1] if "none" not in line]


@pytest.mark.parametrize(
    ("name", "games"),
    [
        ("default", ["L4 S8 N2", "S4 N2 D3", "L3 S5 N3", "S3 N4", "L5 S19 T3"]),
        ("large", ["L3 S9 N2", "S3 N2 D4", "L3 S5 N2 D3", "S4 N3 tiebreak=count", "S16 N4 D4"]),
        ("l2", ["S2 N4", "L2 S9 N2"]),
    ],
)
def test_each_sort_of_grid_has_the_network_that_learnt_from_its_likes(name, games):
    assert {shipped_for(new_game(game).spec).checksum() for game in games} == {shipped(name).checksum()}


@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.stem)
def test_a_shipped_network_loads_as_any_other_file_and_plays_as_the_default_does(path):
    examples = {"flat": "L6 S9", "l2": "S2 N3", "large": "L3 S9 N2"}
    game = (read_network(str(path)).games or [examples.get(path.stem, "S4 N2")])[0]
    script = f"game {game}\n" + "genmove nodes 200\n" * 4
    own, loaded = (replies(script, "--option", "Seed=1", *flags) for flags in ([], ["--option", f"EvalFile={path}"]))
    assert (own == loaded) != (path.stem == "ultimate-general")  # the one that the engine does not use by itself
    assert all(line.startswith("bestmove") for line in loaded)


@pytest.mark.parametrize(
    ("text", "moves", "score", "likeliest"),
    [
        ("gomoku", [112, 113, 97, 127, 98, 82], 390, 99),
        ("renju S19", [180, 181, 161, 200, 162], -368, 142),
        ("L6 S12 line=exact", [65, 66, 77, 54, 78, 41], 1223, 89),
        ("qubic", [0, 21, 3, 22, 42], -211, 12),
    ],
)
def test_a_flat_network_of_release_2_judges_as_it_did_there(text, moves, score, likeliest):
    position = load("flat").Position(spec.parse_spec(text), weights=gomoku_of_release_2().packed)
    position.play_all(moves)
    odds = position.policy()
    assert (position.evaluate(), max(odds, key=odds.get), position.draw_share()) == (score, likeliest, 0.5)


def test_the_shipped_networks_are_small_and_each_suits_its_game():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 20_000_000
    assert all(
        shipped(name).games == (text,) and suits(shipped(name), new_game(text)) for text, name in SPECIALISTS.items()
    )


def test_the_arena_and_the_terminal_game_take_a_file(even):
    def ninefold(*flags):
        return subprocess.run([NINEFOLD, *flags], input="quit\n", capture_output=True, text=True)

    match = ["match", "--games", "2", "--each", "nodes=5", "--engine", f"option.EvalFile={even}", "--engine", "--game"]
    for command in (match, ["play", "--seat", "max", "--seat", "person", "--movetime", "5", "--eval-file", even]):
        assert ninefold(*command, "L3 S4 N2").returncode == 0
        refused = ninefold(*command, "meta")
        assert refused.returncode == 2
        assert "the network suits L3 S4 N2, and not S3 N3" in refused.stderr


@pytest.mark.parametrize(("kernel", "text"), [(ultimate, "ultimate"), (flat, "gomoku")])
def test_a_kernel_gives_way_for_an_option_that_it_does_not_list(monkeypatch, kernel, text):
    monkeypatch.delitem(kernel.OPTIONS, "line")
    assert kernel.plays(spec.parse_spec(text))
    assert new_game(f"{text} line=exact").network_kinds() == ["grid"]
