"""A whole UGI engine: it plays Ultimate Tic-Tac-Toe (`S3 N2`) at random."""

import random
import sys

LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]
CELLS = {f"{x},{y}": (y // 3 * 3 + x // 3, y % 3 * 3 + x % 3) for x in range(9) for y in range(9)}  # (block, spot)


def legal_moves(moves: list[str]) -> list[str]:
    teams = [{CELLS[move] for move in moves[first::2]} for first in (0, 1)]
    won = {b for b in range(9) for line in LINES for team in teams if all((b, spot) in team for spot in line)}
    empty = [move for move, (block, _) in CELLS.items() if block not in won and move not in moves]
    return [move for move in empty if moves and CELLS[move][0] == CELLS[moves[-1]][1]] or empty


moves: list[str] = []
for line in sys.stdin:
    match line.split():
        case ["ugi"]:
            print("id name Random\nugiok", flush=True)
        case ["isready"]:
            print("readyok", flush=True)
        case ["position", "startpos", *rest]:
            moves = rest[1:]  # what follows the word "moves"
        case ["go", *_]:
            print("bestmove", random.choice(legal_moves(moves)), flush=True)
        case ["quit"]:
            break
