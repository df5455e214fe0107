"""A referee process: pickled requests on standard input, pickled answers on standard output.

Each game has a process to itself so that nothing else the arena does can hold up the reading of a clock. The end of
its input, which is also all that a killed arena leaves behind, makes it stop its engines and exit.
"""

import contextlib
import pickle
import queue
import signal
import threading
from typing import Any

from engine.errors import InputError
from ninefold.arena.referee import Referee
from ninefold.files.whole import WriteError
from protocol.client.faults import Abandoned
from protocol.output import STDOUT, write_all

IDLE_SECONDS = 60  # a cluster's worker is not told when a run was killed, so its referees leave by themselves


def serve() -> None:
    referee = Referee()
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def leave(*_: object) -> None:
        referee.abandon.set()
        requests.put(None)

    def read_requests() -> None:
        # Not sys.stdin: at exit Python waits for that object's lock, which this thread would be holding.
        with open(0, "rb", closefd=False) as stream, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(stream))
        leave()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, leave)
    threading.Thread(target=read_requests, daemon=True).start()
    try:
        with contextlib.suppress(Abandoned, BrokenPipeError, queue.Empty):
            while request := requests.get(timeout=IDLE_SECONDS):
                action, job = request
                try:
                    answer = action(referee, job)
                except InputError as error:
                    answer = error
                if not referee.abandon.is_set():  # a signal that reached us may have killed an engine too
                    write_all(STDOUT, pickle.dumps(answer))
    finally:
        with contextlib.suppress(WriteError):  # of the log's last lines, which nobody is left to be told about
            referee.close()


if __name__ == "__main__":
    serve()
