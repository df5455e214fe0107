"""The command itself, and the shape of the code behind it."""

import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

from cli import SUBCOMMANDS
from engine.identity import VERSION
from tests.driver import NINEFOLD, run, talk

ROOT = Path(__file__).parents[1]


def test_version_and_help():
    assert talk("", "--version") == [f"ninefold {VERSION}"]
    assert set(SUBCOMMANDS) <= {line.split()[0] for line in talk("", "--help") if line.strip()}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--game", "S99"], "not 99"),
        (["--option", "Hash"], "NAME=VALUE"),
        (["--option", "Hash=lots"], "not lots"),
        (["--protocol", "xboard"], "xboard"),
        (["--log", "no/such/folder/log"], "cannot write the log"),
        (["--game", "qubic", "match"], "after it"),
        (["macth"], "macth"),
    ],
)
def test_a_bad_flag_is_one_error(flags, cause):
    done = run("query count", *flags)
    assert (done.returncode, done.stdout) == (2, b"")
    assert cause in done.stderr.decode()
    assert "Traceback" not in done.stderr.decode()


def test_it_starts_beside_somebody_elses_modules(tmp_path):
    for name in ("engine", "cli", "launch", "protocol"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    done = subprocess.run([NINEFOLD, "--game", "cube"], input=b"query count", capture_output=True, cwd=tmp_path)
    assert done.stdout == b"response 27\n"


def test_the_engine_loads_no_library():
    done = run("ugi\ngo nodes 10\ngame meta\ngo nodes 10\ngame gomoku\ngo nodes 10\n", PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "engine.session" in loaded
    assert not loaded & {
        "click",
        "webencodings",
        "numpy",
        "torch",
        "ninefold.training",
        "rich",
        "textual",
        "websockets",
        "ninefold.arena",
        "ninefold.library",
        "ninefold.play",
        "ninefold.records",
        "protocol.client",
    }


def test_folders_import_only_from_those_below():
    check = "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"
    done = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_no_modules_import_each_other():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["root_packages"]
    graph = grimp.build_graph(*packages, cache_dir=None)
    TopologicalSorter({module: graph.find_modules_directly_imported_by(module) for module in graph.modules}).prepare()
