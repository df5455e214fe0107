"""An engine as a process: lines in, lines out by a deadline, and an end that is certain."""

import contextlib
import math
import re
import subprocess
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from threading import Event
from time import perf_counter

from protocol.client.faults import Abandoned, Crash, Timeout
from protocol.client.pipes import STDERR, STDOUT, NativePipes, Pipes
from protocol.client.settings import find_program
from protocol.client.spawn import confined_to, describe_exit, die_with_parent, kill_group, spawn
from protocol.client.warden import Bounds, Warden, check_system, claim_core
from protocol.lines import MARK

# Printing more than this between two of our messages, on both streams together, is a flood.
FLOOD_BYTES = 16 << 20
FLOOD_LINES = 200_000

CARRIAGE_RETURNS = re.compile(rb"\r{1,2}\n|\r")  # the first is what a Windows program makes of its own CR LF

TAIL_LINES = 10
TAIL_WIDTH = 300
UNFINISHED = "(no newline)"
WAKE_SECONDS = 0.1  # the longest single wait: `abandon`, and on Windows Ctrl-C, are seen only between two
EXIT_SECONDS = 1.0  # for leaving unaided, once it was told to or has closed its output

Burst = tuple[float, Sequence[str]]
"""Lines that went or came at one time."""
Log = Callable[[str, str], None]
"""Told every line, after a mark: `>` sent to the engine, `<` its standard output, `!` its standard error."""


