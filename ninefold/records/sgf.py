"""Smart Game Format, as GoGui and c-gomoku-cli keep games. A grid lies on the board as it does in GTP."""

import dataclasses
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from engine.errors import InputError, printable, quoted
from engine.game import Move
from engine.grid.game import GridGame
from engine.grid.notation import Setup, format_fen, parse_fen
from engine.identity import NAME, VERSION
from engine.record import RESIGNED, GameRecord, RecordError, Variation
from engine.registry import new_game
from ninefold.files.console import Warn, print_warning
from ninefold.records.readings import GOMOKU_SIZE, USUAL_GAMES, gomoku_specs, read_as_any
from ninefold.records.replay import DRAWN, NO_RESULT, GameEnd, foul, load, record_of, time_of
from ninefold.records.sgf_stream import game_texts
from ninefold.records.variations import MAX_VARIATIONS, Tree, shared
from protocol.goban import Goban, lay_out
from protocol.gomoku import CARO, EXACT_CARO, EXACTLY_FIVE, FREESTYLE, RENJU, gomoku

with warnings.catch_warnings(action="ignore"):  # Python finds a bad escape in it, if the installer has not compiled it
    from sgfmill import sgf_grammar

MAX_SETUP_VALUES = 2000  # in one game, before its first move
COLOURS = "BW"
GOMOKU = "4"  # as GM numbers the games
GO_SIZE = 19  # the format's default
RULES = {
    FREESTYLE: r"(free[ -]?style( gomoku)?|gomoku( free[ -]?style)?)",
    EXACTLY_FIVE: r"(standard( gomoku)?|gomoku standard)",
    RENJU: r"(.* )?renju( .*)?|rif",
    EXACT_CARO: "caro ?5?",
    CARO: "caro ?6",
}
"""How `RU` names each of Gomocup's rules. Under `GM[4]` its number will do, as c-gomoku-cli writes it."""
OPENING_COMMENT = "opening move"
VARIATION = "VA"  # our own property, on a move that was tried after the end of a game that was broken off
SETUP = {"AE": None, "AB": 0, "AW": 1}
ENDINGS = {"rules": "1", "time": "T", "illegal": "F", "crash": "F", "memory": "F", "resignation": "R"}

Node = dict[str, list[bytes]]
Presume = Callable[[int | None], str | None]
"""From a board's size, if the file gives one, to the game to take it for where the file names no rule."""


def write(record: GameRecord) -> str:
    """One game, with its spec in `RU`. There is no `GM`, because GoGui opens only files that may be Go."""
    start, moves = load(record)
    game, goban = lay_out(start)
    facts: dict[str, object] = {"PB": record.players[0], "PW": record.players[1], "RE": _format_result(record)}
    facts |= {
        key: value for key, value in (("GN", record.number), ("RO", record.round), ("GC", record.detail)) if value
    }
    nodes, played = [(0, root_node(game, **facts), False)], game.copy()
    played.play_all(moves)
    for place, (ply, move, has_sibling) in enumerate(Tree.checked(played, record.variations).depth_first()):
        time = time_of(record, place) if place < len(moves) else None
        comment = OPENING_COMMENT if place < min(record.opening, len(moves)) else "" if time is None else f"{time}ms"
        ending = notes(comment, {}, goban) + f"{VARIATION}[1]" * (ply == len(moves) + 1 == place + 1)
        nodes.append((ply, move_node(game.turn + ply - 1, move, goban) + ending, has_sibling))
    return "".join(tree_text(nodes))


def tree_text(nodes: Iterable[tuple[int, str, bool]]) -> Iterator[str]:
    """From each node depth first: its ply, its text, and whether another follows in its place."""
    forks: list[int] = []  # the plies of the variations that are open
    for ply, text, has_sibling in nodes:
        closed, is_variation = sum(fork >= ply for fork in forks), has_sibling or ply in forks
        forks[len(forks) - closed :] = [ply] * is_variation
        yield ")" * closed + "\n" * bool(ply) + "(" * is_variation + text
    yield ")" * len(forks) + ")\n"


