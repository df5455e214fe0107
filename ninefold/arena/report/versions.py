"""Telling apart the engines that have one name in several runs, and whose fingerprints differ."""

import shlex
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import count

from engine.errors import InputError, quoted, suggestion
from engine.record import GameRecord
from ninefold.arena.fingerprints import CORE, Digests
from ninefold.arena.stats.tally import MAX_PLAYERS
from ninefold.files.console import print_warning
from ninefold.records.results import Header


@dataclass(slots=True)
class _Version:
    prints: list[dict[str, str]]  # more than one if a run went on under --same-engine
    label: str | None = None  # given when its first run is read


def _differences(one: Digests, other: Digests) -> list[str]:
    """A cluster keeps no hash of the core, which each worker may have built."""
    parts = (part for part in {**one, **other} if part != CORE or (part in one and part in other))
    return [part for part in parts if one.get(part) != other.get(part)]


def _cure(name: str) -> str:
    return f"if it plays the same, add --same-engine {shlex.quote(name)}"


class Versions:
    """The first version of an engine that is read keeps its name, and the next is `NAME (2)`."""

    def __init__(self, headers: Iterable[Header], vouched: Collection[str]) -> None:
        """`headers` are those to come, as far as they can be read ahead: a later run may show two to be one."""
        self._vouched = vouched
        self._known: dict[str, list[_Version]] = {}
        self._first: dict[str, Digests] = {}  # of the version that kept each name
        self._names: set[str] = set()
        self._run: dict[str, Digests] = {}
        self.labels: dict[str, str] = {}
        """Of the engines of the present run that do not go by their names."""
        for header in headers:
            self._learn(header)
        self._run = {}

    def begin_run(self) -> None:
        self._run, self.labels = {}, {}

    def read(self, header: Header) -> None:
        for name, version in self._learn(header).items():
            version.label = version.label or self._label(name, version)
            if version.label != name:
                self.labels.setdefault(name, version.label)

    def renamed(self, record: GameRecord) -> GameRecord:
        return replace(record, players=[self.labels.get(n, n) for n in record.players]) if self.labels else record

    def check_vouched(self) -> None:
        """Once all is read."""
        if unknown := [name for name in self._vouched if name not in self._names]:
            cure = suggestion(unknown[0], sorted(self._names)) if self._names else "no run names its engines"
            raise InputError(f"--same-engine {quoted(unknown[0])}: {cure}")

    def _learn(self, header: Header) -> dict[str, _Version]:
        """A run goes on with a changed engine only if the user has said that it plays the same."""
        self._names.update(header.names)
        earlier = self._run if header.extends else {}
        self._run = earlier | header.fingerprints
        return {
            name: self._version(name, [found, earlier.get(name, found)])
            for name, found in header.fingerprints.items()
            if found and name not in self._vouched
        }

    def _version(self, name: str, prints: list[Digests]) -> _Version:
        """The one that has all these fingerprints, from now on."""
        known = self._known.setdefault(name, [])
        matches = (
            next((each for each in known if any(not _differences(new, old) for old in each.prints)), None)
            for new in prints
        )
        version, *others = [each for each in matches if each] or [_Version([])]
        for other in others:
            if other is not version:
                version.prints += other.prints
                version.label = version.label or other.label
                known.remove(other)
        if not version.prints:
            if len(known) == MAX_PLAYERS:
                raise InputError(f"engine {name} has more than {MAX_PLAYERS} versions; {_cure(name)}")
            known.append(version)
        for new in prints:
            if alike := next((old for old in version.prints if not _differences(new, old)), None):
                alike.update(new)  # or a cluster's fingerprint would pass for that of any core
            else:
                version.prints.append(dict(new))
        return version

    def _label(self, name: str, version: _Version) -> str:
        if name not in self._first:
            self._first[name] = version.prints[0]
            return name
        label = next(label for number in count(2) if (label := f"{name} ({number})") not in self._names)
        self._names.add(label)
        parts = ", ".join(_differences(self._first[name], version.prints[0]))
        print_warning(
            f"engine {name} differs from one run to another ({parts}), so it is rated as {name} and as {label}; "
            + _cure(name)
        )
        return label
