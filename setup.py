"""The extension modules. Everything else about the build is in pyproject.toml.

A game's module is compiled twice on x86-64 from one generated C file: as `cython_core.NAME` for any processor,
and as `cython_core.avx2.NAME`. On Linux the grids' modules have a third build, `cython_core.avx512.NAME`.
NINEFOLD_DEBUG=1 turns on assertions, bounds checks and AddressSanitizer.
"""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CORE = Path("cython_core")
PLAIN_MODULES = {"bags", "buffer", "cpu", "job", "plies"}  # nothing hot in these, so one build serves
AVX512_MODULES = {"flat", "grid", "ultimate"}
DEBUG = os.environ.get("NINEFOLD_DEBUG") == "1"
MSVC = sys.platform == "win32"
X86_64 = sysconfig.get_platform().endswith(("x86_64", "amd64"))

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": DEBUG,
    "initializedcheck": DEBUG,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
}
SANITIZE = ["-fsanitize=address,bounds", "-fno-sanitize-recover=all"] if DEBUG and not MSVC else []
# Fused multiply-add stays off, so that both builds round alike and search the same tree.
OPTIMISE = ["-O1", "-g"] if DEBUG else ["-O3", "-g0"]
FLAGS = ["/O2"] if MSVC else [*OPTIMISE, "-ffp-contract=off", "-fno-math-errno", *SANITIZE]
FLAGS += [] if DEBUG else ["-DCYTHON_WITHOUT_ASSERTIONS"]
# Cython's inline copies of Python's own code take long to compile, and no hot loop touches a Python object.
FLAGS += [f"-DCYTHON_{name}=0" for name in ("USE_PYLONG_INTERNALS", "USE_PYLIST_INTERNALS", "FAST_THREAD_STATE")]
AVX2_FLAGS = ["/arch:AVX2"] if MSVC else ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt", "-mlzcnt"]
AVX512_FLAGS = [*AVX2_FLAGS, *(f"-mavx512{part}" for part in ("bw", "vl", "dq", "vnni"))]


def extension(name: str, source: Path, flags: list[str]) -> Extension:
    return Extension(
        name,
        [source.as_posix()],
        include_dirs=[CORE.as_posix()],
        depends=sorted(header.as_posix() for header in CORE.rglob("*.h")),
        extra_compile_args=flags,
        extra_link_args=SANITIZE,
    )


def twin_of(portable: Extension, build: str, flags: list[str]) -> Extension:
    """The same C under another file name, because an object file is named after its source."""
    name = portable.name.rpartition(".")[2]
    source = Path(portable.sources[0])
    twin = source.with_name(f"{name}_{build}.c")
    if not twin.exists() or twin.read_bytes() != source.read_bytes():
        twin.write_bytes(source.read_bytes())
    return extension(f"cython_core.{build}.{name}", twin, FLAGS + flags)


modules = cythonize(
    [extension(f"cython_core.{source.stem}", source, FLAGS) for source in sorted(CORE.glob("*.pyx"))],
    build_dir="build/debug" if DEBUG else "build/cython",
    compiler_directives=DIRECTIVES,
    nthreads=os.cpu_count() if sys.platform == "linux" else 0,  # elsewhere a new process would run this file again
)
portable = {module.name.rpartition(".")[2]: module for module in modules}
if X86_64:
    modules += [twin_of(module, "avx2", AVX2_FLAGS) for name, module in portable.items() if name not in PLAIN_MODULES]
if X86_64 and sysconfig.get_platform().startswith("linux") and not DEBUG:
    modules += [twin_of(portable[name], "avx512", AVX512_FLAGS) for name in sorted(AVX512_MODULES)]

setup(ext_modules=modules, options={"build_ext": {"parallel": os.cpu_count()}})
