"""Conversations with real programs, as they were recorded.

After a comment and some `KEY: VALUE` lines, `>` is a line to the engine and `<` one from it. Run as a program, this
is an engine that gives a transcript's answers, and exits at the first line that is not the recorded one.
"""

import sys
from pathlib import Path

FOLDER = Path(__file__).with_name("transcripts")


def recorded(pattern):
    return sorted(path.stem for path in FOLDER.glob(f"{pattern}.log"))


def load(name):
    """The head, and each line to the engine with the lines that it answered."""
    head, exchanges = {}, []
    for line in (FOLDER / f"{name}.log").read_text().splitlines()[1:]:
        if line.startswith(">"):
            exchanges.append((line[2:], []))
        elif line.startswith("<"):
            exchanges[-1][1].append(line[2:])
        else:
            head.update([line.split(": ", 1)])
    return head, exchanges


if __name__ == "__main__":
    for question, answers in load(sys.argv[1])[1]:
        if (heard := input()) != question:
            sys.exit(f"heard {heard!r} in place of {question!r}")
        print(*answers, sep="\n", end="\n" * bool(answers), flush=True)
