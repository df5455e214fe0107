"""Reading a certificate."""

import re
from os import PathLike
from typing import NamedTuple

from verifier import Hole
from verifier.rules import TEAMS, Position, Rules, members

HEADER = "ninefold-proof 1"
MAX_LINE = 100_000
PASS = -1
END = 0  # in place of a step's number: nothing follows


class Step(NamedTuple):
    kind: str
    cells: tuple[int, ...] = ()  # `mirror` has each cell's image
    then: tuple[int, ...] = ()  # numbers of earlier steps


class Claim(NamedTuple):
    team: int
    wins: bool  # otherwise it holds: it does not lose
    step: int


class Certificate(NamedTuple):
    rules: Rules
    start: Position
    fen: str | None
    moves: list[str]
    steps: list[Step]
    claims: list[Claim]


def read(path: str | PathLike[str]) -> Certificate:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        reader = Reader()
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
            try:
                if len(line) == MAX_LINE:
                    raise Hole(f"it has {MAX_LINE} characters or more")
                if words := line.lower().split():
                    reader.take(words)
            except Hole as hole:
                raise Hole(f"line {number}: {hole}") from None
    if not reader.claims:
        raise Hole("the file claims nothing: it is empty or cut short")
    return Certificate(reader.rules, reader.start, reader.fen, reader.moves, reader.steps, reader.claims)


class Reader:
    def __init__(self) -> None:
        self.expected = ["ninefold-proof"]
        self.fen: str | None = None
        self.moves: list[str] = []
        self.symmetries: list[tuple[int, ...]] = []
        self.steps = [Step("end")]
        self.claims: list[Claim] = []

    def take(self, words: list[str]) -> None:
        kind, body = "step" if words[0].isdigit() else words[0], ["symmetry", "step", "claim"]
        if kind not in self.expected:
            raise Hole(f"expected {' or '.join(self.expected)}, and found {words[0][:40]!a}")
        match words:
            case ["ninefold-proof", *_]:
                if words != HEADER.split():
                    raise Hole(f"only {HEADER} is known here: a later version needs a later checker")
                body = ["game"]
            case ["game", *parts]:
                self.rules = Rules(re.sub(r"[lsnd](?=\d)", lambda letter: letter[0].upper(), " ".join(parts)))
                self.cell_named = {name: cell for cell, name in enumerate(self.rules.names)}
                self.start, body = self.rules.set_up([0, 0], 0, None), ["position", "moves", *body]
            case ["position", cells, "x" | "o" as turn, last]:
                self.start, body = self.set_up(cells, TEAMS.index(turn), last), ["moves", *body]
                self.fen = " ".join(words[1:])
            case ["moves", *moves]:
                self.moves = moves
                for word in self.moves:
                    if not self.rules.is_legal(self.start, self.cell(word)):
                        raise Hole(f"the move {word} is illegal")
                    self.start = self.rules.play(self.start, self.cell(word))
            case ["symmetry", *images]:
                self.symmetries.append(self.symmetry(tuple(map(self.cell, images))))
            case ["claim", "x" | "o" as team, "wins" | "holds" as aim, step]:
                self.claims.append(Claim(TEAMS.index(team), aim == "wins", self.number(step, len(self.steps))))
            case [label, *rest] if label == str(len(self.steps)):
                self.steps.append(self.step(rest))
            case _:
                raise Hole(f"expected step {len(self.steps)}" if kind == "step" else f"this is no whole {kind} line")
        self.expected = body

    def step(self, words: list[str]) -> Step:
        known = len(self.steps)
        match words:
            case ["play", cell, then]:
                return Step("play", (self.cell(cell),), (self.number(then, known),))
            case ["answer" | "block" as kind, *rest] if len(rest) % 2 == 0:
                cells = tuple(PASS if (kind, word) == ("answer", "pass") else self.cell(word) for word in rest[::2])
                return Step(kind, cells, tuple(self.number(word, known) for word in rest[1::2]))
            case ["mirror", which, then]:
                symmetry = self.symmetries[self.number(which, len(self.symmetries))]
                return Step("mirror", symmetry, (self.number(then, known),))
            case ["pairs", *rest, then] if len(rest) % 2 == 0:
                return Step("pairs", tuple(map(self.cell, rest)), (self.number(then, known),))
            case ["potential" | "dead" as kind]:
                return Step(kind)
        raise Hole("this is no whole play, answer, mirror, dead, block, pairs or potential step")

    def cell(self, word: str) -> int:
        if word not in self.cell_named:
            raise Hole(f"{word[:40]!a} is no cell")
        return self.cell_named[word]

    def number(self, word: str, known: int) -> int:
        if not (word.isascii() and word.isdigit() and len(word) < 20 and int(word) < known):
            raise Hole(f"{word[:40]!a} is not the number of anything above")
        return int(word)

    def set_up(self, cells: str, turn: int, last: str) -> Position:
        rules = self.rules
        if len(cells) > 5 * rules.cells or re.search("[^0-9xo./]|[0-9]{5}|(?<![0-9])0+(?![0-9])", cells):
            raise Hole("the position has something that is no mark, and no run of empty cells")
        rows = re.sub("[0-9]+", lambda run: "." * int(run[0]), cells).split("/")
        marks = "".join(rows)
        if len(marks) != rules.cells or (len(rows) > 1 and set(map(len, rows)) != {rules.width}):
            raise Hole("the position's rows do not fit the board")
        marked = dict(zip(rules.reading_order, marks, strict=True))
        if last != "-" and marked[self.cell(last)] == ".":
            raise Hole("the position's last move is an empty cell")
        owned = [sum(1 << cell for cell, mark in marked.items() if mark == team) for team in TEAMS]
        return rules.set_up(owned, turn, None if last == "-" else self.cell(last))

    def symmetry(self, images: tuple[int, ...]) -> tuple[int, ...]:
        lines = set(self.rules.lines[self.rules.board])
        if not self.rules.flat or sorted(images) != list(range(self.rules.cells)):
            raise Hole("a symmetry must name every cell of a flat board once")
        if {(moved(line, images), moved(flanks, images)) for line, flanks in lines} != lines:
            raise Hole("this symmetry does not keep the lines")
        return images


def moved(cells: int, images: tuple[int, ...]) -> int:
    return sum(1 << images[cell] for cell in members(cells))


def mirrored(position: Position, images: tuple[int, ...]) -> Position:
    x, o, closed, allowed = (moved(cells, images) for cells in (*position.owned, position.closed, position.allowed))
    return Position((x, o), closed, allowed, position.turn, position.result)
