"""A match in a process of its own, since the arena takes over signals and prints as it goes."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError
from engine.record import GameRecord
from ninefold.records.games import read_games
from protocol.client.spawn import die_with_parent, python_command


class Played(NamedTuple):
    records: list[GameRecord]
    standings: str


def play_apart(words: Sequence[str], out: Path | None = None) -> Played:
    """`words` are the flags of `ninefold match`."""
    with tempfile.TemporaryDirectory() as folder:
        path = out or Path(folder, "games.jsonl")
        standings = _run([*python_command(), "match", "--quiet", f"--out={path}", *words])
        return Played(sorted(read_games(path), key=lambda record: record.number or 0), standings)


def _run(command: list[str]) -> str:
    pipe, environment = subprocess.PIPE, os.environ | {"PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=environment, preexec_fn=die_with_parent()
    ) as process:
        try:
            output, errors = (text.decode(errors="replace") for text in process.communicate())
        except BaseException:
            process.send_signal(signal.SIGTERM)  # it then ends its engines
            process.communicate()
            raise
    if process.returncode:
        cause = (errors.strip().splitlines() or [f"the arena exited with status {process.returncode}"])[-1]
        raise InputError(cause.removeprefix("error ").removeprefix("Error: "))
    sys.stderr.write(errors)
    return output
