"""The process that does the page's jobs: `python -m ninefold.web.worker`. ninefold/web/pool.py is its other end."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, get_type_hints

import msgspec

from engine.errors import InputError, printable
from engine.jobs import deep_stacks
from ninefold.play.words import use_language
from ninefold.web import advice, menu, positions, records
from protocol.output import STDOUT, write_all

JOBS: dict[str, Callable[[Any], object]] = {
    job.__name__: job
    for job in (
        *(menu.start, menu.form, menu.sequel, menu.invite),
        *(positions.position, positions.check, positions.lines, positions.lesson),
        *(records.save, records.load),
        advice.think,
    )
}
"""Each takes one request, whose type is its annotation."""
NICENESS = 5
MAX_DETAIL = 300


def answer(name: str, body: bytes) -> tuple[int, bytes]:
    job = JOBS[name]
    try:
        request = msgspec.json.decode(body, type=get_type_hints(job)["request"])
        use_language(request.language)
        return 200, msgspec.json.encode(job(request))
    except (InputError, msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return 400, msgspec.json.encode({"error": printable(str(error)[:MAX_DETAIL])})


def serve() -> None:
    stdin, lowered = sys.stdin.buffer, False
    while header := stdin.readline():
        name, length = header.decode().split()
        if sys.platform != "win32" and name == "think" and not lowered:  # with too few cores, the rooms come first
            os.nice(NICENESS)
            lowered = True
        status, body = answer(name, stdin.read(int(length)))
        try:
            write_all(STDOUT, b"%d %d\n%s" % (status, len(body), body))
        except BrokenPipeError:  # the server has died
            os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this
    with deep_stacks():
        threading.Thread(target=serve).start()