def root_node(game: GridGame, **facts: object) -> str:
    """With the parenthesis that opens the game."""
    goban = lay_out(game)[1]
    root = {"FF": "4", "CA": "UTF-8", "AP": f"{NAME}:{VERSION}", "SZ": goban.size, "RU": game.spec} | facts
    setup = f"\n{_format_setup(parse_fen(game.spec, game.start_fen), goban)}" if game.start_fen else ""
    return "(;" + "".join(f"{key}[{_escape(str(value))}]" for key, value in root.items()) + setup


def move_node(turn: int, move: Move, goban: Goban) -> str:
    return f";{COLOURS[turn % 2]}[{_letters(move, goban)}]"


def notes(comment: str, labels: dict[Move, str], goban: Goban) -> str:
    lines = "\n".join(map(_escape, comment.split("\n")))
    marks = "".join(f"[{_letters(move, goban)}:{_escape(label)}]" for move, label in labels.items())
    return f"C[{lines}]" * bool(comment) + f"LB{marks}" * bool(marks)


def _escape(text: str) -> str:
    return re.sub(r"([\\\]])", r"\\\1", printable(text))


def _letters(move: Move, goban: Goban) -> str:
    return "".join(ascii_lowercase[coordinate] for coordinate in goban.places[move])


def _format_result(record: GameRecord) -> str:
    if record.result in ("p1win", "p2win"):
        return f"{COLOURS[record.result == 'p2win']}+{ENDINGS.get(record.reason, '')}"
    return "0" if record.result == "draw" else "Void"


def _format_setup(setup: Setup, goban: Goban) -> str:
    """`LM`, the move that decides the allowed area, is our own property."""
    stones = ["".join(f"[{_letters(move, goban)}]" for move, owner in setup.marks if owner == team) for team in (0, 1)]
    text = "".join(f"A{colour}{points}" for colour, points in zip(COLOURS, stones, strict=True) if points)
    return f"{text}PL[{COLOURS[setup.turn]}]" + ("" if setup.last is None else f"LM[{_letters(setup.last, goban)}]")


def read(
    path: Path,
    spec: str | None = None,
    encoding: str | None = None,
    warn: Warn = print_warning,
    presume: Presume = lambda _: None,
) -> Iterator[GameRecord]:
    """Each game in a file. `spec` names the game, in place of what the file says or implies."""
    number, warned = 0, False
    for number, (text, doubt) in enumerate(game_texts(path, encoding), 1):
        advice = f"the file {doubt}; if that is wrong, give --encoding" if doubt else ""
        try:
            tree = sgf_grammar.parse_sgf_game(text.encode(errors="replace"))
            game = _Game(*islice(_lines(tree), MAX_VARIATIONS + 1))
            record = game.record(spec, presume, f"{path}, game {number}" if number > 1 else f"{path}", warn)
        except ValueError as error:
            where = f"{path}, game {number}" if number > 1 or isinstance(error, InputError) else path
            fault = f"{where}{'' if isinstance(error, InputError) else ' is not SGF'}: {error}"
            raise RecordError(f"{fault}; {advice}" if advice else fault) from None
        if advice and not warned:
            warn(f"{path}: {advice}")
            warned = True
        yield record
    if not number:
        raise RecordError(f"{path} is not SGF: no SGF data found")


def _lines(tree: Any) -> Iterator[list[Node]]:
    """From the root to each end, the main line first."""
    waiting, way, is_first = [(tree, 0)], list[Node](), True
    while waiting:
        branch, depth = waiting.pop()
        way[depth:] = branch.sequence
        waiting += ((child, len(way)) for child in reversed(branch.children))
        if not branch.children:
            if is_first and (end := next((at for at, node in enumerate(way) if VARIATION in node), None)):
                yield way[:end]
            is_first = False
            yield way.copy()


def _with_quest_moves(nodes: Iterable[Node]) -> Iterator[Node]:
    """Gomoku Quest keeps the first three moves in `QPR`, and white's answer in `QSLW`."""
    for node in nodes:
        if any(node.get("QSLB", ())):
            raise RecordError("Gomoku Quest's QSLB holds stones, and Ninefold does not know whose they are")
        yield node
        proposed = [point for value in node.get("QPR", ()) for point in value.split(b",") if point.strip()]
        yield from ({COLOURS[ply % 2]: [point]} for ply, point in enumerate(proposed))
        yield from ({"W": [point]} for point in node.get("QSLW", ()) if point.strip())


