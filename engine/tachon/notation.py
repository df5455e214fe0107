"""Tachón's actions and position strings, to and from text."""

import re
from string import ascii_lowercase
from typing import NamedTuple

from engine.dice import FACES, read_fields, read_turn
from engine.errors import MoveError, PositionError, quoted
from engine.game import TEAM_LETTERS, Move
from engine.numbers import number_in
from engine.tachon.spec import Squares, TachonSpec, format_side

LETTERS = ascii_lowercase


class Setup(NamedTuple):
    """What a position string holds."""

    left: Squares
    turn: int = 0
    pips: int = 0
    """0 before the roll."""
    erasing: bool = False


def parse_action(spec: TachonSpec, word: str) -> Move:
    letters = LETTERS[: len(spec.sizes[0])]
    if len(word) != 1 or word not in letters:
        raise MoveError(f"bad move {quoted(word)}: write a roll, r1 to r{FACES}, or a character, a to {letters[-1]}")
    return letters.index(word)


def format_fen(setup: Setup) -> str:
    pips = f"{'ce'[setup.erasing]}{setup.pips}" if setup.pips else "-"
    return f"{'/'.join(map(format_side, setup.left))} {TEAM_LETTERS[setup.turn]} {pips}"


def parse_fen(spec: TachonSpec, fen: str) -> Setup:
    sides, turn, pips = read_fields(fen, "X/O TURN PIPS", format_fen(Setup(spec.sizes)))
    if sides.count("/") != 1:
        raise PositionError(f"X/O must be two lists with one / between them, not {quoted(sides)}")
    left = tuple(parse_side(spec, team, side) for team, side in enumerate(sides.split("/")))
    if pips == "-":
        return Setup(left, read_turn(turn))
    if not re.fullmatch(f"[ce][1-{FACES}]", pips):
        raise PositionError(f"PIPS must be -, c1 to c{FACES} or e1 to e{FACES}, not {quoted(pips)}")
    return Setup(left, read_turn(turn), int(pips[1]), pips[0] == "e")


def parse_side(spec: TachonSpec, team: int, text: str) -> tuple[int, ...]:
    name, sizes, count = TEAM_LETTERS[team], spec.sizes[team], text.count(",") + 1
    if count != len(sizes):
        raise PositionError(f"{name} has {len(sizes)} characters in this game, not {count}")
    return tuple(
        number_in(word, f"the squares left on {name}'s character {letter}", 0, size, PositionError)
        for word, letter, size in zip(text.split(","), LETTERS, sizes, strict=False)
    )
