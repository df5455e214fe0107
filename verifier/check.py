"""Following a strategy against every move of the other team."""

import sys
from fractions import Fraction

from verifier import Hole
from verifier.certificate import END, PASS, Certificate, Step, mirrored
from verifier.rules import DRAW, PLAYING, TEAMS, Position, Rules, members, union

Zones = tuple[int, ...]
"""A win still holds if the other team has more marks, the first outside zones[0], the next outside zones[1], ..."""
Lines = frozenset[int]
"""The empty cells of each line that the other team may yet complete."""


def check(certificate: Certificate) -> str:
    """What it proves, in words. Raises Hole if any of its claims fails."""
    rules, start, fen, moves, steps, claims = certificate
    for team, wins, step in dict.fromkeys(claims):
        checker = Checker(rules, steps, team, wins)
        try:
            checker.follow(start, step, 0)
        except (Hole, RecursionError) as hole:
            where = f"after {' '.join(checker.trail)}" if checker.trail else "at the start"
            why = hole if isinstance(hole, Hole) else "the steps are nested too deeply"
            raise Hole(f"{TEAMS[team]} {'wins' if wins else 'holds'}: step {checker.at}, {where}: {why}") from None
    winners, holders = {claim.team for claim in claims if claim.wins}, {claim.team for claim in claims}
    name = TEAMS[min(winners or holders)]
    verdict = f"{name} wins" if winners else "it is a draw" if len(holders) == 2 else f"{name} does not lose"
    begun = f"from {fen or 'the empty board'}" + f" after {' '.join(moves)}" * bool(moves)
    return f"proven: in {rules.spec}, {begun}, {verdict}"


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Hole(fault)


