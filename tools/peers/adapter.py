"""As much of UGI as the arena needs, for a peer that is given a time for each move."""

import sys
from collections.abc import Callable
from typing import Protocol

from engine.errors import InputError
from engine.game import Game, Move
from engine.registry import new_game


class Peer(Protocol):
    def begin(self, game: Game) -> None:
        """A new game starts. Raises InputError if the peer does not play it."""

    def choose(self, game: Game, milliseconds: int) -> Move: ...


class Adapter:
    def __init__(self, name: str, peer: Peer, spec: str) -> None:
        self.name, self.peer, self.game = name, peer, new_game(spec)

    def greet(self, _words: list[str]) -> str:
        return f"id name {self.name}\noption name Game type string default {self.game.spec}\nugiok"

    def set_option(self, words: list[str]) -> None:
        if words[:3] != ["name", "game", "value"]:
            raise InputError("the only option is Game")
        game = new_game(" ".join(words[3:]))
        self.peer.begin(game)
        self.game = game

    def set_position(self, words: list[str]) -> None:
        if words[:2] not in (["startpos"], ["startpos", "moves"]):
            raise InputError("this peer takes only startpos and moves")
        self.game.set_history([self.game.parse_move(word) for word in words[2:]])

    def go(self, words: list[str]) -> str:
        if len(words) != 2 or words[0] != "movetime" or not words[1].isdecimal():
            return "error this peer takes only movetime: give it st=SECONDS\nbestmove none"
        if self.game.over:
            return "bestmove none"
        return f"bestmove {self.game.format_move(self.peer.choose(self.game, max(int(words[1]), 1)))}"

    def serve(self) -> None:
        commands: dict[str, Callable[[list[str]], str | None]] = {
            "ugi": self.greet,
            "isready": lambda _: "readyok",
            "setoption": self.set_option,
            "uginewgame": lambda _: self.peer.begin(self.game),
            "position": self.set_position,
            "go": self.go,
        }
        self.peer.begin(self.game)
        for line in sys.stdin:
            command, *words = line.lower().split() or [""]
            if command == "quit":
                return
            try:
                reply = commands[command](words) if command in commands else None
            except InputError as error:
                reply = f"error {error}"
            if reply:
                print(reply, flush=True)
