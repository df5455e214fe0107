"""Tachón in words."""

from collections.abc import Callable, Iterator, Sequence

from engine.dice import thrown
from engine.game import TEAM_LETTERS, Move
from engine.tachon.game import TachonGame
from engine.tachon.view import Character, TachonView
from ninefold.play.narration.narrator import Narrator, Remark
from ninefold.play.words import _, ngettext


def squares(side: list[Character]) -> tuple[int, int]:
    """Those that are left, and all."""
    return sum(each["left"] for each in side), sum(each["size"] for each in side)


class TachonNarrator(Narrator):
    game: TachonGame
    seen: Callable[[], TachonView]

    def remarks(self) -> Iterator[Remark]:
        last, events = self.seen()["last"], {event["kind"]: event.get("value", 0) for event in self.seen()["events"]}
        assert last
        if "roll" in events:
            text = _("rolls {roll}: too high, wasted") if "waste" in events else _("rolls {roll}")
        elif "erase" in events:
            text = _("erases a cross on {move}")
        else:
            text = _("finishes off {move}") if "fall" in events else _("crosses {move}")
        yield Remark(last["team"], text.format(roll=events.get("roll"), move=last["move"]), loud="fall" in events)
        if lost := events.get("lose"):
            yield Remark(last["team"], ngettext("loses {count} pip", "loses {count} pips", lost).format(count=lost))

    def request(self) -> str:
        pips = self.game.pips
        if self.game.erasing:
            return ngettext("to erase {count} cross", "to erase {count} crosses", pips).format(count=pips)
        return ngettext("to cross {count} square", "to cross {count} squares", pips).format(count=pips)

    def refusal(self, move: Move) -> str:
        if thrown(move):
            return _("the die has been thrown")
        standing = self.game.left[self.game.target][move]
        return _("that character has no cross") if standing else _("that character has fallen")

    def rules(self) -> list[str]:
        spec = self.game.spec
        rules = _(
            "Roll, then cross one square of the other side for each pip. "
            "Whoever crosses the last square wins. A roll above the squares that are left is wasted."
        )
        notes = [_("When a character falls, the turn ends.")] * (spec.kill == "lost")
        if spec.wasted == "erase":
            notes.append(_("Each pip of a wasted roll erases one of your own crosses."))
            notes += [_("That can revive a fallen character.")] * (spec.erase == "dead")
        return [rules, " ".join(notes)] if notes else [rules]

    def example(self) -> str:
        return "a"

    def undoable(self, people: Sequence[bool]) -> int:
        """One pip, while the turn lasts."""
        game = self.game
        return int(people[game.turn] and game.pips > 0 and bool(game.history) and not thrown(game.history[-1]))

    def no_undo(self) -> str:
        return _("only a pip of this turn can be taken back, never a roll")

    def picture(self) -> str:
        """With the counts in the person's language."""
        sides = zip(TEAM_LETTERS, map(squares, self.seen()["sides"]), strict=False)
        text = _("{team}: {left} of {total} left")
        counts = (text.format(team=team, left=left, total=total) for team, (left, total) in sides)
        return super().picture().rpartition("\n")[0] + "\n" + "; ".join(counts)
