"""`ninefold book`, and the engine, the openings and the study that read what it makes."""

import json
import shlex
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from sgfmill import sgf_grammar

from engine.book import writing
from engine.book.keys import Folded
from engine.book.reading import look_up
from engine.book.store import Store
from engine.record import GameRecord
from engine.registry import new_game
from ninefold.analysis.growing import grow
from ninefold.records import book_export, book_import
from ninefold.workers.pool import Pool
from tests.driver import NINEFOLD, field, replies, run, talk
from tests.specs import quiet_ending
from tests.tasks import brute_force

SAMPLES = Path(__file__).with_name("samples")


pytestmark = pytest.mark.usefixtures("in_a_folder")


def ninefold(line, status=0, script=""):
    done = run(script, *shlex.split(line))
    assert done.returncode == status, done.stderr
    return (done.stderr if status else done.stdout).decode()


def page(spec, moves="", book="b"):
    script = f"game {spec}\nposition startpos moves {moves}\nquery book"
    [line] = replies(script, "--option", f"Book={book}", "--option", "Notation=a1")
    return json.loads(line.removeprefix("response "))


def tree(store, spec="gomoku"):
    return [branch[:4] for branch in book_export.branches(store, new_game(spec))]


@pytest.fixture
def games(in_a_folder):
    results = [("h8 i9 j10", "p1win"), ("h8 g7 j10", "p2win"), ("h8 i9", "none"), ("h8 h9", "draw")]
    records = [GameRecord("L5 S15 N1", ["a", "b"], moves.split(), result, "length") for moves, result in results]
    Path("games.jsonl").write_text("".join(record.to_line() for record in records))


def test_what_growing_proves_is_so():
    """The searches are too small to prove much, so the book must."""
    rng, proofs = Random(1), 0
    with closing(Pool(1)) as pool, closing(Store(Path("b"), create=True)) as store:
        for spec in ("classic", "L3 S4", "L4 S5 line=caro", "codingame") * 2:
            top, known = quiet_ending(spec, 6, rng), {}
            list(grow(store, top, pool, 100, 3, (("Hash", "1"),)))
            assert look_up(store, top).node.score.is_proven
            for _ in range(20):
                game = top.copy()
                while entries := (found := look_up(store, game)).entries:
                    if found.node.score.is_proven:
                        assert found.node.score.value == brute_force(game.core, known), game.fen()
                        proofs += 1
                    game.play(rng.choice(rng.choice(entries).moves))
    assert proofs > 100