def _text(node: Node, key: str) -> str:
    return str(sgf_grammar.simpletext_value(node[key][0]).decode().strip()) if key in node else ""


class _Game:
    """One game's nodes, from the root to the end of its main line. Their values are UTF-8."""

    def __init__(self, nodes: Iterable[Node], *other_lines: list[Node]) -> None:
        self.nodes, self.other_lines = list(_with_quest_moves(nodes)), other_lines
        self.root = self.nodes[0]
        self.is_ours = _text(self.root, "AP").startswith(f"{NAME}:")
        self.hint = ""  # for an illegal move, where the game was only presumed
        self.size = self._size()
        self.claimed = self._claimed()

    def record(self, spec: str | None, presume: Presume, where: str, warn: Warn) -> GameRecord:
        specs = [spec] if spec else self._specs(presume)
        return read_as_any(specs, lambda spec: _Replay(self, spec).record(), self.claimed.result, where, warn)

    def _size(self) -> int | None:
        text = _text(self.root, "SZ")
        found = re.fullmatch(r"([0-9]{1,2})(?:\s*:\s*\1)?", text)
        if text and not found:
            raise RecordError(f"SZ[{quoted(text)}] is not the size of a square board")
        return int(found[1]) if found else None

    def _specs(self, presume: Presume) -> list[str]:
        """What it may be: from our own `RU`, from one that names a rule of Gomoku, or from the size."""
        kind, rules = _text(self.root, "GM"), " ".join(_text(self.root, "RU").lower().split())
        if re.match(r"(l[0-9]+ )?s[0-9]+ n[0-9]", rules):
            return [rules]
        for rule, name in RULES.items():
            if re.fullmatch(name, rules[:100]) or (kind, rules) == (GOMOKU, str(rule)):
                return [str(gomoku(self.size or GOMOKU_SIZE, rule))]
        if _text(self.root, "AP").lower().startswith("zjrenju"):  # which writes GM[5]
            return [str(gomoku(self.size or GOMOKU_SIZE, RENJU))]
        if kind == GOMOKU and rules:
            raise RecordError(
                f"RU[{quoted(rules)}] is not freestyle (0), standard (1), renju (4) or caro (9): give --game"
            )
        if presumed := presume(self.size):  # also where a GUI for Go has written its own rules, such as Japanese
            return [presumed]
        if kind == GOMOKU:
            return gomoku_specs(self.size or GOMOKU_SIZE)
        size = self.size or GO_SIZE
        if kind not in ("", "1") or size not in USUAL_GAMES:
            raise RecordError(f"the file does not say which game is played on its board of size {size}: give --game")
        self.hint = f"; if the game is not {USUAL_GAMES[size][0]}, give --game"
        return USUAL_GAMES[size]

    def _claimed(self) -> GameEnd:
        text = "".join(_text(self.root, "RE").upper().split())
        if text[:2] not in ("B+", "W+"):
            return DRAWN if text in ("0", "DRAW") else NO_RESULT
        cause = _text(self.root, "TE").lower().split()  # c-gomoku-cli's
        if text[2:3] == "R" or (self.is_ours and _text(self.root, "GC") == RESIGNED):  # release 1.0 wrote it as F
            reason = "resignation"
        elif text[2:3] == "T" or "time" in cause:
            reason = "time"
        else:
            reason = "illegal" if "illegal" in cause or (self.is_ours and text[2:3] == "F") else "unknown"
        return GameEnd.lost_by(int(text[0] == "B"), reason)


