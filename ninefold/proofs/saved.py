"""A solve that was stopped: the facts that took the solver most work, in a file. docs/solving.md has the format."""

import json
import sys
import zlib
from array import array
from hashlib import sha256
from pathlib import Path
from random import Random
from time import monotonic
from typing import Any, cast

from engine.errors import InputError, OptionError, quoted
from engine.grid.game import GridGame
from engine.grid.kernels import modules_for
from engine.grid.spec import GridSpec
from engine.session import Session
from engine.solving.grids import GridSolver
from ninefold.files.whole import write_file

FORMAT, VERSION = "ninefold-solve", 2
START = r'\{\s*"format":\s*"ninefold-solve"'
SECONDS_PER_SAVE = 300
LEAST_EFFORT = 5  # a fact that took fewer than 2^4 nodes is found again about as fast as it is read
MAX_HEADER = 1000
FACT_BYTES = 16
PROBE_GAMES, PROBE_TRIES = 4, 400


def fingerprint(spec: GridSpec) -> str:
    """Of the function that keys the facts: what it makes of the positions of some fixed games."""
    keys, search = array("Q"), GridSolver(spec, bytearray(1024)).search
    draw = Random(0).random  # the one method that is the same in every version of Python
    for _ in range(PROBE_GAMES):
        game = GridGame(spec)
        position = game.copy().kernel()[1]
        for _ in range(PROBE_TRIES):
            level, block = game.core.area
            cells = spec.children ** (spec.depth - level)
            if game.is_legal(move := block * cells + int(draw() * cells) % cells):
                game.play(move)
                if game.over:
                    game.undo()
                else:
                    position.play(move)
                    keys.extend(search.key(position, attacker) for attacker in range(2))
    return sha256(keys).hexdigest()[:16]


def purpose(spec: GridSpec) -> dict[str, str]:
    """Facts hold for any position of the game, but are filed under keys that only one kernel makes."""
    return {"game": str(spec), "keys": f"{modules_for(spec)[0]} {sys.byteorder}", "fingerprint": fingerprint(spec)}


def checksum(fields: dict[str, Any], facts: bytes) -> int:
    return zlib.crc32(facts, zlib.crc32(json.dumps(fields, sort_keys=True).encode()))


class Saver:
    def __init__(self, path: Path, session: Session) -> None:
        self._path, self._search = path, cast(GridSolver, session.solver()).search
        spec = cast(GridSpec, session.game.spec)
        self._fields = {"format": FORMAT, "version": VERSION, **purpose(spec), "hash": session.settings.hash}
        self._saved_at = monotonic()

    def save(self) -> None:
        facts = self._search.entries_from(LEAST_EFFORT)
        head = json.dumps(self._fields | {"crc32": checksum(self._fields, facts)})
        write_file(self._path, [head.encode(), b"\n", facts])
        self._saved_at = monotonic()

    def save_if_due(self) -> None:
        if monotonic() - self._saved_at >= SECONDS_PER_SAVE:
            self.save()


def read(path: Path) -> tuple[dict[str, Any], bytes]:
    """The header and the facts of a file that begins as START says."""
    with path.open("rb") as file:
        header, facts = file.readline(MAX_HEADER), file.read()
    try:
        fields = json.loads(header)
    except (ValueError, RecursionError):
        fields = {}
    version, written = fields.get("version"), fields.pop("crc32", None)
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{path} has format version {version}, and needs a later Ninefold")
    if written != (zlib.crc32(facts) if version == 1 else checksum(fields, facts)):
        raise InputError(f"{path} is damaged or was edited, and a proof cannot rest on it: name a new file")
    return fields, facts


def restore(path: Path, session: Session) -> None:
    """Give the session's solver every fact, in no less memory than they were saved from."""
    fields, facts = read(path)
    for name, value in purpose(cast(GridSpec, session.game.spec)).items():
        # Version 1 has no fingerprint. A test holds the keys to those that it was written with.
        if fields.get(name) != value and (name, fields["version"]) != ("fingerprint", 1):
            cure = "name a new file" if name == "game" else "go on with the Ninefold that wrote it, or name a new file"
            raise InputError(f"{path} has the {name} {quoted(str(fields.get(name)))}, and not {value}: {cure}")
    saved = 0 if fields["version"] == 1 else fields["hash"]
    size = max(session.settings.hash, saved)
    while True:
        try:
            session.set_option("Hash", str(size))
        except OptionError:
            cure = "go on where there is that much memory, or name a new file"
            raise InputError(f"{path} needs --hash {size} to keep all of its work: {cure}") from None
        if learns_all(cast(GridSolver, session.solver()), facts):
            return
        size += saved - size % saved if saved else size  # a multiple of the saved size has a place for each


def learns_all(solver: GridSolver, facts: bytes) -> bool:
    """Threads may have filed one position twice."""
    import numpy as np  # which takes longer than a small solve

    solver.search.learn(facts)
    held = len(solver.search.entries_from(0)) // FACT_BYTES
    pairs = np.frombuffer(facts, np.uint64, len(facts) // FACT_BYTES * 2).reshape(-1, 2)
    return held == len(pairs) or held == np.count_nonzero(np.diff(np.sort(pairs[:, 0] ^ pairs[:, 1]))) + 1
