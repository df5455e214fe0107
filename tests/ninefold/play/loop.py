"""Async tests, on an event loop that can say when it is idle and whose clock can be put forward."""

import asyncio
import functools
import selectors
import threading

from tests.driver import PATIENCE

FRAME = 1 / 50  # seconds


class Selector(selectors.DefaultSelector):
    """A loop tells its selector how long it has nothing to do."""

    def __init__(self):
        super().__init__()
        self.idle = asyncio.Event()
        self.watched = False

    def select(self, timeout=None):
        if not self.watched or (timeout is not None and timeout <= FRAME):
            return super().select(timeout)
        if not (events := super().select(0)):
            self.watched = False
            self.idle.set()
        return events


class Loop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.selector, self.skipped = Selector(), 0
        super().__init__(self.selector)

    def time(self):
        return super().time() + self.skipped


def on_loop(test):
    """Run an `async def` test; only a hang reaches its time limit, which cancels it."""

    async def watched(*args, **kwargs):
        cancel = asyncio.current_task().cancel
        watchdog = threading.Timer(PATIENCE, asyncio.get_running_loop().call_soon_threadsafe, [cancel])
        watchdog.start()
        try:
            await test(*args, **kwargs)
        except asyncio.CancelledError as error:
            raise TimeoutError from error
        finally:
            watchdog.cancel()

    @functools.wraps(test)
    def run(*args, **kwargs):
        with asyncio.Runner(loop_factory=Loop) as runner:
            runner.run(watched(*args, **kwargs))

    return run


async def until_idle():
    """Until the loop has nothing to run, now or within a frame."""
    selector = asyncio.get_running_loop().selector
    selector.idle.clear()
    selector.watched = True
    await selector.idle.wait()


async def skip(seconds):
    """Let so much time pass at once, for the timers that have been set."""
    await until_idle()
    asyncio.get_running_loop().skipped += seconds
    await until_idle()


async def eventually(condition):
    while not condition():
        await asyncio.sleep(0.005)
