import contextlib
import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from cli import ninefold
from ninefold.arena import run as running
from ninefold.arena.referee import Referee
from ninefold.arena.schedule import Schedule

MOCK = Path(__file__).with_name("mock_engine.py")
PATIENCE = 120  # seconds for anything that should be quick; no test passes by waiting it out


def arguments(words):
    """Each of `words` is a list of arguments, or a text to split into them."""
    return [str(each) for part in words for each in (shlex.split(part) if isinstance(part, str) else part)]


class Arena:
    """Runs the real command in a folder of its own, and can find every process that came of it."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "games.jsonl"
        self.command = [sys.executable, "-P", "-m", "ninefold"]
        self.environment = os.environ | {"ARENA_TEST": str(folder), "PYTHONUTF8": "1"}
        self.started = []

    @staticmethod
    def mock(name, *settings, **behaviour):
        """The words for one mock engine, with no clock unless `settings` give one."""
        command = shlex.join([sys.executable, "-P", str(MOCK), *(f"{key}={value}" for key, value in behaviour.items())])
        return ["--engine", f"name={name}", f"cmd={command}", "nodes=1", f"startup={PATIENCE}", *settings]

    def start(self, *words, command=None, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        command = [*(command or self.command), *arguments(words)]
        self.started.append(subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes | options))
        return self.started[-1]

    def run(self, *words, status=0, **options):
        process = self.start(*words, **options)
        output, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == status, (output, errors)
        assert "Traceback" not in errors
        return subprocess.CompletedProcess(process.args, status, output, errors)

    def error(self, *words, **options):
        """The one line of a command that must be refused."""
        [line] = self.run(*words, status=2, **options).stderr.splitlines()
        assert line.startswith("error")
        return line

    def play(self, *words):
        """Run a match or a tournament, and return its games in the order of their numbers."""
        self.run(*words, "--out games.jsonl --overwrite")
        return self.games()

    def parse(self, *words):
        """The plan and the venue that a match or a tournament is given."""
        name, *rest = arguments(words)
        parsed = []
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.folder)
            patch.setattr(running, "run", lambda *given: parsed.extend(given) or True)
            ninefold.get_command(None, name).main(rest, standalone_mode=False)
        return parsed

    def referee(self, *words):
        """As `play`, but refereed in this process, which saves starting two."""
        plan, venue = self.parse(*words)
        schedule = Schedule(plan, venue.log)
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.folder)
            patch.setenv("ARENA_TEST", str(self.folder))
            with contextlib.closing(Referee()) as referee:
                referee.try_engines(schedule.trial())
                return [json.loads(referee.play(schedule.job(number)).to_line()) for number in schedule.numbers()]

    def games(self):
        lines = self.out.read_text().split("\n")[:-1] if self.out.exists() else []
        return sorted((game for game in map(json.loads, lines) if "moves" in game), key=lambda game: game["number"])

    def processes(self):
        """Those that are alive, of all that this test started and all that they started."""
        found = psutil.process_iter(["environ"])
        return [each for each in found if (each.info["environ"] or {}).get("ARENA_TEST") == str(self.folder)]

    @staticmethod
    def wait_for(condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.fixture
def arena(tmp_path):
    arena = Arena(tmp_path)
    yield arena
    for process in arena.started:
        with process:
            process.kill()
