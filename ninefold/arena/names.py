"""A name of its own for each engine that was given none."""

import dataclasses
import itertools
import os
import re
from collections.abc import Collection, Sequence
from pathlib import PurePath

from protocol.client.settings import MAX_NAME, OWN_COMMAND, EngineSettings, name_after

ROOM = MAX_NAME - len("-100")


def give_names(
    engines: Sequence[EngineSettings], unnamed: Collection[int], former: Sequence[EngineSettings] = ()
) -> tuple[EngineSettings, ...]:
    """Namesakes are told apart by their paths, and else by a number. The `former` engines of a run keep their names."""
    named = [*former, *(engine for index, engine in enumerate(engines) if index not in unnamed)]
    taken, given = {engine.name for engine in named}, list(engines)
    rivals = [*(engines[index] for index in unnamed), *(each for each in former if is_made_for(each.name, each))]
    for index in sorted(unnamed):
        name = _told_apart(engines[index], rivals)
        numbered = (name if number == 1 else f"{name}-{number}" for number in itertools.count(1))
        taken.add(name := next(each for each in numbered if each not in taken))
        given[index] = dataclasses.replace(engines[index], name=name)
    return tuple(given)


def is_made_for(name: str, engine: EngineSettings, plain: str | None = None) -> bool:
    """Whether it could have been given that name. `plain` is the one that it shares, if not its command's."""
    ends = (plain or _plain_name(engine), _stem(engine), place(engine)[-1])
    return any(re.fullmatch(rf"(.*/)?{re.escape(end)}(-[0-9]+)?", name) for end in ends)


def place(engine: EngineSettings) -> tuple[str, ...]:
    """The folders and the name of what it runs. One in the present folder or on the PATH has no folders."""
    word = engine.script or (engine.cmd or (OWN_COMMAND,))[0]
    path = PurePath(os.path.abspath(os.path.join(engine.dir or "", word)))
    is_there = engine.script or os.path.dirname(word) or (engine.cmd and os.path.isfile(path))
    return path.parts[1:] if is_there and path.name and path.parent != PurePath(os.getcwd()) else (path.name,)


def _plain_name(engine: EngineSettings) -> str:
    return name_after(engine.cmd or (OWN_COMMAND,))


def _stem(engine: EngineSettings) -> str:
    return name_after((*(engine.cmd or (OWN_COMMAND,)), *engine.args))


def _told_apart(engine: EngineSettings, rivals: Sequence[EngineSettings]) -> str:
    """With as few of its folders as will do, since names are published."""
    *folders, file = own = place(engine)
    namesakes = [rival for rival in rivals if _plain_name(rival) == engine.name and place(rival) != own]
    if not namesakes or engine.name != _plain_name(engine):
        return engine.name
    others = [list(place(rival)[:-1]) for rival in namesakes if _stem(rival) == _stem(engine)]
    last = file if folders in others else _stem(engine)
    others = [other for other in others if other != folders]
    unlike = (depth for depth in range(1, len(folders)) if all(other[-depth:] != folders[-depth:] for other in others))
    return "/".join([*(folders[-next(unlike, 0) :] if others else ()), last])[-ROOM:]
