"""The game line by line, for screen readers and scripts: it prints the board and reads a move."""

import asyncio
from collections.abc import Callable, Mapping

from engine.errors import InputError, MoveError
from engine.game import TEAM_LETTERS
from ninefold.files.console import say
from ninefold.play.match import Match
from ninefold.play.narration import Remark
from ninefold.play.profile import Profile
from ninefold.play.words import _
from ninefold.terminal.lines import Lines, show_warnings

Commands = Mapping[str, Callable[[str], None]]
"""Further commands by their first word. Each gets the rest of its line at once, whoever's turn it is."""


def play(match: Match, profile: Profile) -> None:
    """Play to the end of the game or series, to `quit`, or to the end of input."""
    asyncio.run(play_games(match, Lines(), profile))


async def play_games(match: Match | None, lines: Lines, profile: Profile) -> None:
    while match:
        match = await PlainGame(match, lines, {}, profile).play()


def spoken(remark: Remark) -> str:
    return remark.text if remark.team is None else f"{TEAM_LETTERS[remark.team]} {remark.text}"


def standing(match: Match) -> str:
    return "; ".join(filter(None, [spoken(match.status()), match.dead_end]))


class PlainGame:
    """A line that comes early waits for its turn, so a piped script needs no pauses."""

    def __init__(self, match: Match, lines: Lines, commands: Commands, profile: Profile) -> None:
        self.match, self.lines, self.commands, self.profile = match, lines, commands, profile
        self._told = 0
        self._shown: object = None
        self._changed = asyncio.Event()
        match.game.notation = profile.settings.notation

    async def play(self) -> Match | None:
        """Returns the next game, if one is asked for."""
        match = self.match
        say(match.heading())
        if any(seat.local for seat in match.seats):
            say(self._help())
        match.changed = self._on_change
        self._on_change()
        work = match.run(), self._throw_dice(), self._converse(), self._until(lambda: match.over)
        tasks = [asyncio.create_task(each) for each in work]
        try:
            for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if not match.over:
            return None
        self._show()  # only now, for a room's news may follow the last move, and a script reads the result last
        return await self._offer_next_game() if match.series else None

    def _on_change(self) -> None:
        match = self.match
        for remark in match.log[self._told :]:
            say(spoken(remark))
            if remark.loud and self.profile.settings.sound:
                self.lines.ring()
        self._told = len(match.log)
        show_warnings(self.profile)
        watching = not any(seat.local for seat in match.seats)
        state = match.game.core.key, len(match.game.history), match.status()
        due = (match.my_turn or watching) and not match.game.chance
        if state != self._shown and (due or match.waiting) and not match.over:
            self._shown = state
            self._show(board=not match.waiting)
        self._changed.set()

    def _show(self, board: bool = True) -> None:
        if board:
            say(self.match.narrator.picture())
        say(standing(self.match))
        for choice in self.match.choices:
            say(f"  {choice.word}: {choice.meaning}")

    async def _until(self, ready: Callable[[], bool]) -> None:
        while not ready():
            self._changed.clear()
            await self._changed.wait()

    async def _converse(self) -> None:
        while await self._obey(await self.lines.peek()):
            self.lines.drop()

    async def _throw_dice(self) -> None:
        while True:
            await self._until(lambda: self.match.my_turn and self.match.game.chance)
            self.match.roll()
            await asyncio.sleep(0)

    async def _obey(self, line: str | None) -> bool:
        """Carry out one line, or the end of input. False ends the game."""
        match = self.match
        first, _space, rest = (line or "").partition(" ")
        word = first.lower()
        if word == "quit":
            if not self.lines.interactive and any(seat.local for seat in match.seats):
                await self._until(lambda: not match.busy)
            return False
        try:
            if word in self.commands:
                self.commands[word](rest)
            elif word == "help":
                say("\n".join([*match.narrator.rules(), self._help()]))
            elif word == "board" and self.lines.interactive:
                self._show()
            elif line is not None and not any(seat.local for seat in match.seats):
                raise MoveError(_("you have no seat in this game"))
            elif line is not None and self.lines.interactive and not (match.type_ahead or match.my_turn):
                raise MoveError(_("it is not your turn"))
            else:
                await self._until(lambda: match.my_turn and not match.game.chance)
                if line is None:
                    return False
                await self._take_turn(line.lower())
        except InputError as error:
            say(f"error {error}")
        return True

    async def _take_turn(self, line: str) -> None:
        match = self.match
        if choice := next((choice for choice in match.choices if choice.word == line), None):
            match.choose(choice)
        elif line == "board":
            self._show()
        elif line == "undo":
            if not match.can_undo:
                raise MoveError(match.narrator.no_undo())
            match.undo()
        elif line == "hint":
            if match.advisor is None:
                raise MoveError(_("there are no hints in this game"))
            if not match.sides_chosen:
                raise MoveError(_("there are no hints until the sides are chosen"))
            say(_("hint: {move}").format(move=match.game.spell(await match.advisor.hint(match.game))))
        else:
            match.offer(match.narrator.parse(line, otherwise=self._help()))

    def _help(self) -> str:
        helps = ["undo"] * self.match.narrator.takes_back + ["hint"] if self.match.advisor else []
        return self.match.narrator.how_to_move([*helps, *self.commands, "board", "quit"])

    async def _offer_next_game(self) -> Match | None:
        say(self.match.title)
        while True:
            say(_("Type next for the next game of the series, or quit."))
            line = await self.lines.peek()
            if line is None or line.lower() == "quit":
                return None
            self.lines.drop()
            if line.lower() == "next":
                return self.match.next_game()
