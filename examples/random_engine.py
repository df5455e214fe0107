"""A whole UGI engine: it plays Ultimate Tic-Tac-Toe (`S3 N2`) at random."""

import random
import re
import sys

LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]
CELLS = {f"{x},{y}": (y // 3 * 3 + x // 3, y % 3 * 3 + x % 3) for y in range(9) for x in range(9)}  # (block, spot)


def legal_moves(position: str) -> list[str]:
    """`position` is `startpos` or `fen ROWS TURN LAST`, and then perhaps `moves ...`."""
    start, _, moves = position.replace("startpos", "fen 9/9/9/9/9/9/9/9/9 x -").partition("moves")
    _, rows, turn, last = start.split()
    marks = dict(zip(CELLS, re.sub(r"\d", lambda run: "." * int(run[0]), rows.replace("/", "")), strict=True))
    for last in moves.split():
        marks[last], turn = turn, "o" if turn == "x" else "x"
    teams = [{CELLS[cell] for cell in CELLS if marks[cell] == team} for team in "xo"]
    won = {b for b in range(9) for line in LINES for team in teams if all((b, spot) in team for spot in line)}
    empty = [cell for cell, (block, _) in CELLS.items() if block not in won and marks[cell] == "."]
    return [cell for cell in empty if last != "-" and CELLS[cell][0] == CELLS[last][1]] or empty


position = "startpos"
for line in sys.stdin:
    match line.split():
        case ["ugi"]:
            print("id name Random\nugiok", flush=True)
        case ["isready"]:
            print("readyok", flush=True)
        case ["position", *words]:
            position = " ".join(words)
        case ["go", *_]:
            print("bestmove", random.choice(legal_moves(position)), flush=True)
        case ["quit"]:
            break
