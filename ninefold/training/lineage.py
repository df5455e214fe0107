"""What has gone into a network: positions and core-hours, added up over the runs that made it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cython_core.weights import Weights
from ninefold.training.corpus import Shard


@dataclass
class Lineage:
    """A network's, as its file's metadata has it."""

    checksum: str = ""
    positions: int = 0
    core_hours: float = 0
    newest: dict[str, int] = field(default_factory=dict)
    """By spec, when the latest game that is counted ended. So games that are fitted again count once."""

    @classmethod
    def of(cls, weights: Weights) -> "Lineage":
        about = weights.about
        try:
            newest = {str(spec): int(ended) for spec, ended in json.loads(about.get("newest_games", "{}")).items()}
            return cls(weights.checksum(), int(about.get("positions", 0)), float(about.get("core_hours", 0)), newest)
        except (ValueError, TypeError, AttributeError, OverflowError):  # edited by hand: the count begins again
            return cls(weights.checksum())


class Ledger:
    """Counts a corpus as it grows, reading each game once."""

    def __init__(self, parent: Lineage) -> None:
        self.games = self.positions = 0
        self._parent, self._newest = parent, dict(parent.newest)
        self._new_positions = self._new_microseconds = 0
        self._read: dict[Path, int] = {}

    def update(self, shards: Iterable[Shard]) -> None:
        for shard in shards:
            spec = shard.header.spec
            for record in shard.records(self._read.get(shard.path, 0)):
                self.games += 1
                self.positions += record.positions
                if record.ended > self._parent.newest.get(spec, 0):
                    self._new_positions += record.positions
                    self._new_microseconds += record.microseconds
                    self._newest[spec] = max(self._newest.get(spec, 0), record.ended)
            self._read[shard.path] = shard.end

    def about(self, samples: int, fitting_seconds: float) -> dict[str, str]:
        """The metadata of a child that has been fitted so far. Games count only as far as it can have seen them."""
        seen = min(samples / max(self.positions, 1), 1)
        hours = self._parent.core_hours + (seen * self._new_microseconds / 1e6 + fitting_seconds) / 3600
        return {
            "parent": self._parent.checksum,
            "positions": str(self._parent.positions + round(seen * self._new_positions)),
            "core_hours": f"{hours:.6f}",
            "newest_games": json.dumps(self._newest, separators=(",", ":")),
        }
