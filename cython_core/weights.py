"""A network's file: named arrays in the safetensors layout, which docs/networks.md describes. Reading runs no code."""

import json
import os
import zlib
from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

FORMAT, VERSION = "ninefold-network", 2
ITEM_SIZES = {"F32": 4, "U8": 1}
MAX_HEADER = 1 << 18
OWN_KEYS = ("format", "version", "kind", "games", "crc32")
SHIPPED = os.path.join(os.path.dirname(__file__), "networks")


class WeightsError(ValueError):
    """The bytes are no network that this release can use. The message goes on from the file's name."""


class Array(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    data: bytes


class Weights:
    """`kind` names the compiled module that runs them, and `games` has the specs that they suit; none means any.
    `about` is the rest of the file's metadata."""

    def __init__(
        self, kind: str, games: Sequence[str], arrays: Mapping[str, Array], about: Mapping[str, str] | None = None
    ) -> None:
        self.kind, self.games, self.arrays, self.about = kind, tuple(games), dict(arrays), dict(about or {})

    def suiting(self, games: Sequence[str]) -> "Weights":
        return Weights(self.kind, games, self.arrays, self.about)

    @property
    def packed(self) -> bytes:
        """The array that a kernel reads. The general grid reads the trainer's own instead."""
        return self.arrays["packed"].data if "packed" in self.arrays else b""

    def checksum(self) -> str:
        described = [self.kind, self.games, sorted((name, *array[:2]) for name, array in self.arrays.items())]
        value = zlib.crc32(json.dumps(described).encode())
        for name in sorted(self.arrays):
            value = zlib.crc32(self.arrays[name].data, value)
        return f"{value:08x}"

    def to_bytes(self) -> bytes:
        about = {"format": FORMAT, "version": str(VERSION), "kind": self.kind, "games": "; ".join(self.games)}
        header: dict[str, object] = {"__metadata__": self.about | about | {"crc32": self.checksum()}}
        end = 0
        for name, (dtype, shape, data) in self.arrays.items():
            header[name] = {"dtype": dtype, "shape": shape, "data_offsets": [end, end + len(data)]}
            end += len(data)
        text = json.dumps(header, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 8)
        return b"".join([len(text).to_bytes(8, "little"), text, *(array.data for array in self.arrays.values())])

    @classmethod
    def from_bytes(cls, data: bytes) -> "Weights":
        start = 8 + int.from_bytes(data[:8], "little")
        if start > MAX_HEADER or data[8:9] != b"{":
            raise WeightsError("is not a Ninefold network")
        try:
            header = json.loads(data[8:start])
            about = header.pop("__metadata__", {})
            ours, version = about.get("format") == FORMAT, about.get("version")
            if ours and version in ("1", str(VERSION)):
                return cls._checked(about, header, data[start:])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise WeightsError("is cut short or damaged") from None
        if not ours:
            raise WeightsError("is not a Ninefold network")
        raise WeightsError(f"has format version {str(version)[:20]}, and this release reads up to version {VERSION}")

    @classmethod
    def _checked(cls, about: dict[str, str], header: dict[str, dict[str, list[int]]], body: bytes) -> "Weights":
        arrays, end = {}, 0
        for name, entry in sorted(header.items(), key=lambda item: item[1]["data_offsets"]):
            dtype, shape = str(entry["dtype"]), tuple(entry["shape"])
            if not all(type(size) is int and size > 0 for size in shape):
                raise ValueError
            start, end = end, end + ITEM_SIZES[dtype] * prod(shape)
            if entry["data_offsets"] != [start, end]:
                raise ValueError
            arrays[name] = Array(dtype, shape, body[start:end])
        weights = cls(about["kind"], about["games"].split("; ") if about["games"] else (), arrays)
        weights.about = {key: str(text) for key, text in about.items() if key not in OWN_KEYS}
        if end != len(body) or weights.checksum() != about["crc32"] or not isinstance(weights.kind, str):
            raise ValueError
        return weights


def shipped(name: str) -> Weights:
    with open(os.path.join(SHIPPED, f"{name}.nnue"), "rb") as file:
        return Weights.from_bytes(file.read())
