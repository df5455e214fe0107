"""The stages of a run that need no PyTorch, and can be run alone: playing, and gating."""

import secrets
from collections.abc import Sequence
from contextlib import closing
from time import monotonic

from cython_core.weights import Weights
from engine.game import Game
from engine.networks import read_network
from ninefold.files.console import say
from ninefold.files.whole import write_file
from ninefold.training import gate
from ninefold.training.kinds import KINDS
from ninefold.training.playing import Players
from ninefold.training.request import TrainingFlags

DEFAULT_MINUTES = 10
ROUNDS, LONGEST_ROUND = 60, 15  # seconds
GATE_SECONDS = 60  # that a gate takes when it is run alone
GATE_GAMES = (40, 1000)  # at least and at most, unless `--gate` says how many
USUAL_GAMES = 300


def round_seconds(seconds: float) -> float:
    return min(seconds / ROUNDS, LONGEST_ROUND)


def play_alone(request: TrainingFlags, games: Sequence[Game]) -> None:
    """Whenever a new champion is put in place, it takes over."""
    kind, seconds = request.kind_for(games), 60 * (request.minutes or DEFAULT_MINUTES)
    champion, began = request.first_network(kind, games), monotonic()
    assert champion is not None
    seed = f"{request.seed or secrets.randbits(64)}"
    with closing(Players(request, request.canonical(games), request.nodes or KINDS[kind].nodes, seed)) as players:
        say(f"Playing into {request.corpus_folder}; games at once: {players.workers.capacity()}.")
        say("minutes     games   positions")
        while (left := began + seconds - monotonic()) > 0:
            players.start(champion, min(round_seconds(seconds), left))
            players.finish()
            say(f"{(monotonic() - began) / 60:7.1f} {players.games:9} {players.positions:11}")
            if request.start is None and request.out.exists():
                champion = request.first_network(kind, games) or champion


def gate_alone(request: TrainingFlags, games: Sequence[Game]) -> None:
    kind = request.kind_for(games)
    candidate = request.checked(read_network(str(request.candidate_file)), kind, request.candidate_file)
    champion = request.first_network(kind, games)
    assert champion is not None
    if not request.out.exists():
        write_file(request.out, champion.suiting(candidate.games).to_bytes())
    challenge(request, candidate, champion, str(games[0].spec), GATE_SECONDS, request.seed or secrets.randbits(32))


def can_afford(request: TrainingFlags, spec: str, seconds: float) -> bool:
    """Whether a match that says anything fits in about so long."""
    least = GATE_GAMES[0] if request.gate is None else request.gate
    return least * gate.seconds_for(spec, gate.MOVETIMES[0]) <= 2 * seconds * request.cores


def challenge(
    request: TrainingFlags, candidate: Weights, champion: Weights, spec: str, seconds: float, seed: int
) -> Weights:
    """Match the two for about so long, and return the champion from now on, which is then in `--out`."""
    if request.gate != 0:
        movetime = gate.movetime_for(spec, seconds * request.cores / max(request.gate or 0, USUAL_GAMES))
        affordable = int(seconds * request.cores / gate.seconds_for(spec, movetime))
        count = request.gate or max(GATE_GAMES[0], min(affordable, GATE_GAMES[1]))
        strength = gate.measure(candidate, champion.suiting(()), spec, count, movetime, seed, request.cores)
        outcome = "takes its place" if strength.wins else "has not beaten it"
        say(f"The candidate scores {strength} against {request.out} at {movetime} ms a move, and {outcome}.")
        if not strength.wins:
            return champion
    write_file(request.out, candidate.to_bytes(), alone=True)
    return candidate
