"""`--check`: trying every entrant on a few positions, and reporting all that goes wrong."""

import dataclasses
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from engine.errors import InputError, printable
from engine.record import GameRecord
from engine.swap2 import Swap2
from ninefold.arena.forfeit import explain
from ninefold.arena.openings import Opening
from ninefold.arena.referee import Job, Play, Referee
from ninefold.arena.referees import Referees
from ninefold.arena.schedule import Schedule
from ninefold.files.console import say
from protocol.client.driver import Driver
from protocol.client.faults import CannotStart, EngineFault

LONGEST_GAME = 300  # random moves, from which the later positions are taken
TURNS = 2  # from each position, since some dialects ask for the first in other words than for the next


class Findings(NamedTuple):
    positions: int
    faults: list[GameRecord]
    error: str | None  # that kept it from being tried any further
    warnings: list[str]


def check(schedule: Schedule, referees: Referees) -> None:
    """Raises InputError at the end if any engine has a problem."""
    plan, trial = schedule.plan, schedule.trial()
    asked = [
        referees.ask(examine, dataclasses.replace(trial, engines=(engine,) * plan.teams)) for engine in plan.engines
    ]
    failed = []
    for engine, answer in zip(plan.engines, asked, strict=True):
        positions, faults, error, warnings = answer.result()
        lines = [f"{engine.name}: warning: it {warning}" for warning in warnings]
        for record in faults:
            lines += [f"{engine.name}: {record.detail} ({record.reason})", *explain(record, engine, plan.seed)]
        if error:
            lines.append(f"{engine.name}: {error.removeprefix(f'engine {engine.name} ')}")
        if faults or error:
            failed.append(engine.name)
        else:
            lines.append(f"{engine.name}: ok in {positions} positions")
        say(*map(printable, lines))
    if failed:
        raise InputError(f"{len(failed)} of the {len(plan.engines)} engines failed the check: {', '.join(failed)}")


def examine(referee: Referee, job: Job) -> Findings:
    """In a referee's process. Every seat of the job has the same engine. The first fault of each kind is kept."""
    driver = referee.driver(job.engines[0], job)
    faults: dict[tuple[str, str], GameRecord] = {}
    positions, error = 0, None
    try:
        for play in _plays(job):
            positions += 1
            began, seat = False, play.game.turn
            try:
                driver.begin(play.game)
                began = True
                _try(play, driver)
            except EngineFault as fault:
                driver.kill()
                faults.setdefault((fault.reason, str(fault).split()[0]), play.forfeited(seat, fault, driver))
                if not began:
                    break
    except CannotStart as refusal:
        error = str(refusal)
    finally:
        referee.close()
    return Findings(positions, list(faults.values()), error, driver.warnings)


def _plays(job: Job) -> Iterator[Play]:
    """The opening as each seat meets it, and then the middle and the end of a random game."""
    if job.swap2:
        yield Play(job)
    game, rng = Play(job).game, Random(job.dice)
    first = len(game.history)
    while not game.over and len(game.history) < first + LONGEST_GAME:
        game.play(game.random_move(rng))
    words, last = game.history_words(), len(game.history) - 1
    # A CodinGame bot that ignores its list of moves can play a run without openings, but cannot be led to a position.
    later = () if job.engines[0].proto == "codingame" and not first else ((first + last) // 2, last)
    for length in sorted({*range(first, min(first + game.teams, last + 1)), *later}):
        yield Play(dataclasses.replace(job, opening=Opening(job.opening.fen, tuple(words[:length])), swap2=False))


def _try(play: Play, driver: Driver) -> None:
    """Have it make a few turns against random moves."""
    game, rng = play.game, Random(play.job.dice)
    if play.job.swap2:
        opening = Swap2(game)
        while not opening.over:
            play.answer(opening, driver)
        return
    seat, turns = game.turn, 0
    for _ in range(LONGEST_GAME):
        if game.over or turns == TURNS:
            return
        if game.chance or game.turn != seat:
            play.make(game.random_move(rng))
        else:
            play.advance(driver)
            turns += 1
