import doctest
import os
import pickle
import re
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

import ninefold
from engine.identity import VERSION
from tests.driver import NINEFOLD, PATIENCE
from tests.records import SAMPLES

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs/library.md").read_text(encoding="utf-8")
SPECS = ["ultimate", "renju", "qubic", "tesseract", "L3 S4 N2 T3", "S16 N4 D4", "triumph six=on", "tachon"]


def python(folder, *words, script=b"", **environment):
    env = os.environ | environment
    return subprocess.run(words, input=script, cwd=folder, env=env, capture_output=True, timeout=PATIENCE)


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in re.findall(r"^```python (\S+)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE):
        (tmp_path / name).write_text(text)
    failed, tried = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(PAGE, {}, "library.md", None, 0))
    assert (failed, tried) == (0, PAGE.count(">>> "))


def test_the_surface_is_whole_and_documented():
    assert ninefold.__version__ == VERSION
    members = [name for name in vars(ninefold.Game) if not name.startswith("_") and name != "around"]
    assert {*ninefold.__all__, *members} <= set(re.findall(r"\w+", PAGE))
    assert all(callable(getattr(ninefold, name)) for name in ninefold.__all__)


@pytest.mark.parametrize("spec", SPECS)
def test_a_game_is_copied_pickled_and_drawn(spec):
    game = ninefold.Game(spec, seed=1)
    for _ in range(5):
        game.play(game.random_move())
    for twin in game.copy(), pickle.loads(pickle.dumps(game)), eval(repr(game), {"Game": ninefold.Game}):
        assert (twin.spec, twin.fen()) == (game.spec, game.fen())
        twin.play(twin.random_move())
        assert len(game.history) == 5
    texts = [element.text for element in ET.fromstring(game._repr_svg_()).iter()]
    assert game.inner.status() in texts
    assert sum(text in ("X", "O", "T") for text in texts) == len(game.view().get("marks", ()))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda game: game.play("4,4", "4,4"), "illegal move 4,4"),
        (lambda game: game.play(40), "a move is text"),
        (lambda game: game.undo(-1), "cannot undo"),
        (lambda game: game.roll(), "no die"),
        (lambda game: game.move_of(81), "from 0 to 80"),
        (lambda game: ninefold.Game(notation="h8"), "xy or a1"),
        (lambda game: ninefold.search(game, nodes=0), "nodes must be"),
        (lambda game: ninefold.search(game, seconds=float("nan")), "seconds must be"),
        (lambda game: ninefold.search(game, options={"Hsah": 1}), "did you mean Hash"),
        (lambda game: ninefold.solve(ninefold.Game("T3")), "two teams"),
        (lambda game: ninefold.Engine("./nowhere").search(game), "cannot start"),
        (lambda game: ninefold.match(gaems=2), "gaems"),
        (lambda game: list(ninefold.read_games("nowhere.sgf")), "cannot read"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    game = ninefold.Game()
    with pytest.raises(ninefold.InputError, match=cause):
        call(game)
    assert game.history == []


def test_a_file_that_names_no_rule_is_cured_by_a_keyword():
    with pytest.warns(UserWarning, match="as renju white has won.* with game=$"):
        assert [record.result for record in ninefold.read_games(SAMPLES / "renlib-export.sgf")] == ["none"]
    assert [record.result for record in ninefold.read_games(SAMPLES / "renlib-export.sgf", game="renju")] == ["p2win"]
    with pytest.raises(ninefold.InputError, match=r"give game=$"):
        list(ninefold.read_games(SAMPLES / "twogtp-qubic.sgf"))


def test_a_match_leaves_another_file_as_it_is(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine\n")
    for flags in {}, {"resume": True}:
        with pytest.raises(ninefold.InputError, match=r"notes\.txt"):
            ninefold.match(game="classic", games=2, each="nodes=10", out=notes, **flags)
    assert notes.read_text() == "mine\n"


def test_a_function_that_fails_is_a_fault_and_is_started_again(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import ninefold\nninefold.serve(lambda game: print('bestmove 0,0') or ['1,1', 'e9'][len(game.history)])"
    )
    game = ninefold.Game("classic")
    with ninefold.Engine([sys.executable, tmp_path / "bot.py"], timeout=PATIENCE) as engine:
        game.play(engine.search(game, nodes=1).move)
        with pytest.raises(ninefold.EngineFault, match="status 1"):
            engine.search(game, nodes=1)
        game.undo()
        assert engine.search(game, nodes=1).move == "1,1"


def test_the_commands_work_beside_a_bots_files(tmp_path):
    for name in ("engine", "protocol", "arena", "cli"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    for command in [NINEFOLD], [sys.executable, "-m", "ninefold"]:
        assert python(tmp_path, *command, script=b"query count", PYTHONPATH=".").stdout == b"response 81\n"
    match = ["match", "--game", "classic", "--games", "2", "--each", "nodes=10"]
    done = python(tmp_path, sys.executable, "-m", "ninefold", *match, PYTHONPATH=".")
    assert done.returncode == 0, done.stderr


BOT = """
import ninefold

def choose(game):
    return ninefold.search(game, nodes=10).move

if __name__ == "__main__":
    ninefold.serve(choose)
"""
BESIDE = """
import engine, ninefold, protocol
from engine import choose

game = ninefold.Game("gomoku")
game.play(choose(game))
assert all(getattr(ninefold, name) for name in (*ninefold.__all__, "__version__"))
assert game.view() and game.svg() and str(game) and ninefold.solve(ninefold.Game("classic")).value == 0.5
assert len(ninefold.match("cmd=ninefold", {"cmd": [sys.executable, "engine.py"]}, each="nodes=9", games=2).games) == 2
assert ninefold.env("triumph") and ninefold.Batch("tachon", 2)
import engine as again
assert again is engine and protocol.MINE
"""


def test_a_bot_that_is_saved_as_engine_py_can_use_the_library(tmp_path):
    (tmp_path / "engine.py").write_text(BOT)
    (tmp_path / "protocol.py").write_text("MINE = True")
    assert python(tmp_path, sys.executable, "engine.py", script=b"go").stdout.splitlines()[-1].startswith(b"bestmove")
    done = python(tmp_path, sys.executable, "-c", f"import sys{BESIDE}")
    assert done.returncode == 0, done.stderr


def test_a_package_that_hides_ours_is_named(tmp_path):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "__init__.py").touch()
    error = python(tmp_path, sys.executable, "-c", "from ninefold import Game").stderr.decode().splitlines()[-1]
    assert error.startswith("ImportError: ") and "hides" in error and "rename it" in error


def test_the_learner_trains_and_enters_the_arena(tmp_path):
    learner = ROOT / "examples/learner.py"
    assert python(tmp_path, sys.executable, learner, "train", "1").stdout.startswith(b"update 1: ")
    result = ninefold.match({"cmd": [sys.executable, learner], "dir": tmp_path}, "", each="nodes=10", games=2)
    assert [record.reason for record in result.games] == ["rules"] * 2
