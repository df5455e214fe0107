"""A Gomocup brain that takes the first free cell, and has the habits that its arguments name.

brain.py [cr] [no-restart] [owners] [SWAP2 ANSWER AFTER 3 STONES] [AFTER 5]
"""

import os
import sys

HABITS = ("cr", "no-restart", "owners")
answers = ["0,9 2,9 4,9", *(word for word in sys.argv[1:] if word not in HABITS)]
lines = (line.strip() for line in sys.stdin)


def say(text):
    os.write(1, text.encode() + (b"\r" if "cr" in sys.argv else b"\n"))


def move():
    cell = next(cell for y in range(size) for x in range(size) if (cell := f"{x},{y}") not in taken)
    taken.add(cell)
    say(cell)


for line in lines:
    command, _, rest = line.partition(" ")
    if command == "START" or (command == "RESTART" and "no-restart" not in sys.argv):
        size, taken = int(rest or size), set()  # noqa: F821
        say("OK")
    elif command == "BOARD":
        taken = {stone.rpartition(",")[0] for stone in iter(lines.__next__, "DONE")}
        move()
    elif command in ("BEGIN", "TURN"):
        taken.add(rest)
        move()
    elif command == "SWAP2BOARD":
        stones = list(iter(lines.__next__, "DONE"))
        if any(stone.count(",") != 1 + ("owners" in sys.argv) for stone in stones):
            say("ERROR not a stone")
        say(answers[len(stones) // 2] if len(answers) > 1 else "UNKNOWN")
    elif command == "END":
        break