def test_a_killed_run_keeps_what_it_showed_and_the_engine_plays_from_it():
    command = [NINEFOLD, *shlex.split("book ultimate --out b --minutes 5 --nodes 300 --concurrency 2 --moves 4,4")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        _heading, row = process.stderr.readline(), process.stderr.readline()
        process.kill()
    with closing(Store(Path("b"))) as store:
        assert store.check() == "ok"
    size = store_size()
    assert size >= int(row.split()[2].replace(",", ""))
    while not (found := page("ultimate", "4,4"))["moves"] or store_size() == size:
        ninefold("book ultimate --out b --minutes 0.02 --nodes 300 --concurrency 1 --moves 4,4")
    best = found["moves"][0]
    assert len(best["same"]) == 3 and best["value"] == found["value"]
    script = "play 4,4\ngo movetime 100000\nsetoption name MultiPV value 2\ngo nodes 50"
    info, move, *analysis = talk(script, "--option", "Book=b", "--option", "Notation=a1")
    assert (field(info, "nodes"), move) == ("0", f"bestmove {best['move']}") and field(analysis[-2], "nodes") != "0"
    opening, *_ = ninefold("openings ultimate --book b --position 4,4 --moves 1 --lead 0.4 --count 2").splitlines()
    assert opening.startswith("4,4 ") and len(opening.split()) == 2


def store_size():
    with closing(Store(Path("b"))) as store:
        return store.size()


@pytest.mark.usefixtures("games")
def test_games_count_once_and_mirror_images_together():
    for _ in range(2):
        table = ninefold("book gomoku --out b --from games.jsonl --moves h8 --notation a1")
    counts = [[move[key] for key in ("games", "wins", "draws", "losses")] for move in page("gomoku", "h8")["moves"]]
    assert counts == [[3, 1, 0, 1], [1, 0, 1, 0]]
    assert [line.split() for line in table.splitlines()[2:]] == [["g9", "3", "50%"], ["h9", "1", "50%"]]
    study = ninefold("play gomoku --moves h8 --book b --notation a1", script="book\n")
    assert "g9 games 3: won 1, drawn 0, lost 1" in study


def test_a_tree_comes_back_whole_from_a_library_and_has_its_shape_in_sgf():
    rng, game = Random(2), new_game("gomoku")
    with closing(Store(Path("b"), create=True)) as store, closing(Store(Path("c"), create=True)) as other:
        with store.changing():
            for _ in range(60):
                game.undo(rng.randint(0, len(game.history)) * (rng.random() < 0.4))
                game.play(game.random_move(rng))
                here = writing.reach(store, game)
                writing.edit(store, here.key, comment=rng.choice(["", "", "a]\\", "dos\nlíneas", "五"]))
                store.put_label(here.key, str(here.fold(game.random_move(rng))), rng.choice(["", "", "A", "ab"]))
        ninefold("book gomoku --out b --export tree.lib")
        ninefold("book gomoku --out b --export tree.sgf")
        for _ in range(2):
            book_import.add_library(other, new_game("gomoku"), Path("tree.lib"), None, pytest.fail)
        assert tree(other) == (expected := tree(store))

    def nodes(tree, ply):
        yield from ((ply + at, node.get("C", [b""])[0]) for at, node in enumerate(tree.sequence))
        for child in tree.children:
            yield from nodes(child, ply + len(tree.sequence))

    written = nodes(sgf_grammar.parse_sgf_game(Path("tree.sgf").read_bytes()), 0)
    assert [(ply, sgf_grammar.text_value(text).decode()) for ply, text in written] == [each[::2] for each in expected]


def test_a_book_of_version_1_opens_whole():
    with closing(sqlite3.connect("b")) as db:
        db.executescript((SAMPLES / "book-v1.sql").read_text(encoding="utf-8"))
    assert page("gomoku", "h8") == json.loads((SAMPLES / "book-v1.json").read_text(encoding="utf-8"))
    with closing(Store(Path("b"))) as store:
        assert store.node(Folded(new_game("gomoku")).key)


@pytest.mark.usefixtures("games")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("book gomoku --out b", "there is no book b"),
        ("book triumph --out b --minutes 1", "grids of two teams"),
        ("book gomoku --out games.jsonl --minutes 1", "not a book"),
        ("book gomoku --out b --from none.sgf", "there is no file none.sgf"),
        ("book gomoku --out b --minutes 1 --export b.txt", "an .sgf or a .lib"),
        ("book gomoku --out b --minutes 1 --option Hash=0", "Hash must be"),
        ("book gomoku --out b --minutes nan", "--minutes"),
        ("openings gomoku --book b", "there is no book b"),
        ("web --book games.jsonl", "not a book"),
        ("--option Book=b", "there is no book b"),
    ],
)
def test_a_mistake_gets_its_cause_and_writes_nothing(line, cause):
    assert cause in ninefold(line, 2)
    assert [path.name for path in Path().iterdir()] == ["games.jsonl"]


def test_openings_go_on_from_a_position():
    lines = ninefold("openings gomoku --position 'a1 h8' --moves 2 --count 3 --nodes 20 --lead 1").splitlines()
    assert [(line.split()[:2], len(line.split())) for line in lines] == [(["0,14", "7,7"], 4)] * 3
