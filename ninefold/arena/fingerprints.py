"""What an engine is beyond its settings, so that a rebuilt or edited one is not taken for the one that played before.

Files are read where the engine runs, which on a cluster is each worker.
"""

import hashlib
import os
import shlex
import shutil
import sysconfig
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError
from protocol.client.settings import OWN_COMMAND, EngineSettings

ROOT = Path(__file__).parents[2]
OWN_PROGRAMS = (OWN_COMMAND, f"pbrain-{OWN_COMMAND}")
ID, CORE = "id name", "compiled core"
DIGITS = 16

Digests = Mapping[str, str]
"""A fingerprint as a results file keeps it: the engine's `id name`, and a hash for each file by its last name."""


class Part(NamedTuple):
    name: str
    files: Sequence[Path]
    is_code: bool  # the program, its script or its network: any other file may be one that the engine writes


class Fingerprint(NamedTuple):
    """What one machine found."""

    code: Digests
    rest: Mapping[str, str | None]  # None where that could not be told


def parts(engine: EngineSettings) -> list[Part]:
    """Whatever its settings may name, whether it exists or not."""
    named: dict[str, Part] = {}
    for part in _parts(engine):
        name = part.name
        while name in named and named[name].files != part.files:
            name += "'"
        named.setdefault(name, part._replace(name=name))
    return list(named.values())


def _parts(engine: EngineSettings) -> Iterator[Part]:
    def file(word: str, is_code: bool) -> Part:
        return Part(os.path.basename(word), [Path(engine.dir or "", word)], is_code)

    program, *words = (*(engine.cmd or (OWN_COMMAND,)), *engine.args)
    module = _module(engine, words)
    inside = os.path.join(engine.dir or os.curdir, program)
    is_local = bool(os.path.dirname(program) or (engine.dir and shutil.which(inside)))
    found = shutil.which(inside if is_local else program)
    if not engine.cmd or (_is_own(found) if found else program == OWN_COMMAND):
        yield from _own_parts()
    elif is_local or not (engine.script or module):  # the system's Python is no part of a bot
        yield Part(os.path.basename(program), [Path(found or inside)], not (engine.script or module))
    if script := module or (engine.script and file(engine.script, True)):
        yield script
    yield from (file(value, True) for name, value in engine.options if name.lower() == "evalfile")
    values = [word.partition("=")[2] for word in words if "=" in word]  # as in --weights=FILE
    yield from (file(word, False) for word in (*words, *values, *(value for _, value in engine.options)))


def _module(engine: EngineSettings, words: Sequence[str]) -> Part | None:
    """What `python -m NAME` finds in the engine's folder."""
    if "-m" not in words[:-1] or not (name := words[words.index("-m") + 1].partition(".")[0]).isidentifier():
        return None
    folder = Path(engine.dir or "")
    files = [*folder.glob(f"{name}.py"), *sorted(folder.glob(f"{name}/**/*.py"))]
    return Part(name, files, True) if files else None


def _is_own(program: str) -> bool:
    """Whether it is one of this installation's commands, which are stubs that no rebuild changes."""
    path = Path(program).resolve()
    return path.stem.lower() in OWN_PROGRAMS and path.parent == Path(sysconfig.get_path("scripts")).resolve()


def _own_parts() -> Iterator[Part]:
    files = sorted([*ROOT.glob("engine/**/*.py"), *ROOT.glob("cython_core/**/*")], key=Path.as_posix)
    yield Part("Ninefold", [file for file in files if file.suffix in (".py", ".nnue")], True)
    yield Part(CORE, [file for file in files if file.suffix in (".so", ".pyd")], True)


def digests(engine: EngineSettings, is_code: bool) -> dict[str, str]:
    """Of its parts of one kind that exist."""
    return {
        part.name: _digest(part)
        for part in parts(engine)
        if part.is_code == is_code and any(map(os.path.isfile, part.files))
    }


def _digest(part: Part) -> str:
    whole = hashlib.sha256()
    for file in part.files:
        try:
            status = file.stat()
            whole.update(_file_digest(file, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)))
        except OSError as error:  # as for a program that may be run and not read
            whole.update(str(error.errno).encode())
    return whole.hexdigest()[:DIGITS]


@lru_cache(maxsize=4096)
def _file_digest(path: Path, _stamp: tuple[int, ...]) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def take(engine: EngineSettings, identity: str | None, before: Digests) -> Fingerprint:
    """Of an engine that has just started. A file that differs from `before` that is one that it writes, as a log."""
    rest = {name: digest if before.get(name) == digest else None for name, digest in digests(engine, False).items()}
    return Fingerprint(digests(engine, True), {ID: identity} | rest)


def check_code(engine: EngineSettings, wanted: Digests) -> None:
    """Before each start of an engine in a run: after a crash, say, or on a worker that has joined."""
    if changed := differences(wanted, digests(engine, True)):
        raise _refusal({engine.name: changed}, "is not what it was when the run began", "--resume ")


def differences(old: Digests, new: Mapping[str, str | None]) -> list[str]:
    """A file that has appeared since is taken for the engine's output."""
    return [name for name, digest in old.items() if new.get(name, "") not in (digest, None)]


def settle(
    machines: Sequence[Mapping[str, Fingerprint]],
    old: Mapping[str, Digests],
    vouched: Collection[str],
    is_cluster: bool,
) -> tuple[dict[str, Digests], dict[str, Digests]]:
    """Each engine's fingerprint for the file, and the code that it must keep for the rest of the run.

    Refuses one that differs between the machines or from its `old` one, unless the user has vouched for it.
    """
    stored: dict[str, Digests] = {}
    code, disputed, changed = {}, {}, {}
    for name in machines[0] if machines else ():
        found, disputed[name] = _agreed([machine[name] for machine in machines], is_cluster)
        whole = {**found.code, **found.rest}
        changed[name] = differences(old.get(name, {}), whole)
        is_kept = name in old and not changed[name]
        stored[name] = old[name] if is_kept else {part: value for part, value in whole.items() if value is not None}
        if name not in vouched:
            code[name] = found.code
    for faults, how in (disputed, "differs from one worker to another"), (changed, "has changed since it played"):
        if unvouched := {name: found for name, found in faults.items() if found and name not in vouched}:
            raise _refusal(unvouched, how)
    return stored, code


def _agreed(machines: Sequence[Fingerprint], is_cluster: bool) -> tuple[Fingerprint, list[str]]:
    """What all machines have alike, and the code in which they differ. Each worker may have built its own core."""
    code: dict[str, str] = {}
    rest: dict[str, str | None] = {}
    disputed = []
    for name in dict.fromkeys(name for machine in machines for name in machine.code):
        found = {machine.code.get(name, "") for machine in machines}
        if is_cluster and name == CORE:
            rest[name] = None
        elif len(found) > 1:
            rest[name] = None
            disputed.append(name)
        else:
            code[name] = found.pop()
    for name in dict.fromkeys(name for machine in machines for name in machine.rest):
        seen = {machine.rest.get(name) for machine in machines}
        rest[name] = seen.pop() if len(seen) == 1 else None
    return Fingerprint(code, rest), disputed


def _refusal(changes: Mapping[str, Collection[str]], how: str, flags: str = "") -> InputError:
    engines = "; ".join(f"engine {name} {how} ({', '.join(found)})" for name, found in changes.items())
    flags += " ".join(f"--same-engine {shlex.quote(name)}" for name in changes)
    return InputError(f"{engines}. Put that right or give it a new name; or if it plays the same, add {flags}")
