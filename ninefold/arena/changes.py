"""How a plan differs from the settings in a results file, and which differences a run can go on with."""

import contextlib
import dataclasses
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import msgspec

from engine.errors import InputError
from ninefold.arena.fixtures import Field
from ninefold.arena.names import give_names, is_made_for, place
from ninefold.arena.plan import Plan, check_field
from ninefold.records.results import Header, folder_of
from protocol.client.settings import EngineSettings

MAX_NAMED = 5  # differences
MAY_GROW = ("engines", "games")
COMMAND = ("cmd", "args", "dir")


class _Entry(NamedTuple):
    """An engine as a header has it."""

    stored: dict[str, Any]
    header: Header

    def changed_keys(self, new: dict[str, Any], folder: str) -> list[str]:
        """`folder` is where the results file is now."""
        old = self.stored
        keys = [key for key in new | old if not _same(old.get(key), new.get(key), self.header.folder, folder)]
        if old.get("proto") == "codingame" and not self.header.fingerprints and "tc" not in new:
            return [key for key in keys if key != "tc"]  # releases up to 2.0 stored a clock for it, and kept none
        return keys


def _entries(header: Header) -> dict[str, _Entry]:
    listed = header.settings["engines"] if header.names else []
    return {
        each["name"]: _Entry(each, header)
        for each in listed
        if isinstance(each, dict) and each.get("name") in header.names
    }


def with_known_names(plan: Plan, headers: Sequence[Header], path: Path, extend: bool) -> Plan:
    """An engine that was given no name has the one that the file knows it by, whoever has come or gone since."""
    entries: dict[str, _Entry] = {}
    for header in reversed(headers):
        entries |= {name: entry for name, entry in _entries(header).items() if name not in entries}
    former: dict[str, EngineSettings] = {}
    for name, entry in entries.items():
        with contextlib.suppress(msgspec.ValidationError, UnicodeError):
            command = msgspec.convert(
                {key: entry.stored[key] for key in COMMAND if key in entry.stored}, EngineSettings
            )
            former[name] = dataclasses.replace(command, name=name)

    engines, unnamed, wanted = list(plan.engines), dict(plan.unnamed), plan.header().settings["engines"]
    taken = {engine.name for index, engine in enumerate(engines) if index not in unnamed}

    def is_known_as(index: int, name: str, exactly: bool) -> bool:
        """One that took the place of another with the same program has changed its settings, and will be told so."""
        keys = set(entries[name].changed_keys(wanted[index], folder_of(path))) - {"name"}
        is_same_program = keys.isdisjoint(COMMAND) or place(former[name]) == place(engines[index])
        fits = not keys if exactly else is_same_program and name in headers[-1].names
        return fits and (name == engines[index].name or is_made_for(name, engines[index], unnamed[index]))

    for exactly in True, False:
        for index in list(unnamed):
            if known := next((name for name in former if name not in taken and is_known_as(index, name, exactly)), ""):
                engines[index] = dataclasses.replace(engines[index], name=known)
                taken.add(known)
                del unnamed[index]
    for index, name in unnamed.items():
        engines[index] = dataclasses.replace(engines[index], name=name)
    return dataclasses.replace(plan, engines=give_names(engines, unnamed, list(former.values()) if extend else ()))


class Past:
    """The settings that a run has had, one header after another."""

    def __init__(self, path: Path, plan: Plan, refusal: str) -> None:
        self._plan, self._refusal, self._folder = plan, refusal, folder_of(path)
        self._wanted = plan.header().settings
        self._engines: dict[str, list[_Entry]] = {}  # all that took part, as each header had them
        self.field = plan.field  # the latest
        self.fingerprints: dict[str, Mapping[str, str]] = {}

    def add(self, header: Header) -> Field:
        """Refuses what no flag lets differ."""
        stored, wanted, plan = header.settings, self._wanted, self._plan
        keys = [key for key in wanted | stored if key not in MAY_GROW and stored.get(key) != wanted.get(key)]
        if keys:
            self._refuse([_change(f"--{key}", stored.get(key), wanted.get(key)) for key in keys])
        names, games = header.names, stored.get("games")
        is_counted = (type(games) is int and games >= plan.teams) or (games is None and plan.sprt)
        if not (is_counted and names and len(set(names)) == len(stored["engines"])):
            raise InputError(f"{self._refusal}: its settings do not give the engines and the number of games")
        check_field(len(names), plan.teams, plan.game, False, plan.gauntlet, plan.swiss)
        for name, entry in _entries(header).items():
            self._engines.setdefault(name, []).append(entry)
        self.fingerprints |= header.fingerprints
        self.field = Field(names, plan.gauntlet, games and games // plan.teams)
        return self.field

    def is_extended(self, may_be: bool) -> bool:
        """Whether the plan has more rounds or other engines than the last header."""
        plan, (before, _, had), (names, _, rounds) = self._plan, self.field, self._plan.field
        fixed, growth = self._changed_engines(), list[str]()
        if rounds != had:
            each = plan.teams if plan.counts_games else 1
            change = _change(
                "--games" if plan.counts_games else "--rounds", had and had * each, rounds and rounds * each
            )
            (growth if had and (rounds is None or rounds > had) else fixed).append(change)
        roster = [f"engine {name} is new" for name in names if name not in before]
        roster += [f"engine {name} is missing" for name in before if name not in names]
        if names[0] != before[0] and (plan.gauntlet or plan.sprt):
            fixed.append(f"the first engine was {before[0]} and is now {names[0]}")
        (fixed if plan.sprt else growth).extend(roster)
        if fixed:
            self._refuse(fixed)
        if growth and not may_be:
            self._refuse(growth, "without --extend, ")
        return bool(growth)

    def _changed_engines(self) -> list[str]:
        changes = []
        for number, new in enumerate(self._wanted["engines"], 1):
            entries = self._engines.get(new["name"], [])  # they differ only where a header is damaged
            if entries and all(entry.changed_keys(new, self._folder) for entry in entries):
                old, keys = entries[0].stored, entries[0].changed_keys(new, self._folder)
                changes += [_change(f"{key} of engine {number}", old.get(key), new.get(key)) for key in keys]
        return changes

    def _refuse(self, changes: list[str], condition: str = "") -> NoReturn:
        raise InputError(f"{condition}{self._refusal} with different settings: {'; '.join(changes[:MAX_NAMED])}")


def _same(old: object, new: object, then: str | None, now: str) -> bool:
    """A path that has moved along with the results file is the same. That file was in `then`, and is in `now`."""
    if old == new:
        return True
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return all(_same(first, second, then, now) for first, second in zip(old, new, strict=True))
    if not (isinstance(old, str) and isinstance(new, str) and os.path.isabs(old) and os.path.isabs(new)):
        return False
    if then is None:  # release 1.0 did not keep it
        return os.path.exists(new) and not os.path.exists(old)
    try:
        return os.path.relpath(old, then) == os.path.relpath(new, now)
    except ValueError:  # on different drives
        return False


def _change(name: str, old: object, new: object) -> str:
    old, new = ("not set" if value is None else json.dumps(value)[:200] for value in (old, new))
    return f"{name[:140]} was {old} and is now {new}"
