"""One run of `ninefold solve`."""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from math import inf
from pathlib import Path
from typing import NamedTuple, cast

import click

from engine.errors import CommandError, InputError, printable
from engine.events import Info, Solved
from engine.grid.game import GridGame
from engine.jobs import SECONDS_PER_PROGRESS, Stop, deep_stacks
from engine.registry import is_dealt
from engine.session import Session
from engine.solving.budget import Budget
from engine.solving.grids import Contradiction, GridSolver
from engine.solving.wins import can_commit
from ninefold.files.text import begins_as
from ninefold.files.whole import check_writable, same_file, write_file
from ninefold.proofs import parts, saved
from ninefold.proofs.strategies import Unfinished
from ninefold.proofs.writer import certificate, rules_for
from protocol.native.replies import deal_line, info_lines, solve_lines

CERTIFICATE = r"ninefold-proof\s"


class Request(NamedTuple):
    spec: str
    position: str | None
    moves: str
    proof: Path | None
    state: Path | None
    overwrite: bool
    multipv: str
    movetime: int | None
    nodes: int | None
    threads: str
    mebibytes: str
    scheduler: str | None
    quiet: bool


def run(request: Request) -> bool:
    """Whether all that was asked for is proven. A signal stops it in good order."""
    session, stop = Session(), Stop()
    session.set_game(request.spec)
    session.set_position(request.position, request.moves.split())
    session.game.check_solvable()
    for name, value in (("Threads", request.threads), ("Hash", request.mebibytes), ("MultiPV", request.multipv)):
        session.set_option(name, value)
    session.set_option("Seed", "1")  # so that a run on one thread repeats; the deal above is still left to chance
    if session.game.has_dice and (request.proof or request.state or request.scheduler):
        raise CommandError("--proof, --state and --scheduler are for grids, and this is a dice game")
    if request.proof:
        rules_for(cast(GridGame, session.game))
    check_files(request)
    with ExitStack() as stack, ThreadPoolExecutor(1) as thread:
        for number in stopping_signals():
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: stop.set()))
        with deep_stacks():
            work = thread.submit(solve_and_save, request, session, stop)
        while not work.done():
            wait([work], timeout=0.2)
        return work.result()


def check_files(request: Request) -> None:
    beside = [request.state, parts.beside(request.state)] if request.state and request.state.name else []
    if request.proof and any(same_file(request.proof, path) for path in beside):
        raise CommandError("--proof and --state name the same file")
    files = (request.proof, "a certificate", CERTIFICATE), (request.state, "a saved solve", saved.START)
    for path, kind, start in files:
        if path:
            check_writable(path)
            if path.exists() and path.stat().st_size and not (request.overwrite or begins_as(path, start)):
                raise InputError(f"{path} exists, and is not {kind}: name a new file, or add --overwrite to replace it")


def open_store(request: Request, session: Session) -> parts.PartStore:
    """Where the parts of a win are kept: beside the saved solve, or else for as long as the run lasts."""
    game = cast(GridGame, session.game)
    store = parts.PartStore(request.state and parts.beside(request.state), str(game.spec))
    if (request.state or request.proof) and can_commit(game.spec):
        solver = cast(GridSolver, session.solver())
        solver.keep, solver.threads.names = store.keep, rules_for(game).names
        store.restore(solver)
    return store


def stopping_signals() -> list[int]:
    """Under `nohup` a hangup stays ignored."""
    others = [getattr(signal, name) for name in ("SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    return [signal.SIGINT, signal.SIGTERM, *(number for number in others if signal.getsignal(number) != signal.SIG_IGN)]


def solve_and_save(request: Request, session: Session, stop: Stop) -> bool:
    if not request.state:
        return solve(request, session, stop, lambda: None)
    resumes = begins_as(request.state, saved.START)
    if resumes:
        saved.restore(request.state, session)
        if session.settings.hash > int(request.mebibytes) and not request.quiet:
            click.echo(f"info string going on with --hash {session.settings.hash}, to keep all of the saved work")
    saver = saved.Saver(request.state, session)
    with ExitStack() as stack:
        stack.callback(saver.save)
        try:
            return solve(request, session, stop, saver.save_if_due)
        except Contradiction:
            stack.pop_all()
            if resumes:
                raise InputError(f"{request.state} has facts that are false in this game: name a new file") from None
            raise


def solve(request: Request, session: Session, stop: Stop, save_if_due: Callable[[], None]) -> bool:
    game, solver = cast(GridGame, session.game), cast(GridSolver, session.solver())
    seconds, nodes = 0.0, 0

    def say(text: str) -> None:
        save_if_due()
        if not request.quiet:
            click.echo(text)

    def hear(info: Info) -> None:
        nonlocal seconds, nodes
        seconds, nodes = info.seconds, info.nodes
        say(info_lines(info, session))

    with ExitStack() as stack:
        store = stack.enter_context(closing(open_store(request, session))) if not game.has_dice else None
        if request.scheduler:
            from ninefold.proofs.sharing import Sharer

            solver.help = solver.crew = sharer = Sharer(request.scheduler, solver, int(request.mebibytes))
            stack.callback(sharer.cluster.close)
        answer = session.solve(request.movetime, stop, hear, nodes=request.nodes)
        if request.scheduler:
            say(f"info string the cluster worked on {sharer.parts} parts")
        if is_dealt(request.spec):  # part of the answer, which holds for no other deal
            click.echo(deal_line(game))
        click.echo(solve_lines(answer, game, session.settings.hash))
        if not (request.proof and store and isinstance(answer, Solved)):
            return isinstance(answer, Solved)
        time_left = inf if request.movetime is None else request.movetime / 1000 - seconds
        budget = Budget(stop, time_left, (request.nodes or inf) - nodes, session.settings.threads)
        return write_proof(request.proof, lambda: certificate(game, solver, answer.value, store, budget), budget, say)


def write_proof(path: Path, make: Callable[[], Iterator[str]], budget: Budget, say: Callable[[str], None]) -> bool:
    due = SECONDS_PER_PROGRESS

    def report() -> None:
        nonlocal due
        if budget.seconds >= due:
            due = budget.seconds + SECONDS_PER_PROGRESS
            say(f"info string the certificate has taken {budget.nodes} nodes so far")

    budget.report = report
    try:
        pieces = make()
    except Unfinished:
        click.echo("no certificate: it was stopped, or met a limit, before that was whole")
        return False
    write_file(path, (piece.encode() for piece in pieces))
    click.echo(f"wrote {printable(str(path))}")
    return True