class _Replay:
    """A game's moves under one spec."""

    def __init__(self, game: _Game, spec: str) -> None:
        self._game, self._nodes, self._hint = game, game.nodes, game.hint
        self._foul: GameEnd | None = None
        self._start, self._goban = lay_out(new_game(spec))
        if game.size not in (None, self._goban.size):
            raise RecordError(f"the board has size {game.size}, and {self._start.spec} needs {self._goban.size}")

    def record(self) -> GameRecord:
        first = next((i for i, node in enumerate(self._nodes) if "B" in node or "W" in node), len(self._nodes))
        game = self._set_up(first)
        comments = []
        for node in self._nodes[first:]:
            if node is not self._nodes[first] and node.keys() & SETUP.keys():
                raise RecordError(f"stones are added or removed after move {len(game.history)}")
            if self._play(game, node):
                comments.append(_text(node, "C"))
        times = [float(found[1]) if (found := re.fullmatch("([0-9]{1,12})ms", text)) else None for text in comments]
        players = [_text(self._game.root, "PB") or "black", _text(self._game.root, "PW") or "white"]
        number = _text(self._game.root, "GN")
        return dataclasses.replace(
            record_of(game, players, self._foul or self._game.claimed, times),
            variations=tuple(self._variations(game)),
            opening=next((ply for ply, text in enumerate(comments) if text != OPENING_COMMENT), len(comments)),
            number=int(number) if self._game.is_ours and re.fullmatch("[0-9]{1,12}", number) else None,
        )

    def _variations(self, game: GridGame) -> Iterator[Variation]:
        """Each as far as it is a plain list of cells."""
        for nodes in self._game.other_lines:
            moves: list[Move] = []
            with suppress(RecordError):
                for node in _with_quest_moves(nodes):
                    moves += [self._cell(node[colour][0]) for colour in COLOURS if colour in node]
            if moves[(ply := shared(moves, game.history)) :]:
                yield Variation(ply, [game.format_move(move) for move in moves[ply:]])

    def _set_up(self, first: int) -> GridGame:
        """The position before the node of the first move."""
        marks: dict[Move, int] = {}
        turn, last = 0, None
        nodes = self._nodes[: first + 1]
        if sum(len(node.get(key, ())) for node in nodes for key in SETUP) > MAX_SETUP_VALUES:
            raise RecordError(f"more than {MAX_SETUP_VALUES} stones are added or removed before the first move")
        for node in nodes:
            for key, team in SETUP.items():
                for move in (move for value in node.get(key, ()) for move in self._rectangle(value)):
                    marks.pop(move, None)
                    marks |= {} if team is None else {move: team}
            if "PL" in node:
                turn = int(_text(node, "PL").upper() in ("W", "2"))
            if "LM" in node:
                last = self._cell(node["LM"][0])
        if first < len(self._nodes):
            turn = int("B" not in self._nodes[first])
        setup = Setup(tuple(marks.items()), turn, last)
        return self._start.restarted(None if setup == Setup() else format_fen(self._start.spec, setup))

    def _rectangle(self, value: bytes) -> list[Move]:
        """One point, or all from one corner to another, as in `aa:cc`."""
        (left, top), (right, bottom) = (self._goban.places[self._cell(value.split(b":")[end])] for end in (0, -1))
        points = ((x, y) for x in range(left, right + 1) for y in range(top, bottom + 1))
        return [self._goban.moves[point] for point in points if point in self._goban.moves]

    def _cell(self, value: bytes) -> Move:
        text = value.decode().strip().lower()
        move = self._goban.moves.get((ord(text[0]) - ord("a"), ord(text[1]) - ord("a"))) if len(text) == 2 else None
        if move is None:
            raise RecordError(f"[{quoted(text)}] is no cell of {self._start.spec}{self._hint}")
        return move

    def _play(self, game: GridGame, node: Node) -> bool:
        """Make a node's move, if it has one. `gogui-twogtp` closes a finished game with two passes."""
        colours = [colour for colour in COLOURS if colour in node]
        if not colours:
            return False
        value, where = node[colours[0]][0].strip().lower(), f"move {len(game.history) + 1}"
        if len(colours) > 1 or len(node[colours[0]]) > 1:
            raise RecordError(f"the node of {where} holds more than one move")
        if not value or (value == b"tt" and self._goban.size <= 19):
            if not (game.over or self._foul):
                raise RecordError(f"{where} is a pass, which {game.spec} does not have{self._hint}")
            return False
        if self._foul:
            raise RecordError(f"the game goes on after x {self._foul.detail}; if it is not Renju, give --game")
        if colours[0] != COLOURS[game.turn]:
            raise RecordError(f"{where} is {colours[0]}'s, and it is {COLOURS[game.turn]}'s turn")
        move = self._cell(value)
        self._foul = foul(game, move)
        if self._foul:
            return False
        try:
            game.play(move)
        except InputError as error:
            raise RecordError(f"{where}, [{value.decode()}]: {error}{self._hint}") from None
        return True
