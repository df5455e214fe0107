"""Certificates: that they are written, that the checker takes them and no others, and that they can be played by."""

import os
import re
from contextlib import suppress
from itertools import permutations
from math import inf
from pathlib import Path
from random import Random

import pytest

from engine.game import scores_of
from engine.registry import new_game
from engine.solving.budget import Budget
from engine.solving.grids import GridSolver
from engine.solving.strategy import Proof
from ninefold.proofs.writer import Unfinished, Writer
from tests.specs import quiet_ending
from tests.tasks import brute_force
from verifier import Hole, rules
from verifier.certificate import read
from verifier.check import Checker, check

ROUNDS = 10 * int(os.environ.get("NINEFOLD_FUZZ_ROUNDS", "1"))


def certify(game, nodes=inf):
    solver, budget = GridSolver(game.spec, bytearray(1 << 20)), Budget(nodes=nodes)
    if not (answer := solver.value(game, budget)):
        raise Unfinished
    writer = Writer(game, solver, budget)
    writer.prove(answer[0])
    return answer[0], list(writer.lines())


def scattered(spec, empty_shares, rng):
    """Marks thrown on the board, which makes lopsided positions that careful games do not."""
    start = new_game(spec)
    own = rules.Rules(str(start.spec))
    while True:
        empty, cells = rng.uniform(*empty_shares), ["."] * own.cells
        position = own.set_up([0, 0], 0, None)
        marks = [(cell, rng.randrange(2)) for cell in rng.sample(range(own.cells), round(own.cells * (1 - empty)))]
        line, flanks = rng.choice(own.lines[own.board])
        if flanks and own.flat and rng.random() < 0.7:  # and an overline that lacks one mark
            gap, owner = rng.choice([*rules.members(line)]), rng.randrange(2)
            marks = [(cell, owner) for cell in rules.members(line | flanks)] + marks
            marks = [mark for mark in marks if mark[0] != gap]
        for cell, team in marks:
            free = position._replace(turn=team, allowed=own.all_cells & ~position.closed)
            if free.allowed >> cell & 1 and (after := own.play(free, cell)).result == rules.PLAYING:
                position, cells[cell] = after, "xo"[team]
        last = rng.choice(["-", *(name for name, mark in zip(own.names, cells, strict=True) if mark != ".")])
        game = start.restarted(f"{''.join(cells[cell] for cell in own.reading_order)} {rng.choice('xo')} {last}")
        if not game.over and game.core.winning_move() is None:
            return game


@pytest.fixture
def verdict(tmp_path):
    def of(lines):
        path = tmp_path / "proof"
        path.unlink(missing_ok=True)
        path.write_text("\n".join(lines))
        try:
            return check(read(path)).rpartition(", ")[2]
        except Hole as hole:
            return f"hole: {hole}"

    return of


def in_words(game, value):
    return "it is a draw" if value == 0.5 else f"{'xo'[game.turn if value else 1 - game.turn]} wins"


ENDINGS = ["L3 S4", "L3 S5 line=exact", "S4", "L4 S5", "L4 S6", "L5 S6 rule=renju", "ultimate", "codingame"]


@pytest.mark.parametrize("spec", ENDINGS)
def test_endings_are_certified_at_their_true_value_and_no_changed_proof_at_another(spec, verdict):
    """The same steps may prove something of another position, but nothing that is false."""
    rng, known = Random(spec), {}
    for _ in range(3):
        game = quiet_ending(spec, 8, rng)
        value, lines = certify(game)
        assert value == brute_force(game.core, known)
        assert verdict(lines) == in_words(game, value), game.fen()
        for _ in range(4):  # the same steps, with one mark handed to the other team
            cells = [".xo"[1 + game.marks().get(cell, -1)] for cell in rules.Rules(str(game.spec)).reading_order]
            at = rng.choice([at for at, mark in enumerate(cells) if mark != "."])
            cells[at] = "xo"[cells[at] == "x"]
            fen = " ".join(["".join(cells), *game.fen().split()[1:]])
            said = verdict([f"position {fen}" if line.startswith("moves") else line for line in lines])
            if not said.startswith("hole"):
                other = game.restarted(fen)
                assert said == in_words(other, brute_force(other.core, known)), fen


