"""The inside of a pool's process: calls come on standard input, and their outcomes go to standard output.

The end of its input, which is also all that a killed parent leaves behind, makes it exit, in mid-call or not.
"""

import contextlib
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Callable

from protocol.output import STDIN, STDOUT, write_all

_calls: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
_leaving = threading.Event()
_interrupts: list[Callable[[], object]] = []
_clean_ups = contextlib.ExitStack()


def leave_in_order(interrupt: Callable[[], object], clean_up: Callable[[], object]) -> None:
    """For a call that starts what must be stopped, such as engines. The process no longer just exits: `interrupt`,
    from any thread, makes the call in progress return, and then `clean_up` runs."""
    _clean_ups.callback(clean_up)
    _interrupts.append(interrupt)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _leave)


def serve(niceness: int, idle_seconds: float | None) -> None:
    """The calls run on the main thread, since only its children can be made to die with it."""
    if sys.platform != "win32":
        os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout = sys.stderr
    # While a thread waits on standard input, whatever else touches that may hang: Python's exit, a DLL on Windows.
    calls = os.dup(STDIN)
    os.dup2(os.open(os.devnull, os.O_RDONLY), STDIN)
    threading.Thread(target=_read_calls, args=(calls,), daemon=True).start()
    with _clean_ups, contextlib.suppress(BrokenPipeError, queue.Empty):
        while call := _calls.get(timeout=idle_seconds):
            outcome = _outcome(call)
            if not _leaving.is_set():  # a signal that reached us may have killed an engine too
                write_all(STDOUT, pickle.dumps(outcome))


def _read_calls(descriptor: int) -> None:
    with open(descriptor, "rb") as stream, contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            _calls.put(pickle.load(stream))
    _leave()


def _leave(*_signal: object) -> None:
    if not _interrupts:
        os._exit(0)
    _leaving.set()
    for interrupt in _interrupts:
        interrupt()
    _calls.put(None)


def _outcome(call: bytes) -> bytes:
    """What it returned and what it raised. Either way a message is a pickle in a pickle, so a bad one ends nothing."""
    try:
        function, arguments = pickle.loads(call)
        return pickle.dumps((function(*arguments), None))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))
