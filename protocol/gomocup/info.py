"""What the manager has said in `INFO` lines, and the limits that follow from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.errors import CommandError
from engine.limits import Limits
from engine.memory import MIB
from engine.numbers import number_in
from protocol.gomoku import EXACTLY_FIVE, UNLIMITED_MS
from protocol.native.go import MAX_DEPTH
from protocol.native.words import MAX_NUMBER

if TYPE_CHECKING:
    from engine.options import Settings

RANGES = {
    "timeout_turn": (0, MAX_NUMBER),
    "timeout_match": (0, MAX_NUMBER),
    "time_left": (-MAX_NUMBER, MAX_NUMBER),
    "max_memory": (0, MAX_NUMBER),
    "game_type": (0, MAX_NUMBER),
    "rule": (0, MAX_NUMBER),
    "max_depth": (0, MAX_DEPTH),  # this and the next two are Yixin's extensions, which c-gomoku-cli sends
    "max_node": (0, MAX_NUMBER),
    "thread_num": (0, 128),
}
OTHER_RULES = {2: "a continuous game", 4: "renju", 8: "caro"}
HUMAN_OPPONENT = 0
PROCESS_MIB, THREAD_MIB = 28, 1  # what is resident besides Hash, with room to spare
LEAST_TURN_MS = 2  # enough to see a five, ours or theirs
TURN_USED = 0.97  # a long turn keeps back more than MoveOverhead, since a late move loses the game


class Info:
    """A key that was not sent, or was sent as 0, sets no limit; but `timeout_turn 0` asks for a move at once."""

    def __init__(self, rule: int) -> None:
        self._values = {"rule": rule}

    def read(self, key: str, text: str) -> None:
        """An unknown key is ignored, as the protocol asks."""
        if key in RANGES:
            self._values[key] = number_in(text, f"INFO {key}", *RANGES[key], CommandError)
        if key == "timeout_match":
            self.reset_clock()

    @property
    def rule(self) -> int:
        return self._values["rule"] & EXACTLY_FIVE

    @property
    def knows_memory(self) -> bool:
        return "max_memory" in self._values

    @property
    def against_human(self) -> bool:
        return self._values.get("game_type") == HUMAN_OPPONENT

    def check_rule(self) -> None:
        rule = self._values["rule"]
        if rule != self.rule:
            names = " and ".join(name for bit, name in OTHER_RULES.items() if rule & bit) or "unknown"
            raise CommandError(f"rule {rule} ({names}) is not played: use 0 for freestyle or 1 for exactly five")

    def fit(self, settings: Settings) -> Settings:
        """The engine's own settings, with the manager's threads and no more `Hash` than its memory limit leaves."""
        threads = self._values.get("thread_num") or settings.threads
        limit, besides = self._values.get("max_memory"), PROCESS_MIB + THREAD_MIB * threads
        if limit and limit // MIB <= besides:
            raise CommandError(f"max_memory {limit} is too small: at least {(besides + 1) * MIB} bytes are needed")
        return settings._replace(
            threads=threads, hash=min(settings.hash, limit // MIB - besides) if limit else settings.hash
        )

    def limits(self, overhead: int, spent: float) -> Limits:
        """For a move that has had `spent` ms already."""
        turn, left = self._values.get("timeout_turn"), self._values.get("time_left", UNLIMITED_MS)
        return Limits(
            movetime=None if turn is None else max(turn * TURN_USED - overhead - spent, LEAST_TURN_MS),
            nodes=self._values.get("max_node") or None,
            depth=self._values.get("max_depth") or None,
            clock=None if left >= UNLIMITED_MS else left - spent,
        )

    def reset_clock(self) -> None:
        self._values["time_left"] = self._values.get("timeout_match") or UNLIMITED_MS

    def charge(self, milliseconds: int) -> None:
        """For a manager that sends `timeout_match` and no `time_left`."""
        if self._values.get("time_left", UNLIMITED_MS) < UNLIMITED_MS:
            self._values["time_left"] -= milliseconds