EVERY_RULE = {  # and the share of the cells that are empty
    **dict.fromkeys(["L3 S5 line=exact", "L4 S6", "L4 S6 line=exact", "L3 S4 D3 line=exact", "S3 D4"], (0.5, 0.9)),
    **dict.fromkeys(["L5 S8", "L5 S8 line=exact", "L5 S7 rule=renju", "qubic", "L8 S9 line=exact"], (0.2, 0.6)),
    **dict.fromkeys(["ultimate", "codingame", "S3 N2 send=mirror", "L2 S3 N2 line=exact"], (0, 0.2)),
    **dict.fromkeys(["S2 N3 free=nearest", "S2 N3 send=mirror tiebreak=count", "S2 N2 D3"], (0.5, 0.9)),
}


@pytest.mark.parametrize("spec", EVERY_RULE)
def test_random_positions_are_certified_under_every_rule(spec, verdict):
    rng, certified = Random(spec), 0
    for _ in range(ROUNDS):
        game = scattered(spec, EVERY_RULE[spec], rng)
        with suppress(Unfinished):
            value, lines = certify(game, 5000)
            assert verdict(lines) == in_words(game, value), game.fen()
            certified += 1
    assert certified >= ROUNDS // 3


def test_the_gap_in_an_overline_is_no_threat(verdict):
    value, lines = certify(new_game("L5 S9 line=exact").restarted("xxx1xx3/9/9/2ooo4/9/9/2ooo4/9/9 x -"))
    assert (value, verdict(lines)) == (0, "o wins")


@pytest.mark.parametrize("spec", ["L4 S5", "L4 S5 line=exact"])
def test_a_win_survives_extra_marks_outside_its_zones(spec, tmp_path):
    rng, known, tried = Random(spec), {}, [0, 0]
    for _ in range(15 * ROUNDS):
        game = scattered(spec, [9 / new_game(spec).spec.cells] * 2, rng)
        value, lines = certify(game)
        if value != 1:
            continue
        (tmp_path / "proof").write_text("\n".join(lines))
        own, start, fen, _, steps, [(team, _, step)] = read(tmp_path / "proof")
        zones = Checker(own, steps, team, True).follow(start, step, 2)
        for extra in [*permutations(game.moves(), 1), *permutations(game.moves(), 2)]:
            if not any(zone >> cell & 1 for cell, zone in zip(extra, zones, strict=False)):
                owners = game.marks() | dict.fromkeys(extra, 1 - team)
                cells = "".join("xo."[owners.get(cell, 2)] for cell in own.reading_order)
                assert brute_force(game.restarted(f"{cells} {'xo'[team]} -").core, known) == 1, (fen, extra)
                tried[len(extra) - 1] += 1
    assert min(tried) > 0


