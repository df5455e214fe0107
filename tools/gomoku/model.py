"""The Gomoku network in floating point: its parameters, their gradient, and the kernel's form of them."""

import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

HALF, FEATURES, HIDDEN, ROWS = 16, 32, 32, 496
FEATURE_UNIT, MAX_FEATURE = 128, 511
RANK_UNIT = (64 << 12) // FEATURE_UNIT
SCORE_UNIT = 200 * 16
POOL_SCALE = 0.125
MAGIC = b"NFGOMOK1"

Floats = NDArray[np.float32]
LAYOUT = np.dtype(
    [
        ("rows", "f4", (2, ROWS, FEATURES)),
        ("bias", "f4", FEATURES),
        ("to_hidden", "f4", (HIDDEN, FEATURES)),
        ("hidden_bias", "f4", HIDDEN),
        ("to_score", "f4", HIDDEN),
        ("to_rank", "f4", (HIDDEN, FEATURES)),
        ("rank_bias", "f4", FEATURES),
    ]
)


def parts(vector: Floats) -> Any:
    """The same memory, by name."""
    return vector.view(LAYOUT)[0]


def tie(vector: Floats) -> Floats:
    """Give both teams' copies of each shared parameter their sum."""
    named = parts(vector)
    named["rows"][0] += np.roll(named["rows"][1], HALF, axis=-1)
    named["rows"][1] = np.roll(named["rows"][0], HALF, axis=-1)
    named["bias"] += np.roll(named["bias"], HALF)
    return vector


def random_weights(rng: np.random.Generator) -> Floats:
    vector = rng.standard_normal(LAYOUT.itemsize // 4, dtype=np.float32)
    spreads = {"rows": 0.02, "bias": 0, "to_hidden": 0.15, "hidden_bias": 0.1, "to_score": 0.1, "to_rank": 0.03}
    for name, spread in (spreads | {"rank_bias": 0.3}).items():
        parts(vector)[name] *= spread
    return tie(vector)


def export(vector: Floats) -> bytes:
    """The struct Weights of cython_core/flat/network.pxi, after the name and version of the format."""
    named = parts(vector)
    whole = [named["rows"][0], named["bias"]]
    real = [
        named["to_hidden"].T * POOL_SCALE / FEATURE_UNIT,
        named["hidden_bias"],
        named["to_score"] * SCORE_UNIT,
        named["to_rank"] * RANK_UNIT,
        named["rank_bias"] * RANK_UNIT,
    ]
    arrays = [np.rint(part * FEATURE_UNIT).astype("<i2") for part in whole] + [part.astype("<f4") for part in real]
    return MAGIC + b"".join(array.tobytes() for array in arrays)


@cache
def backprop(build: Path) -> ModuleType:
    """backprop.pyx, compiled for this processor into that folder."""
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension

    source = Extension("backprop", [str(Path(__file__).with_name("backprop.pyx"))])
    if sys.platform != "win32":
        source.extra_compile_args, source.libraries = ["-O3", "-march=native", "-ffast-math"], ["m"]
    modules = cythonize([source], build_dir=str(build), quiet=True)
    options = {"build_ext": {"build_lib": str(build), "build_temp": str(build)}}
    Distribution({"ext_modules": modules, "options": options, "verbose": 0}).run_command("build_ext")
    sys.path.insert(0, str(build))
    return import_module("backprop")
