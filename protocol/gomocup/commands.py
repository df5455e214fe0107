"""The table of commands. Each is given the text after its name, or its lines up to DONE, and returns its answer."""

from collections.abc import Callable

from engine import AUTHOR, NAME, VERSION
from engine.errors import CommandError, quoted
from engine.grid.game import GridGame
from protocol.dialect import Quit
from protocol.gomocup import stones, swap2
from protocol.gomocup.brain import Brain

Action = Callable[[Brain, str], str | None]

COMMANDS: dict[str, Action] = {}


def command(name: str, takes_arguments: bool = True) -> Callable[[Action], Action]:
    def register(action: Action) -> Action:
        def checked(brain: Brain, text: str) -> str | None:
            if text and not takes_arguments:
                raise CommandError(f"unexpected {quoted(text)} after {name}")
            return action(brain, text)

        COMMANDS[name] = checked
        return action

    return register


@command("START")
def start(brain: Brain, text: str) -> str:
    (size,) = stones.read_numbers(text, "SIZE")
    brain.start(size, size)
    return "OK"


@command("RECTSTART")
def rectstart(brain: Brain, text: str) -> str:
    brain.start(*stones.read_numbers(text, "WIDTH,HEIGHT"))
    return "OK"


@command("RESTART", takes_arguments=False)
def restart(brain: Brain, _text: str) -> str:
    brain.start(brain.game.spec.side, brain.game.spec.side)
    return "OK"


@command("INFO")
def info(brain: Brain, text: str) -> None:
    key, value, *_ = *text.split(maxsplit=1), "", ""
    try:
        brain.info.read(key.lower(), value)
    except CommandError as error:
        brain.fault = brain.fault or str(error)


@command("BEGIN", takes_arguments=False)
def begin(brain: Brain, _text: str) -> str:
    game = brain.current()
    if game.count() != game.spec.cells:
        raise CommandError("BEGIN opens a game, and the board is not empty: send RESTART")
    return move(brain, game.restarted())


@command("TURN")
def turn(brain: Brain, text: str) -> str:
    game = brain.current()
    theirs = stones.read_cell(game, text)
    if game.turn == brain.side:  # our last stone was taken back, and not theirs
        game = stones.posed(game.spec, stones.marks_of(game), 1 - game.turn)
    game.play(theirs)
    return move(brain, game)


def board(brain: Brain, lines: list[str]) -> str:
    return move(brain, stones.from_board(brain.current(), lines))


def move(brain: Brain, game: GridGame) -> str:
    """Only a person has a use for the search's opinion."""
    best = brain.search(game, brain.limits(game))
    assert best.move is not None
    brain.side = game.turn
    game.play(best.move)
    brain.end_turn()
    line = best.lines[0]
    message = f"MESSAGE value {line.value:.3f}, best line {' '.join(map(game.format_move, line.moves))}\n"
    return message * brain.info.against_human + game.format_move(best.move)


@command("PLAY")
def play(brain: Brain, text: str) -> str:
    """A move of ours that the manager has chosen."""
    game = brain.current()
    ours = stones.read_cell(game, text)
    if brain.side not in (None, game.turn):
        game = stones.posed(game.spec, stones.marks_of(game), 1 - game.turn)
    game.play(ours)
    brain.session.game, brain.side = game, 1 - game.turn
    return game.format_move(ours)


@command("TAKEBACK")
def takeback(brain: Brain, text: str) -> str:
    brain.session.game = stones.without(brain.game, stones.read_cell(brain.game, text))
    return "OK"


@command("ABOUT", takes_arguments=False)
def about(_brain: Brain, _text: str) -> str:
    return f'name="{NAME}", version="{VERSION}", author="{AUTHOR}"'


@command("YXSTOP")
def yxstop(_brain: Brain, _text: str) -> None:
    """It took effect when it was read."""


@command("END")
def end(_brain: Brain, _text: str) -> None:
    raise Quit


LIST_COMMANDS: dict[str, Callable[[Brain, list[str]], str]] = {"BOARD": board, "SWAP2BOARD": swap2.answer}
