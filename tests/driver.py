"""Talking to the installed `ninefold` command through pipes."""

import os
import queue
import subprocess
import sys
import threading
from pathlib import Path

NINEFOLD = str(Path(sys.executable).with_name("ninefold"))
PATIENCE = 120  # seconds; only a hang takes this long
EAGER = "from engine import jobs; jobs.SECONDS_PER_PROGRESS = 0.05; from ninefold.launch import main; main()"
QUICK_TO_REPORT = (sys.executable, "-Pc", EAGER)
"""The command, for a test that would otherwise wait seconds for a line of progress."""


def run(script, *flags, **environment):
    """Pipe a whole script, text or bytes, to a fresh engine."""
    data = script if isinstance(script, bytes) else script.encode()
    env = os.environ | environment
    return subprocess.run([NINEFOLD, *flags], input=data, capture_output=True, timeout=PATIENCE, env=env)


def talk(script, *flags, **environment):
    """The lines that answer a script, which must end well."""
    done = run(script, *flags, **environment)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().splitlines()


def replies(script, *flags, **environment):
    """As `talk`, without the `info` lines."""
    return [line for line in talk(script, *flags, **environment) if not line.startswith("info ")]


def field(line, name):
    """The word after `name` in a line."""
    words = line.split()
    return words[words.index(name) + 1]


class Engine:
    """A live engine, for conversations in which the timing of lines matters."""

    def __init__(self, *flags, command=(NINEFOLD,)):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*command, *flags], stdin=pipe, stdout=pipe, stderr=pipe)
        self._lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self._lines.put(line.decode().rstrip("\n"))
        self._lines.put(None)

    def send(self, text):
        self.process.stdin.write(text.encode() + b"\n")
        self.process.stdin.flush()

    def until(self, start):
        """The lines up to and including the first that starts so."""
        lines = []
        while not (lines and lines[-1].startswith(start)):
            lines.append(self._lines.get(timeout=PATIENCE))
            assert lines[-1] is not None, f"the engine ended before {start!r}: {lines[-5:]}"
        return lines

    def response(self):
        """GTP's next, without the empty line that ends it."""
        lines = []
        while line := self.until("")[0].rstrip():
            lines.append(line)
        return lines

    def rest(self):
        """The lines until it ends."""
        return list(iter(lambda: self._lines.get(timeout=PATIENCE), None))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        with self.process.stderr:
            assert self.process.stderr.read() == b""
