"""The installed engine, for tools that talk to it line by line."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Self

NINEFOLD = str(Path(sys.executable).with_name("ninefold"))


def number_after(name: str, line: str) -> int:
    words = line.split()
    return int(words[words.index(name) + 1])


class Engine:
    def __init__(self, *setup: str, **variables: str) -> None:
        self.process = subprocess.Popen(
            [NINEFOLD], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | variables
        )
        self.ask("\n".join(["ugi", *setup, "isready"]), "readyok")

    def send(self, text: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(text + "\n")
        self.process.stdin.flush()

    def ask(self, text: str, *last: str) -> list[str]:
        """The answer's lines, up to the first that starts with one of `last`."""
        assert self.process.stdout
        self.send(text)
        lines = []
        for line in self.process.stdout:
            lines.append(line.rstrip("\n"))
            if line.startswith(last):
                return lines
        raise EOFError(f"the engine ended with status {self.process.wait()} after {text[:200]!r}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()
