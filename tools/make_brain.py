"""Make a Gomocup brain that needs no Python installed, with PyInstaller: `python -m tools.make_brain`."""

import os
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import TemporaryDirectory

import click

NAME = "pbrain-ninefold"
START = """
from engine.errors import CommandError
from protocol.serve import serve


class NoReaders:
    def add_library(*_arguments):
        raise CommandError("this small build reads no library: take it in with `ninefold book --from`")


serve(dialect="gomocup", readers=NoReaders())
"""
# PyInstaller cannot see these imports, which are made by name, nor those of the core's Python by its compiled code.
HIDDEN = ("protocol.gomocup", "engine.grid.game", "engine.grid.drawing")
KERNELS = ("buffer", "cpu", "job", "flat", "grid")
NETWORKS = ("default", "gomoku*", "renju*")
# Gomocup limits a brain's size. These are for other games, or are reached only by imports that a brain never runs.
LEFT_OUT = (
    *("cython_core.tachon", "cython_core.triumph", "cython_core.ultimate"),
    *("cli", "engine.record", "protocol.client", "ninefold.library", "ninefold.records"),
    *("numpy", "ssl", "_hashlib", "bz2", "lzma", "socket", "multiprocessing", "decimal", "readline"),
    *("unicodedata", "email", "importlib.metadata", "importlib.resources", "tarfile", "argparse", "tracemalloc"),
    *("calendar", "_strptime", "gzip", "csv"),
)
PART_OF_WINDOWS = ("ucrtbase.dll", "api-ms-win-*.dll")  # Windows 10 and later use their own, and ignore a copy
# The brain has four in a row, and must complete it.
STONES = "".join(f"{x},7,1\n{2 * x},1,2\n" for x in range(4))
TRIAL = "".join(
    f"START {side}\nINFO rule {rule}\nINFO timeout_turn 200\nBOARD\n{STONES}DONE\n"
    for side, rule in ((15, 0), (15, 1), (15, 4), (15, 9), (20, 0), (25, 0))
)


def freeze(out: Path) -> Path:
    import cython_core

    core = Path(cython_core.__file__).parent
    builds = [f"{package}{name}" for package in ("", "avx2.", "avx512.") for name in KERNELS]
    built = [
        name for name in builds if any((core / (name.replace(".", "/") + end)).exists() for end in EXTENSION_SUFFIXES)
    ]
    if "flat" not in built:
        raise click.ClickException("the core is not built in this checkout: run `pip install -e '.[tools]'`")
    built += [path.stem for path in core.glob("[a-z]*.py")]
    networks = [path for name in NETWORKS for path in core.glob(f"networks/{name}.nnue")]
    with TemporaryDirectory() as work:
        (script := Path(work, f"{NAME}.py")).write_text(START)
        flags = [
            *("--noconfirm", "--log-level=WARN", "--optimize=2", f"--paths={core.parent}"),
            *(f"--distpath={out}", f"--workpath={work}", f"--specpath={work}"),
            *(f"--hidden-import={name}" for name in (*HIDDEN, *(f"cython_core.{each}" for each in built))),
            *(f"--exclude-module={name}" for name in LEFT_OUT),
            *(f"--add-data={path}:cython_core/networks" for path in networks),
        ]
        if subprocess.run([sys.executable, "-m", "PyInstaller", *flags, script]).returncode:
            raise click.ClickException("PyInstaller failed")
    for pattern in PART_OF_WINDOWS:
        for path in (out / NAME / "_internal").glob(pattern):
            path.unlink()
    shutil.copy(core.parent / "LICENSE", out / NAME)
    return out / NAME


def try_out(folder: Path) -> None:
    """From another folder, with nothing on the PATH, in both builds of the core."""
    for portable in "01":
        environment = os.environ | {"PATH": "", "NINEFOLD_PORTABLE": portable}
        done = subprocess.run(
            [folder / NAME],
            input=TRIAL,
            capture_output=True,
            text=True,
            cwd=folder.parent,
            env=environment,
            timeout=120,
        )
        answers = [line for line in done.stdout.splitlines() if not line.startswith("MESSAGE")]
        if answers != ["OK", "4,7"] * TRIAL.count("START"):
            raise click.ClickException(f"the brain answered {answers}\n{done.stderr}")


@click.command()
@click.option("--out", type=click.Path(file_okay=False, resolve_path=True, path_type=Path), default="dist")
@click.option("--wine", is_flag=True, help="On Linux, make the brain for Windows, as tools.test_on_windows builds.")
def main(out: Path, wine: bool) -> None:
    """Write the folder pbrain-ninefold and its zip file to --out, and try the brain."""
    if wine:
        from tools.test_on_windows import Windows

        target = Windows()
        target.prepare(os.cpu_count() or 1)
        target.execute(*target.python(), "-m", "tools.make_brain", f"--out=Z:{out}")
        return
    folder = freeze(out)
    try_out(folder)
    archive = shutil.make_archive(str(folder), "zip", folder)
    click.echo(f"{archive}: {os.path.getsize(archive) / 2**20:.1f} MiB")


if __name__ == "__main__":
    main()
