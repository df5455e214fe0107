"""What the user asked `train` for, checked before anything is imported from PyTorch or written."""

import os
from dataclasses import dataclass
from pathlib import Path

from cython_core import load
from cython_core.grid_networks import shipped_for
from cython_core.weights import FORMAT, Weights, shipped
from engine.errors import InputError
from engine.game import Game
from engine.grid.game import GridGame
from engine.networks import read_network
from engine.registry import new_game
from ninefold.files.whole import same_file
from ninefold.training.files import MAX_DATA_CELLS
from ninefold.training.plot import TITLE

MAX_CELLS = 1 << 16
RANDOM = "random"
HEAD_BYTES = 1 << 16  # in which a file says what it is


@dataclass(frozen=True)
class TrainingFlags:
    """The flags of `ninefold train`."""

    specs: list[str]
    out: Path
    minutes: float | None
    start: str | None
    general: bool
    any_game: bool
    resume: bool
    overwrite: bool
    data: Path | None
    scheduler: str | None
    concurrency: int | None
    nodes: int | None
    games: int
    seed: int

    @property
    def state_file(self) -> Path:
        return self.out.with_name(f"{self.out.name}.state")

    @property
    def plot_file(self) -> Path:
        return self.out.with_name(f"{self.out.name}.svg")

    def read_games(self) -> list[Game]:
        games = [new_game(spec) for spec in self.specs]
        for game in games:
            if not isinstance(game, GridGame):
                if self.general:
                    raise InputError(f"--general is for grids, and {game.network_scope} is a dice game")
            elif self.general and "grid" not in game.network_kinds():
                raise InputError(f"the general grid does not play {game.spec}: leave out --general")
            elif game.spec.cells > (most := MAX_DATA_CELLS if self.data else MAX_CELLS):
                what = "--data" if self.data else "train"
                raise InputError(f"{what} takes boards of up to {most} cells, and {game.spec} has {game.spec.cells}")
        return games

    def kind_for(self, games: list[Game]) -> str:
        """The fastest module that plays them all."""
        kinds = ["grid"] if self.general else games[0].network_kinds()
        for kind in kinds:
            if all(kind in game.network_kinds() for game in games):
                return kind
        raise InputError("one network cannot serve these games: give --also only games of the first one's family")

    def check_files(self) -> None:
        if self.resume and self.overwrite:
            raise InputError("give either --resume or --overwrite, not both")
        if self.scheduler and self.concurrency:
            raise InputError("give either --concurrency or --scheduler, not both")
        if not os.path.isdir(self.out.parent) or not self.out.name or os.path.isdir(self.out):
            raise InputError(f"cannot write {self.out}: --out must name a file in a folder that exists")
        if self.data and os.path.lexists(self.data) and not os.path.isdir(self.data):
            raise InputError(f"--data needs a folder, and {self.data} is a file")
        resumes = self.resume and os.path.exists(self.state_file)
        start = None if resumes or not self.start or self.start.lower() == RANDOM else Path(self.start)
        for path in (self.out, self.state_file, self.plot_file):
            for flag, other in (("--start", start), ("--data", self.data)):
                if other and same_file(path, other):
                    raise InputError(f"this run writes {path}, which {flag} names too: give another --out")
            if os.path.exists(path) and not os.path.isfile(path):
                raise InputError(f"cannot write {path}: it is not a plain file")
            if os.path.exists(path) and not (self.overwrite or resumes):
                cure = f"there is no {self.state_file} to resume from" if self.resume else "add --resume to go on"
                raise InputError(f"{path} exists: {cure}, or --overwrite to begin again")
        for path, kind, sign in ((self.out, "a network", FORMAT), (self.plot_file, "a run's plot", TITLE)):
            if resumes and os.path.exists(path):
                with path.open("rb") as file:
                    head = file.read(HEAD_BYTES)
                if head and sign.encode() not in head:
                    raise InputError(f"{path} is not {kind}, and resuming would replace it: move it away")

    def first_network(self, kind: str, game: Game) -> Weights | None:
        """The one to start from; None for random weights."""
        if self.start is None:
            return default_network(kind, game)
        if self.start.lower() == RANDOM:
            return None
        weights = read_network(self.start)
        if weights.kind != kind:
            raise InputError(f"{self.start} is a network of the kind {weights.kind}, and this run trains {kind}")
        return weights


def default_network(kind: str, game: Game) -> Weights:
    """What the engine plays the game with. An empty flat network stands for the counting of open lines."""
    if not isinstance(game, GridGame):
        return shipped(f"{kind}-{game.spec.network_name}")  # type: ignore[attr-defined]
    if kind == "flat":
        name = load(kind).network_name(game.spec)
        return shipped(name) if name else Weights(kind, (), {})
    return shipped_for(game.spec) if kind == "grid" else shipped(f"ultimate-{game.spec.tiebreak}")