@pytest.mark.parametrize(("spec", "moves"), [("L3 S4", ""), ("L4 S6", "2,2 2,3 3,3 1,1"), ("S4", ""), ("S2 N2", "")])
def test_a_move_dropped_changed_or_mislabelled_is_refused(spec, moves, verdict):
    game, rng = new_game(spec), Random(spec)
    game.play_words(moves.split())
    value, lines = certify(game)
    assert verdict(lines) == in_words(game, value)

    def changed(at, text):
        return verdict([*lines[:at], text, *lines[at + 1 :]])

    for at, line in enumerate(lines):
        if line.startswith("claim"):
            assert (
                changed(at, line.replace(" x ", " o ") if " x " in line else line.replace(" o ", " x "))[:4] == "hole"
            )
            assert "holds" not in line or changed(at, line.replace("holds", "wins")).startswith("hole")
    choices = [
        (at, line.split()) for at, line in enumerate(lines) if re.match(r"\d+ (answer|block|pairs) .* .* ", line)
    ]
    for at, words in rng.sample(choices, min(len(choices), 20)):
        dropped = words[:2] + words[4:] if words[1] == "pairs" else words[:-2]
        if value != 0.5 and any(re.fullmatch(rf"{words[-1]} play \S+ 0", line) for line in lines):
            continue  # a move that loses at once need not be listed
        assert changed(at, " ".join(dropped)).startswith("hole"), words
        assert changed(at, " ".join(words[:2] + words[-1:] * (words[1] == "pairs"))).startswith("hole"), words
    wins = [at for at, line in enumerate(lines) if re.fullmatch(r"\d+ play \S+ 0", line) and value != 0.5]
    for at in rng.sample(wins, min(len(wins), 6)):
        number, _, cell, _ = lines[at].split()
        assert changed(at, f"{number} play {'0,0' if cell != '0,0' else '1,0'} 0").startswith("hole")
    assert choices and verdict(lines[: len(lines) // 2]).startswith("hole")


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("1 play 0,0 0|claim x wins 1", "after 0,0: the game goes on"),
        ("1 play 0,0 1|claim x wins 1", "line 3: '1' is not the number of anything above"),
        ("1 potential|claim o holds 1", "too much potential"),
        ("1 dead|claim o holds 1", "not dead"),
        ("1 pairs 0,0 1,0 0,0 0,1 0|claim o holds 1", "paired twice"),
        ("1 pairs 0,0 1,0 0|claim o holds 1", "a line is left open"),
        ("1 block|claim o holds 1", "x's move 0,0 has no answer"),
        ("symmetry 1,0 0,0 2,0 0,1 1,1 2,1 0,2 1,2 2,2", "does not keep the lines"),
        ("moves 0,0 0,0", "illegal"),
        ("position xx1/oo1/3 o -|1 play 2,0 0|2 answer pass 1|claim x wins 2", "o's move 2,0 has no answer"),
        ("position xx1/x2/1oo o -|1 play 2,0 0|2 play 0,2 0|3 answer pass 1 2,0 2|claim x wins 3", "move 0,2 has no"),
        ("position xx1/x2/1oo o -|1 play 2,0 0|2 play 0,2 0|3 answer pass 1 2,0 2 0,2 1|claim x wins 3", "otherwise"),
        ("position xx1/x2/3 o -|1 play 2,0 0|2 answer pass 1|claim x holds 2", "a pass proves only wins"),
    ],
)
def test_holes_are_named(body, fault, verdict):
    assert fault in verdict(["ninefold-proof 1", "game S3 N1", *body.split("|")])


def test_version_1_is_read(verdict):
    lines = (Path(__file__).with_name("samples") / "version1.proof").read_text().splitlines()
    assert verdict(lines) == verdict(["\ufeff", *(f" {line.upper()} \r" for line in lines)]) == "it is a draw"
    assert "later version" in verdict(["ninefold-proof 2", *lines[1:]])


@pytest.mark.parametrize("spec", ["classic", "L3 S4", "cube", "S4", "L5 S6", "L4 S6", "S2 N2", "L9 S12"])
def test_whoever_follows_a_proof_gets_its_value(spec, tmp_path):
    value, lines = certify(new_game(spec))
    (tmp_path / "proof").write_text("\n".join(lines))
    proof, rng = Proof(tmp_path / "proof"), Random(spec)
    for team in [*proof.claims] * (1 if spec == "L9 S12" else 12):
        game = proof.game()
        lines = proof.certificate.rules.lines[-1] if game.spec.depth == 1 else []
        while not game.over:
            if game.turn == team:
                game.play(proof.move(game))
                continue
            own, other = (sum(1 << c for c, owner in game.marks().items() if owner == t) for t in (1 - team, team))
            scores = {move: rng.random() * 6 for move in game.moves()}
            for line, _ in lines:  # an opponent that presses its own lines, and blocks
                marks = max(
                    (line & own).bit_count() * (not line & other), (line & other).bit_count() * (not line & own)
                )
                for cell in rules.members(line & ~own & ~other):
                    scores[cell] += 3**marks - 1
            game.play(max(scores, key=scores.get))
        assert scores_of(game.result, 2)[team] >= (value if team == 0 else 1 - value)
