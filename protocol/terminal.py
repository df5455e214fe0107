"""The protocol typed by a person: a prompt, history, completion, and Ctrl-C to stop a job."""

import io
import os
import select
import sys
from collections.abc import Iterator
from contextlib import suppress

from protocol.conversation import Conversation
from protocol.lines import MARK
from protocol.native.commands import completions

PROMPT = "ninefold> "
SECONDS_PER_LOOK = 0.02


def typed_lines(conversation: Conversation) -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with suppress(ImportError):  # Windows has no readline; its console keeps a history itself
        enable_completion(conversation)
    while True:
        try:
            yield input(PROMPT).lstrip(MARK) if wait_for_turn(conversation) else typed_ahead()
        except KeyboardInterrupt:
            print(flush=True)
            conversation.interrupt()
        except EOFError:
            print(flush=True)
            return


def wait_for_turn(conversation: Conversation) -> bool:
    """True when all is answered and a prompt is due; False if a line, perhaps `stop`, was typed before that."""
    while not conversation.wait_until_idle(SECONDS_PER_LOOK):
        if has_typed():
            return False
    return True


def typed_ahead() -> str:
    """Read past readline, which would lose a Ctrl-D that was typed before it took over the terminal."""
    line = bytearray()
    while (byte := os.read(sys.stdin.fileno(), 1)) not in (b"\n", b"\r"):
        if byte in (b"", b"\x04"):
            raise EOFError
        line += byte
    return line.decode("utf-8-sig", "replace")


def has_typed() -> bool:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit()
    return bool(select.select([sys.stdin], [], [], 0)[0])


def enable_completion(conversation: Conversation) -> None:
    import readline

    def complete(prefix: str, number: int) -> str | None:
        words = readline.get_line_buffer()[: readline.get_begidx()].lower().split()
        choices = conversation.dialect.completions(words) if conversation.dialect else completions(words)
        matches = [f"{choice} " for choice in choices if choice.lower().startswith(prefix.lower())]
        return matches[number] if number < len(matches) else None

    readline.set_completer(complete)
    readline.set_completer_delims(" \t")
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