class Checker:
    """That `team` wins, or else that it does not lose."""

    def __init__(self, rules: Rules, steps: list[Step], team: int, wins: bool) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 8 * rules.cells))
        self.rules, self.steps, self.team, self.wins = rules, steps, team, wins
        self.has_zones = wins and rules.flat and not rules.renju
        self.followed: dict[tuple[Position, int, int], Zones] = {}
        self.blocked: dict[tuple[Lines, int], int] = {}
        self.trail: list[str] = []  # the moves and the step at which a hole was met
        self.at = END
        self.finisher = 0  # the latest win in one, which is tried first

    def follow(self, position: Position, number: int, passes: int) -> Zones:
        """Check a step in a position. It lies below so many passes, and so that many zones are needed."""
        rules, step = self.rules, self.steps[number]
        if position.result != PLAYING:
            require(position.result == self.team or (position.result == DRAW and not self.wins), "that ends otherwise")
            return (0,) * passes
        self.at = number or self.at
        require(number != END, "the game goes on, and the proof does not")
        if step.kind == "mirror":
            self.trail.append("(mirrored)")
            zones = self.follow(mirrored(position, step.cells), step.then[0], passes)
            self.trail.pop()
            return tuple(sum((zone >> to & 1) << cell for cell, to in enumerate(step.cells)) for zone in zones)
        if step.kind == "dead":
            require(not self.wins and not rules.may_win(position, 1 - self.team), "the game is not dead")
            return ()
        require((step.kind == "play") == (position.turn == self.team), f"it is {TEAMS[position.turn]}'s move")
        if step.kind == "play":
            return self.own_move(position, step.cells[0], step.then[0], passes)
        if step.kind != "answer":
            require(rules.flat and not self.wins, "blocking proves no win, and needs a flat board")
            require(not rules.renju or self.team, "x cannot count on blocking in Renju")
            self.block(frozenset(rules.open_lines(position, 1 - self.team)), number)
            return ()
        if len(step.cells) < 2:
            return self.answer(position, number, passes)
        if (position, number, passes) not in self.followed:
            self.followed[position, number, passes] = self.answer(position, number, passes)
        return self.followed[position, number, passes]

    def after(self, position: Position, cell: int, number: int, passes: int) -> Zones:
        self.trail.append(self.rules.names[cell])
        require(self.rules.is_legal(position, cell), "that move is illegal")
        zones = self.follow(self.rules.play(position, cell), number, passes)
        self.trail.pop()
        return zones

    def own_move(self, position: Position, cell: int, number: int, passes: int) -> Zones:
        """The cell must stay empty, and k more marks must not have given the other team a line by now."""
        zones = self.after(position, cell, number, passes)
        if not passes:
            return zones
        near = [gaps for gaps in self.rules.open_lines(position, 1 - self.team) if gaps.bit_count() <= passes]
        return tuple(
            zone | 1 << cell | union(gaps for gaps in near if gaps.bit_count() <= k) for k, zone in enumerate(zones, 1)
        )

    def answer(self, position: Position, number: int, passes: int) -> Zones:
        """Each move of the other team's is listed, or is no better than a pass, or loses at once."""
        rules, listed = self.rules, dict(zip(self.steps[number].cells, self.steps[number].then, strict=True))
        needed, zones = position.allowed, (rules.all_cells,) * passes
        if PASS in listed:
            require(self.has_zones, "a pass proves only wins on flat boards, and none in Renju")
            self.trail.append("pass")
            below = self.follow(position._replace(turn=self.team), listed.pop(PASS), passes + 1)
            self.trail.pop()
            needed, zones = needed & below[0], below[1:]
        for cell, then in listed.items():
            self.at = number
            zones = tuple(map(int.__or__, zones, self.after(position, cell, then, passes)))
            needed &= ~(1 << cell)
        self.at = number
        for cell in members(needed):
            if rules.is_legal(position, cell):
                won = None if passes else self.win_in_one(rules.play(position, cell))
                require(won is not None, f"{TEAMS[position.turn]}'s move {rules.names[cell]} has no answer")
        return zones

    def win_in_one(self, position: Position) -> int | None:
        for cell in (self.finisher, *members(position.allowed)):
            if self.rules.is_legal(position, cell) and self.rules.play(position, cell).result == self.team:
                self.finisher = cell
                return cell
        return None

    def block(self, lines: Lines, number: int) -> int:
        """Check that every line can be blocked, with the other team to move. Returns the cells that this takes: it
        would still work if the other team had all the rest."""
        self.at = number or self.at
        require(0 not in lines, "that completes a line")
        if lines and (lines, number) not in self.blocked:
            self.blocked[lines, number] = self.blocking_zone(lines, number)
        return self.blocked[lines, number] if lines else 0

    def blocking_zone(self, lines: Lines, number: int) -> int:
        (kind, cells, then), live = self.steps[number], union(lines)
        if kind == "potential":  # Erdős and Selfridge
            require(sum(Fraction(1, 2 ** line.bit_count()) for line in lines) < Fraction(1, 2), "too much potential")
            return live
        if kind == "pairs":
            paired = union(1 << cell for cell in cells)
            require(paired.bit_count() == len(cells) and not paired & ~live, "a cell is paired twice, or is not open")
            return paired | self.block(unpaired(lines, cells), then[0])
        require(kind == "block", "a line is left open")
        zone, unanswered = 0, live
        for cell, reply in zip(cells, then, strict=True):
            self.at = number
            self.trail.append(self.rules.names[cell])
            used = self.reply(frozenset(line & ~(1 << cell) for line in lines), reply)
            self.trail.pop()
            zone, unanswered = zone | used, unanswered & used
        self.at = number
        for cell in members(unanswered):
            better = dominators(lines, cell) & ~unanswered
            require(better, f"{TEAMS[1 - self.team]}'s move {self.rules.names[cell]} has no answer")
            zone |= better & -better
        return zone

    def reply(self, lines: Lines, number: int) -> int:
        kind, cells, then = self.steps[number]
        require(0 not in lines, "that completes a line")
        require(kind == "play" and union(lines) >> cells[0] & 1, "the answer is no move on an open line")
        self.trail.append(self.rules.names[cells[0]])
        zone = self.block(frozenset(line for line in lines if not line >> cells[0] & 1), then[0])
        self.trail.pop()
        return zone | 1 << cells[0]


def unpaired(lines: Lines, cells: tuple[int, ...]) -> Lines:
    """The lines that hold no pair. In those, a paired cell is given up."""
    pairs = [1 << first | 1 << second for first, second in zip(cells[::2], cells[1::2], strict=True)]
    paired = union(pairs)
    return frozenset(line & ~paired for line in lines if not any(line & pair == pair for pair in pairs))


def dominators(lines: Lines, cell: int) -> int:
    """The cells that lie on every line through this one: to take one of those is at least as good."""
    return union(lines) & ~union(~line for line in lines if line >> cell & 1)
