"""The games that have names, with the parts of their specs and what each part may be: enough to build a form from."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NotRequired, TypedDict

from engine.grid import spec as grid
from engine.tachon import spec as tachon
from engine.triumph.spec import TriumphSpec
from engine.view_parts import VERSION


class Part(TypedDict):
    """A number from `least` to `most`, or one of the `choices`."""

    name: str
    value: int | str
    least: NotRequired[int]
    most: NotRequired[int]
    choices: NotRequired[Sequence[str]]


class Preset(TypedDict):
    name: str
    family: str
    parts: list[Part]


class Presets(TypedDict):
    version: int
    presets: list[Preset]


def presets() -> Presets:
    triumph = _options(dict.fromkeys(TriumphSpec._fields, ("off", "on")), {})
    deal = tachon.deal({}, Random())[0]
    dealing = [
        _number("chars", len(deal), tachon.MIN_CHARACTERS, tachon.MAX_CHARACTERS),
        _number("size", deal[0], 1, tachon.MAX_SIZE),
    ]
    listed: list[Preset] = [{"name": name, "family": "grid", "parts": _grid_parts(name)} for name in grid.PRESETS]
    listed.append({"name": "triumph", "family": "triumph", "parts": triumph})
    listed.append({"name": "tachon", "family": "tachon", "parts": dealing + _options(tachon.OPTIONS, {})})
    return {"version": VERSION, "presets": listed}


def _grid_parts(name: str) -> list[Part]:
    spec = grid.parse_spec(name)
    flat = (spec.depth, spec.dimensions) == (1, 2)
    return [
        _number("L", spec.length, 2, spec.side),
        _number("S", spec.side, 2, grid.MAX_FLAT_SIDE if flat else grid.MAX_SIDE),
        _number("N", spec.depth, 1, grid.MAX_DEPTH),
        _number("D", spec.dimensions, 2, grid.MAX_DIMENSIONS),
        _number("T", spec.teams, 2, grid.MAX_TEAMS),
        *_options(grid.OPTIONS, spec._asdict()),
    ]


def _number(name: str, value: int, least: int, most: int) -> Part:
    return {"name": name, "value": value, "least": least, "most": most}


def _options(options: Mapping[str, Sequence[str]], values: Mapping[str, str]) -> list[Part]:
    return [{"name": name, "value": values.get(name, all_[0]), "choices": all_} for name, all_ in options.items()]
