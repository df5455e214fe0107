"""Tic Tac Triumph in words."""

from collections.abc import Callable, Iterator

from engine.dice import thrown
from engine.game import Move
from engine.triumph.game import TriumphGame
from engine.triumph.view import TriumphView, offer_of, view
from ninefold.play.narration.narrator import Narrator, Remark
from ninefold.play.words import N_, _

EVENTS = {
    "roll": N_("rolls {roll}"),
    "knock": N_("knocks out {move}"),
    "lock": N_("locks {move}"),
    "place": N_("places a {value} on {move}"),
    "raise": N_("raises {move} to {value}"),
    "lower": N_("lowers {move} to {value}"),
    "press": N_("pressure takes 1"),
    "pressure": N_("Pressure starts! Each round now takes 1 from every open piece"),
    "extra": N_("earns an extra turn"),
}
LOUD = "lock", "pressure"


class TriumphNarrator(Narrator):
    takes_back = False
    game: TriumphGame
    seen: Callable[[], TriumphView]

    def remarks(self) -> Iterator[Remark]:
        for event in self.seen()["events"]:
            move, value = self.game.spell_cell(event["at"]) if "at" in event else "", event.get("value")
            text = _(EVENTS[event["kind"]]).format(move=move, value=value, roll=value)
            yield Remark(event["team"], text, loud=event["kind"] in LOUD)

    def request(self) -> str:
        return _("to move with a {roll}").format(roll=self.game.roll)

    def refusal(self, move: Move) -> str:
        return _("the die has been thrown") if thrown(move) else _("a 12 is locked for good")

    def rules(self) -> list[str]:
        rules = [
            _(
                "Roll, then choose a cell: an empty one gets a piece of that value, your own piece gains it, and "
                "theirs loses it. A piece that reaches 12 is locked for good. Three of your 12s in a line win."
            )
        ]
        rules += [_("Pressure: from move 31, each round takes 1 from every open piece.")] * self.game.spec.pressure
        return rules + [_("A 6 earns one extra turn, which never earns another.")] * self.game.spec.six

    def example(self) -> str:
        return self.game.spell_cell((1, 1))

    def no_undo(self) -> str:
        return _("a move of Triumph is never taken back")

    def picture(self) -> str:
        """With the counter in the person's language."""
        return super().picture().rpartition("\n")[0] + "\n" + ", ".join(filter(None, counter(self.game)))


def counter(game: TriumphGame) -> tuple[str, str]:
    """The number of the move, and how pressure stands, if it is part of the game."""
    seen = view(game)
    number = _("move {number}").format(number=seen["actions"] + (not seen["over"]))
    return number, {"off": "", "coming": _("pressure from move 31"), "on": _("pressure is on")}[seen["pressure"]]


def effect(game: TriumphGame, cell: Move) -> str:
    """Of a legal action, as a sentence about the team to move."""
    offer = offer_of(game, cell)
    return _(EVENTS[offer["effect"]]).format(move=game.spell(cell), value=offer["value"])