class EngineProcess:
    """A running engine. Nothing here blocks past its deadline, whatever the engine does or fails to do."""

    def __init__(
        self,
        command: Sequence[str],
        directory: str | None = None,
        log: Log | None = None,
        abandon: Event | None = None,
        bounds: Bounds | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        """Start it, or raise OSError. Another thread may set `abandon` to end our waiting."""
        program, *arguments = command
        if bounds:
            check_system()
        cores = {claim_core(place) for place in range(bounds.cores or 0)} if bounds else set()
        self._process = child = spawn(
            [find_program(program, directory), *arguments],
            cwd=directory,
            env=environment,
            stderr=subprocess.PIPE,
            bufsize=0,
            preexec_fn=confined_to(cores) if bounds else die_with_parent(),
        )
        self.warden = Warden(child, bounds, cores) if bounds else None
        assert child.stdin and child.stdout and child.stderr
        self._pipes: Pipes = NativePipes(child.stdin, child.stdout, child.stderr)
        self._log = log
        self._abandon = abandon
        self._lines: deque[str] = deque()
        self._sent: deque[Burst] = deque(maxlen=TAIL_LINES)
        self._heard: deque[Burst] = deque(maxlen=TAIL_LINES)
        self._tail: deque[Burst] = deque(maxlen=TAIL_LINES)  # of both streams
        self._complaints: deque[str] = deque(maxlen=2 * TAIL_LINES)
        self._unfinished = [bytearray(), bytearray()]  # for each stream, what follows its last newline
        self._after_return = False  # whether standard output last ended a line with a CR, which an LF may yet follow
        self._bytes = self._line_count = 0
        self._output_ended = self._killed = False
        self._sent_at = self._heard_at = perf_counter()
        self._allowed = math.inf

    @property
    def alive(self) -> bool:
        return not self._output_ended and self._process.poll() is None

    @property
    def elapsed(self) -> float:
        """Seconds from the last `send` to the arrival of the line last read: what the engine is charged."""
        return max(0.0, self._heard_at - self._sent_at)

    @property
    def last_output(self) -> list[str]:
        """The last lines of both streams, shortened."""
        unfinished = [rest[:TAIL_WIDTH].decode(errors="replace") for rest in self._unfinished if rest]
        return [line[:TAIL_WIDTH] for line in (*(line for _, line in _last_lines(self._tail)), *unfinished)]

    @property
    def dialogue(self) -> list[str]:
        """The last lines that it was sent and that it answered, in order, each after its mark."""
        sides = {">": _last_lines(self._sent), "<": _last_lines(self._heard)}
        lines = sorted(((when, mark, line) for mark in sides for when, line in sides[mark]), key=itemgetter(0))
        # Before this time one side's lines have been forgotten, so only the other's last question or answer is kept.
        whole_since = max((side[0][0] for side in sides.values() if len(side) == TAIL_LINES), default=0.0)
        lines = lines[max(sum(when < whole_since for when, _, _ in lines) - 2, 0) :]
        rest = self._unfinished[STDOUT][:TAIL_WIDTH].decode(errors="replace")
        return [f"{mark} {_shortened(line)}" for _, mark, line in lines] + [f"< {rest} {UNFINISHED}"] * bool(rest)

    @property
    def stderr(self) -> list[str]:
        """The last lines of its standard error."""
        rest = self._unfinished[STDERR][-TAIL_WIDTH:].decode(errors="replace")
        return [_shortened(line) for line in (*self._complaints, rest) if line]

    def send(self, *lines: str, within: float = math.inf) -> None:
        """Write lines all at once, and start the clock: `read_line` waits until `within` seconds from now."""
        if self._log:
            for line in lines:
                self._log(">", line)
        data = "\n".join((*lines, "")).encode(errors="replace")
        self._bytes = self._line_count = 0
        self._allowed = within
        self._sent_at = perf_counter()
        self._pipes.write(data)
        self._sent.append((self._sent_at, lines))

    def read_line(self) -> str:
        """The next line of standard output, stripped and perhaps empty. Raises Timeout, Crash or Abandoned."""
        while not self._lines:
            if self._abandon and self._abandon.is_set():
                raise Abandoned
            if self._output_ended:
                raise Crash(self._cause_of_death())
            left = self._sent_at + self._allowed - perf_counter()
            heard = self._listen(min(max(left, 0.0), WAKE_SECONDS))
            if self._bytes > FLOOD_BYTES or self._line_count > FLOOD_LINES:
                raise Crash(f"flooded its output: over {FLOOD_LINES:,} lines or {FLOOD_BYTES >> 20} MiB in one answer")
            if not heard and self._process.poll() is not None and not self._listen(WAKE_SECONDS):
                raise Crash(self._cause_of_death())  # a child of its own holds the pipe open
            if left <= 0 and not self._lines:
                raise Timeout(f"gave no answer in {self._allowed:.3f} s")
        return self._lines.popleft()

    def discard_lines(self) -> None:
        """Forget the lines that have arrived and were not read."""
        if not self._output_ended:
            self._listen(0)
        self._lines.clear()

    def close(self, *farewell: str) -> None:
        """Send the last lines, give the engine a moment to leave, and kill what is left."""
        try:
            if not self._killed:
                self._abandon = None
                if self.warden:
                    self.warden.resume()
                self.send(*farewell, within=EXIT_SECONDS)
                self._pipes.end_input()
                with contextlib.suppress(Crash, Timeout):
                    while perf_counter() < self._sent_at + EXIT_SECONDS:
                        self.read_line()
        finally:
            self.kill()

    def kill(self) -> None:
        """End it now, with every process that it started. May be called twice, but not during a read."""
        if not self._killed:
            if self.warden:
                self.warden.dismiss()
            kill_group(self._process)
            self._killed = self._output_ended = True
            try:
                self._listen(0)  # for its last words
            finally:
                self._pipes.close()

    def _listen(self, seconds: float) -> bool:
        """Take in what arrives within `seconds`, and say whether anything did."""
        chunks = self._pipes.read(seconds)
        now = perf_counter()
        for stream, data in chunks:
            self._bytes += len(data)
            unfinished = self._unfinished[stream]
            if not data:
                self._output_ended |= stream == STDOUT
                data = b"\n" if unfinished else b""
            elif stream == STDOUT and (self._after_return or b"\r" in data):
                data, self._after_return = data.removeprefix(b"\n" * self._after_return), data.endswith(b"\r")
                data = CARRIAGE_RETURNS.sub(b"\n", data)
            whole, newline, rest = data.rpartition(b"\n")
            if newline:
                text = (unfinished + whole).decode(errors="replace").lstrip(MARK)
                unfinished.clear()
                self._take(stream, text.split("\n"), now)
            unfinished += rest
        return bool(chunks)

    def _take(self, stream: int, written: list[str], now: float) -> None:
        lines = list(map(str.strip, written))
        self._line_count += len(lines)
        if said := list(filter(None, lines))[-TAIL_LINES:]:
            self._tail.append((now, said))
        if stream == STDOUT:
            self._lines.extend(lines)
            self._heard_at = now
            self._heard.extend([(now, said)] * bool(said))
        else:
            self._complaints.extend(line.rstrip() for line in written[-2 * TAIL_LINES :])
        if self._log:
            for line in lines:
                self._log("<" if stream == STDOUT else "!", line)

    def _cause_of_death(self) -> str:
        if self._killed:
            return "was stopped"
        deadline = perf_counter() + EXIT_SECONDS
        while perf_counter() < deadline and self._bytes <= FLOOD_BYTES:
            status = self._process.poll()
            if not self._listen(0.002) and status is not None:  # its last words may still be in the other pipe
                return describe_exit(status)
        return "closed its output"


def _last_lines(bursts: Iterable[Burst]) -> list[tuple[float, str]]:
    return [(when, line) for when, lines in bursts for line in lines][-TAIL_LINES:]


def _shortened(line: str) -> str:
    """Both ends of a long line, since a list of moves has the latest at its end."""
    return line if len(line) <= TAIL_WIDTH else f"{line[: TAIL_WIDTH // 2]} ... {line[-TAIL_WIDTH // 2 :]}"
